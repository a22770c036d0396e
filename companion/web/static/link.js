// The connection to the referee, and all that the page knows.

import { t, useLanguage } from "./words.js";

const LOCKED_OUT = 4001;
const PING_MS = 4000;

export const page = { view: null, link: "connecting", refusal: null, tab: "play", local: {}, render() {} };

let socket, heardAt, messages = Promise.resolve(), lastId = 0;
const waiting = new Map();

// For what only this phone knows, such as a half-made bid. It is forgotten when the phase changes.
export function set(changes) {
  Object.assign(page.local, changes);
  page.render();
}

export function refuse(refusal) {
  page.refusal = refusal;
  page.render();
}

export function send(action, fields = {}) {
  if (page.link !== "live") return Promise.resolve(false);
  socket.send(JSON.stringify({ id: ++lastId, revision: page.view.revision, action, ...fields }));
  return new Promise((done) => waiting.set(lastId, done));
}

export async function request(path, options) {
  const response = await fetch(path, options).catch(() => null);
  refuse(response?.ok ? null : response ? await response.text() : t("The referee cannot be reached."));
  return response?.ok ? response : null;
}

async function receive(message) {
  if (message.view) {
    await useLanguage(message.view.language);
    const moment = (view) => `${view?.phase} ${view?.game?.number} ${view?.game?.round}`;
    if (moment(message.view) !== moment(page.view)) Object.assign(page, { local: {}, refusal: null });
    Object.assign(page, { view: message.view, link: "live" });
  } else if ("refusal" in message) {
    page.refusal = message.refusal;
    waiting.get(message.id)?.(!message.refusal);
    waiting.delete(message.id);
  }
  if (!message.pong) page.render();
}

async function dropped(code) {
  socket.onclose = socket.onmessage = null;
  socket.close();
  socket = null;
  for (const done of waiting.values()) done(false);
  waiting.clear();
  page.link = "lost";
  page.render();
  const answer = await fetch("words/en", { signal: AbortSignal.timeout?.(3000) }).catch(() => null);
  if (code !== LOCKED_OUT && answer?.status !== 403) return setTimeout(connect, 700);
  page.link = "locked";
  page.render();
}

export function connect() {
  socket = new WebSocket(new URL("socket", location.href.replace(/^http/, "ws")));
  heardAt = Date.now();
  socket.onmessage = ({ data }) => {
    heardAt = Date.now();
    messages = messages.then(() => receive(JSON.parse(data))).catch(() => socket && dropped());
  };
  socket.onclose = ({ code }) => dropped(code);
}

// After sleep a socket may be dead without saying so.
function check() {
  if (!socket) return;
  if (Date.now() - heardAt > 3 * PING_MS) dropped();
  else if (socket.readyState === WebSocket.OPEN) socket.send("ping");
}

setInterval(check, PING_MS);
document.addEventListener("visibilitychange", () => document.hidden || check());
