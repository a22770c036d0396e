"""Keeps the list of dice up to date, by reading the parts of each frame that have changed."""

import itertools
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from statistics import median

from vision.arrays import Image
from vision.board.finder import Pose
from vision.detect.find_pips import Box
from vision.detect.reader import Reader
from vision.reading import Die, Question
from vision.track.changes import Changes
from vision.track.dice import TrackedDie
from vision.track.limits import CUP_WIDTH
from vision.track.past import Arrival

ZOOMS = (1, 0.87, 1.15)  # each new try at an unclear die looks at it afresh
USUAL = 0.68  # a die's share of a board's pitch, until one has been measured
FIELD, LARGER = 0.85, 1.25  # no die is wider than this share of a board's pitch and also so much larger than the others


class Spotter:
    def __init__(self, reader: Reader, question: Question) -> None:
        self.dice: list[TrackedDie] = []
        self.question = question
        self.board: Pose | None = None
        self._reader = reader
        self._sizes: deque[float] = deque(maxlen=40)
        self._ids, self._zooms = itertools.count(1), itertools.cycle(ZOOMS)
        self._boxes_due: list[Box] = []
        self._tries_every_size = False
        self._expected: list[complex] = []

    @property
    def die_size(self) -> float | None:
        return median(self._sizes) if self._sizes else None

    def read_everything_again(self, width: int, height: int, at_every_size: bool) -> None:
        """Has the whole of the next frame read."""
        self._boxes_due, self._tries_every_size = [(0, 0, width, height)], at_every_size
        for die in self.dice if at_every_size else ():
            die.try_again()

    def ask(self, question: Question) -> None:
        """If the kind of dice has changed, those in view are read anew."""
        for die in self.dice if question.dice != self.question.dice else ():
            if die.in_view:
                die.forget_face()
        self.question = question

    def read_again(self, groups: Sequence[Sequence[TrackedDie]]) -> None:
        """Has the surroundings of these dice read in the next frame, for any that were missed."""
        self._boxes_due += [_box_round(dice, CUP_WIDTH / 2) for dice in groups if dice]

    def expect_at(self, place: complex) -> None:
        """Has that place on the board read in this frame, even if it looks as it usually does."""
        assert self.board
        x, y, reach = place.real, place.imag, 0.7 * self.board.pitch
        self._boxes_due.append((round(x - reach), round(y - reach), round(x + reach), round(y + reach)))
        self._expected.append(place)

    def update(self, frame: Image, before: Image, changes: Changes, now: float) -> list[TrackedDie]:
        """Gives the dice that are new."""
        for die in self.dice:
            is_unchanged = die.was_found and changes.is_as_read(die.place)
            die.in_view = is_unchanged or (not die.is_gone and changes.looks_like(die.place, die.look))
        # Where the picture has come to rest without a die that was there, it is looked for once.
        lost_sight_of = [die for die in self.dice if die.was_found and not die.in_view and changes.is_still(die.place)]
        for die in self.dice:
            die.was_found = die.in_view or (die.was_found and die not in lost_sight_of)
        known = set(self.dice)
        boxes = changes.take_boxes(die.place for die in self.dice if die.wants_another_look or die in lost_sight_of)
        for box in boxes + self._boxes_due:
            # The board's fields are costly to rule out, so they are skipped unless a hand or everything is read.
            is_thorough = box in self._boxes_due and (self._tries_every_size or box != (0, 0, *frame.shape[1::-1]))
            self._read_box(frame, before, box, changes, now, is_thorough)
        self._boxes_due, self._tries_every_size, self._expected = [], False, []
        self.dice = [die for die in self.dice if not die.is_phantom]
        return [die for die in self.dice if die not in known]

    def _read_box(self, frame: Image, before: Image, box: Box, changes: Changes, now: float, is_thorough: bool) -> None:
        settled = [die for die in self.dice if die.in_view and not die.wants_another_look]
        sought = [die for die in self.dice if die not in settled and not die.is_gone]

        def is_wanted(place: complex) -> bool:
            if not changes.is_still(place) or any(_is_on(die, place) for die in settled):
                return False
            return is_thorough or changes.is_unusual(place) or any(_is_on(die, place) for die in sought)

        found: list[TrackedDie] = []
        for seen in self._read(frame, box, is_wanted, is_careful=True):
            found.append(self._take_in(seen, found, changes, now))
        for die in self.dice:
            if die.wants_another_look and die not in found and _holds(box, die.place) and changes.is_still(die.place):
                die.miss()
        if fresh := [die for die in found if die.tries == 1 and not die.is_sure]:
            # These dice were still, so the frame before shows them too, and gives their second vote at once.
            again = self._read(before, _box_round(fresh, 0.5), lambda at: any(_is_on(die, at) for die in fresh), False)
            for die, seen in itertools.product(fresh, again):
                if die.matches(seen):
                    die.vote(seen)

    def _read(self, frame: Image, box: Box, is_wanted: Callable[[complex], bool], is_careful: bool) -> list[Die]:
        """The dice at the wanted places of that box, in pixels of the frame."""
        size = self.die_size
        margin = round(0.8 * (size or 0))
        left, top = max(0, box[0] - margin), max(0, box[1] - margin)
        ignore = tuple(tuple((x - left, y - top) for x, y in outline) for outline in self.question.ignore)
        hint = size * next(self._zooms) if size and not self._tries_every_size else None

        def may_be_die(x: float, y: float, edge: float) -> bool:
            place = complex(x + left, y + top)
            return _holds(box, place) and is_wanted(place) and not self._is_of_board(frame, place, edge)

        read = self._reader.find_dice(
            frame[top : box[3] + margin, left : box[2] + margin],
            replace(self.question, bet_die=False, ignore=ignore, size_hint=hint),
            may_be_die,
            is_careful,
            [(place.real - left, place.imag - top, edge) for place, edge in self._on_board(box) if is_wanted(place)],
        )
        return [replace(die, x=die.x + left, y=die.y + top) for die in read]

    def _on_board(self, box: Box) -> list[tuple[complex, float]]:
        """Where dice are expected on the board within that box, and their size. The locator is poor on print."""
        if self.board is None:
            return []
        unsure = [(die.place, die.seen.size) for die in self.dice if die.wants_another_look]
        expected = [(place, self.die_size or USUAL * self.board.pitch) for place in self._expected]
        expected = [(place, size) for place, size in expected if all(abs(place - at) > size for at, _ in unsure)]
        return [(place, size) for place, size in unsure + expected if _holds(box, place) and self.board.holds(place)]

    def _is_of_board(self, frame: Image, place: complex, edge: float) -> bool:
        """True for the board's print, and for a whole field, which looks like a die with the bet die for its pips."""
        board = self.board
        if board is None or not board.holds(place):
            return False
        return edge > max(FIELD * board.pitch, LARGER * (self.die_size or 0)) or board.shows_print(frame, place)

    def _take_in(self, seen: Die, taken: Sequence[TrackedDie], changes: Changes, now: float) -> TrackedDie:
        """Gives a reading to the die that it is of, or to a new one."""
        place = complex(seen.x, seen.y)
        look = changes.look_at(place)
        known = (die for die in self.dice if die.matches(seen) and die not in taken)
        die = max(known, key=lambda die: die.last_in_view, default=None)
        if die is None:
            die = TrackedDie(next(self._ids), place, seen, look, Arrival(False, now, now), now)
            self.dice.append(die)
        elif not die.in_view:
            die.tries = 0
        die.vote(seen)
        die.place, die.look, die.was_found, die.in_view = place, look, True, True
        if not seen.doubt and seen.face not in "1*":  # a 1 or an emblem may be one pip of a larger die
            self._sizes.append(seen.size)
        return die


def _holds(box: Box, place: complex) -> bool:
    return box[0] <= place.real < box[2] and box[1] <= place.imag < box[3]


def _box_round(dice: Sequence[TrackedDie], edges: float) -> Box:
    xs, ys, reach = [die.place.real for die in dice], [die.place.imag for die in dice], dice[0].seen.size * edges
    return round(min(xs) - reach), round(min(ys) - reach), round(max(xs) + reach), round(max(ys) + reach)


def _is_on(die: TrackedDie, place: complex) -> bool:
    """True where no other die's centre can be."""
    return abs(die.place - place) < 0.7 * die.seen.size
