import errno
import json

import numpy as np
import pytest

from companion.store.board_file import FILE_NAME, BadBoard, forget_board, load_board, save_board
from vision.board.board import RED, Board
from vision.photo import encode_jpeg

PICTURE = np.full((100, 500, 3), 90, np.uint8)


def in_a_row(names):
    return {name: [20 + 40 * at, 50] for at, name in enumerate(names.split())}


FIELDS = in_a_row("1 1* 2 3 2* 4 5 3* 6")
GOOD = {"version": 1, "picture": "board.jpg", "fields": FIELDS}
BOARD = Board(PICTURE, {name: complex(*place) for name, place in FIELDS.items()}, (40.0, 0.05, 0.9))


@pytest.fixture
def loaded(tmp_path):
    def load(content):
        (tmp_path / "board.jpg").write_bytes(encode_jpeg(PICTURE))
        text = json.dumps(GOOD | content) if isinstance(content, dict) else content
        (tmp_path / FILE_NAME).write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_board(tmp_path / FILE_NAME)

    return load


def test_a_saved_board_comes_back_and_leaves_no_older_picture(tmp_path):
    (tmp_path / "board-mine.jpg").touch()
    save_board(tmp_path, Board(PICTURE // 2, BOARD.fields))
    save_board(tmp_path, BOARD)
    board = load_board(tmp_path / FILE_NAME)
    assert (board.fields, board.bet_die) == (BOARD.fields, BOARD.bet_die) and np.array_equal(board.picture, PICTURE)
    assert len(list(tmp_path.iterdir())) == 3
    forget_board(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["board-mine.jpg"]


@pytest.mark.parametrize("good_writes", [0, 2], ids=["in the picture", "in the fields"])
def test_a_full_disk_leaves_the_old_board_whole(tmp_path, monkeypatch, good_writes):
    save_board(tmp_path, BOARD)
    room = iter(range(good_writes))

    def fsync(_):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", fsync)
    with pytest.raises(OSError, match="No space"):
        save_board(tmp_path, Board(PICTURE // 2, BOARD.fields))
    assert np.array_equal(load_board(tmp_path / FILE_NAME).picture, PICTURE) and not list(tmp_path.glob("*.part"))


def test_the_bet_die_is_red_unless_the_file_says_otherwise(loaded):
    assert loaded({"maker": "me", "version": 1.0}).bet_die == RED and loaded({"bet_die": None}).bet_die is None


@pytest.mark.parametrize(
    "names", ["1 2 3 4 5 6", "1 2 1* 3 4 2* 5 6", "1 2 1* 3 4 2* 5 6 3*", "1 1* 2 3 2* 4 5 3* 6 7 4*"]
)
def test_a_track_of_any_game_may_end_anywhere(loaded, names):
    assert list(loaded({"fields": in_a_row(names)}).fields) == names.split()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_a_windows_editor_is_read(loaded, encoding):
    text = json.dumps(GOOD, indent=1).replace("\n", "\r\n").replace("*", "★")
    assert loaded(text.encode(encoding)).fields == BOARD.fields


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (json.dumps(GOOD)[:-9], "line 1: it is broken or cut off"),
        ("", "broken or cut off"),
        ("[1]", "no board"),
        ("[" * 100_000, "no board"),
        ({"version": 2, "fields": "of another kind"}, "version 2, which a newer release wrote"),
        ({"version": True}, '"version" is missing'),
        ({"picture": None}, '"picture" must name'),
        ({"picture": "gone.jpg"}, "gone.jpg: .*no such file"),
        ({"picture": FILE_NAME}, "its picture board.json"),
        ({"picture": "a\0b"}, "its picture"),
        ({"fields": []}, '"fields" must give'),
        ({"fields": in_a_row("1 1* 2 3 2* 5 3* 6")}, "missing: 4;"),
        ({"fields": in_a_row("1 1* 2 3 2* 4 5 6")}, r"missing: 3\*;"),
        ({"fields": in_a_row("1 2 3")}, "missing: 4, 5, 6;"),
        ({"fields": in_a_row("1 20")}, "and 13 more"),
        (json.dumps(GOOD).replace('"5"', '"4"'), '"4" is given twice'),
        (json.dumps(GOOD).replace('"5"', '"2★"'), r'"2\*" is given twice'),
        ({"fields": FIELDS | {"5": FIELDS["2"]}}, "fields 2 and 5 lie in one place"),
        ({"fields": dict.fromkeys(FIELDS, (9, 9))}, "lie in one place"),
        ({"fields": FIELDS | {"start": [1, 1]}}, '"start" is no field'),
        ({"fields": FIELDS | {"5": [500, 50]}}, "field 5 lies outside the picture"),
        ({"fields": FIELDS | {"5": [float("nan"), 50]}}, "field 5 has no centre"),
        ({"fields": FIELDS | {"5": ["1", "2"]}}, "field 5 has no centre"),
        ({"bet_die": "white"}, '"bet_die" must be'),
        ({"bet_die": [0, 80, 60]}, '"bet_die" must be'),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_bad_file_gets_one_line_that_names_the_cause(loaded, content, cause):
    with pytest.raises(BadBoard, match=cause) as refusal:
        loaded(content)
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize(("name", "cause"), [("none.json", "no such file"), ("", "cannot be read")])
def test_what_is_no_file_is_named_as_such(tmp_path, name, cause):
    with pytest.raises(BadBoard, match=cause):
        load_board(tmp_path / name)
