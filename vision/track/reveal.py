"""What the tracker gives out once a round has been challenged."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import cv2

from vision.arrays import Image
from vision.detect.orange import with_tints
from vision.reading import Die, Problem
from vision.track.hands import Snapshot

Group = tuple[Die, ...]


@dataclass(frozen=True)
class Reveal:
    """The dice of one roll, as far as they have been shown. Places are pixels of `picture()`."""

    width: int
    height: int
    picture: Callable[[], Image | None] = field(compare=False)  # None where it could show another roll
    hands: tuple[Group, ...] = ()  # each came from under one cup
    put_down: tuple[Group, ...] = ()  # they turned up during the reveal, but not as a cup's dice do
    laid_out: Group = ()  # they were put down during the bidding, in a game in which dice may be shown
    was_rerolled: bool = False  # each of those came after a bid, and the nearest cup came down again after it
    lying: Group = ()  # they lay open before that
    bet_die: Die | None = None
    is_old: bool = False  # these dice were cleared away or covered well before the challenge
    is_overtaken: bool = False  # the table has rolled again, and has lifted a cup of that roll
    has_seen_cups: bool = True  # in this game
    has_early_hand: bool = False  # a hand was covered again before the challenge, and has not been seen since
    conditions: tuple[Problem, ...] = ()  # what is wrong with the picture as a whole

    def with_tints(self, most_orange: int) -> "Reveal":
        """The same, with each die that may count compared in colour with the others."""
        in_hands = [die for hand in self.hands for die in hand]
        loose = [*(die for group in self.put_down for die in group), *self.laid_out]
        # A die from no cup may be a lost one, and so does not show that a die in a hand is yellow.
        tinted = {die.id: die for die in with_tints(in_hands + loose, self.lying, most_orange)}
        tinted |= {die.id: die for die in with_tints(in_hands, [*loose, *self.lying], most_orange)}

        def group(dice: Group) -> Group:
            return tuple(replace(die, tint=tinted[die.id].tint) for die in dice)

        hands, put_down = tuple(map(group, self.hands)), tuple(map(group, self.put_down))
        return replace(self, hands=hands, put_down=put_down, laid_out=group(self.laid_out))


def put_together(snapshots: Sequence[Snapshot], size: tuple[int, int], table: Image | None = None) -> Image:
    """One picture with each hand as it was best seen, on that frame or else on the newest of their own."""
    in_order = sorted(snapshots, key=lambda snapshot: snapshot.at)
    picture = cv2.resize(in_order[-1].table, size) if table is None else table.copy()
    for snapshot in in_order:
        (left, top), (rows, columns) = snapshot.corner, snapshot.close_up.shape[:2]
        picture[top : top + rows, left : left + columns] = snapshot.close_up
    return picture
