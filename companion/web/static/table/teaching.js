// Teaching a board, so that the referee reads the bids from it.

import { confirmFirst } from "../widgets/confirming.js";
import { h } from "../core/dom.js";
import { send } from "../core/link.js";
import { filledIn, markAgain, marking } from "./marking.js";
import { big, button, card, note, row, toggle } from "../widgets/parts.js";
import { isHost, isTv } from "../role.js";
import { route } from "../core/route.js";
import { page } from "../core/state.js";
import { t } from "../core/words.js";

const begin = () => send("teach", { by_phone: true });

export function teachingBanner({ teaching: { lesson } }) {
  return lesson && h("div", { class: "banner", role: "alert", "data-key": "teaching" },
    lesson.by_phone ? t("Paused: a board is being taught, and phones can see the table.") : t("Paused: a board is being taught."),
    lesson.bid && route().tab !== "table" && ` ${lesson.bid.words}`,
    !isTv && button(t("Cancel"), () => send("stop-teaching")));
}

function trial({ bid, objection }) {
  return [
    h("div", { role: "status", "data-key": "trial" }, objection ? h("p", { class: "advice steady" }, objection) : big(bid.count, [bid.face])),
    button(t("Right: keep this board"), () => send("keep-board"), { class: "primary", disabled: Boolean(objection), "data-key": "keep" }),
  ];
}

// The bet die is put on each field in turn, so no picture is needed.
function walking({ field, has_begun, is_astray, may_end }) {
  return [
    h("div", { role: "status", "data-key": "field" },
      h("p", { class: "ruling" }, is_astray ? t("Too far? Put the bet die on field") : t("Put the bet die on field")),
      h("p", { class: "big" }, field)),
    note(t("Let go of it, and wait until the next field is named. If it is not, turn the die to another face, and cover all other dice.")),
    h("div", { class: "answers" },
      button(t("It is there"), () => send("vouch-for-field"), { disabled: !is_astray }),
      button(t("There is no such field"), () => send("end-track"), { disabled: !may_end }),
      button(t("Redo a field"), () => send("redo-field"), { disabled: !has_begun })),
  ];
}

function steps(lesson, mayHideARoll) {
  const anew = button(t("New picture"), begin);
  if (lesson.walk) return [walking(lesson.walk), row(anew)];
  if (lesson.stage === "marking") return [marking(lesson), row(anew)];
  if (lesson.stage === "trying" && !lesson.by_phone) return [trial(lesson), row(anew)];
  if (lesson.stage === "trying") return [trial(lesson), filledIn(lesson), row(button(t("Mark again"), () => markAgain(lesson)), anew)];
  const isTaking = lesson.stage === "picture";
  return [
    h("p", { class: "advice", role: "status" }, isTaking ? t("Keep your hands away.") : t("Take every die off the board, the bet die too, and cover your own.")),
    mayHideARoll && note(t("A roll may be lying under the cups, so phones get no picture. You will show each field with the bet die instead.")),
    !lesson.by_phone && !isTaking && lesson.may_have_stars && toggle(t("It has star fields"), lesson.track.has_stars, (on) => send("star-fields", { on })),
    button(t("Take the picture"), () => send("board-picture"), { class: "primary", disabled: isTaking }),
  ];
}

const forgetting = () => button(t("Forget the taught board"), () =>
  confirmFirst(t("Forget the taught board? It would have to be taught again."), t("Yes, forget it"), () => send("forget-board")));

export function teachingCard({ teaching: { lesson, stored_fields, outcome }, has_camera, may_hide_a_roll }) {
  if (lesson) return card("lesson", t("Teach the board"), steps(lesson, may_hide_a_roll));
  return (has_camera || outcome || stored_fields !== null) && card("board", t("Bids from the board"),
    outcome && h("p", { class: "advice", role: "status" }, outcome),
    note(stored_fields ? t("A board with {n} fields has been taught.", { n: stored_fields }) : t("Teach your board once, and the referee reads each bid from the bet die. It pauses the game.")),
    has_camera && toggle(t("Read bids from the board"), page.view.hands_free.on, (on) => send("read-board", { on })),
    stored_fields !== null && !isHost ? note(t("The host can replace it, or forget it."))
      : row(has_camera && button(t("Teach the board"), begin), stored_fields !== null && forgetting()));
}
