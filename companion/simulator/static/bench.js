import { die, sign } from "./dice.js";
import { h, update } from "./dom.js";
import { readyToSend, shrunk } from "./shrink.js";

const KEYS = {
  ArrowUp: "up", ArrowDown: "down", f: "face", ArrowLeft: "face", n: "next", ArrowRight: "next",
  b: "bluff", z: "back", Backspace: "back", Escape: "back",
};
const HINTS = {
  resume: "A game was left unfinished. Next plays on, and Face starts a new one.",
  setup: "Press Next to start with these players. Down goes through the set-up, and Face changes a line.",
  bidding: "Peek under a cup. Set the bid with Up, Down and Face, and pass it on with Next. Then press Bluff.",
  watching: "Lift the cups, and the camera counts by itself.",
  reveal: "Check the screen. Next accepts a count, and Bluff accepts a bid.",
  verdict: "Next starts the next round. The lost dice go to the middle.",
  won: "Next starts a rematch.",
};
const WEBCAM_PAUSE_MS = 120;

const byId = (id) => document.getElementById(id);
const complain = (text) => (byId("trouble").textContent = text);
let socket, status, peeked = null, stream = null;

function send(message) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

function cup({ name, x, y, up }, seat) {
  const faces = peeked?.peek === seat && !up && peeked.faces;
  const peek = () => (faces ? ((peeked = null), render()) : send({ peek: seat }));
  const shown = (face, index) => (status.may_show && faces.length > 1
    ? h("button", { "aria-label": `Show the ${sign(face)} and reroll the rest`, onclick: () => send({ show: index, seat }) }, die(face))
    : die(face));
  return h("div", { class: "cup", style: { left: `${x * 100}%`, top: `${y * 100}%`, width: `${status.cup_width * 100}%` } },
    !up && h("button", { class: "peek", "aria-label": `Peek under the cup of ${name}`, "aria-expanded": Boolean(faces), onclick: peek }, h("span", {}, "Peek")),
    faces && h("div", { class: "peeked", role: "group", "aria-label": `Dice of ${name}` }, faces.map(shown)),
    h("p", {}, h("b", {}, name), h("button", { "aria-label": `${up ? "Cover" : "Lift"}: ${name}`, onclick: () => send({ lift: seat, up: !up }) }, up ? "Cover" : "Lift")));
}

function render() {
  const isTable = status.source === "table";
  const picture = `table.jpg?${status.picture}`;
  if (byId("picture").getAttribute("src") !== picture) byId("picture").src = picture;
  if (status.oled) Object.assign(byId("oled"), { src: `data:image/png;base64,${status.oled}`, className: status.brightness });
  Object.assign(byId("phone"), { href: status.phone, hidden: !status.phone });
  byId("picture").hidden = Boolean(stream);
  byId("webcam").hidden = !stream;
  byId("lift").hidden = byId("roll").hidden = !isTable;
  byId("use-table").hidden = isTable;
  byId("lift").classList.toggle("due", status.watching);
  byId("hint").textContent = HINTS[status.watching ? "watching" : status.phase];
  update(byId("cups"), isTable && status.cups.map((each, seat) => each.dice > 0 && cup(each, seat)));
}

function connect() {
  socket = new WebSocket(new URL("socket", location.href.replace(/^http/, "ws")));
  socket.onopen = () => complain("");
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    if (message.faces) peeked = message;
    if (message.status && message.status.phase !== status?.phase) peeked = null;
    status = message.status ?? status;
    render();
  };
  socket.onclose = () => {
    complain("The referee has stopped. Start it again, and this page reconnects.");
    setTimeout(connect, 1000);
  };
}

function press(name, down) {
  const button = document.querySelector(`[data-button=${name}]`);
  if (button.classList.contains("down") === down) return;
  button.classList.toggle("down", down);
  send({ button: name, down });
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const name = KEYS[key] ?? ([" ", "Enter"].includes(key) && event.target.dataset.button);
  if (name) {
    event.preventDefault();
    press(name, event.type === "keydown");
  } else if (event.type === "keydown" && !event.repeat) {
    byId({ l: "lift", r: "roll" }[key])?.click();
  }
}

async function post(source, body) {
  const response = await fetch(source, { method: "POST", body }).catch(() => null);
  complain(response?.ok ? "" : response ? await response.text() : "The picture could not be sent.");
}

let filming = Promise.resolve();

async function stopWebcam() {
  stream?.getTracks().forEach((track) => track.stop());
  stream = null;
  await filming;
}

async function usePhoto(file) {
  await stopWebcam();
  if (file) await post("photo", await readyToSend(file));
}

async function film() {
  const video = byId("webcam");
  try {
    video.srcObject = stream = await navigator.mediaDevices.getUserMedia({ video: { width: { ideal: 1920 }, facingMode: "environment" } });
    await video.play();
  } catch (error) {
    stream = null;
    return complain(`The webcam cannot be used: ${error.message}`);
  }
  render();
  while (stream) {
    await post("webcam", await shrunk(video, video.videoWidth, video.videoHeight));
    await new Promise((done) => setTimeout(done, WEBCAM_PAUSE_MS));
  }
}

for (const button of document.querySelectorAll("[data-button]")) {
  const name = button.dataset.button;
  button.onpointerdown = (event) => event.button === 0 && press(name, true);
  button.onpointerup = button.onpointerleave = button.onpointercancel = () => press(name, false);
  button.onclick = (event) => event.detail === 0 && [true, false].forEach((down) => press(name, down)); // by a screen reader
  button.oncontextmenu = (event) => event.preventDefault();
}
document.onkeydown = document.onkeyup = onKey;
window.onblur = () => Object.values(KEYS).forEach((name) => press(name, false));
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => (event.preventDefault(), usePhoto(event.dataTransfer.files[0]));
byId("photo").onchange = async ({ target }) => (await usePhoto(target.files[0]), (target.value = ""));
byId("lift").onclick = () => send({ lift: null, up: true });
byId("roll").onclick = () => ((peeked = null), send({ roll: true }));
byId("use-table").onclick = async () => (await stopWebcam(), send({ source: "table" }));
byId("use-webcam").onclick = async () => (await stopWebcam(), (filming = film()));
connect();
