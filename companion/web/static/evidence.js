// A reveal's photo with every die marked, and the ways to correct it.

import { isDouble, sign } from "./dice.js";
import { h } from "./dom.js";
import { page, send, set } from "./link.js";
import { button, face, note, row, shortName } from "./parts.js";
import { diceWords, faceName, t } from "./words.js";

const picture = ({ photo, width, height }) => photo && h("image", { href: `photos/${photo}`, width, height });

function closeUp(sighting, { x, y, size }) {
  const reach = size * 0.85;
  return h("svg", { class: "close-up", viewBox: `${x - reach} ${y - reach} ${2 * reach} ${2 * reach}`, "aria-hidden": true }, picture(sighting));
}

function marker({ x, y, size, mark }, kind) {
  const label = { doubt: `${sign(mark)}?`, counts: `${sign(mark)}✓`, other: sign(mark), "left-out": "" }[kind];
  return h("g", { class: `marker ${kind}` },
    h("circle", { cx: x, cy: y, r: size * 0.68 }),
    h("text", { x, y: y - size * 0.72, "font-size": size * 0.6, "stroke-width": size * 0.14 }, label));
}

// A place where dice are missing, or too many.
function mismatch({ x, y, label }, { dice, width }) {
  const size = dice[0]?.size ?? width / 45;
  return h("g", { class: "marker mismatch" },
    h("circle", { cx: x, cy: y, r: size * 2.8 }),
    h("text", { x, y: y > size * 5 ? y - size * 3.1 : y + size * 4.2, "font-size": size * 1.5, "stroke-width": size * 0.3 }, label));
}

// Whose hand it is: under the dice, or over them at the picture's lower edge.
function nameTag({ name, x, top, bottom }, { width, height }) {
  const size = width / 26;
  const anchor = x < width * 0.15 ? "start" : x > width * 0.85 ? "end" : "middle";
  const at = { start: Math.max(size / 4, x - 2 * size), middle: x, end: Math.min(width - size / 4, x + 2 * size) }[anchor];
  return h("g", { class: "marker owner" }, h("text", {
    x: at, y: bottom + size * 1.2 < height ? bottom + size * 0.9 : top - size * 0.5,
    "font-size": size, "stroke-width": size * 0.22, style: { textAnchor: anchor },
  }, shortName(name)));
}

const kindOf = (die) => (die.doubt ? "doubt" : die.counts ? "counts" : "other");

function photo(sighting, onTap) {
  const tap = (event) => {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(event.currentTarget.getScreenCTM().inverse());
    onTap(Math.round(Math.min(Math.max(x, 0), sighting.width)), Math.round(Math.min(Math.max(y, 0), sighting.height)));
  };
  const label = t("Photo of the table with {dice} marked", { dice: diceWords(sighting.dice.length) });
  return h("div", { class: `photo ${page.local.zoomed ? "zoomed" : ""}`, tabindex: page.local.zoomed && "0" },
    h("svg", { viewBox: `0 0 ${sighting.width} ${sighting.height}`, role: "img", "aria-label": label, onclick: onTap ? tap : null },
      picture(sighting),
      sighting.mismatches.map((place) => mismatch(place, sighting)),
      sighting.left_out.map((die) => marker(die, "left-out")),
      sighting.dice.map((die) => marker(die, kindOf(die))),
      sighting.names.map((tag) => nameTag(tag, sighting))));
}

// Double dice have a row of their own.
function faceButtons(marks, label, choose, current) {
  const choice = (mark) => button(face(mark), () => choose(mark), { "aria-label": label(faceName(mark)), "aria-pressed": current && mark === current });
  const doubles = marks.filter(isDouble);
  return [
    h("div", { class: "faces" }, marks.filter((mark) => !isDouble(mark)).map(choice)),
    doubles.length > 0 && [note(t("Orange, counts twice:")), h("div", { class: "faces" }, doubles.map(choice))],
  ];
}

function dieEditor(sighting, at, index, marks) {
  const die = sighting.dice[index];
  const change = async (mark) => (await send("change-die", { sighting: at, die: index, mark })) && set({ die: null });
  return h("div", { class: `editor ${die.doubt ? "" : "at-hand"}`, role: "group", "aria-label": t("Die {n}", { n: index + 1 }), "data-key": `die ${die.x} ${die.y}` },
    row(closeUp(sighting, die), h("p", {}, die.doubt ?? t("What does it show?")), button(t("No die"), () => change(null))),
    faceButtons(marks, (name) => t("It shows {face}", { face: name }), change, die.mark));
}

function adder(sighting, at, marks, spot) {
  const [short] = sighting.mismatches;
  const [x, y] = spot ?? (short ? [short.x, short.y] : sighting.where) ?? [sighting.width / 2, sighting.height / 2];
  const add = async (mark) => (await send("add-die", { sighting: at, mark, x, y })) && set({ spot: null });
  return h("div", { class: "editor", role: "group", "aria-label": t("Add a missed die"), "data-key": "adder" },
    row(spot && closeUp(sighting, { x, y, size: sighting.dice[0]?.size ?? sighting.width / 30 }), h("p", {}, t("Add a missed die"))),
    faceButtons(marks, (name) => t("Add a {face}", { face: name }), add));
}

// With `marks`, the faces that these dice have, it can be corrected.
export function evidence(sighting, at, marks = null) {
  const { local } = page;
  const rank = (die) => ["doubt", "counts", "other"].indexOf(kindOf(die));
  const order = [...sighting.dice.keys()].sort((a, b) => rank(sighting.dice[a]) - rank(sighting.dice[b]));
  const nameOf = (die) => `${at} ${die.x} ${die.y} ${die.mark}`;
  const choose = (die) => set({ die: local.die === nameOf(die) ? null : nameOf(die), spot: null });
  const onTap = (x, y) => {
    const [near] = sighting.dice.filter((die) => Math.hypot(die.x - x, die.y - y) < die.size * 0.8)
      .sort((a, b) => Math.hypot(a.x - x, a.y - y) - Math.hypot(b.x - x, b.y - y));
    near ? choose(near) : set({ die: null, spot: { at, place: [x, y] } });
  };
  const tile = (die) => {
    const words = { doubt: t("doubtful"), counts: t("counts"), other: t("does not count") }[kindOf(die)];
    const content = [closeUp(sighting, die), h("span", { "aria-hidden": true }, sign(die.mark), die.doubt ? " ?" : die.counts && " ✓", die.corrected && " ✎")];
    const attributes = { class: `tile ${kindOf(die)}`, "aria-label": `${faceName(die.mark)}, ${words}` };
    return marks ? button(content, () => choose(die), { ...attributes, "aria-pressed": local.die === nameOf(die) }) : h("div", { ...attributes, role: "img" }, content);
  };
  const editors = (wanted) => marks && order.filter((index) => wanted(sighting.dice[index])).map((index) => dieEditor(sighting, at, index, marks));
  return h("div", { class: "evidence", "data-key": `sighting ${at}` },
    photo(sighting, marks && onTap),
    marks && h("div", { class: "row", "data-key": "zoom" }, note(t("✓ counts. Tap a die to correct it.")),
      button(t("Zoom"), () => set({ zoomed: !local.zoomed }), { "aria-pressed": Boolean(local.zoomed) })),
    marks && local.spot?.at === at && adder(sighting, at, marks, local.spot.place),
    editors((die) => die.doubt),
    h("div", { class: "tiles", "data-key": "tiles" }, order.map((index) => tile(sighting.dice[index]))),
    editors((die) => !die.doubt && local.die === nameOf(die)),
    marks && local.spot?.at !== at && adder(sighting, at, marks));
}
