"""The virtual table. It follows the game as players would, and tells the referee nothing but its picture."""

import random
from dataclasses import dataclass, replace

from companion.game.evening import Phase
from companion.game.view import View
from companion.rules import events
from companion.rules.bid import PIP_FACES, STAR, Bid
from companion.rules.rule_sets import rule_set
from companion.rules.rule_sets.base import RuleSet
from vision.synthetic import table as drawn
from vision.synthetic.props import CUP_RADIUS, place_for_lost_die, track_field
from vision.synthetic.table import Cup, Table, TableDie, throw

COLOURS = (drawn.BLUE, drawn.RED, drawn.ORANGE, drawn.PURPLE, drawn.GREEN, drawn.YELLOW, drawn.IVORY, (0.2, 0.2, 0.2))
EMPTY = Table()


@dataclass
class Place:
    """Where one player sits, with their cup and dice."""

    name: str
    place: complex
    colour: tuple[float, float, float]
    hidden: list[TableDie]
    shown: list[TableDie]
    is_up: bool = False


class Tabletop:
    def __init__(self, chance: random.Random) -> None:
        self.seats: list[Place] = []
        self.may_show = False
        self._chance = chance
        self._rules: RuleSet = rule_set("bluff")
        self._players: tuple[events.Seat, ...] = ()
        self._round: object = None
        self._lost: list[str] = []
        self._bid: Bid | None = None

    def follow(self, view: View) -> bool:
        """Rolls when a new round begins, and says whether it did."""
        self._bid = view.bid.bid if view.bid and not view.bid.guessed else None
        setup = view.record.setup if view.record else view.preferences.setup
        players = view.record.game.seats if view.record else setup.seats
        this_round = (
            view.game,
            view.record and view.record.game.round,
            [p.dice for p in players],
            setup.rules,
            setup.dice,
        )
        if this_round == self._round or (view.phase not in (Phase.SETUP, Phase.BIDDING) and self.seats):
            return False
        self._round, self._players, self._rules = this_round, players, rule_set(setup.rules, setup.options, setup.dice)
        self.may_show = self._rules.may_show
        lost = max(0, sum(player.dice for player in setup.seats) - sum(player.dice for player in players))
        self._lost = (self._lost + self._faces(lost))[:lost]
        self.roll()
        return True

    def roll(self) -> None:
        self.seats = []
        for index, player in enumerate(self._players):
            self.seats.append(Place(player.name, EMPTY.seat(index, len(self._players)), COLOURS[index], [], []))
            self._shake(self.seats[-1], player.dice)

    def show(self, seat: Place, index: int) -> None:
        """Lays one die out, between the cup and the board, and rerolls the rest."""
        if len(seat.hidden) > 1 and not seat.is_up:
            inward = (EMPTY.middle - seat.place) / abs(EMPTY.middle - seat.place)
            place = (
                seat.place + inward * complex(CUP_RADIUS + 0.95, (0, 1.4, -1.4, 2.8)[len(seat.shown)]) * EMPTY.die_size
            )
            seat.shown.append(replace(seat.hidden[index], place=place))
            self._shake(seat, len(seat.hidden) - 1)

    def table(self) -> Table:
        dice = [die for seat in self.seats for die in seat.shown + (seat.hidden if seat.is_up else [])]
        for index, face in enumerate(self._lost):
            dice.append(TableDie(face, place_for_lost_die(index, EMPTY.middle, EMPTY.die_size), 0, self._colour(None)))
        has_board = self._rules.has_bet_die
        if has_board and self._rules.dice == "star":
            bid = self._bid or Bid(1, "1")
            field = 3 * bid.count - 2 if bid.face == STAR else bid.count - 1 + bid.count // 2
            dice.append(TableDie(bid.face, track_field(field, EMPTY.middle, EMPTY.die_size), 0.2, drawn.RED))
        cups = [Cup(seat.place, seat.colour) for seat in self.seats if seat.hidden and not seat.is_up]
        return replace(EMPTY, dice=tuple(dice), cups=tuple(cups), board=has_board)

    def _shake(self, seat: Place, dice: int) -> None:
        seat.hidden = throw(self._chance, self._faces(dice), seat.place, EMPTY.die_size, self._colour(seat))

    def _faces(self, dice: int) -> list[str]:
        marks = self._rules.marks
        sides = [mark for mark in marks if mark == STAR or marks[mark] != marks.get(STAR)]  # the emblem replaces a face
        return self._chance.choices(sides if STAR in marks else PIP_FACES, k=dice)

    def _colour(self, seat: Place | None) -> tuple[float, float, float]:
        if self._rules.dice == "pips":
            return drawn.IVORY
        return drawn.YELLOW if self._rules.has_bet_die or seat is None else seat.colour
