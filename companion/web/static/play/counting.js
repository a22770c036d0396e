// The ways to count besides the camera's look at the whole table: a phone's photo, by hand, and cup by cup.

import { confirmFirst } from "../widgets/confirming.js";
import { h } from "../core/dom.js";
import { request, send } from "../core/link.js";
import { button, note, range } from "../widgets/parts.js";
import { readyToSend } from "../widgets/shrink.js";
import { page, set } from "../core/state.js";
import { t } from "../core/words.js";

async function sendPhoto({ target }) {
  const [file] = target.files;
  if (!file) return;
  set({ sending: true });
  await request("photo", { method: "POST", body: await readyToSend(file) });
  target.value = "";
  set({ sending: false });
}

export function photoButton({ reveal, has_camera }) {
  const isDue = reveal.is_open && !reveal.has_foreign_face && !(has_camera || reveal.can_accept || reveal.has_offer);
  const label = !reveal.watching && reveal.sightings.length ? t("Take another photo") : t("Take a photo");
  return [
    h("label", { class: `file ${isDue ? "primary" : ""}`, "data-key": "photo" },
      page.local.sending ? t("Reading the photo…") : label,
      h("input", { type: "file", accept: "image/*", capture: "environment", class: "unseen", disabled: Boolean(page.local.sending), onchange: sendPhoto })),
    reveal.watching && !has_camera && note(t("Keep lost dice out of the photo.")),
  ];
}

export function countByHand({ game, reveal }) {
  return h("details", { "data-key": "by hand" }, h("summary", {}, t("Count by hand")),
    game.double_marks.length > 0 && note(t("Count each orange die twice.")),
    h("div", { class: "track", role: "group", "aria-label": t("Matching dice, wild ones included") }, range(game.highest_count + 1).map((count) =>
      button(String(count), () => send("count", { count }), { "aria-pressed": reveal.by_hand && count === reveal.count }))));
}

export function countByCup(on) {
  const { reveal } = page.view, change = () => send("by-cup", { on });
  if (!reveal?.has_counted_cups || on === reveal.by_cup) return change();
  confirmFirst(t("The cups that have been counted so far are dropped."), t("Count anew"), change);
}
