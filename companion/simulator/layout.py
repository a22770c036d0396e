"""What lies on the bench's table at one moment, and what hands can do to it. It knows no game."""

import cmath
import math
import random
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum

from companion.rules.events import SeatId
from vision.synthetic.boards import drawn_board
from vision.synthetic.props import CUP_RADIUS, place_for_lost_die
from vision.synthetic.room import is_on_board, room_for_cup, room_for_die
from vision.synthetic.table import Cup, Table, TableDie, throw

EMPTY = Table(board=drawn_board())  # laid as wide as a printed one, so that cups keep clear of any board
SIZE = EMPTY.die_size
LOST_PLACES = [place_for_lost_die(index, EMPTY.middle, SIZE) for index in range(40)]
BET_DIE_REST = LOST_PLACES.pop(28)  # far from the track, where it cannot be taken for a bid
BESIDE_THE_BOARD = (10.5 + 2j) * SIZE  # from its middle
IN_HAND = (CUP_RADIUS - 0.8) * SIZE  # a die this near to its hand's middle fits under the cup
TOUCHING = 1.15 * SIZE


class Role(StrEnum):
    IN_CUP = "in-cup"
    SHOWN = "shown"  # laid out beside the cup, and still in play
    PAID = "paid"  # taken from a lifted hand before the game has asked for it
    LOST = "lost"
    BET = "bet"
    REMOVED = "removed"  # by a correction; it is off the table, and kept for the correction's undo


@dataclass(frozen=True)
class Die:
    id: int
    face: str
    place: complex
    angle: float
    role: Role
    owner: SeatId | None = None  # None only for a lost die and the bet die


BET_DIE = Die(0, "1", BET_DIE_REST, 0.1, Role.BET)


@dataclass(frozen=True)
class Hand:
    seat: SeatId
    chair: complex  # where the seating plan has this player
    place: complex  # where the cup came down: there, unless a lost die was in the way
    aside: complex | None = None  # where the cup stands while it is lifted


@dataclass(frozen=True)
class Deal:
    """Which dice there should be."""

    dice: Mapping[SeatId, int]  # in seat order
    lost: int
    faces: tuple[str, ...]  # the six sides of a die


@dataclass(frozen=True)
class Layout:
    roll: int = 0  # tells one roll from another
    hands: tuple[Hand, ...] = ()
    dice: tuple[Die, ...] = ()

    @property
    def is_covered(self) -> bool:
        return all(hand.aside is None for hand in self.hands)

    @property
    def open_dice(self) -> list[Die]:
        """The dice that can be seen."""
        covered = {hand.seat for hand in self.hands if hand.aside is None}
        return [
            die
            for die in self.dice
            if die.role is not Role.REMOVED and not (die.role is Role.IN_CUP and die.owner in covered)
        ]

    @property
    def hands_in_play(self) -> list[Hand]:
        """Players who are out have put their cup away."""
        return [hand for hand in self.hands if self.dice_of(hand.seat, Role.IN_CUP, Role.SHOWN, Role.PAID)]

    @property
    def bet_die(self) -> Die | None:
        return next(iter(self.dice_of(None, Role.BET)), None)

    @property
    def on_the_board(self) -> list[Die]:
        return [die for die in self.open_dice if is_on_board(EMPTY, die.place, 0.5)]

    def hand(self, seat: SeatId) -> Hand:
        """Raises KeyError for somebody who is not at the table."""
        return {hand.seat: hand for hand in self.hands}[seat]

    def dice_of(self, seat: SeatId | None, *roles: Role) -> list[Die]:
        return [die for die in self.dice if die.owner == seat and die.role in roles]

    def is_orange(self, die: Die) -> bool:
        """Where there are double dice, it is the one that its owner pays last."""
        return die.owner is not None and die.id == max(each.id for each in self.dice if each.owner == die.owner)

    def gathered(self) -> "Layout":
        """Only the lost dice and the bet die: the table between two rolls."""
        return Layout(self.roll, (), tuple(self.dice_of(None, Role.LOST, Role.BET)))

    def rolled(self, deal: Deal, roll: int, chance: random.Random) -> "Layout":
        paid = [replace(die, role=Role.LOST, owner=None) for die in self.dice if die.role is Role.PAID]
        return Layout(roll, (), (*self.gathered().dice, *paid))._with_lost(deal, chance).fitted(deal, chance)

    def fitted(self, deal: Deal, chance: random.Random) -> "Layout":
        """The same roll with the players and the numbers of dice of `deal`. What is right already is not touched."""
        other_face = "*" if "*" in deal.faces else "6"
        dice = [die if die.face in deal.faces else replace(die, face=other_face) for die in self.dice]
        layout = replace(self, dice=tuple(die for die in dice if die.owner is None or die.owner in deal.dice))
        layout = layout._seated(list(deal.dice))
        for seat, count in deal.dice.items():
            layout = layout._with_count(seat, count, deal, chance)
        return layout._with_lost(deal, chance)

    def lifted(self, seat: SeatId) -> "Layout":
        hand = self.hand(seat)
        if hand.aside is not None or hand not in self.hands_in_play:
            return self
        near = hand.place - _inward(hand) * (4 + 3j) * SIZE
        aside = room_for_cup(self._obstacles(), near, [each.place for each in self.hands], margin=CUP_RADIUS)
        return self._with_hand(replace(hand, aside=aside))

    def covered(self, seat: SeatId) -> "Layout":
        return self._with_hand(replace(self.hand(seat), aside=None))

    def showing(self, die_id: int, deal: Deal, chance: random.Random) -> "Layout":
        """Lays a covered die out, between its cup and the board, and rerolls the rest. One die must stay."""
        die = self._die(die_id)
        rest = [each for each in self.dice_of(die.owner, Role.IN_CUP) if each != die]
        if die.owner is None or die in self.open_dice or die.role is not Role.IN_CUP or not rest:
            return self
        hand = self.hand(die.owner)
        place = room_for_die(self._obstacles(), hand.place + _inward(hand) * (CUP_RADIUS + 1.1) * SIZE)
        rerolled = [replace(each, face=chance.choice(deal.faces)) for each in rest]
        return self._with_dice(replace(die, place=place, role=Role.SHOWN), *_scattered(rerolled, hand, chance))

    def moved(self, die_id: int, to: complex) -> "Layout":
        """Puts an open die down as near to a place as there is room. Outside its hand's circle it has been paid."""
        die = self._die(die_id)
        if die not in self.open_dice:
            return self
        if die.role is Role.BET:
            return self.betting(None, to)
        place, role = room_for_die(self._obstacles(without=die), to), die.role
        if die.owner and role is not Role.SHOWN:
            hand = self.hand(die.owner)
            if hand.aside is None or abs(to - hand.place) > CUP_RADIUS * SIZE:
                role = Role.PAID
            elif abs(place - hand.place) <= IN_HAND:
                role = Role.IN_CUP
            else:  # no room there; a paid die that is given back takes any gap in the hand
                return self._with_dice(self._in_a_gap(die, hand)) if role is Role.PAID else self
        return self._with_dice(replace(die, place=place, role=role))

    def betting(self, face: str | None, to: complex) -> "Layout":
        """Puts the bet die down with that face up, or with the one that it has."""
        die = self.bet_die
        if die is None:
            return self
        angle = math.sin(to.real + to.imag + 20 * die.angle) / 4  # nobody sets a die down square, or twice alike
        return self.with_bet_die(replace(die, face=face or die.face, place=to, angle=angle))

    def with_bet_die(self, die: Die | None) -> "Layout":
        """It may lie closer to other dice than they do to each other, so that none pushes it off its field."""
        if die is None:
            return replace(self, dice=tuple(each for each in self.dice if each.role is not Role.BET))
        others = self._obstacles(without=self.bet_die)
        touching = tuple(each for each in others.dice if abs(each.place - die.place) < TOUCHING)
        if touching or room_for_die(replace(others, dice=()), die.place) != die.place:
            die = replace(die, place=room_for_die(others, die.place))
        return self._with_dice(die)

    def paying(self, seat: SeatId, count: int) -> "Layout":
        """Takes dice from a lifted hand to the board, until so many are paid."""
        due = max(0, count - len(self.dice_of(seat, Role.PAID)))
        layout = self
        for die in [die for die in self.dice_of(seat, Role.IN_CUP) if die in self.open_dice][:due]:
            layout = layout._with_dice(replace(die, place=layout._place_for_lost_die(), angle=0, role=Role.PAID))
        return layout

    def board_cleared(self) -> "Layout":
        layout = self
        for die in self.on_the_board:
            near = EMPTY.middle + (-BESIDE_THE_BOARD if die.role is Role.BET else BESIDE_THE_BOARD)
            place = room_for_die(layout._obstacles(without=die), near, off_the_board=True)
            layout = layout._with_dice(replace(die, place=place))
        return layout

    def _in_a_gap(self, die: Die, hand: Hand) -> Die:
        others = [each.place for each in self.open_dice if each != die]
        places = [hand.place, *(hand.place + cmath.rect(IN_HAND, step / 10) for step in range(63))]
        place = max(places, key=lambda place: min((abs(place - other) for other in others), default=0))
        return replace(die, place=place, role=Role.IN_CUP)

    def _seated(self, seats: list[SeatId]) -> "Layout":
        """When the seating plan changes, players take their dice along to their new chairs."""
        chairs = {seat: EMPTY.seat(index, len(seats)) for index, seat in enumerate(seats)}
        if {hand.seat: hand.chair for hand in self.hands} == chairs:
            return self
        before = {hand.seat: hand.place for hand in self.hands}
        hands: list[Hand] = []
        for seat, chair in chairs.items():
            taken = [hand.place for hand in hands]
            hands.append(Hand(seat, chair, room_for_cup(self.gathered()._obstacles(), chair, taken, CUP_RADIUS)))
        steps = {hand.seat: hand.place - before.get(hand.seat, hand.place) for hand in hands}
        dice = [
            replace(die, place=die.place + steps[die.owner]) if die.owner and die.role is not Role.PAID else die
            for die in self.dice
        ]
        return Layout(self.roll, tuple(hands), tuple(dice))

    def _with_count(self, seat: SeatId, count: int, deal: Deal, chance: random.Random) -> "Layout":
        own = [die for role in (Role.SHOWN, Role.IN_CUP, Role.PAID) for die in self.dice_of(seat, role)]
        if len(own) >= count:
            return self._with_dice(
                *(
                    replace(die, role=Role.LOST, owner=None)
                    if die.role is Role.PAID
                    else replace(die, role=Role.REMOVED)
                    for die in own[count:]
                )
            )
        back = [replace(die, role=Role.IN_CUP) for die in self.dice_of(seat, Role.REMOVED)[: count - len(own)]]
        ids = self._new_ids(count - len(own) - len(back))
        new = [Die(number, chance.choice(deal.faces), 0j, 0, Role.IN_CUP, seat) for number in ids]
        in_cup, hand = [*self.dice_of(seat, Role.IN_CUP), *back, *new], self.hand(seat)
        fits = not new and all(
            abs(die.place - hand.place) <= IN_HAND and abs(die.place - other.place) > TOUCHING
            for die in back
            for other in in_cup
            if other != die
        )
        return self._with_dice(*(back if fits else _scattered(in_cup, hand, chance)))

    def _with_lost(self, deal: Deal, chance: random.Random) -> "Layout":
        lost = self.dice_of(None, Role.LOST)
        layout = replace(self, dice=tuple(die for die in self.dice if die not in lost[deal.lost :]))
        for number in self._new_ids(deal.lost - len(lost)):
            place = layout._place_for_lost_die()
            layout = layout._with_dice(Die(number, chance.choice(deal.faces), place, 0, Role.LOST))
        return layout

    def _place_for_lost_die(self) -> complex:
        free = (at for at in LOST_PLACES if all(abs(at - die.place) > TOUCHING for die in self.open_dice))
        return next(free, None) or room_for_die(self._obstacles(), EMPTY.middle)

    def _obstacles(self, without: Die | None = None) -> Table:
        dice = tuple(TableDie(die.face, die.place) for die in self.open_dice if die != without)
        cups = tuple(Cup(hand.aside or hand.place) for hand in self.hands_in_play)
        return replace(EMPTY, dice=dice, cups=cups)

    def _die(self, die_id: int) -> Die:
        return {die.id: die for die in self.dice}[die_id]

    def _new_ids(self, count: int) -> range:
        first = max((die.id for die in self.dice), default=0) + 1
        return range(first, first + count)

    def _with_dice(self, *changed: Die) -> "Layout":
        return replace(self, dice=tuple({die.id: die for die in (*self.dice, *changed)}.values()))

    def _with_hand(self, changed: Hand) -> "Layout":
        return replace(self, hands=tuple(changed if hand.seat == changed.seat else hand for hand in self.hands))


def _inward(hand: Hand) -> complex:
    return cmath.rect(1, cmath.phase(EMPTY.middle - hand.place))


def _scattered(dice: list[Die], hand: Hand, chance: random.Random) -> Iterable[Die]:
    thrown = throw(chance, [die.face for die in dice], hand.place, SIZE)
    return (replace(die, place=new.place, angle=new.angle) for die, new in zip(dice, thrown, strict=True))
