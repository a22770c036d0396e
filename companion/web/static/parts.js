// Pieces that several screens use.

import { die } from "./dice.js";
import { h } from "./dom.js";
import { diceWords, faceName, t } from "./words.js";

export const isTv = new URLSearchParams(location.search).has("tv");
export const range = (length) => Array.from({ length }, (_, index) => index);
export const total = (players) => players.reduce((sum, { dice }) => sum + dice, 0);
export const nameOf = ({ players }, player) => players.find(({ id }) => id === player).name;
export const shortName = (name) => ([...name].length > 12 ? `${[...name].slice(0, 11).join("")}…` : name);
export const face = (mark) => die(mark, faceName(mark));
export const button = (label, onclick, attributes = {}) => h("button", { type: "button", onclick, ...attributes }, label);
export const card = (key, title, ...content) => h("section", { class: "card", "data-key": key }, title && h("h2", {}, title), content);
export const row = (...content) => h("div", { class: "row" }, content);
export const note = (text) => text && h("p", { class: "note" }, text);

export function big(count, faces) {
  return h("p", { class: "big" }, String(count), h("span", { class: "times" }, "×"), faces.map(face));
}

export function choices(label, options, chosen, choose) {
  return h("div", { role: "group", "aria-label": label },
    h("p", { class: "label", "aria-hidden": true }, label),
    row(options.map(([value, text]) => button(text, () => choose(value), { "aria-pressed": value === chosen }))));
}

export function toggle(label, checked, change, description) {
  return h("label", { class: "toggle" },
    h("input", { type: "checkbox", checked, onchange: (event) => change(event.target.checked) }),
    h("span", {}, label, description && h("small", {}, description)));
}

export function seats(players, marked = null, lost = []) {
  const changes = new Map(lost);
  return h("ul", { class: "seats", "aria-label": t("Dice of each player"), "data-key": "seats" }, players.map(({ id, name, dice }) => {
    const change = changes.get(id);
    return h("li", { class: `${dice ? "" : "out"} ${id === marked || change ? "marked" : ""}` },
      h("b", {}, name),
      h("span", {}, dice ? diceWords(dice) : t("out"), change && h("strong", {}, change > 0 ? ` −${change}` : " +1")),
      h("span", { class: "held", "aria-hidden": true }, range(dice).map(() => h("i"))));
  }));
}
