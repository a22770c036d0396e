"""A layout as the camera sees it, and as the page needs it for the controls that lie over that picture."""

from dataclasses import replace
from typing import Any

from companion.rules.bid import STAR
from companion.rules.events import SeatId
from companion.simulator.layout import BET_DIE_REST, EMPTY, SIZE, TOUCHING, Layout, Role
from companion.simulator.tabletop import Tabletop
from vision.arrays import Colour
from vision.synthetic import table as drawn
from vision.synthetic.props import CUP_RADIUS, track_field
from vision.synthetic.room import room_for_die
from vision.synthetic.table import Cup, Table, TableDie

COLOURS = (drawn.BLUE, drawn.RED, drawn.ORANGE, drawn.PURPLE, drawn.GREEN, drawn.YELLOW, drawn.IVORY, (0.2, 0.2, 0.2))


def table_to_draw(tabletop: Tabletop, layout: Layout) -> Table:
    rules, colours = tabletop.rules, _colours(layout)

    def die_colour(owner: SeatId | None) -> Colour:
        if rules.dice == "pips":
            return drawn.IVORY
        return drawn.YELLOW if rules.has_bet_die or owner is None else colours[owner]

    dice = tuple(TableDie(die.face, die.place, die.angle, die_colour(die.owner)) for die in layout.open_dice)
    cups = tuple(
        Cup(hand.aside or hand.place, colours[hand.seat], mouth_up=hand.aside is not None)
        for hand in layout.hands_in_play
    )
    table = replace(EMPTY, dice=dice, cups=cups, board=rules.has_bet_die, bump=tabletop.memory.bump)
    if rules.has_bet_die and rules.dice == "star":
        return replace(table, dice=(*dice, _bet_die(tabletop, table)))
    return table


def page_overlay(tabletop: Tabletop, layout: Layout, waiting: list[SeatId]) -> dict[str, Any]:
    """Places and sizes are shares of the picture's width and height."""
    camera, colours = replace(EMPTY, bump=tabletop.memory.bump), _colours(tabletop.layout)

    def share(place: complex) -> dict[str, float]:
        pixel = camera.in_picture(place)
        return {"x": pixel.real / EMPTY.width, "y": pixel.imag / EMPTY.height}

    cups = [
        {
            "seat": hand.seat,
            "name": tabletop.names.get(hand.seat, ""),
            "colour": "#" + bytes(round(255 * channel) for channel in reversed(colours[hand.seat])).hex(),
            "up": hand.aside is not None,
            "waiting": hand.seat in waiting,
            "dice": [{"id": die.id, "face": die.face} for die in tabletop.layout.dice_of(hand.seat, Role.IN_CUP)],
            **share(hand.aside or hand.place),
        }
        for hand in tabletop.layout.hands_in_play
    ]
    dice = [
        {"id": die.id, "face": die.face, "role": die.role, "owner": tabletop.names.get(die.owner or 0)}
        | share(die.place)
        for die in layout.open_dice
    ]
    return {
        "roll": tabletop.layout.roll,
        "rolling": not layout.hands,
        "cups": cups,
        "dice": dice,
        "cup_width": 2 * CUP_RADIUS * SIZE / EMPTY.width,
        "die_width": SIZE / EMPTY.width,
        "may_show": tabletop.rules.may_show,
        "could_show": "reroll" in tabletop.rules.options,
    }


def place_at(tabletop: Tabletop, x: float, y: float) -> complex:
    """The place on the table at these shares of the picture. Raises ValueError for one outside it."""
    if not (0 <= x <= 1 and 0 <= y <= 1):
        raise ValueError("the place is outside the picture")
    return replace(EMPTY, bump=tabletop.memory.bump).on_table(complex(x * EMPTY.width, y * EMPTY.height))


def _colours(layout: Layout) -> dict[SeatId, Colour]:
    return {hand.seat: colour for hand, colour in zip(layout.hands, COLOURS, strict=False)}


def _bet_die(tabletop: Tabletop, table: Table) -> TableDie:
    """On the bid's field. Before the first bid it is off the track, where it cannot be taken for one."""
    bid, place = tabletop.bid, BET_DIE_REST
    if bid:
        field = 3 * bid.count - 2 if bid.face == STAR else bid.count - 1 + bid.count // 2
        place = track_field(field, EMPTY.middle, SIZE)
    if any(abs(place - die.place) < TOUCHING for die in table.dice):
        place = room_for_die(table, place)
    return TableDie(bid.face if bid else "1", place, 0.2 if bid else 0, drawn.RED)
