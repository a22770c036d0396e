"""A layout as the camera sees it, and as the page needs it for the controls that lie over that picture."""

from dataclasses import replace
from typing import Any

from companion.rules.events import SeatId
from companion.simulator.boards import fields_of
from companion.simulator.layout import EMPTY, SIZE, Die, Layout, Role
from companion.simulator.moving_table import MovingTable
from companion.simulator.reaching import Pose
from companion.simulator.tabletop import Tabletop
from vision.arrays import Colour
from vision.synthetic import table as drawn
from vision.synthetic.arm import SKINS, Arm
from vision.synthetic.props import CUP_RADIUS
from vision.synthetic.table import Cup, Table, TableDie

COLOURS = (drawn.BLUE, drawn.RED, drawn.ORANGE, drawn.PURPLE, drawn.GREEN, drawn.YELLOW, drawn.IVORY, (0.2, 0.2, 0.2))


def table_to_draw(tabletop: Tabletop, layout: Layout, pose: Pose | None = None) -> Table:
    rules, colours = tabletop.rules, _colours(tabletop.layout)

    def die_colour(die: Die) -> Colour:
        if die.role is Role.BET:
            return drawn.RED
        if rules.has_double_dice:
            return drawn.ORANGE if layout.is_orange(die) else drawn.YELLOW
        if rules.dice == "pips":
            return drawn.IVORY
        # The bet die is known by its colour, so beside one the players' dice are all alike.
        return drawn.YELLOW if rules.has_bet_die or layout.bet_die or die.owner is None else colours[die.owner]

    dice = tuple(TableDie(die.face, die.place, die.angle, die_colour(die)) for die in layout.open_dice)
    cups = tuple(
        Cup(hand.aside or hand.place, colours[hand.seat], mouth_up=hand.aside is not None)
        for hand in layout.hands_in_play
    )
    arms = (_arm(pose, colours[pose.seat]),) if pose and pose.seat in colours else ()
    return replace(tabletop.bare, dice=dice, cups=cups, arms=arms, bump=tabletop.memory.bump)


def page_overlay(table: MovingTable, now: float) -> dict[str, Any]:
    """Places and sizes are shares of the picture's width and height."""
    tabletop, waiting = table.top, table.waiting
    layout = table.pacing.visible(tabletop.layout, now)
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
            "dice": [
                {"id": die.id, "face": tabletop.mark_of(die)} for die in tabletop.layout.dice_of(hand.seat, Role.IN_CUP)
            ],
            **share(hand.aside or hand.place),
        }
        for hand in tabletop.layout.hands_in_play
    ]
    dice = [
        {"id": die.id, "face": die.face, "role": die.role, "owner": tabletop.names.get(die.owner or 0)}
        | {"moving": table.reaching.is_moving(die.id), **share(die.place)}
        for die in layout.open_dice
    ]
    laid = tabletop.bare.laid_board
    return {
        "board": tabletop.memory.board,
        "board_is_clear": not layout.on_the_board,
        "fields": [{"name": name, **share(place)} for name, place in fields_of(tabletop.bare).items()],
        "field_width": laid.board.pitch / laid.size.real * laid.width / EMPTY.width,
        "faces": tabletop.faces,
        "shape": EMPTY.width / EMPTY.height,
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


def _arm(pose: Pose, cup: Colour) -> Arm:
    """The sleeve is a darker shade of its player's cup."""
    blue, green, red = (0.08 + 0.55 * channel for channel in cup)
    return Arm(pose.hand, pose.bearing, SKINS[pose.seat % len(SKINS)], (blue, green, red))
