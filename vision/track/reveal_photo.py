"""The photo of a reveal, put together from the frames in which each hand was seen best."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import cv2

from vision.arrays import Image
from vision.reading import Die
from vision.track.cups import Cup
from vision.veil import veiled


@dataclass(frozen=True)
class _Snapshot:
    at: float
    table: Image  # the whole frame, small
    close_up: Image
    corner: tuple[int, int]  # of the close-up, in the frame
    die_size: float  # in pixels of `table`


class Photos:
    def __init__(self) -> None:
        self._snapshots: dict[int, _Snapshot] = {}

    def update(self, cups: Sequence[Cup], frame: Image, small: Image, now: float) -> None:
        """Keeps a picture of each hand that this frame shows better than any before."""
        self._snapshots = {cup.id: self._snapshots[cup.id] for cup in cups if cup.id in self._snapshots}
        for cup in (cup for cup in cups if cup.seen_at == now):
            left, top, right, bottom = _box([die.seen for die in cup.dice])
            die_size = max(die.seen.size for die in cup.dice) * small.shape[1] / frame.shape[1]
            self._snapshots[cup.id] = _Snapshot(now, small, frame[top:bottom, left:right].copy(), (left, top), die_size)

    def put_together(self, hands: Collection[int], frame: Image, is_live: bool, secret: Sequence[Die]) -> Image | None:
        """A picture of the table with a close-up of each of those hands pasted in.

        While the reveal `is_live`, the background is this frame, with the `secret` dice painted over. Otherwise it is
        an earlier frame, veiled, so that no other die shows.
        """
        snapshots = sorted((self._snapshots[each] for each in hands if each in self._snapshots), key=lambda s: s.at)
        if not (is_live or snapshots):
            return None
        if is_live:
            picture = frame.copy()
        else:
            picture = cv2.resize(veiled(snapshots[-1].table, snapshots[-1].die_size), frame.shape[1::-1])
        for die in secret if is_live else ():
            left, top, right, bottom = _box([die])
            picture[top:bottom, left:right] = cv2.mean(picture[top:bottom, left:right])[:3]
        for snapshot in snapshots:
            (left, top), (rows, columns) = snapshot.corner, snapshot.close_up.shape[:2]
            picture[top : top + rows, left : left + columns] = snapshot.close_up
        return picture


def _box(dice: Sequence[Die]) -> tuple[int, int, int, int]:
    """Left, top, right and bottom of those dice, with their sides."""
    margin, points = max(die.size for die in dice), [at for die in dice for at in (complex(die.x, die.y), die.foot)]
    xs, ys = [at.real for at in points], [at.imag for at in points]
    left, top = (max(0, round(min(each) - margin)) for each in (xs, ys))
    return left, top, max(left + 1, round(max(xs) + margin)), max(top + 1, round(max(ys) + margin))
