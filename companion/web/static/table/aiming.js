// The live picture, and the area for lost dice marked on it.

import { confirmFirst } from "../widgets/confirming.js";
import { h } from "../core/dom.js";
import { send } from "../core/link.js";
import { button, card, note, row } from "../widgets/parts.js";
import { showDiceButton } from "./putting_away.js";
import { route } from "../core/route.js";
import { page, set } from "../core/state.js";
import { diceWords, t } from "../core/words.js";

const REFRESH_MS = 400;
const SMALLEST_BOARD = 0.03;
export let livePicture = null;

async function refresh() {
  const response = page.view?.aiming && route().tab !== "games" && (await fetch("aiming.jpg").catch(() => null));
  if (response?.ok || (livePicture && !page.view.aiming)) {
    const old = livePicture;
    livePicture = response?.ok ? URL.createObjectURL(await response.blob()) : null;
    page.render();
    URL.revokeObjectURL(old);
  }
  setTimeout(refresh, REFRESH_MS);
}
refresh();

const outline = ([left, top, right, bottom]) => [[left, top], [right, top], [right, bottom], [left, bottom]];
const mark = (edges) => send("board", { outline: edges ? outline(edges) : [] });

const box = (kind) => ([left, top, right, bottom]) => h("rect", { class: kind, x: left, y: top, width: right - left, height: bottom - top });
const WHOLE_PICTURE = [0.01, 0.01, 0.99, 0.99];

// What was found is green. What is wrong is pink, and has its name written beside it.
function marks({ hands, board, problems }, ...more) {
  const wrong = problems.filter(({ cause }) => cause !== "no-dice").map(({ title, boxes }) => ({ title, boxes: boxes.length ? boxes : [WHOLE_PICTURE] }));
  const corner = ([left, top, right]) => ({ top: `${Math.min(top, 0.85) * 100}%`, left: left < 0.5 ? `${left * 100}%` : "auto", right: left < 0.5 ? "auto" : `${(1 - right) * 100}%` });
  return [
    h("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": true },
      more, h("polygon", { class: "found", points: board.join(" ") }), hands.map(box("found")), wrong.map(({ boxes }) => boxes.map(box("wrong")))),
    wrong.map(({ title, boxes }) => h("span", { class: "pin wrong", "aria-hidden": true, style: corner(boxes[0]) }, title)),
  ];
}

export const veilNote = ({ is_veiled }) => is_veiled && [note(t("A roll may be lying under the cups, so the picture shows only large shapes, and no dice.")), showDiceButton()];

export const markedPicture = (src, checked) => h("div", { class: "live", "data-key": "live" }, h("img", { src, alt: t("What the camera sees now") }), marks(checked));

export function findings({ problems, frame_size, is_veiled }) {
  const good = !frame_size ? t("The camera is starting.") : is_veiled ? t("Check that all cups are in the picture.") : t("The picture is good.");
  return h("div", { class: `advice steady ${frame_size && !problems.length ? "good" : ""}`, role: "status", "data-key": "advice" },
    problems.length ? problems.map(({ title, remedy }) => h("p", {}, h("b", {}, `${title}.`), ` ${remedy}`)) : good);
}

// It takes a drag only after a tap on its button, so that the page can be scrolled over it.
function markable(board, aiming) {
  const { drag, isMarking } = page.local;
  const at = (event) => {
    const box = event.currentTarget.getBoundingClientRect();
    return [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height].map((share) => Math.min(1, Math.max(0, share)));
  };
  const finish = async () => {
    const [left, top, right, bottom] = page.local.drag ?? [0, 0, 0, 0];
    const isBoard = Math.min(Math.abs(right - left), Math.abs(bottom - top)) > SMALLEST_BOARD;
    if (isBoard) await mark([Math.min(left, right), Math.min(top, bottom), Math.max(left, right), Math.max(top, bottom)]);
    set({ drag: null, isMarking: !isBoard });
  };
  return h("div", {
    class: `live ${isMarking ? "marking" : ""}`, "data-key": "live",
    onpointerdown: (event) => isMarking && (event.currentTarget.setPointerCapture(event.pointerId), set({ drag: [...at(event), ...at(event)] })),
    onpointermove: (event) => page.local.drag && event.buttons && set({ drag: [...page.local.drag.slice(0, 2), ...at(event)] }),
    onpointerup: () => page.local.drag && finish(),
    onpointercancel: () => set({ drag: null }),
  },
  h("img", { src: livePicture, alt: t("What the camera sees now"), draggable: "false" }),
  marks(aiming, h("polygon", { points: (drag ? outline(drag) : board).join(" ") })));
}

function edgeSliders(board) {
  const edges = board.length ? [...board[0], ...board[2]] : [0.35, 0.35, 0.65, 0.65];
  // An edge stops short of the opposite one.
  const clear = (index, share) => (index < 2 ? Math.min(share, edges[index + 2] - SMALLEST_BOARD) : Math.max(share, edges[index - 2] + SMALLEST_BOARD));
  return h("details", { "data-key": "edges" }, h("summary", {}, t("Set the area's edges")),
    [t("Left"), t("Top"), t("Right"), t("Bottom")].map((label, index) => h("label", { class: "slider" }, label, h("input", {
      type: "range", min: 0, max: 1, step: 0.01, value: edges[index],
      onchange: (event) => mark(edges.map((edge, at) => (at === index ? clear(index, Number(event.target.value)) : edge))),
    }))));
}

export function cameraCard({ aiming, board, has_camera, seats }) {
  const aim = () => send("aim", { on: true });
  const askToAim = () => confirmFirst(t("Aiming forgets where everybody sits."), t("Aim anyway"), aim);
  const askToRemove = () => confirmFirst(t("Remove the area? Dice in it then count again."), t("Remove it"), () => mark(null));
  const forget = board.length > 0 && button(t("Remove the area for lost dice"), askToRemove);
  if (!aiming) {
    return card("camera", t("Camera"),
      note(has_camera ? t("Aiming pauses the game, and every player is told. Afterwards the seats must be found again.") : t("There is no camera. At a reveal, a phone can take the photo.")),
      row(has_camera && button(t("Aim the camera"), seats?.places.length ? askToAim : aim), forget));
  }
  const size = aiming.die_pixels && t("{dice} in view, {n} pixels wide.", { dice: diceWords(aiming.dice), n: aiming.die_pixels });
  return card("camera", t("Camera"),
    livePicture && markable(board, aiming),
    findings(aiming),
    veilNote(aiming),
    note(size),
    button(t("Mark the area for lost dice"), () => set({ isMarking: !page.local.isMarking }), { "aria-pressed": Boolean(page.local.isMarking), "data-key": "mark" }),
    page.local.isMarking && note(t("Drag over the area where lost dice lie. Dice in it are out of play. A taught board needs no such area.")),
    edgeSliders(board),
    row(forget));
}
