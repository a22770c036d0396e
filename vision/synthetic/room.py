"""Finds room on a drawn table, so that a die or a cup is not put down on something else.

Under a real camera a cup or a glass also takes up the cloth that it hides.
"""

import cmath
import math
from collections.abc import Callable, Iterable

from vision.synthetic.solids import EDGE, arm_hides
from vision.synthetic.table import Cup, Glass, Table

DIE_RADIUS = 0.72  # of the circle round a die, in die edges
STEP = 0.35  # between the places that are tried, in die edges


def room_for_die(table: Table, near: complex, off_the_board: bool = False) -> complex:
    """The place nearest to `near` where a die lies in the picture, clear of the table's dice and cups."""
    taken = [(die.place, 2 * DIE_RADIUS) for die in table.dice]
    taken += [(each.place, table.cup_radius + DIE_RADIUS + 0.3) for each in _tumblers(table)]
    return _nearest(table, near, taken, 1.5, off_the_board, lambda place: not is_hidden(table, place))


def room_for_cup(table: Table, near: complex, hands: Iterable[complex] = (), margin: float = 0.5) -> complex:
    """The place nearest to `near` where a cup stands clear of the board, dice, cups, and the places in `hands`.

    Its centre stays `margin` die edges inside the picture.
    """
    hands, view, size = list(hands), table.view, table.die_size
    taken = [(die.place, table.cup_radius + DIE_RADIUS + 0.5) for die in table.dice]
    taken += [(place, 2 * table.cup_radius + 0.3) for place in (*hands, *(each.place for each in _tumblers(table)))]
    to_show = [(die.place, DIE_RADIUS * size) for die in table.dice] + [(at, table.cup_radius * size) for at in hands]

    def hides_nothing(place: complex) -> bool:
        shapes = [table.shape_of(each) for each in (Cup(place), Cup(place, mouth_up=True), Glass(place))]
        return not any(shape.hides(view, *circle) for shape in shapes for circle in to_show)

    return _nearest(table, near, taken, margin, bool(table.board), hides_nothing)


def is_hidden(table: Table, place: complex) -> bool:
    """True if a cup, a glass or an arm hides any part of a die that lies at `place`."""
    view, radius = table.view, DIE_RADIUS * table.die_size
    shapes = [table.shape_of(each) for each in _tumblers(table)]
    if not table.camera:
        return any(abs(place - shape.place) <= shape.radius + radius for shape in shapes) or any(
            arm.covers(place, radius, EDGE * table.mm) for arm in table.arms
        )
    # What stands on the table cannot hide a die's top without hiding its foot. What is held above it can.
    top = view.behind(place, table.die_size / table.mm)
    return any(
        shape.hides(view, place, radius) or (shape.raised and shape.hides(view, top, radius)) for shape in shapes
    ) or any(arm_hides(view, arm, each, radius) for arm in table.arms for each in (place, top))


def is_on_board(table: Table, place: complex, margin: float = 0) -> bool:
    """True if the place is on the board, or within `margin` die edges of it."""
    return table.laid_board.covers(place, margin * table.die_size)


def _tumblers(table: Table) -> tuple[Cup | Glass, ...]:
    return (*table.cups, *table.glasses)


def _nearest(
    table: Table,
    near: complex,
    taken: list[tuple[complex, float]],
    margin: float,
    avoid_board: bool,
    suits_camera: Callable[[complex], bool],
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
                and not (avoid_board and is_on_board(table, place, table.cup_radius))
                and all(abs(place - other) >= distance * size for other, distance in taken)
                and (not table.camera or (table.view.shows(place, edge) and suits_camera(place)))
            ):
                return place
    return near
