"""Random presses, with everything else that can happen at a table mixed in."""

import random
from dataclasses import replace

from companion.flow.step import step
from companion.flow.viewing import view
from companion.messages import actions
from companion.messages.inputs import Button, Fault, Mended, PageServed, Press, Seen, Tap, TimerRang
from companion.messages.view import Phase
from companion.rules.bid import Bid
from companion.rules.events import PlaceBid, Reseat, ShowDice
from tests.table import setup_of, sighting

WEIGHTS = {Button.UP: 3, Button.DOWN: 3, Button.FACE: 3, Button.NEXT: 7, Button.BLUFF: 2, Button.BACK: 1.5}


def random_press(chance: random.Random):
    (button,) = chance.choices(list(WEIGHTS), list(WEIGHTS.values()))
    special = {Button.BACK: "hold", Button.UP: "repeat", Button.DOWN: "repeat"}.get(button, "press")
    return Press(button, special if chance.random() < 0.3 else "press")


def random_happening(chance: random.Random, shown):
    if watch := chance.random() < 0.6 and shown.wanted_picture:
        marks = chance.choices(
            list(shown.record.game.rules.marks), k=max(0, watch.expect + chance.choice([0, 0, 0, 1, -1]))
        )
        return Seen(watch.reveal, sighting(marks, chance.choice([None, None, "unclear"]), y=chance.randrange(900)))
    part = chance.choice(["camera", "display", "log", "power"])
    tap = Tap(_random_action(chance, shown), shown.revision, lambda _: None)
    return chance.choice(
        [Fault(part, "broken"), Mended(part), TimerRang("idle"), PageServed("http://localhost/a/"), tap, tap]
    )


def _random_action(chance, shown):
    players = shown.record.game.players if shown.record else shown.preferences.setup.players
    name, bid = chance.choice(players).name, Bid(chance.choice([1, 2, 3, 5, 8, 99]), chance.choice("123456*"))
    rules = chance.choice(["bluff reroll", "bluff reroll strict", "perudo calza", "perudo calza strict", "liars-dice"])
    seated = [
        replace(each, dice=chance.randint(0, 3)) for each in chance.sample(players, chance.randint(2, len(players)))
    ]
    return chance.choice(
        [
            PlaceBid(name, bid),
            ShowDice(name),
            Reseat(tuple(seated)),
            actions.ChangeSetup(setup_of("A=2 B=2 Cem=3", rules, chance.choice(["star", "pips"]))),
            actions.CallBluff(chance.choice([None, name])),
            actions.CorrectCall(name, bid),
            actions.SetCount(bid.count),
            actions.ChangeDie(chance.randrange(2), chance.randrange(4), chance.choice([None, bid.face])),
            actions.AddDie(chance.randrange(2), bid.face, 9, 9),
            actions.Rename(name, chance.choice(["Zoë", "李", "A"])),
            actions.CountByCup(chance.random() < 0.3),
            actions.Aim(chance.random() < 0.3),
            actions.LookAgain(),
            actions.Proceed(),
            actions.Undo(),
        ]
    )


def has_a_way_out(state):
    """Back closes whatever is open, and the menu then leads to a new game, which Bluff starts."""

    def press(button, kind="press"):
        nonlocal state
        state, _ = step(state, Press(button, kind))

    for _ in range(8):
        if state.panels or state.aiming or state.brightness == "off":
            press(Button.BACK)
    if state.phase is not Phase.SETUP:
        press(Button.BACK, "hold")
        for _ in range([str(row.label) for row in view(state).screen.rows].index("New game")):
            press(Button.DOWN)
        press(Button.NEXT)
    press(Button.BLUFF)
    return state.phase is Phase.BIDDING and not state.record.events
