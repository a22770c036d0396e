// While an undo could return to a game, its dice are secret. The host can end that by putting the game away.

import { confirmFirst } from "../widgets/confirming.js";
import { send } from "../core/link.js";
import { button, note } from "../widgets/parts.js";
import { isHost } from "../role.js";
import { page } from "../core/state.js";
import { t } from "../core/words.js";

function putAwayFirst(why, yes, then = () => {}) {
  const question = `${why} ${t("Put the last game away first? It stays under Games, but you cannot undo in it or play it on.")}`;
  confirmFirst(question, yes, async () => (await send("put-away")) && then());
}

export function showDiceButton() {
  const { may_hide_a_roll, may_put_away } = page.view;
  return may_hide_a_roll && may_put_away && (isHost ? button(t("Show the dice too"), () => putAwayFirst(t("Dice of the last game may still be secret."), t("Put it away"))) : note(t("To see dice, ask the host to put the last game away.")));
}

// Does `take` at once, unless that game's recording is held back and putting the last game away would free it.
export function withRecording(number, take) {
  const { may_put_away, games_with_secrets } = page.view;
  return may_put_away && games_with_secrets.includes(number) ? putAwayFirst(t("The film shows dice that may still be secret."), t("Put away and download"), take) : take();
}
