// The list of players, for the set-up and for changes between rounds.

import { h } from "./dom.js";
import { page, send } from "./link.js";
import { button, card, choices, note, range, toggle } from "./parts.js";
import { diceWords, t } from "./words.js";

function playerList(players, opener, fewestDice, change) {
  const { limits } = page.view;
  const reseat = (seated) => change(seated, Math.max(0, seated.findIndex(({ name }) => name === players[opener].name)));
  const swap = (seat) => reseat(players.map((player, at) => (at === seat ? players[at - 1] : at === seat - 1 ? players[seat] : player)));
  const add = async (event) => {
    event.preventDefault();
    const form = event.target;
    if (await reseat([...players, { name: form.elements.player.value, dice: limits.dice }])) form.reset();
  };
  return [
    h("ol", { class: "players" }, players.map(({ name, dice }, seat) => h("li", {},
      h("input", {
        type: "text", value: name, maxlength: limits.name, autocomplete: "off", "aria-label": t("Name in seat {n}", { n: seat + 1 }),
        onchange: (event) => send("rename", { old: name, new: event.target.value }),
      }),
      h("select", {
        value: dice, "aria-label": t("Dice of {name}", { name }),
        onchange: (event) => reseat(players.map((each, at) => (at === seat ? { name, dice: Number(event.target.value) } : each))),
      }, range(limits.dice + 1).slice(fewestDice).map((n) => h("option", { value: n }, diceWords(n)))),
      button("↑", () => swap(seat), { "aria-label": t("Move {name} up", { name }), disabled: !seat }),
      button("✕", () => reseat(players.filter((_, at) => at !== seat)), {
        "aria-label": t("Remove {name}", { name }), disabled: players.length <= limits.fewest,
      })))),
    players.length < limits.most && h("form", { class: "add", onsubmit: add, "data-key": "add" },
      h("input", { type: "text", name: "player", required: true, maxlength: limits.name, autocomplete: "off", placeholder: t("New player"), "aria-label": t("New player") }),
      h("button", {}, t("Add"))),
    choices(t("Who opens"), players.map(({ name }, seat) => [seat, name]), opener, (seat) => change(players, seat)),
  ];
}

export function setupScreen({ setup }) {
  const { players, opener, rules, dice, options } = setup;
  const change = (changes) => send("setup", { players, opener, rules, dice, options, ...changes });
  const changeRules = (name) => {
    const offered = setup.rule_sets.find((each) => each.name === name).options;
    change({ rules: name, options: options.filter((option) => offered.includes(option)) });
  };
  const titled = (list) => list.map(({ name, title }) => [name, title]);
  return [
    card("players", t("Who is playing?"), playerList(players, opener, 1, (players, opener) => change({ players, opener }))),
    button(t("Start the game"), () => send("proceed"), { class: "primary" }),
    card("rules", t("Rules"),
      choices(t("Game"), titled(setup.rule_sets), rules, changeRules),
      choices(t("Dice"), titled(setup.dice_sets), dice, (dice) => change({ dice })),
      setup.offered.map(({ name, title, description }) => toggle(title, options.includes(name),
        (on) => change({ options: on ? [...options, name] : options.filter((each) => each !== name) }), description))),
  ];
}

export function seatingCard({ phase, game }) {
  if (!game) return null;
  const isOpen = ["bidding", "verdict"].includes(phase) && !game.winner;
  return card("seating", t("Players"), isOpen
    ? [playerList(game.players, game.opener, 0, (players, opener) => send("seats", { players, opener })),
      game.has_bids && note(t("A change of seats or dice starts this round again."))]
    : note(t("Seats and dice change between rounds.")));
}
