// The Games tab's card for taking a backup and for restoring one. Only the host may do either.

import { h } from "../core/dom.js";
import { button, card, note, row } from "../widgets/parts.js";
import { isHost } from "../role.js";
import { page } from "../core/state.js";
import { t } from "../core/words.js";

// Not in `page.local`, which each new round empties: a restore goes on while the game does.
const backup = { isRestoring: false, told: [], trouble: null };

addEventListener("hashchange", () => backup.isRestoring || Object.assign(backup, { told: [], trouble: null }));

function show(changes) {
  Object.assign(backup, changes);
  page.render();
}

// The referee's sentences about what it did, or null after showing why it did nothing.
async function ask(path, options, ifLost) {
  const response = await fetch(path, options).catch(() => null);
  if (response?.ok) return (await response.json()).told;
  show({ told: [], trouble: (await response?.text()) || ifLost });
  return null;
}

async function save() {
  const told = await ask("host/backup", {}, t("The referee cannot be reached."));
  if (!told) return;
  Object.assign(document.createElement("a"), { href: "host/backup.zip", download: "" }).click();
  show({ told, trouble: null });
}

async function restore({ target }) {
  const [file] = target.files;
  if (!file) return;
  show({ isRestoring: true, told: [], trouble: null });
  const told = await ask("host/restore", { method: "POST", body: file }, t("The connection broke off. Restore the file again: no game is added twice."));
  target.value = ""; // or the same file could not be chosen again
  show({ isRestoring: false, told: told ?? [] });
}

export function backupCard() {
  if (!isHost) return card("backup", t("Backup"), note(t("The host can take a backup, and restore one.")));
  const { isRestoring, told, trouble } = backup;
  return card("backup", t("Backup"),
    note(t("One file with all games, photos and recordings, and the taught board. Restoring adds its games to these.")),
    row(
      button(t("Download a backup"), save),
      h("label", { class: "file", "data-key": "restore" },
        isRestoring ? t("Restoring…") : t("Restore a backup"),
        h("input", { type: "file", accept: ".zip,application/zip", class: "unseen", disabled: isRestoring, onchange: restore }))),
    trouble && h("p", { class: "advice", role: "alert" }, trouble),
    h("p", { role: "status" }, told.join(" ")));
}
