"""Finds room on a drawn table, so that a die or a cup is not put down on something else."""

import cmath
import math
from collections.abc import Iterable

from vision.synthetic.props import CUP_RADIUS
from vision.synthetic.table import Table

DIE_RADIUS = 0.72  # of the circle round a die, in die edges
STEP = 0.35  # between the places that are tried, in die edges


def room_for_die(table: Table, near: complex, off_the_board: bool = False) -> complex:
    """The place nearest to `near` where a die lies in the picture, clear of the table's dice and cups."""
    taken = [(die.place, 2 * DIE_RADIUS) for die in table.dice]
    taken += [(cup.place, CUP_RADIUS + DIE_RADIUS + 0.3) for cup in table.cups]
    return _nearest(table, near, taken, margin=1.5, avoid_board=off_the_board)


def room_for_cup(table: Table, near: complex, hands: Iterable[complex] = (), margin: float = 0.5) -> complex:
    """The place nearest to `near` where a cup stands clear of the board, dice, cups, and the places in `hands`.

    Its centre stays `margin` die edges inside the picture.
    """
    taken = [(die.place, CUP_RADIUS + DIE_RADIUS + 0.5) for die in table.dice]
    taken += [(place, 2 * CUP_RADIUS + 0.3) for place in (*hands, *(cup.place for cup in table.cups))]
    return _nearest(table, near, taken, margin, avoid_board=bool(table.board))


def is_on_board(table: Table, place: complex, margin: float = 0) -> bool:
    """True if the place is on the board, or within `margin` die edges of it."""
    return table.laid_board.covers(place, margin * table.die_size)


def _nearest(
    table: Table, near: complex, taken: list[tuple[complex, float]], margin: float, avoid_board: bool
) -> complex:
    """Try rings round `near`. `taken` has places, each with the distance to keep. A full table gives `near`."""
    size = table.die_size
    edge = margin * size
    near = complex(min(max(near.real, edge), table.width - edge), min(max(near.imag, edge), table.height - edge))
    for ring in range(round(table.width / size / STEP / 2)):
        places = max(1, min(6 * ring, 48))
        for index in range(places):
            place = near + cmath.rect(ring * STEP * size, math.tau * index / places)
            if (
                edge <= place.real <= table.width - edge
                and edge <= place.imag <= table.height - edge
                and not (avoid_board and is_on_board(table, place, CUP_RADIUS))
                and all(abs(place - other) >= distance * size for other, distance in taken)
            ):
                return place
    return near
