"""The flow with no devices: presses and taps go in, and screens come out."""

from dataclasses import replace

from companion.flow.state import State
from companion.flow.step import begin, step
from companion.flow.viewing import view
from companion.messages.effects import LogStart, LogSteps, Reply
from companion.messages.inputs import Button, Press, Seen, Tap
from companion.messages.preferences import Preferences
from companion.messages.record import replay
from companion.messages.screens import ListScreen, Name
from companion.messages.tally import SeenDie, Sighting
from companion.rules.events import Player, Setup
from companion.rules.notation.reading import parse_bid


def setup_of(players="Anna Ben Cem Dora", rules="bluff", dice="star"):
    """`players` as in the notation, or a list of (name, dice)."""
    if isinstance(players, str):
        players = [(name.partition("=")[0], int(name.partition("=")[2] or 5)) for name in players.split()]
    name, *options = rules.split()
    return Setup(tuple(Player(*player) for player in players), name, frozenset(options), dice)


def sighting(marks, problem=None, doubtful=(), y=100, **more):
    dice = (SeenDie(m, 50 + 40 * i, y, 30, doubt="unclear" if i in doubtful else None) for i, m in enumerate(marks))
    return Sighting(tuple(dice), 2000, 1000, problem=problem, **more)


def presses_to_dial(read_view, bidder, bid):
    """The shortest way, as a player would find it by watching the screen."""
    game = read_view().record.game
    field = game.rules.rank(game, bid)[0]
    for _ in range(300):
        dial = read_view().dial
        at = game.rules.rank(game, dial.bid)[0]
        if at != field:
            yield "up" if at < field else "down"
        elif dial.bid != bid:
            yield "face"
        elif dial.bidder != bidder:
            yield "next"
        else:
            return
    raise AssertionError(f"{bid} by {bidder} cannot be dialled")


class Table:
    def __init__(self, players="Anna Ben Cem Dora", rules="bluff", dice="star", start=True, **state):
        self.state = replace(State(Preferences(setup_of(players, rules, dice))), **state)
        self.effects = []
        self.presses = 0
        if start:
            self.press("next")

    @property
    def view(self):
        return view(self.state)

    @property
    def screen(self):
        return self.view.screen

    @property
    def dice(self):
        return [player.dice for player in self.state.game.players]

    @property
    def shown(self):
        return f"{self.view.dial.bidder} {self.view.dial.bid.notation}"

    @property
    def logged(self):
        """The newest game's set-up and steps, as the log was given them."""
        number = self.state.table.number
        (setup,) = [e.setup for e in self.effects if isinstance(e, LogStart) and e.game == number]
        return setup, tuple(s for e in self.effects if isinstance(e, LogSteps) and e.game == number for s in e.steps)

    def post(self, event):
        self.state, effects = step(self.state, event)
        self.effects += effects
        return self

    def press(self, buttons):
        for name in buttons.split():
            self.presses += 1
            self.post(Press(Button.BACK, "hold") if name == "hold" else Press(Button(name)))
        return self

    def tap(self, action, revision=None):
        """Gives the refusal, or None."""
        self.post(Tap(action, self.state.revision if revision is None else revision, print))
        (reply,) = [effect for effect in self.effects[-1:] if isinstance(effect, Reply)]
        return reply.refusal and str(reply.refusal)

    def dial(self, bidder, bid):
        for button in presses_to_dial(lambda: self.view, bidder, parse_bid(bid) if isinstance(bid, str) else bid):
            self.press(button)
        return self

    def see(self, marks, problem=None, **more):
        return self.post(Seen(self.state.reveal, sighting(marks, problem, **more)))

    def round(self, bidder, bid, marks):
        """Up to the verdict."""
        return self.dial(bidder, bid).press("bluff").press("bluff" * self.view.dial.guessed).see(marks).press("next")

    def resumed(self):
        """As after a power cut: from what was logged, and nothing else."""
        newest = self.state.table.number, replay(*self.logged)
        self.state, _ = begin(State(self.state.preferences, next_game=self.state.next_game), newest)
        return self

    def go_to(self, label):
        for _ in range(30):
            assert isinstance(self.screen, ListScreen)
            row = self.screen.rows[self.screen.cursor]
            if (row.label.text if isinstance(row.label, Name) else str(row.label)) == label:
                return self
            self.press("down")
        raise AssertionError(f"no row {label}")

    def choose(self, *labels):
        for label in labels:
            self.go_to(label).press("next")
        return self
