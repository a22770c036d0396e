"""Teaches a `Table` a board, with the camera's reports made up."""

from companion.game.actions import MarkTrack, TakeBoardPicture, TeachBoard
from companion.game.reports import BoardPictured, DiceResting, RestingDie
from companion.game.teaching.track_marks import Mark, Marking
from tests.support.bare_referee import Table

PITCH, EDGE = 50, 36
RED, WHITE, YELLOW = (358.0, 0.85, 0.7), (40.0, 0.05, 0.9), (48.0, 0.85, 0.9)


def ring(across=9, down=6):
    """The fields round a rectangle, clockwise from its top left corner."""
    half = [complex(x, 0) for x in range(across)] + [complex(across, y) for y in range(down)]
    return [200 + 200j + PITCH * place for place in (*half, *(complex(across, down) - each for each in half))]


def lesson_of(table):
    return table.view.teaching.lesson


def pictured(table):
    return table.post(BoardPictured(lesson_of(table).number, 1600, 1200))


def by_buttons(table=None, presses="next"):
    """Up to the first field."""
    return pictured((table or Table()).press("hold").choose("Teach the board").press(presses))


def by_phone(table=None):
    """Up to the filled-in fields."""
    table = pictured((table or Table(start=False)).do(TeachBoard(by_phone=True), TakeBoardPicture()))
    return table.do(MarkTrack(Marking(tuple(Mark(ring()[at]) for at in (0, 9, 15, 24)))))


def put(table, *places, mark="3", colour=RED):
    """These dice lie there now, and no others."""
    dice = tuple(RestingDie(mark, place, EDGE, colour) for place in places)
    return table.post(DiceResting(lesson_of(table).number, dice))


def walk(table, places, **die):
    for place in places:
        put(put(table), place, **die)
    return table
