"""One die, followed from frame to frame."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from vision.arrays import Image
from vision.reading import Die, Problem
from vision.track.limits import CUP_WIDTH
from vision.track.past import Arrival

SAME_PLACE = 0.25  # edges
MOST_TRIES = 6  # after so many readings, one more of the same picture will not settle a doubt


@dataclass(eq=False)
class TrackedDie:
    """It keeps its identity for as long as it lies unmoved, also under a cover. A die that is moved is a new one."""

    id: int
    place: complex
    seen: Die  # its clearest reading
    look: Image  # see `Changes.look_at`
    arrival: Arrival
    last_in_view: float
    last_vouched: float = 0.0  # when it was last in view, here or where it has been moved to
    is_sure: bool = False  # two readings agree, and three times as many agree as do not
    is_bet_die: bool = False
    is_on_board: bool = False  # on a known board, where no die is in play
    in_view: bool = True
    is_gone: bool = False  # its place has been seen bare
    was_sorted: bool = False  # it has stood in for a die that was missing from a hand
    was_found: bool = True  # by the last reading of its place
    seconds_in_view: float = 0.0
    tries: int = 0  # readings since it came into view
    misses: int = 0  # readings that found nothing here, though nothing had changed
    votes: Counter[str] = field(default_factory=Counter)  # of the readings that had no doubt

    @property
    def wants_another_look(self) -> bool:
        return self.in_view and not self.is_sure and self.tries < MOST_TRIES

    @property
    def is_phantom(self) -> bool:
        """True if more readings have found nothing here than have found a die."""
        return self.misses > self.votes.total() + 1

    def matches(self, die: Die) -> bool:
        """True if that reading is of this die. Another face is a misreading, unless a hand may have turned it."""
        if self.is_gone or abs(complex(die.x, die.y) - self.place) > SAME_PLACE * self.seen.size:
            return False
        return die.face == self.seen.face or self.in_view or bool(die.doubt) or not self.is_sure

    def vote(self, die: Die) -> None:
        self.tries += 1
        if not die.doubt:
            self.votes[die.face] += 1
        self.seen = max(self.seen, die, key=lambda each: (self.votes[each.face], not each.doubt, each.confidence))
        agreeing = self.votes[self.seen.face]
        self.is_sure = agreeing >= 2 and agreeing >= 3 * (self.votes.total() - agreeing)

    def try_again(self) -> None:
        """Allows an unclear die enough readings to become sure, as it may in a better light."""
        self.tries = min(self.tries, MOST_TRIES - 2)

    def forget_face(self) -> None:
        self.seen, self.votes = replace(self.seen, doubt=Problem.UNCLEAR, confidence=0), Counter()
        self.is_sure, self.tries, self.misses = False, 0, 0

    def miss(self) -> None:
        """Its place is unchanged and a reading has not found it, so one of the readings is wrong."""
        self.tries += 1
        self.misses += 1

    def as_die(self) -> Die:
        doubt = None if self.is_sure else self.seen.doubt or Problem.UNCLEAR
        return replace(self.seen, x=self.place.real, y=self.place.imag, doubt=doubt, id=self.id)


def fits_under_a_cup(places: Iterable[complex], other: complex, size: float) -> bool:
    return all(abs(place - other) <= CUP_WIDTH * size for place in places)


def cupfuls(dice: Iterable[Die]) -> list[list[Die]]:
    """The dice in groups that would each fit under a cup. The nearest are joined first."""
    groups = [[die] for die in dice]
    group_of = {id(group[0]): group for group in groups}
    pairs = [(one[0], other[0]) for index, one in enumerate(groups) for other in groups[:index]]
    for one, other in sorted(pairs, key=lambda pair: pair[0].distance(pair[1].x, pair[1].y)):
        first, second = group_of[id(one)], group_of[id(other)]
        if first is not second and all(a.distance(b.x, b.y) <= CUP_WIDTH * a.size for a in first for b in second):
            group_of |= {id(die): first for die in second}
            first += second
            second.clear()
    return [group for group in groups if group]
