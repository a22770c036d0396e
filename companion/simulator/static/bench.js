import { die } from "./widgets/dice.js";
import { h, update } from "./core/dom.js";
import { makeDraggable } from "./dragging.js";
import { readyToSend } from "./widgets/shrink.js";
import { showTable } from "./table.js";

const KEYS = {
  ArrowUp: "up", ArrowDown: "down", f: "face", ArrowLeft: "face", n: "next", ArrowRight: "next",
  b: "bluff", z: "back", Backspace: "back", Escape: "back",
};
const TABLE_KEYS = { l: () => byId("lift").click(), r: () => byId("roll").click(), d: takeBetDie };

const byId = (id) => document.getElementById(id);
const complain = (text) => (byId("trouble").textContent = text);
let socket, status;
const showDice = makeDraggable(byId("dice"), byId("held"), {
  drop: ({ id, role, face, x, y }) => send(role === "bet" ? { bet: face, x, y, by: JSON.parse(byId("arm").value) } : { move: id, x, y }),
  taken: takeOver,
});

function send(message) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

// The bench stops playing at any message. This is for what the user does that needs none.
function takeOver() {
  if (status.playing) send({ play: false });
}

function showBoard() {
  const arms = [["turn", "whose turn it is"], ...status.cups.map((cup) => [cup.seat, cup.name]), [null, "no arm"]];
  update(byId("arm"), arms.map(([by, words]) => h("option", { "data-key": String(by), value: JSON.stringify(by) }, words)));
  byId("board").value = status.board;
  byId("clear").disabled = status.board_is_clear;
  for (const id of ["clear", "arms", "how-to-bid"]) byId(id).hidden = status.board === "none" || status.source !== "table";
}

function takeBetDie() {
  const handle = byId("dice").querySelector(".bet");
  handle?.focus();
  handle?.click();
}

function reading({ faces, reason, in_play }) {
  const count = `${faces.length} ${faces.length === 1 ? "die" : "dice"}`;
  return [
    h("p", {}, h("b", {}, reason ? `${count}, not sure.` : `${count}, sure.`), reason && ` ${reason}`),
    h("p", { class: "faces" }, faces.map((face) => die(face))),
    in_play && in_play !== faces.length && h("p", {}, `The game has ${in_play} dice in play, so it cannot count this photo.`),
  ];
}

function render() {
  const isTable = status.source === "table";
  const picture = `table.jpg?${status.picture}`;
  if (byId("picture").getAttribute("src") !== picture) byId("picture").src = picture;
  if (status.oled) Object.assign(byId("oled"), { src: `data:image/png;base64,${status.oled}`, className: status.brightness });
  for (const [role, href] of Object.entries(status.pages)) Object.assign(byId(`${role}-page`), { href, hidden: false });
  byId("picture").hidden = status.source === "phones";
  for (const id of ["cups", "dice", "peek", "moves", "boards", "seats", "how-to-drag", "how-to-show"]) byId(id).hidden = !isTable;
  byId("use-table").hidden = isTable;
  const due = status.due === "lift" && status.cups.every((cup) => cup.up || cup.waiting) ? null : status.due;
  for (const id of ["play", "lift", "roll", "clear", "dice"]) byId(id).classList.toggle("due", id === due);
  update(byId("play").firstChild, document.createTextNode(status.playing ? "Stop, and take over" : "Let a game play itself"));
  Object.assign(document.body.dataset, { phase: status.phase, situation: status.situation, playing: status.playing });
  update(byId("hint"), document.createTextNode(status.hint));
  update(byId("reading"), status.reading && reading(status.reading));
  showTable(status, send);
  showBoard();
  showDice(status);
}

function connect() {
  socket = new WebSocket(new URL("socket", location.href.replace(/^http/, "ws")));
  socket.onopen = () => complain("");
  socket.onmessage = ({ data }) => {
    status = JSON.parse(data).status ?? status;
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
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  // A list that has the focus needs these keys itself.
  if (event.target.matches("select") && key.length > 1 && event.type === "keydown") return;
  const name = KEYS[key] ?? ([" ", "Enter"].includes(key) && event.target.dataset.button);
  if (name) {
    event.preventDefault();
    press(name, event.type === "keydown");
  } else if (event.type === "keydown" && !event.repeat) {
    const act = { p: () => byId("play").click(), ...(status?.source === "table" && TABLE_KEYS) }[key];
    if (act) event.preventDefault(), act();
  }
}

async function usePhoto(file) {
  if (!file) return;
  const response = await fetch("photo", { method: "POST", body: await readyToSend(file) }).catch(() => null);
  complain(response?.ok ? "" : response ? await response.text() : "The picture could not be sent.");
}

for (const button of document.querySelectorAll("[data-button]")) {
  const name = button.dataset.button;
  button.onpointerdown = (event) => event.button === 0 && press(name, true);
  button.onpointerup = button.onpointerleave = button.onpointercancel = () => press(name, false);
  button.onclick = (event) => event.detail === 0 && [true, false].forEach((down) => press(name, down)); // by a screen reader
  button.oncontextmenu = (event) => event.preventDefault();
}
for (const list of document.querySelectorAll("select")) {
  // After a choice by mouse, the arrows are the referee's buttons again.
  list.onpointerdown = list.onkeydown = (event) => (list.byPointer = event.type === "pointerdown");
  list.addEventListener("change", () => list.byPointer && list.blur());
}
document.onkeydown = document.onkeyup = onKey;
window.onblur = () => Object.values(KEYS).forEach((name) => press(name, false));
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => (event.preventDefault(), usePhoto(event.dataTransfer.files[0]));
byId("photo").onchange = async ({ target }) => (await usePhoto(target.files[0]), (target.value = ""));
byId("play").onclick = () => send({ play: !status.playing });
byId("board").onchange = ({ target }) => send({ board: target.value });
byId("arm").onchange = takeOver;
byId("cups").onclick = takeOver;
byId("clear").onclick = () => send({ clear: true });
byId("lift").onclick = () => send({ lift: null });
byId("roll").onclick = () => send({ roll: true });
byId("bump").onclick = () => send({ bump: true });
byId("use-table").onclick = () => send({ source: "table" });
connect();
