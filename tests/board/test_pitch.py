import random

import pytest

from vision.board.board import Board
from vision.synthetic.boards import drawn_board


def test_an_unevenly_walked_track_keeps_its_pitch():
    """With too small a pitch, a die is taken for a whole field, and no bid is read."""
    exact, luck = drawn_board(), random.Random(1)
    walked = {name: at + complex(luck.gauss(0, 4), luck.gauss(0, 4)) for name, at in exact.fields.items()}
    assert Board(exact.picture, walked).pitch == pytest.approx(exact.pitch, rel=0.025)
