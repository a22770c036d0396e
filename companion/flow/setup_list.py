"""The set-up on the buttons: players, opener, rules and dice."""

import string
from dataclasses import replace
from functools import partial
from typing import Any

from companion.flow.games import change_setup, rename_player, start_game
from companion.flow.items import OFF, ON, Change, Item, following
from companion.flow.state import Initials, Menu, State
from companion.messages.inputs import Button
from companion.messages.screens import Name
from companion.rules.bid import MAX_DICE, MAX_PLAYERS, MIN_PLAYERS
from companion.rules.events import Player, Setup
from companion.rules.phrase import say, say_n
from companion.rules.rule_sets import RULE_SETS
from companion.rules.rule_sets.base import DICE_SETS

LETTERS = " " + string.ascii_uppercase + "ÄÖÜ" + string.digits
INITIALS = 3
FIRST_PLAYERS = tuple(Player(name) for name in "ABCD")


def setup_items(state: State) -> list[Item]:
    setup = state.preferences.setup
    rules, players = RULE_SETS[setup.rules], setup.players

    def to(**changes: Any) -> Change:
        return partial(change_setup, setup=replace(setup, **changes))

    def seat_item(seat: int, player: Player) -> Item:
        fewer = (*players[:seat], replace(player, dice=player.dice - 1 or MAX_DICE), *players[seat + 1 :])
        edit = partial(State.opening, panel=Initials(seat, _initials(player.name)))
        dice = say_n("{n} die", "{n} dice", player.dice)
        return Item(Name(player.name, seat), dice, edit, to(players=fewer), say("Next: name  Face: dice"))

    next_rules = following(list(RULE_SETS), setup.rules)
    kept_options = setup.options.intersection(RULE_SETS[next_rules].options)
    return [
        Item(say("Start"), rules.title, partial(start_game, setup=setup), hint=say("Next: start  ▼ set up")),
        Item(say("Players"), str(len(players)), on_face=partial(change_setup, setup=_one_more(setup))),
        *(seat_item(seat, player) for seat, player in enumerate(players)),
        Item(
            say("Opener"),
            Name(players[setup.opener].name, setup.opener),
            on_face=to(opener=(setup.opener + 1) % len(players)),
        ),
        Item(say("Game"), rules.title, on_face=to(rules=next_rules, options=kept_options)),
        Item(say("Dice"), DICE_SETS[setup.dice], on_face=to(dice=following(list(DICE_SETS), setup.dice))),
        *(
            Item(option.title, ON if name in setup.options else OFF, on_face=to(options=setup.options ^ {name}))
            for name, option in rules.options.items()
        ),
        Item(say("Phones and more"), "…", partial(State.opening, panel=Menu("main"))),
    ]


def _one_more(setup: Setup) -> Setup:
    """After eight it starts again at two."""
    if len(setup.players) == MAX_PLAYERS:
        return replace(setup, players=setup.players[:MIN_PLAYERS], opener=setup.opener % MIN_PLAYERS)
    taken = {player.name.upper() for player in setup.players}
    name = next(letter for letter in string.ascii_uppercase[len(setup.players) :] if letter not in taken)
    return replace(setup, players=(*setup.players, Player(name)))


def _initials(name: str) -> str:
    return "".join(letter for letter in name.upper() if letter in LETTERS)[:INITIALS].ljust(INITIALS)


def press_in_initials(state: State, editor: Initials, button: Button) -> State:
    letters, cursor = editor.letters, editor.cursor
    if button in (Button.UP, Button.DOWN):
        letter = LETTERS[(LETTERS.index(letters[cursor]) + (1 if button is Button.UP else -1)) % len(LETTERS)]
        return state.with_top_panel(replace(editor, letters=letters[:cursor] + letter + letters[cursor + 1 :]))
    if button is Button.FACE:
        return state.with_top_panel(replace(editor, cursor=(cursor + 1) % INITIALS))
    if button is not Button.NEXT:
        return state
    old = state.preferences.setup.players[editor.seat].name
    renamed = state if letters == _initials(old) else rename_player(state, old, letters.replace(" ", ""))
    return renamed.with_top_panel(None)
