// A reveal's photo with every die marked, and the ways to correct it.

import { isDouble, sign } from "../widgets/dice.js";
import { h } from "../core/dom.js";
import { send } from "../core/link.js";
import { button, card, download, face, note, playerChoices, playerOf, row, tag } from "../widgets/parts.js";
import { page, set } from "../core/state.js";
import { diceWords, faceName, t } from "../core/words.js";

const picture = ({ photo, width, height }) => photo && h("image", { href: `photos/${photo}`, width, height });

function closeUp(sighting, { x, y, size }) {
  const reach = size * 0.85;
  return h("svg", { class: "close-up", viewBox: `${x - reach} ${y - reach} ${2 * reach} ${2 * reach}`, "aria-hidden": true }, picture(sighting));
}

function marker({ x, y, size, mark }, kind) {
  const label = { doubt: `${sign(mark)}?`, counts: `${sign(mark)}✓`, other: sign(mark), "left-out": "", spot: "+" }[kind];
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
  const size = width / Math.max(26, 2 * name.length);
  const anchor = x < width * 0.15 ? "start" : x > width * 0.85 ? "end" : "middle";
  const at = { start: Math.max(size / 4, x - 2 * size), middle: x, end: Math.min(width - size / 4, x + 2 * size) }[anchor];
  return h("g", { class: "marker owner" }, h("text", {
    x: at, y: bottom + size * 1.2 < height ? bottom + size * 0.9 : top - size * 0.5,
    "font-size": size, "stroke-width": size * 0.22, style: { textAnchor: anchor },
  }, name));
}

const usualSize = ({ dice, width }) => dice[0]?.size ?? width / 30;
const kindOf = (die) => (die.doubt ? "doubt" : die.counts ? "counts" : "other");

export function photo(sighting, onTap = null, spot = null) {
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
      sighting.names.map((each) => nameTag(each, sighting)),
      spot && marker({ ...spot, size: usualSize(sighting), mark: "" }, "spot")));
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

const close = () => set({ die: null, spot: null });

// The editor of a tapped die floats above the tab bar, wherever the photo is scrolled to.
function editor(key, label, isFloating, ...content) {
  return h("div", { class: `editor ${isFloating ? "sheet" : ""}`, role: "group", "aria-label": label, "data-key": key }, content);
}

function dieEditor(sighting, index, marks, isFloating) {
  const die = sighting.dice[index];
  const change = async (mark) => (await send("change-die", { sighting: sighting.index, die: index, mark })) && close();
  return editor(`die ${die.x} ${die.y}`, t("Die {n}", { n: index + 1 }), isFloating,
    row(closeUp(sighting, die), h("p", {}, die.doubt ?? t("What does it show?"))),
    faceButtons(marks, (name) => t("It shows {face}", { face: name }), change, die.mark),
    h("div", { class: "answers" }, button(t("No die"), () => change(null)), isFloating && button(t("Cancel"), close)));
}

// A missed die goes where the photo was tapped, or else beside its owner's dice. Until a name is chosen, that is the
// nearest player who is short of a die.
function missedDie(sighting, { tapped, player }) {
  const away = ({ x, y }) => (tapped ? Math.hypot(x - tapped.x, y - tapped.y) : 0);
  const [short] = sighting.owners.filter(({ is_short }) => is_short).sort((a, b) => away(a) - away(b));
  const owner = sighting.owners.find(({ id }) => id === player) ?? short;
  const { x, y } = tapped ?? owner ?? sighting.spot;
  return { x, y, tapped, player: owner?.id ?? null };
}

function adder(sighting, round, marks, { x, y, tapped, player }) {
  const add = async (mark) => (await send("add-die", { sighting: sighting.index, mark, x: null, y: null, ...tapped, player })) && close();
  const owners = sighting.owners.map(({ id }) => playerOf(round, id));
  return editor("adder", t("Add a missed die"), true,
    row(closeUp(sighting, { x, y, size: usualSize(sighting) }), h("p", {}, t("A missed die at the + mark. Tap the photo to move it."))),
    owners.length > 0 && playerChoices(t("Whose die is it?"), owners, player, (id) => set({ spot: { ...page.local.spot, player: id } })),
    faceButtons(marks, (name) => t("Add a {face}", { face: name }), add),
    button(t("Cancel"), close));
}

// With `marks`, the faces that these dice have, it can be corrected. `round` has the players.
export function evidence(sighting, round, marks = null) {
  const { local } = page, at = sighting.index;
  const rank = (die) => ["doubt", "counts", "other"].indexOf(kindOf(die));
  const order = [...sighting.dice.keys()].sort((a, b) => rank(sighting.dice[a]) - rank(sighting.dice[b]));
  const nameOf = (die) => `${at} ${die.x} ${die.y} ${die.mark}`;
  const choose = (die) => set({ die: local.die === nameOf(die) ? null : nameOf(die), spot: null });
  const adding = marks && local.spot?.at === at ? local.spot : null;
  const mark = (tapped) => set({ die: null, spot: { ...adding, at, tapped } });
  const spot = adding && missedDie(sighting, adding);
  const onTap = (x, y) => {
    const [near] = sighting.dice.filter((die) => Math.hypot(die.x - x, die.y - y) < die.size * 0.8)
      .sort((a, b) => Math.hypot(a.x - x, a.y - y) - Math.hypot(b.x - x, b.y - y));
    near ? choose(near) : mark({ x, y });
  };
  const tile = (die) => {
    const words = { doubt: t("doubtful"), counts: t("counts"), other: !round.bid.guessed && t("does not count") }[kindOf(die)];
    const content = [closeUp(sighting, die), h("span", { "aria-hidden": true }, sign(die.mark), die.doubt ? " ?" : die.counts && " ✓", die.corrected && " ✎")];
    return button(content, () => choose(die), { class: `tile ${kindOf(die)}`, "aria-label": [faceName(die.mark), words].filter(Boolean).join(", "), "aria-pressed": local.die === nameOf(die) });
  };
  const isChosen = (index) => local.die === nameOf(sighting.dice[index]);
  const owner = sighting.cup && playerOf(round, sighting.cup);
  return h("div", { class: "evidence", "data-key": `sighting ${at}` },
    owner && row(h("p", {}, tag(owner)), marks && button(t("Look again"), () => send("cup-again", { sighting: at }), { "aria-label": t("Look again at the cup of {name}", owner) })),
    photo(sighting, marks && onTap, spot),
    marks && [
      h("div", { class: "row", "data-key": "zoom" }, note(round.bid.guessed ? t("Tap a die to correct it.") : t("✓ counts. Tap a die to correct it.")),
        button(t("Zoom"), () => set({ zoomed: !local.zoomed }), { "aria-pressed": Boolean(local.zoomed) })),
      order.filter((index) => sighting.dice[index].doubt || isChosen(index)).map((index) => dieEditor(sighting, index, marks, isChosen(index))),
      h("div", { class: "tiles", "data-key": "tiles" }, order.map((index) => tile(sighting.dice[index]))),
      button(t("Add a missed die"), ({ target }) => (mark(null), target.parentNode.scrollIntoView()), { "data-key": "add" }),
      spot && adder(sighting, round, marks, spot),
    ]);
}

export function photoCard(verdict, game) {
  return verdict.sightings.length > 0 && card("photos", t("The photo"), verdict.sightings.map((sighting) => evidence(sighting, verdict)),
    game > 0 && download(`games/${game}/rounds/${verdict.round}.zip`, t("Save photo and label")));
}
