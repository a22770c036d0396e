// The host's cards on the Games tab: the recycle bin, and what takes the room on the disk.

import { h } from "../core/dom.js";
import { deleteButton, deleteRecordingButton } from "./keeping.js";
import { request } from "../core/link.js";
import { button, card, note, row } from "../widgets/parts.js";
import { gameLine } from "./replay.js";
import { page } from "../core/state.js";
import { t } from "../core/words.js";

function size(bytes) {
  const [unit, factor] = bytes >= 1e9 ? ["gigabyte", 1e9] : bytes >= 1e6 ? ["megabyte", 1e6] : ["kilobyte", 1e3];
  return (bytes / factor).toLocaleString(page.view.language, { style: "unit", unit, maximumFractionDigits: bytes < 10 * factor ? 1 : 0 });
}

const entry = (key, title, ...more) => h("li", { class: "stack", "data-key": key }, h("b", {}, title), more);

function emptyBinButton({ bin }, reload) {
  const question = t("Delete all games in the recycle bin, with their photos and recordings?");
  return deleteButton({ label: t("Empty the recycle bin"), question, path: `bin?games=${bin.length}` }, reload);
}

export function binCard(storage, reload) {
  const binned = ({ number, started, players, days_left }) => entry(`binned ${number}`, gameLine({ number, started: started ?? NaN }),
    h("small", {}, [players.join(", "), t("Days left: {n}", { n: days_left })].filter(Boolean).join(" · ")),
    !storage.why_all_stays && row(
      button(t("Bring back"), async () => (await request(`host/bin/${number}/bring-back`, { method: "POST" })) && reload()),
      deleteButton({ label: t("Delete for good"), question: t("Delete game {n}, with its photos and its recording?", { n: number }), path: `bin/${number}` }, reload)));
  return storage.bin.length > 0 && card("bin", t("Recycle bin"),
    note(t("A deleted game stays here until the referee has been switched on for {n} days in all.", { n: storage.days })),
    h("ul", { class: "games" }, storage.bin.map(binned)),
    storage.bin.length > 1 && !storage.why_all_stays && row(emptyBinButton(storage, reload)));
}

export function roomCard(storage, reload, isShortOfRoom) {
  const { bytes, recordings, old_photos, why_all_stays } = storage;
  const photosButton = ({ before, bytes }) => deleteButton({
    label: t("Delete photos up to game {n} ({size})", { n: before - 1, size: size(bytes) }),
    question: t("Delete the photos of all games up to game {n}? The games themselves stay.", { n: before - 1 }),
    path: `photos-before/${before}`,
  }, reload);
  return card("room", t("Room on the disk"),
    h("p", {}, t("{free} is free. The games take {log}.", { free: size(bytes.free), log: size(bytes.log) })),
    note(why_all_stays),
    h("ul", { class: "games" },
      recordings.map(({ number, bytes, why_stays }) => entry(`recording ${number}`, t("Recording of game {n}: {size}", { n: number, size: size(bytes) }),
        !why_all_stays && (note(why_stays) || row(deleteRecordingButton(number, t("Delete the recording"), reload))))),
      storage.bin.length > 0 && entry("bin", t("Pictures in the recycle bin: {size}", { size: size(bytes.bin) }), !why_all_stays && row(emptyBinButton(storage, reload))),
      entry("photos", t("Photos: {size}", { size: size(bytes.photos) }), !why_all_stays && row(old_photos.map(photosButton)))),
    isShortOfRoom && note(t("If that is too little, delete an old game, or other files on the referee's computer. A backup from this page has the rounds that wait.")));
}
