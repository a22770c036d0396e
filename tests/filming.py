"""Films an evening at a drawn table, from a script, with the truth beside it.

    filming = Filming(hands=[5, 5, 3], seed=1)
    filming.roll().wait(3).lift().wait(1).pay(0, 2).wait(1)
    for seconds, frame in filming.frames(fps=5):
        ...

Each step begins at `now`, moves `now` to its end, and returns the filming. Nothing is drawn until `frames` is read.
A place is x + y * 1j, in pixels of the picture before any bump. Whatever is put down goes to the nearest free place.
"""

import cmath
import math
import random
from bisect import bisect_right
from dataclasses import dataclass, field, replace
from itertools import pairwise

from vision.synthetic.arm import SKINS, Arm
from vision.synthetic.exposure import Lamp, add_flicker, add_noise, light
from vision.synthetic.props import CUP_RADIUS, place_for_lost_die
from vision.synthetic.room import DIE_RADIUS, is_on_board, room_for_cup, room_for_die
from vision.synthetic.table import (
    BLUE,
    GREEN,
    IVORY,
    ORANGE,
    PURPLE,
    RED,
    YELLOW,
    Bump,
    Cup,
    Table,
    TableDie,
    draw_table,
    throw,
)

MOVE = 0.4  # seconds for an arm to come, to carry something, or to leave
CUP_COLOURS = (BLUE, RED, ORANGE, PURPLE, GREEN, YELLOW, IVORY, (0.2, 0.2, 0.2))
UNDER_CUP = CUP_RADIUS - 0.8  # a die this near to a cup's centre, in die edges, is wholly under it
GRIP = 2.3  # from a cup's centre to the palm that holds it, in die edges


@dataclass(eq=False)
class Die:
    """One die, through all that happens to it. `seat` is None for a lost die and the bet die."""

    face: str
    place: complex
    angle: float
    seat: int | None = None
    colour: tuple = YELLOW

    def drawn(self):
        return TableDie(self.face, self.place, self.angle, self.colour)


@dataclass
class Roll:
    """The truth about one roll. `faces` has a string for each seat, and `lifted` says when each first lay open."""

    faces: list[str]
    began: float  # the arms set out to gather the old dice
    cups_down: float
    lifted: dict[int, float] = field(default_factory=dict)


@dataclass
class _Reach:
    """An arm's way through (seconds, place) stops. It holds `cup` from `holds[0]` until `holds[1]`."""

    arm: Arm
    stops: list
    cup: Cup | None = None
    holds: tuple = (0, 0)

    def place_at(self, seconds):
        for (start, here), (end, there) in pairwise(self.stops):
            if start <= seconds < end:
                return here + (there - here) * (seconds - start) / (end - start)
        return None


class Filming:
    """The attributes say how things stand at `now`.

    hands: how many dice each seat has.  dice: each seat's `Die`s.  lost: the `Die`s out of play.  bet_die: a `Die` or
    None.  places: where each seat's cup came down.  rolls: a `Roll` for each roll so far.  table: the bare `Table`.

    `board` is True for the drawn board, or any `Board`. `lying` is for `Table`: `board_shift`, `board_turn`,
    `board_slant` and `board_width`. `bet_die` is a colour; star dice and any `Board` come with a red one. It starts on
    the first field of the drawn board, and in the middle of any other.
    """

    def __init__(
        self,
        hands=(5, 5, 5),
        seed=0,
        surface="felt",
        board=True,
        dice="star",
        noise=2.0,
        flicker=0.0,
        bet_die=None,
        **lying,
    ):
        self.now, self.hands, self.rolls = 0.0, list(hands), []
        self.table = Table(board=board, surface=surface, width=960, height=720, die_size=28, **lying)
        self.places = [self.table.seat(seat, len(hands)) for seat in range(len(hands))]
        self.dice, self.lost, self.bet_die = [[] for _ in hands], [], None
        self._rng, self._seed, self._noise, self._flicker = random.Random(seed), seed, noise, flicker
        self._faces, self._colour = ("12345*", YELLOW) if dice == "star" else ("123456", IVORY)
        self._looks = [(self._rng.choice(SKINS), tuple(self._rng.uniform(0.1, 0.9) for _ in "bgr")) for _ in hands]
        self._cups, self._lamp, self._stills, self._reaches = {}, Lamp(), [], []
        if board and (bet_die or dice == "star" or board is not True):
            place = self.table.field_place("1") if board is True else self.table.board_middle
            self.bet_die = Die("1", place, 0.2, colour=bet_die or RED)
        self._keep()

    # The film and the truth

    def frames(self, fps=5, start=0.0):
        """Yield (seconds, 8-bit BGR frame) from `start` up to `now`. The same script always gives the same frames."""
        last = picture = None
        for index in range(math.ceil(start * fps - 1e-6), math.floor(self.now * fps + 1e-6) + 1):
            table, lamp, _ = self._scene(index / fps)
            if (table, lamp) != last:
                last, picture = (table, lamp), light(draw_table(table), lamp)
            rng = random.Random(f"{self._seed} {index}")
            yield index / fps, add_noise(add_flicker(picture, self._flicker, rng), self._noise, rng)

    def frame(self, seconds=None):
        """One frame without noise or flicker; by default the last."""
        table, lamp, _ = self._scene(self.now if seconds is None else seconds)
        return light(draw_table(table), lamp)

    def in_view(self, seconds=None):
        """Copies of the `Die`s that nothing hides even partly at that time, with their places in the bumped picture."""
        table, _, dice = self._scene(self.now if seconds is None else seconds)
        size, radius = table.die_size, DIE_RADIUS * table.die_size
        seen = [
            replace(die, place=table.in_picture(die.place))
            for die in dice
            if all(abs(die.place - cup.place) > CUP_RADIUS * size + radius for cup in table.cups)
            and not any(arm.covers(die.place, radius, size) for arm in table.arms)
        ]
        return [
            die
            for die in seen
            if radius < die.place.real < table.width - radius and radius < die.place.imag < table.height - radius
        ]

    # Cups

    def wait(self, seconds):
        self.now = round(self.now + seconds, 6)
        return self

    def roll(self, faces=None, bare=0.8, orange=()):
        """Gather dice and cups, leave their places bare, and put the cups down. `faces` is like ["123", "4*"].

        The first die of each seat in `orange` has that colour.
        """
        began = self.now
        if self._cups:
            for seat in self._cups:
                self._reach(seat, self.places[seat])
            self.wait(MOVE)
            self._cups, self.dice = {}, [[] for _ in self.hands]
            self._keep().wait(MOVE)
        self.wait(bare)
        faces = list(faces or ("".join(self._rng.choices(self._faces, k=count)) for count in self.hands))
        self.hands, size = [len(hand) for hand in faces], self.table.die_size
        for seat, hand in enumerate(faces):
            if hand:
                near = self.table.seat(seat, len(faces)) + self._any_way(self._rng.uniform(0.2, 0.7) * size)
                place = self.places[seat] = room_for_cup(self._standing(), near, margin=CUP_RADIUS + 1)
                self._cups[seat] = Cup(place, CUP_COLOURS[seat])
                thrown = throw(self._rng, hand, place, size)
                self.dice[seat] = [Die(die.face, die.place, die.angle, seat, self._colour) for die in thrown]
                self.dice[seat][0].colour = ORANGE if seat in orange else self._colour
                self._reach(seat, place, cup=self._cups[seat], holds=(0, MOVE))
        self.wait(MOVE)._keep()
        self.rolls.append(Roll(faces, began, self.now))
        return self.wait(MOVE)

    def lift(self, *seats, mouth_up=None):
        """Set the cups of these seats aside, all at once; by default every cup. A list of seats will do too."""
        seats = [seat for each in seats for seat in ([each] if isinstance(each, int) else each)] or list(self._cups)
        moves = {}
        for seat in seats:
            near = self.places[seat] + self._outward(seat) * self._rng.choice((1j, -1j)) * 5.5 * self.table.die_size
            place = room_for_cup(self._standing(), near, [*self.places, *(cup.place for cup in moves.values())])
            moves[seat] = Cup(place, CUP_COLOURS[seat], self._rng.random() < 0.5 if mouth_up is None else mouth_up)
        self._move_cups(moves)
        for seat in seats:
            self.rolls[-1].lifted.setdefault(seat, self.now)
        return self

    def cover(self, seat):
        """Put the cup back where it came down."""
        return self._move_cups({seat: Cup(self.places[seat], CUP_COLOURS[seat])})

    def peek(self, seat, share=1.0, seconds=0.6):
        """Pull the cup back for a moment. A `share` of 1 shows every die, and 0.5 about half of them."""
        cup = self._cups[seat]
        back = cup.place + self._outward(seat) * share * (2 * CUP_RADIUS + 0.2) * self.table.die_size
        away = seconds + 0.4
        self._reach(seat, cup.place, (0.2, back), (seconds, back), (0.2, cup.place), cup=cup, holds=(MOVE, MOVE + away))
        del self._cups[seat]
        self.wait(MOVE)._keep().wait(away)
        self._cups[seat] = cup
        return self._keep().wait(MOVE)

    def hide_die(self, seat):
        """Set the cup down on one die at the hand's edge, which becomes `dice[seat][-1]`. `lift` frees it again.

        Where the dice lie too close for that, the cup's rim drags the die a little way from the others.
        """
        size, options = self.table.die_size, []
        for die in self.dice[seat]:
            others = self._standing(without=[die], without_cup=seat)
            for way in range(8):
                place = room_for_cup(others, die.place + cmath.rect(1.5 * size, way * math.tau / 8), margin=2.5)
                options.append((abs(place - die.place), die, place))
        distance, die, place = min(options, key=lambda option: option[0])

        def drag():
            die.place += (place - die.place) * max(0, 1 - (UNDER_CUP - 0.1) * size / max(distance, 1))
            self.dice[seat].sort(key=lambda each: each is die)

        return self._move_cups({seat: Cup(place, CUP_COLOURS[seat])}, drag)

    # Dice

    def sort(self, seat, dice):
        """Push some of a hand towards the middle, into a row. `dice` are `Die`s, or indices into `dice[seat]`."""
        dice = [self.dice[seat][die] if isinstance(die, int) else die for die in dice]
        step = -self._outward(seat) * self.table.die_size
        row = self.places[seat] + 3.2 * step
        self._reach(seat, self.places[seat], (MOVE, row))
        self.dice[seat], whole = [die for die in self.dice[seat] if die not in dice], self.dice[seat]
        self.wait(MOVE)._keep().wait(MOVE)
        self.dice[seat] = whole
        for index, die in enumerate(dice):
            die.place = room_for_die(self._standing(dice[index:]), row + step * 1.5j * (index - (len(dice) - 1) / 2))
            die.angle += self._rng.uniform(-0.5, 0.5)
        return self._keep().wait(MOVE)

    def nudge(self, die, px, by_hand=True):
        """Move a `Die` by `px`: a complex step, or a distance in a direction that has room. It keeps its face."""
        others = self._standing(without=[die])
        aims = [die.place + (px if isinstance(px, complex) else self._any_way(px)) for _ in range(12)]
        aim = min(aims, key=lambda aim: abs(room_for_die(others, aim) - aim))
        if by_hand:
            self._reach(self._nearest_seat(die.place), die.place)
            self.wait(MOVE)
        die.place = room_for_die(others, aim)
        return self._keep().wait(MOVE if by_hand else 0)

    def pay(self, seat, n=1, place=None):
        """Take the last `n` dice of a hand, and put them down with new faces; by default in the table's middle."""
        place = self._place_for_lost() if place is None else place
        self._reach(seat, self.places[seat], (MOVE, place))
        self.hands[seat] = max(0, self.hands[seat] - n)
        paid, self.dice[seat] = self.dice[seat][self.hands[seat] :], self.dice[seat][: self.hands[seat]]
        self.wait(MOVE)._keep().wait(MOVE)
        for die in paid:
            self._lose(self._rng.choice(self._faces), place)
            self.lost[-1].colour = die.colour
        return self._keep().wait(MOVE)

    def show_and_reroll(self, seat, faces):
        """Lift the cup, lay the hand's last die out, and put the cup down on the others, which then show `faces`."""
        shown, size, place = self.dice[seat][-1], self.table.die_size, self.places[seat]
        self.lift(seat).wait(0.8).sort(seat, [shown])
        self.nudge(shown, -self._outward(seat) * 0.6 * size)
        self._reach(seat, place)
        self.dice[seat] = [shown]
        self.wait(MOVE)._keep().wait(0.8)
        self._move_cups({seat: Cup(place, CUP_COLOURS[seat])})
        thrown = throw(self._rng, faces, place, size)
        self.dice[seat] += [Die(die.face, die.place, die.angle, seat, self._colour) for die in thrown]
        self.rolls[-1].faces[seat] = shown.face + faces
        return self._keep()

    def put_down(self, face=None, place=None):
        """A hand brings a die that is not in play, which becomes `lost[-1]`."""
        place = room_for_die(self._standing(), self._place_for_lost() if place is None else place)
        self._reach(self._nearest_seat(place), place)
        self.wait(MOVE)._lose(face or self._rng.choice(self._faces), place)
        return self._keep().wait(MOVE)

    def move_bet_die(self, field, face, seat=0):
        """Put the bet die on a field: a name such as "7" or "4*", or an index from 0. Any place will do too."""
        if isinstance(field, int):
            names = list(self.table.laid_board.board.fields)
            field = names[field % len(names)]
        die, place = self.bet_die, self.table.field_place(field) if isinstance(field, str) else field
        self._reach(seat, die.place, (MOVE, place))
        self.bet_die = None
        self.wait(MOVE)._keep().wait(MOVE)
        self.bet_die, die.face, die.place = die, face, room_for_die(self._standing(), place)
        return self._keep().wait(MOVE)

    # Disturbances

    def rest_hand(self, place, seconds, wait=True):
        """Lay a hand on a place, such as `places[seat]`. With `wait=False` the script goes on once it lies there."""
        self._reach(self._nearest_seat(place), place, (seconds, place))
        return self.wait(seconds + 2 * MOVE if wait else MOVE)

    def reach_across(self, seat=None):
        """An arm crosses the middle of the table, and touches nothing."""
        seat = self._rng.randrange(len(self.hands)) if seat is None else seat
        middle, step = self.table.middle, -self._outward(seat) * self.table.die_size
        self._reach(seat, middle + step * (2 + 3j), (MOVE, middle + step * (5 - 3j)))
        return self.wait(3 * MOVE)

    def bump(self, dx, dy, degrees=0.0):
        """Knock the camera: the picture jumps, and stays there. Bumps add up. It takes no time."""
        before = self.table.bump
        self.table = replace(self.table, bump=Bump(before.shift + complex(dx, dy), before.turn + math.radians(degrees)))
        return self._keep()

    def nudge_board(self, dx=12, dy=-7, degrees=0.0):
        """Shift and turn the board, and the lost dice and the bet die on it. It takes no time."""
        table, turn = self.table, math.radians(degrees)
        moved = replace(table, board_shift=table.board_shift + complex(dx, dy), board_turn=table.board_turn + turn)
        for die in self._all_dice():
            if die.seat is None and self.table.board and is_on_board(self.table, die.place):
                die.place, die.angle = moved.laid_board.on_table(table.laid_board.on_board(die.place)), die.angle + turn
        self.table = moved
        return self._keep()

    def change_lamp(self, brightness=None, colour=None, gradient=None):
        """Switch to another `Lamp`; what is not given is chosen by chance. It takes no time."""
        warmth = self._rng.uniform(-0.12, 0.12)
        self._lamp = Lamp(
            brightness or self._rng.uniform(0.6, 0.85),
            colour or (1 - warmth, 1, 1 + warmth),
            self._any_way(self._rng.uniform(0, 0.25)) if gradient is None else complex(gradient),
        )
        return self._keep()

    # How the script is kept: what stands still as a list of stills, and the arms as ways through time

    def _keep(self):
        self._stills.append((self.now, self._standing(), self._lamp, [replace(die) for die in self._all_dice()]))
        return self

    def _scene(self, seconds):
        _, table, lamp, dice = self._stills[bisect_right(self._stills, seconds + 1e-6, key=lambda still: still[0]) - 1]
        cups, arms = list(table.cups), []
        for reach in self._reaches:
            if (place := reach.place_at(seconds + 1e-6)) is not None:
                grip = cmath.rect(GRIP * table.die_size, reach.arm.bearing) if reach.cup else 0
                arms.append(replace(reach.arm, hand=place + grip))
                if reach.holds[0] <= seconds + 1e-6 < reach.holds[1]:
                    cups.append(replace(reach.cup, place=place))
        dice = [die for die in dice if all(abs(die.place - cup.place) > UNDER_CUP * table.die_size for cup in cups)]
        return replace(table, dice=tuple(die.drawn() for die in dice), cups=tuple(cups), arms=tuple(arms)), lamp, dice

    def _reach(self, seat, first, *then, cup=None, holds=(0, 0)):
        """From `now`, the seat's arm comes to `first`, goes on through (duration, place) stops, and leaves."""
        shoulder = self.table.middle + (self.table.seat(seat, len(self.hands)) - self.table.middle) * 2.4
        stops = [(self.now, shoulder)]
        for duration, place in ((MOVE, first), *then, (MOVE, shoulder)):
            stops.append((round(stops[-1][0] + duration, 6), place))
        arm = Arm(first, cmath.phase(shoulder - first), *self._looks[seat])
        self._reaches.append(_Reach(arm, stops, cup, tuple(round(self.now + each, 6) for each in holds)))

    def _move_cups(self, moves, on_the_way=lambda: None):
        for seat, cup in moves.items():
            old = self._cups.pop(seat)
            self._reach(seat, old.place, (MOVE, cup.place), cup=old, holds=(MOVE, 2 * MOVE))
        on_the_way()
        self.wait(MOVE)._keep().wait(MOVE)
        self._cups |= moves
        return self._keep().wait(MOVE)

    def _all_dice(self):
        return [*(die for hand in self.dice for die in hand), *self.lost, *filter(None, [self.bet_die])]

    def _standing(self, without=(), without_cup=None):
        dice = tuple(die.drawn() for die in self._all_dice() if die not in without)
        return replace(self.table, dice=dice, cups=tuple(c for seat, c in self._cups.items() if seat != without_cup))

    def _lose(self, face, near):
        place = room_for_die(self._standing(), near)
        self.lost.append(Die(face, place, self._rng.uniform(0, math.tau), colour=self._colour))

    def _place_for_lost(self):
        offset = place_for_lost_die(18 + len(self.lost) % 4, 0, self.table.die_size)
        return self.table.board_middle + offset * cmath.rect(1, self.table.board_turn)

    def _outward(self, seat):
        return cmath.rect(1, cmath.phase(self.table.seat(seat, len(self.hands)) - self.table.middle))

    def _nearest_seat(self, place):
        return min(range(len(self.places)), key=lambda seat: abs(self.places[seat] - place))

    def _any_way(self, distance):
        return cmath.rect(distance, self._rng.uniform(0, math.tau))
