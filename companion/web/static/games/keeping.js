// What stands round a past game's rounds: a warning if it is damaged, its recording, its exports and deleting it.

import { confirmFirst } from "../widgets/confirming.js";
import { h } from "../core/dom.js";
import { isHost } from "../role.js";
import { request } from "../core/link.js";
import { button, card, download, note, row } from "../widgets/parts.js";
import { withRecording } from "../table/putting_away.js";
import { t } from "../core/words.js";

export const damagedTitle = (game) => t("Game {n} is damaged", { n: game.number });

// The question goes away when the game in play moves on, since the deletion might then be refused.
export function deleteButton({ label, question, yes = t("Delete for good"), path, number }, then) {
  const remove = async () => (await request(`host/${path}`, { method: "DELETE" })) && then();
  return button(label, () => confirmFirst(question, yes, remove, (view) => [view.history, view.game?.number === number && [view.phase, view.recording]]));
}

export const deleteRecordingButton = (number, label, then) =>
  deleteButton({ label, question: t("Delete the recording of game {n}?", { n: number }), path: `games/${number}/recording`, number }, then);

export function damageCard(game) {
  return game.damaged && card("damaged", `⚠ ${damagedTitle(game)}`, h("p", { class: "advice" },
    game.rounds ? t("It is incomplete. This is what is left of it.") : t("It cannot be shown. The other games are not affected.")));
}

function recordingCard({ number, why_recording_stays }, reload) {
  const path = `host/games/${number}/recording`;
  const save = async () => (await request(path)) && Object.assign(document.createElement("a"), { href: `${path}.zip`, download: "" }).click();
  return card("recording", t("Recording"),
    note(t("The film of this game, to send in. It shows everybody's hands, and has their names.")),
    isHost ? [row(button(t("Download the recording"), () => withRecording(number, save)), !why_recording_stays && deleteRecordingButton(number, t("Delete the recording"), reload)), note(why_recording_stays)]
      : note(t("The host can download or delete it.")));
}

function deleting({ number, why_game_stays }) {
  if (!isHost) return note(t("The host can delete this game."));
  const question = t("Delete game {n}? You can bring it back from the recycle bin.", { n: number });
  return note(why_game_stays) || row(deleteButton({ label: t("Delete this game"), question, yes: t("Delete"), path: `games/${number}`, number }, () => location.replace("#games")));
}

export function keepingCards(game, reload) {
  const path = `games/${game.number}`;
  return [
    game.recorded && recordingCard(game, reload),
    card("keep", t("Export or delete"), game.rounds && row(download(`${path}.txt`, t("Game notation")), download(`${path}.csv`, "CSV")), deleting(game)),
  ];
}
