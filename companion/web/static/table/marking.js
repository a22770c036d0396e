// Marks a track on the board's picture. A tap on the whole picture is rough, and one on the close-up makes it exact.

import { h } from "../core/dom.js";
import { send } from "../core/link.js";
import { button, choices, note, range, row, toggle } from "../widgets/parts.js";
import { page, set, store, stored } from "../core/state.js";
import { t } from "../core/words.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const CLOSE_UP = 7; // times nearer than the whole picture
const sign = (name) => name.replace("*", "★");
const distance = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);

// What only this phone knows. It is stored too, so that a reload keeps the marks. A new picture starts it afresh.
function draft(lesson) {
  const kept = page.local.marking ?? JSON.parse(stored("marking") ?? "null");
  return kept?.picture === lesson.picture ? kept : { picture: lesson.picture, marks: [] };
}

function keep(marking) {
  store("marking", JSON.stringify(marking));
  set({ marking });
}

const change = (lesson, changes) => keep({ ...draft(lesson), ...changes });

// A part of the picture. A tap picks a place, and so does Enter, after the arrow keys have moved the cross.
function pad(lesson, key, label, [left, top, wide, tall], pick, drawing) {
  const [width, height] = lesson.size;
  const inside = ({ x, y }) => ({ x: Math.min(width - 2, Math.max(0, x)), y: Math.min(height - 2, Math.max(0, y)) });
  const crossNow = () => (draft(lesson).cross?.key === key ? draft(lesson).cross : { x: left + wide / 2, y: top + tall / 2 });
  const onclick = (event) => pick(inside(new DOMPoint(event.clientX, event.clientY).matrixTransform(event.currentTarget.firstChild.getScreenCTM().inverse())));
  const onkeydown = (event) => {
    const { x, y } = crossNow(), way = ARROWS[event.key], step = wide / (event.shiftKey ? 16 : 80);
    if (way) change(lesson, { cross: { key, ...inside({ x: x + way[0] * step, y: y + way[1] * step }) } });
    else if (event.key === "Enter" || event.key === " ") pick(inside({ x, y }));
    else return;
    event.preventDefault();
  };
  const { x, y } = crossNow(), arm = wide / 25;
  return h("div", { class: "pad", "data-key": key, role: "application", tabindex: 0, "aria-label": label, "aria-describedby": "pad-keys", onclick, onkeydown },
    h("svg", { viewBox: [left, top, wide, tall].join(" "), "aria-hidden": true },
      h("image", { href: `teaching.jpg?${lesson.picture}`, width, height, preserveAspectRatio: "none" }),
      drawing,
      h("path", { class: "cross", d: `M${x - arm} ${y}h${2 * arm}M${x} ${y - arm}v${2 * arm}` })));
}

function dot({ x, y }, radius, kind, label) {
  return h("g", { class: `spot ${kind}` }, h("circle", { cx: x, cy: y, r: radius }),
    label && h("text", { x, y: y + radius * 0.35, "font-size": radius * (label.length > 2 ? 0.85 : 1.05) }, label));
}

function closeUp(lesson, place, move) {
  const wide = lesson.size[0] / CLOSE_UP, tall = wide * 0.55;
  const pick = (to) => (change(lesson, { cross: null }), move(to));
  return pad(lesson, "close", t("Close-up"), [place.x - wide / 2, place.y - tall / 2, wide, tall], pick, dot(place, wide / 18, "chosen"));
}

const keysNote = () => h("p", { class: "note keys", id: "pad-keys" }, t("With a keyboard: the arrow keys move the cross, faster with Shift, and Enter taps."));

function select(label, options, value, choose) {
  return h("label", { class: "slider" }, label,
    h("select", { value, onchange: (event) => choose(event.target.value) }, options.map(([each, text]) => h("option", { value: each }, text))));
}

function trackOptions(lesson, track, choose) {
  const [fewest, most] = lesson.last_range;
  return h("details", { "data-key": "track-options" }, h("summary", {}, t("The track goes up to {n}", { n: track.last })),
    select(t("Highest number"), range(most - fewest + 1).map((n) => [n + fewest, String(n + fewest)]), track.last, (last) => choose({ last: Number(last) })),
    lesson.may_have_stars && toggle(t("It has star fields"), track.has_stars, (has_stars) => choose({ has_stars })),
    toggle(t("It leads round to field 1"), track.is_ring, (is_ring) => choose({ is_ring }), t("If not, the last mark is on the last field.")));
}

const shapes = (track, choose) => choices(t("Shape of the track"), [[false, t("Corners")], [true, t("Oval")]], track.is_curved, (is_curved) => choose({ is_curved }));
const sendMarks = (track, marks) => send("mark-track", { ...track, marks: marks.map(({ x, y, field = null }) => ({ x: Math.max(0, Math.round(x)), y: Math.max(0, Math.round(y)), field })) });

export function marking(lesson) {
  const { marks, track = lesson.track } = draft(lesson);
  const choose = (changes) => change(lesson, { track: { ...track, ...changes } });
  const [width, height] = lesson.size, last = marks.at(-1);
  const onward = track.is_curved ? t("Tap about every third field, in the order of the numbers.") : t("Tap each corner field, in the order of the numbers.");
  return [
    shapes(track, choose),
    h("p", { class: "advice steady", role: "status", "data-key": "step" }, last ? onward : t("Tap field 1.")),
    pad(lesson, "whole", t("The board"), [0, 0, width, height], (place) => change(lesson, { marks: [...draft(lesson).marks, place] }), [
      last && h("path", { class: "way", d: `M${marks.map(({ x, y }) => `${x} ${y}`).join("L")}` }),
      marks.map((mark) => dot(mark, width / 90, mark === last ? "chosen" : "marked"))]),
    last && [closeUp(lesson, last, (place) => change(lesson, { marks: [...marks.slice(0, -1), place] })), note(t("Tap the field's middle in the close-up to set the mark exactly."))],
    row(button(t("Fill in the fields"), () => sendMarks(track, marks), { class: "primary", disabled: marks.length < (track.is_ring ? 3 : 2) }),
      button(t("Take a mark back"), () => change(lesson, { marks: marks.slice(0, -1) }), { disabled: !last })),
    trackOptions(lesson, track, choose),
    keysNote(),
  ];
}

export function filledIn(lesson) {
  const { fields, track } = lesson;
  const chosen = fields.find(({ name }) => name === draft(lesson).chosen);
  const at = (name) => fields.findIndex((field) => field.name === name);
  const marksWith = (own, other) => fields.filter((field) => field.is_marked || field === chosen).map((field) => (field === chosen ? { ...field, ...own } : { ...field, field: other(field) }));
  // Moving one field must not renumber the others.
  const move = (place) => sendMarks(track, marksWith({ ...place, field: chosen.name }, ({ name }) => name));
  const rename = async (name) => {
    const stillFits = (field) => field.is_named && (at(field.name) - at(chosen.name)) * (at(field.name) - at(name)) > 0;
    if (await sendMarks(track, marksWith({ field: name }, (field) => (stillFits(field) ? field.name : null)))) change(lesson, { chosen: name });
  };
  const choose = (changes) => sendMarks({ ...track, ...changes }, fields.filter((field) => field.is_marked).map(({ x, y }) => ({ x, y })));
  const pitch = fields.slice(1).map((field, index) => distance(field, fields[index])).sort((a, b) => a - b)[fields.length >> 1];
  const [[left, wide], [top, tall]] = ["x", "y"].map((axis) => {
    const all = fields.map((field) => field[axis]);
    return [Math.min(...all) - pitch, Math.max(...all) - Math.min(...all) + 2 * pitch];
  });
  const nearest = (place) => fields.reduce((best, field) => (distance(field, place) < distance(best, place) ? field : best));
  const kind = (field) => (field === chosen ? "chosen" : field.name === lesson.bid?.field ? "bid" : field.is_marked ? "marked" : "");
  // The names stand beside the track, so that the printed ones can be compared with them.
  const beside = (field, index) => {
    const [before, after] = [fields.at(index || track.is_ring ? index - 1 : 0), fields[index + 1] ?? (track.is_ring ? fields[0] : field)];
    const length = distance(before, after) || 1, across = { x: (after.y - before.y) / length, y: (before.x - after.x) / length };
    const outward = across.x * (field.x - left - wide / 2) + across.y * (field.y - top - tall / 2) < 0 ? -pitch : pitch;
    return { x: field.x + across.x * outward, y: field.y + across.y * outward };
  };
  return [
    pad(lesson, "fields", t("The board"), [left - pitch / 2, top - pitch / 2, wide + pitch, tall + pitch], (place) => change(lesson, { chosen: nearest(place).name }),
      fields.map((field, index) => [dot(field, pitch * 0.42, kind(field)), dot(beside(field, index), pitch * 0.5, "name", sign(field.name))])),
    !track.is_curved && choices(t("Check the corners' names"), fields.filter((field) => field.is_marked).map(({ name }) => [name, sign(name)]), chosen?.name, (name) => change(lesson, { chosen: name })),
    note(t("Each ring should lie on the field whose name is beside it. If one does not, tap it.")),
    chosen && h("div", { class: "editor", "data-key": "editor" },
      closeUp(lesson, chosen, move),
      note(t("Tap the middle of field {field}, or say which field this is.", { field: sign(chosen.name) })),
      chosen !== fields[0] && select(t("This is field"), fields.slice(1).map(({ name }) => [name, sign(name)]), chosen.name, rename)),
    shapes(track, choose),
    trackOptions(lesson, track, choose),
    keysNote(),
  ];
}

export async function markAgain(lesson) {
  if (await sendMarks(lesson.track, [])) keep(null);
}
