"""Finding a taught board on another day, and following it."""

import cmath
import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from vision.board.board import Board
from vision.board.finder import GONE_SECONDS, BoardFinder
from vision.board.printed import printed_board
from vision.synthetic.boards import drawn_board
from vision.synthetic.exposure import Lamp, light
from vision.synthetic.table import Table, TableDie, draw_table

TABLE = Table(board=True, width=960, height=720, die_size=28)


def taught(table):
    """As a camera saw it, with the cloth round it."""
    return Board(draw_table(table), {name: table.field_place(name) for name in table.laid_board.board.fields})


def round_board():
    """Each turn by three fields takes its track onto itself."""
    picture, names = np.full((640, 640, 3), (70, 60, 150), np.uint8), list(drawn_board().fields)
    fields = {name: 320 + 320j + cmath.rect(280, math.tau * at / 30) for at, name in enumerate(names)}
    for name, at in fields.items():
        centre = round(at.real), round(at.imag)
        cv2.circle(picture, centre, 26, (60, 60, 40) if "*" in name else (200, 230, 240), -1, cv2.LINE_AA)
        ink = (255, 255, 255) if "*" in name else (0, 0, 0)
        cv2.putText(picture, name.rstrip("*"), (centre[0] - 16, centre[1] + 8), 0, 0.8, ink, 2, cv2.LINE_AA)
    return Board(picture, fields)


def watch(finder, table, frames=14, lamp=None, start=0.0):
    frame = light(draw_table(table), lamp or Lamp())
    for index in range(frames):
        finder.see(frame, 1, start + index / 5, is_still=True)
    return finder


def worst_error(finder, table):
    return max(abs(at - table.field_place(name)) for name, at in finder.pose.fields.items()) / finder.pose.pitch


@pytest.mark.parametrize(("turn", "surface"), [(0.4, "wood"), (math.pi, "gingham"), (4.4, "dots")])
def test_it_is_found_turned_and_slanted_on_another_cloth_under_another_lamp(turn, surface):
    later = replace(TABLE, surface=surface, board_turn=turn, board_shift=90 - 40j, board_slant=0.1j, die_size=24)
    finder = watch(BoardFinder((printed_board("bluff"), taught(TABLE))), later, lamp=Lamp(0.5, (0.8, 1, 1.15), 0.2))
    assert worst_error(finder, later) < 0.1


@pytest.mark.parametrize("turn", [0.63, 2.5, 3.8])
def test_a_round_board_is_not_taken_for_itself_turned(turn):
    table = replace(TABLE, board=round_board())
    later = replace(table, board_turn=turn)
    assert worst_error(watch(BoardFinder((taught(table),)), later), later) < 0.1


def test_it_follows_a_nudge_at_once_and_finds_a_board_that_was_turned_round():
    finder, nudged = watch(BoardFinder((taught(TABLE),)), TABLE), replace(TABLE, board_shift=11 - 8j, board_turn=0.03)
    assert worst_error(watch(finder, nudged, 1, start=3), nudged) < 0.1
    turned = replace(nudged, board_turn=math.pi + 0.03)
    assert worst_error(watch(finder, turned, 20, start=4), turned) < 0.1


def test_a_board_that_is_taken_away_is_gone_and_another_is_not_taken_for_it():
    finder = watch(BoardFinder((taught(TABLE),)), TABLE)
    other = replace(TABLE, board=printed_board("bluff"))
    assert watch(finder, other, 2, start=3).pose and not finder.is_in_view
    assert watch(finder, other, 25, start=3 + GONE_SECONDS).pose is None and finder.has_searched


def test_the_print_is_told_from_a_die_on_it():
    table = replace(TABLE, dice=(TableDie("*", TABLE.field_place("3*"), 0.3, (0.16, 0.15, 0.68)),))
    pose = watch(BoardFinder((taught(TABLE),)), table).pose
    hidden = [name for name, at in pose.fields.items() if not pose.shows_print(draw_table(table), at)]
    assert hidden == pose.odd_fields()[:1] == ["3*"]
