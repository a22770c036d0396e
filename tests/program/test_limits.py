"""Input just past a limit is refused, and the refusal names the limit. `benchmarks.limits` measures what it costs."""

import io
import json
import os
import zipfile

import av
import click
import numpy as np
import pytest
from PIL import Image as Pillow

from companion.commands import game_files, recording_zip, watch
from companion.rules.notation.reading import MOST_NAMES, NotationError, play_through
from companion.rules.notation.words import LONGEST_LINE, Unreadable, split
from companion.store.board_file import load_board
from companion.textfile import MAX_BYTES, NotText, read_stream
from tests.support.threaded_referee import table_of
from tests.support.uploads import png, saved, with_more_scans
from vision import photo
from vision.film import Film, FilmError
from vision.photo import TooCostly, decode_photo, encode_jpeg, load_reduced_photo
from vision.synthetic.table import draw_table

ROUND = "A 1x2\nB challenge\nreveal count 0\n"
GREY = Pillow.new("RGB", (400, 400), "grey")


def test_a_text_may_be_as_long_as_the_limit():
    assert len(read_stream(io.BytesIO(b"#" * MAX_BYTES))) == MAX_BYTES
    with pytest.raises(NotText, match="over 250 kB"):
        read_stream(io.BytesIO(b"#" * (MAX_BYTES + 1)))


def test_a_line_may_be_as_long_as_the_limit_and_its_comment_longer():
    assert len(split("A 1x2".rjust(LONGEST_LINE))) == len(split("A 1x2 #" + "x" * 9000)) == 2
    for line in ("A 1x2".rjust(LONGEST_LINE + 1), "A" + " " * LONGEST_LINE + "1x2", "'a " * 9000, '"' + "a" * 9000):
        with pytest.raises(Unreadable, match="over 2000 characters"):
            split(line)


def test_a_game_has_a_limit_of_names():
    text = "players A B\n" + "".join(f"seats A P{number}\n" for number in range(MOST_NAMES - 2))
    assert list(play_through(text + "seats A B", None))
    with pytest.raises(NotationError, match="Over 100 players"):
        list(play_through(text + "seats A Z", None))


def test_a_photo_is_read_once_until_it_changes(tmp_path, monkeypatch):
    loads, path = [], tmp_path / "a.jpg"
    monkeypatch.setattr(photo, "load_reduced_photo", lambda path: loads.append(path) or load_reduced_photo(path))
    ((game, _),) = play_through("players A=2 B=2", None)
    for taken_at, hands in enumerate((("12", "34"), ("55", "23"))):
        path.write_bytes(encode_jpeg(draw_table(table_of(*hands))))
        os.utime(path, (taken_at, taken_at))
        for name in ("a.jpg", f"../{tmp_path.name}/a.jpg"):
            assert sorted(game_files.read_photo(tmp_path, name, game)) == sorted("".join(hands))
    assert len(loads) == 2


def film(path, width=64, height=48):
    with av.open(str(path), "w") as file:
        stream = file.add_stream("mjpeg", 6)
        stream.width, stream.height, stream.pix_fmt = width, height, "yuvj420p"
        frame = av.VideoFrame.from_ndarray(np.zeros((height, width, 3), np.uint8), "bgr24")
        file.mux([*stream.encode(frame), *stream.encode(None)])
    return path


def test_a_film_may_be_4k_either_way_up(tmp_path):
    for size in ((4096, 2304), (2304, 4096)):
        with Film(film(tmp_path / "a.mkv", *size)) as opened:
            assert [frame.shape[1::-1] for _, frame in opened] == [size]
    for size in ((4096, 2320), (5120, 2880)):
        with pytest.raises(FilmError, match="larger than 4K"), Film(film(tmp_path / "a.mkv", *size)) as opened:
            list(opened)


@pytest.mark.parametrize("called", [0, 1])
def test_a_filmed_game_has_a_limit_of_rounds(tmp_path, monkeypatch, called):
    def run(rounds):
        (tmp_path / "game").write_text("rules chuiniu\nplayers A B\n" + ROUND * (rounds - called))
        (tmp_path / "calls").write_text('{"at": 0, "bidder": "A", "bid": "1x2", "count": 0}' * called)
        watch.command([str(film(tmp_path / "a.mkv")), "--game", "game", "--calls", "calls"], standalone_mode=False)

    monkeypatch.chdir(tmp_path)
    run(watch.MOST_ROUNDS)
    with pytest.raises(click.ClickException, match="over 300 rounds"):
        run(watch.MOST_ROUNDS + 1)


@pytest.mark.parametrize(
    ("limit", "value", "data", "words"),
    [
        ("MOST_BYTES", 10**6, saved(GREY, "JPEG") + bytes(10**6), "over 1 MB"),
        ("MOST_OPENING_BYTES", 10**6, saved(GREY, "WEBP") + bytes(10**6), "over 1 MB"),
        ("MOST_SECONDS", 0.1, with_more_scans(saved(GREY, "JPEG", progressive=True), 10**5), "over 0.1 s"),
        ("LONGEST_SIDE", photo.LONGEST_SIDE, png(1, 65_536), "65535 pixels a side"),
        ("MOST_MEMORY", 10**6, saved(GREY, "TIFF", compression="tiff_lzw", strip_size=2**30), "over 1 MB"),
    ],
    ids=["file", "WebP", "scans", "side", "TIFF"],
)
def test_a_costly_photo_is_refused(tmp_path, monkeypatch, limit, value, data, words):
    monkeypatch.setattr(photo, limit, value)
    (tmp_path / "photo").write_bytes(data)
    with pytest.raises(TooCostly, match=words):
        load_reduced_photo(tmp_path / "photo")
    assert decode_photo(saved(GREY, "JPEG", progressive=True)).shape == (400, 400, 3)


def test_a_boards_fields_follow_a_picture_that_is_read_smaller(tmp_path, monkeypatch):
    monkeypatch.setattr(photo, "MOST_MEMORY", 10**6)
    (tmp_path / "a.jpg").write_bytes(saved(GREY, "JPEG"))
    fields = {str(number): [60 * number, 300] for number in range(1, 7)}
    (tmp_path / "board.json").write_text(json.dumps({"version": 1, "picture": "a.jpg", "fields": fields}))
    board = load_board(tmp_path / "board.json")
    assert (board.picture.shape, board.fields["6"]) == ((200, 200, 3), 180 + 150j)


@pytest.mark.parametrize(
    ("parts", "other_name", "packing", "words"),
    [
        (2, "a", zipfile.ZIP_STORED, "damaged"),
        (10_000, "a", zipfile.ZIP_DEFLATED, "over 250 kB"),
        (1, "a", zipfile.ZIP_BZIP2, "damaged"),
        (1, "a" * 60_000, zipfile.ZIP_STORED, "over 1000 files"),
    ],
    ids=["a part twice", "endless parts", "packed in one go", "a long index"],
)
def test_a_costly_recording_is_refused(tmp_path, parts, other_name, packing, words):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", packing) as archive:
        about = {"version": 1, "parts": [{"folder": "part-1", "command": []}] * parts}
        archive.writestr("recording.json", json.dumps(about))
        for number in range(40):
            archive.writestr(f"{other_name}{number}", "")
    with pytest.raises(click.ClickException, match=words):
        recording_zip.unpack_parts(tmp_path / "a.zip", tmp_path)
