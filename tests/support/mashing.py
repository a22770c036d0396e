"""Random presses, with everything else that can happen at a table mixed in."""

import logging
import random
from contextlib import contextmanager
from dataclasses import replace

from companion.game import actions
from companion.game.evening import Phase
from companion.game.record.mending import as_it_stands
from companion.game.reports import BetMoved, BoardSeen, CupLifted, CupsDown, CupsUp, DiceSeen, Source, TableInUse
from companion.inbox import Tap
from companion.oled.buttons import Button, Press
from companion.rules.bid import Bid
from companion.rules.events import PlaceBid, ShowDice
from companion.rules.phrase import say
from companion.runtime.step import GuardTimerRang, IdleTimerRang, step
from companion.status.faults import Fault, FaultCleared, Notice
from companion.status.network import PageServed
from tests.support.bare_referee import sighting
from vision.track.events import BetDie

WEIGHTS = {Button.UP: 3, Button.DOWN: 3, Button.FACE: 3, Button.NEXT: 7, Button.BLUFF: 2, Button.BACK: 1.5}
RULES = [
    *("bluff reroll", "bluff reroll strict any-challenger", "perudo calza", "perudo calza strict"),
    *("liars-dice spot-on face-resets", "chuiniu"),
]
NAMES = ["Zoë", "李", "A", "b", "Cem", "cem"]


@contextmanager
def no_crash():
    """Gives a check that fails once an error has been logged. The referee only logs its crashes, and plays on."""
    crashes, handler = [], logging.Handler(logging.ERROR)
    handler.emit = lambda record: crashes.append(handler.format(record))

    def check():
        assert not crashes, crashes[0]

    logging.getLogger().addHandler(handler)
    try:
        yield check
        check()
    finally:
        logging.getLogger().removeHandler(handler)


def random_press(chance: random.Random):
    (button,) = chance.choices(list(WEIGHTS), list(WEIGHTS.values()))
    special = {Button.BACK: "hold", Button.UP: "repeat", Button.DOWN: "repeat"}.get(button, "press")
    return Press(button, special if chance.random() < 0.3 else "press")


def random_happening(chance: random.Random, view):
    if watch := chance.random() < (0.5 if view.wanted_picture else 0.1) and view.phone_photo:
        dice = max(0, watch.expect + chance.choice([0, 0, 0, 1, -1]))
        marks = chance.choices(list(view.record.game.rules.marks), k=dice)
        problem, tints = chance.choice([None, None, "unclear"]), chance.choice(["", "", "", "oyyyyoyy", "Oyoyyyyy"])
        seen = sighting(marks, problem, y=chance.randrange(900), tints=tints[:dice])
        return DiceSeen(watch.request, seen, Source.PHONE if watch.replaces else Source.CAMERA, watch.replaces)
    if view.record and chance.random() < (0.3 if view.phase is Phase.VERDICT else 0.02):
        return CupsDown(view.game, view.record.game.round - chance.choice([1, 1, 1, 2]))
    if wanted := chance.random() < 0.7 and getattr(view.camera, "cup_wanted", None):
        return CupLifted(wanted.player, chance.randrange(2000), chance.randrange(1000), 150)
    if view.record and chance.random() < 0.2:
        return random_board_report(chance, view)
    if chance.random() < 0.75:
        return Tap(random_action(chance, view), view.revision, lambda _: None)
    part = chance.choice(["camera", "display", "log"])
    others = [IdleTimerRang(), TableInUse(), PageServed("http://localhost/a/"), Notice("power", say("refused"))]
    return chance.choice([Fault(part, say("broken")), FaultCleared(part), *others])


def random_board_report(chance, view):
    game = view.record.game
    fields = chance.sample(["1", "1*", "2", "3", "2*", "4", "5", "19"], chance.choice([1, 1, 1, 2]))
    arm = chance.choice([None, chance.uniform(-3, 3)])
    die = BetDie(
        tuple(fields),
        chance.choice([None, *"123456*"]),
        700 + 400j,
        900 + 500j,
        arm=arm,
        hands=chance.choice([1, 1, 2, None]),
    )
    shown = game.bid and BetDie((f"{game.bid.count}{'*' * (game.bid.face == '*')}",), game.bid.face)
    when = view.game, game.round - (chance.random() < 0.05)
    cups = CupsUp(*when, chance.choice([None, die, shown, shown]))
    return chance.choice(
        [*[BetMoved(*when, die, chance.random() < 0.3)] * 4, cups, cups, BoardSeen(*when, chance.random() < 0.7)]
    )


def random_action(chance, view):
    seats = view.record.game.seats if view.record else view.preferences.setup.seats
    player = chance.choice([*(seat.id for seat in seats for _ in range(5)), 77])
    bid = Bid(chance.choice([1, 2, 3, 4, 5, 8, 99]), chance.choice("123456*"))
    rules, *options = chance.choice(RULES).split()
    return chance.choice(
        [
            *[PlaceBid(player, bid)] * 2,
            ShowDice(player),
            actions.Join(chance.choice(NAMES)),
            actions.Leave(player, chance.random() < 0.5),
            actions.SetDice(((player, chance.randint(0, 3)),)),
            actions.MoveUp(player),
            chance.choice([actions.ShuffleSeats(), actions.DrawOpener(), actions.EndNight(), actions.JoinNights()]),
            chance.choice([actions.SeatRegular, actions.ForgetRegular])(chance.choice(NAMES)),
            actions.ChooseOpener(player),
            actions.Rename(player, chance.choice(NAMES)),
            actions.ChooseRules(rules, frozenset(options), chance.choice(["star", "pips"])),
            actions.ChooseDiceSet(chance.choice(["star", "pips"])),
            actions.CallBluff(chance.choice([None, player]), chance.random() < 0.4),
            chance.choice([actions.NoteOnes(chance.random() < 0.5), actions.Answer(chance.randrange(3))]),
            chance.choice([actions.EndGame(), actions.Answer(0)]),
            actions.ConfirmBid(player, bid),
            actions.DialBid(player, bid),
            actions.SetCount(bid.count),
            actions.ChangeDie(chance.randrange(2), chance.randrange(4), chance.choice([None, bid.face])),
            actions.AddDie(chance.randrange(2), bid.face, 9, 9),
            actions.CountByCup(chance.random() < 0.3),
            actions.Aim(chance.random() < 0.2),
            actions.StartRollCall(),
            chance.choice([actions.TeachBoard(chance.random() < 0.5), *[actions.StopTeaching()] * 5]),
            actions.LookAgain(chance.choice([None, 0, 1])),
            actions.AnswerOffer(chance.random() < 0.5),
            actions.Proceed(),
            actions.Undo(),
            actions.UndoSeats(),
            *[random_mending(chance, view, player, bid)] * 2,
        ]
    )


def random_mending(chance, view, player, bid):
    """Corrects one thing about a finished round, if there is any."""
    if not (view.record and view.record.game.verdict):
        return actions.MendRound(1, player, bid, None, False, 1)
    standing = as_it_stands(view.record, chance.randint(1, view.record.game.verdict.round))
    changes = [
        *[{"count": chance.randrange(5)}] * 3,
        {"bid": bid},
        {"bidder": player, "challenger": None},
        {"challenger": player, "exact": chance.random() < 0.5},
        {"misread": ((chance.randrange(6), bid.face),), "count": None},
    ]
    return replace(standing, **chance.choice(changes))


def has_a_way_out(state):
    """Back closes whatever is open, and the menu then leads to a new game, which Bluff starts."""

    def press(button, kind="press"):
        nonlocal state
        state, _ = step(state, GuardTimerRang())
        state, _ = step(state, Press(button, kind))

    for _ in range(8):
        if (
            state.navigation.overlays
            or state.evening.camera.aiming
            or state.evening.teaching.lesson
            or state.idle.brightness == "off"
        ):
            press(Button.BACK)
        elif state.navigation.guide:
            press(Button.BACK, "hold")
    if state.evening.phase is not Phase.SETUP:
        press(Button.BACK, "hold")
        for _ in range([str(row.label) for row in state.screen().rows].index("New game")):
            press(Button.DOWN)
        press(Button.NEXT)
    press(Button.BLUFF)
    return state.evening.phase is Phase.BIDDING and state.evening.record.step is None
