"""The inputs of `benchmarks.limits`: for each limit, the costliest kinds that are within it, and some just past it.

Each group gives its cases one by one, after it has written their files into the current folder.
"""

import itertools
import json
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import av
import cv2
import numpy as np
import pillow_heif
from PIL import Image as Pillow
from PIL import ImageFile

from benchmarks.upload_pictures import HANDS, dice, tiled
from companion.commands import recording_zip, referee
from companion.commands.watch import MOST_ROUNDS
from companion.rules.bid import MAX_BID, MAX_NAME, MAX_PLAYERS
from companion.rules.notation.reading import MOST_NAMES
from companion.rules.notation.words import LONGEST_LINE
from companion.settings.loading import MAX_BYTES as SETTINGS_BYTES
from companion.textfile import MAX_BYTES
from tests.support.threaded_referee import table_of
from tests.support.uploads import chunk, png, saved, slow_png, with_more_scans
from vision import photo
from vision.arrays import Image
from vision.photo import encode_jpeg
from vision.synthetic.boards import drawn_board
from vision.synthetic.table import Table, draw_table

ROUND = "A 1x2\nB challenge\nreveal count 0\n"
EIGHT = "A B C D E F G H"
WATCH = "watch film.mkv --players A,B"


class Case(NamedTuple):
    title: str
    command: str
    refusal: str = ""  # words that the error must have; none if the input is to be taken
    stdin: str | None = None  # a file


def written(name: str, content: str | bytes) -> str:
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def filled(start: str, pieces: Iterable[str], size: int = MAX_BYTES) -> str:
    """The start, and as many of the pieces as fit into so many bytes."""
    kept, room = [start], size - len(start.encode())
    for piece in pieces:
        if (room := room - len(piece.encode())) < 0:
            break
        kept.append(piece)
    return "".join(kept)


def film(name: str, frames: Iterable[Image], codec: str = "libx264", pixels: str = "yuv420p") -> str:
    with av.open(name, "w") as file:
        stream = file.add_stream(codec, 6, {"preset": "veryfast", "x265-params": "log-level=none"})
        for number, frame in enumerate(frames):
            if not number:
                stream.height, stream.width, stream.pix_fmt = *frame.shape[:2], pixels
            file.mux(stream.encode(av.VideoFrame.from_ndarray(frame, "bgr24")))
        file.mux(stream.encode(None))
    return name


def short_film() -> str:
    return film("film.mkv", [draw_table(Table(board=True))] * 6)


@cache
def table(width: int, height: int) -> Image:
    return cv2.resize(draw_table(table_of(*HANDS, width=2000, height=1500, surface="wood")), (width, height))


def notation() -> Iterator[Case]:
    def every_bid(faces: str) -> str:
        bids = (f"A {count}x{face}\n" for count in range(1, MAX_BID + 1) for face in faces)
        return "".join(bids) + "B challenge\nreveal count 0\n"

    points = f"rules chuiniu\nplayers {EIGHT}\n"
    shows = "".join(f"{name} shows\n" for name in EIGHT.split()) * 4 + "A 2x2\nB challenge\nreveal count 1\n"
    guests = [f"seats {' '.join(f'P{(first + n) % MOST_NAMES}' for n in range(8))}\n" for first in range(MOST_NAMES)]
    losers = "".join(f"seats P{n} B\nP{n} 1x2\nB challenge\nreveal count 0\n" for n in range(MOST_NAMES - 8))
    written("p.jpg", encode_jpeg(draw_table(table_of("12345", "23456", width=4000, height=3000, die_size=110))))
    games = {  # how each begins, and what is repeated
        "short rounds": (points, [ROUND]),
        "rounds with every bid": (points, [every_bid("23456")]),
        "one endless round": (points + every_bid("23456").partition("B ")[0], ["ones bid\n"]),
        "shown dice": (f"rules bluff reroll\nplayers {EIGHT}\n", [f"A 1x2\n{shows}seats A=5 {EIGHT[2:]}\n"]),
        "lines of seats": ("players A B\n", ["seats A B\n"]),
        f"seats for {MOST_NAMES} names": ("players P0 P1\n", guests),
        f"points for {MOST_NAMES} names": (points + losers + "seats A B\n", [ROUND]),
        "empty lines": ("players A B\n", ["\n"]),
        "the longest lines": ("players A B\n", ["seats A B" + "=1" * (LONGEST_LINE // 2 - 5) + "\n"]),
        "one long comment": ("players A B #", ["é"]),
        "one photo in every round": (
            "rules chuiniu\ndice pips\nplayers A B\n",
            ["A 1x2\nB challenge\nreveal photo p.jpg\n"],
        ),
    }
    short_film()
    for title, (start, pieces) in games.items():
        written("game.txt", filled(start, itertools.cycle(pieces), referee.MOST_BYTES))
        yield Case(title, "referee game.txt")
        written("game.txt", text := filled(start, itertools.cycle(pieces)))
        refusal = f"{MOST_ROUNDS} rounds" * (text.count("reveal") > MOST_ROUNDS)
        yield Case(f"{title}, for a film", "watch film.mkv --game game.txt", refusal)
    written("game.txt", "#" * (MAX_BYTES + 1))
    yield Case("a byte too many, for a film", "watch film.mkv --game game.txt", "250 kB")
    for title, text, refusal in (
        ("a byte too many", "#" * (referee.MOST_BYTES + 1), "1000 kB"),
        ("one long line", filled("players ", itertools.repeat("'a "), referee.MOST_BYTES), "2000 characters"),
        ("a player too many", f"players {EIGHT} I", f"{MAX_PLAYERS} players"),
        ("too long a name", f"players A {'B' * (MAX_NAME + 1)}", f"{MAX_NAME} characters"),
        ("too high a bid", f"players A B\nA {MAX_BID + 1}x2", f"{MAX_BID} dice"),
        ("too many names", filled("players A B\n", (f"seats A P{n}\n" for n in itertools.count())), f"{MOST_NAMES}"),
    ):
        yield Case(title, f"referee {written('game.txt', text)}", refusal)
    yield Case("endless input", "referee -", "1000 kB", "/dev/zero")


def calls() -> Iterator[Case]:
    line = '{"at":0,"bidder":"A","bid":"1x2","count":0}\n'
    written("game.txt", "rules chuiniu\nplayers A B")
    watch = f"watch {short_film()} --game game.txt --calls calls.jsonl"
    written("calls.jsonl", line * MOST_ROUNDS)
    yield Case("the most rounds", watch)
    written("long.txt", filled("rules chuiniu\nplayers A B\n", itertools.repeat("seats A B\n")))
    yield Case("the most rounds, after the longest game", watch.replace("game.txt", "long.txt"))
    written("calls.jsonl", filled("", itertools.repeat(line)))
    yield Case("too many rounds", watch, f"{MOST_ROUNDS} rounds")
    written("calls.jsonl", filled("[", itertools.repeat("[],"), MAX_BYTES - 3) + "[]]")
    yield Case("one line of lists", watch, "no call")
    written("calls.jsonl", "\n" * (MAX_BYTES + 1))
    yield Case("a byte too many", watch, "250 kB")
    written("calls.jsonl", line.replace(',"count":0', ""))
    yield Case(
        "the longest answer",
        f"{watch} --ask",
        stdin=written("answer", filled("", itertools.repeat("seats A B;"))),
    )
    quotes = written("answer", filled("", itertools.repeat("'a ")))
    yield Case("an answer of open quotes", f"{watch} --ask", "2000 characters", quotes)
    yield Case("an endless answer", f"{watch} --ask", "250 kB", "/dev/zero")


def boards() -> Iterator[Case]:
    def board(picture: Image, fields: dict[str, complex], **more: object) -> str:
        places = {name: [place.real, place.imag] for name, place in fields.items()}
        about = {"version": 1, "picture": written("board.jpg", encode_jpeg(picture)), "fields": places}
        return f"{WATCH} --board {written('board.json', json.dumps(about | more))}"

    short_film()
    small = Table(board=True)
    picture, fields = draw_table(small), {name: small.field_place(name) for name in drawn_board().fields}
    for megapixels in (25, 100, 120):
        scale = (megapixels * 10**6 / small.width / small.height) ** 0.5 * 0.999
        large = cv2.resize(picture, None, fx=scale, fy=scale)
        yield Case(f"{megapixels} megapixels", board(large, {name: at * scale for name, at in fields.items()}))
    names = [*map(str, range(1, MAX_BID + 1)), *(f"{count}*" for count in range(1, 51))]
    grid = {name: complex(100 + n % 15 * 340, 100 + n // 15 * 500) for n, name in enumerate(names)}
    yield Case("every field, on clutter", board(tiled(dice(36), 5000, 5000), grid), "nowhere")
    grid = {name: complex(100 + n % 15 * 3, 100 + n // 15 * 3) for n, name in enumerate(names)}
    yield Case("tiny fields, on clutter", board(tiled(dice(36), 5000, 5000), grid), "nowhere")
    yield Case("the longest file", board(picture, fields, notes=[{}] * (MAX_BYTES // 4 - 1000)))
    yield Case("too long a file", board(picture, fields, notes="x" * MAX_BYTES), "250 kB")


def photos() -> Iterator[Case]:
    def picture(width: int = 5000, height: int = 5000, mode: str = "RGB", grain: int = 0) -> Pillow.Image:
        noise = np.random.default_rng(0).integers(0, grain + 1, (1000, 1000, 3), np.uint8)
        return Pillow.fromarray(cv2.add(table(width, height), tiled(noise, width, height))).convert(mode)

    def case(title: str, data: bytes, refusal: str = "") -> Case:
        return Case(f"{title} ({len(data) / 10**6:.0f} MB)", f"read {written('photo', data)}", refusal)

    def padded(jpeg: bytes, size: int) -> bytes:
        return jpeg[:-2] + bytes(size - len(jpeg)) + jpeg[-2:]

    ImageFile.MAXBLOCK = photo.MOST_BYTES
    pillow_heif.register_heif_opener()
    turned = Pillow.Exif()
    turned[photo.ORIENTATION] = 5
    yield case("JPEG, 120 megapixels", saved(picture(12_000, 10_000, grain=30), "JPEG", quality=92))
    yield case("JPEG, 100 megapixels, turned", saved(picture(10_000, 10_000), "JPEG", exif=turned))
    yield case("JPEG, the largest file", padded(saved(picture(), "JPEG"), photo.MOST_BYTES))
    yield case("JPEG, CMYK", saved(picture(mode="CMYK"), "JPEG"))
    yield case("JPEG, progressive", saved(picture(7000, 7000, grain=30), "JPEG", progressive=True))
    yield case("JPEG, dice all over", encode_jpeg(tiled(dice(32, 1.5), 5000, 5000)))
    gravel = cv2.resize(np.random.default_rng(0).integers(0, 255, (1150, 1150, 3), np.uint8), (5000, 5000))
    gravel[:768, :768] = tiled(dice(24), 768, 768)
    yield case("JPEG, small dice on gravel", encode_jpeg(gravel))
    yield case("PNG", saved(picture(grain=30), "PNG", compress_level=1, exif=turned))
    yield case("PNG, 16 bits, interlaced", slow_png(4000, 6250))
    yield case("PNG, the longest side", saved(picture(381, photo.LONGEST_SIDE, "RGBA"), "PNG", compress_level=1))
    yield case("BMP", saved(picture(), "BMP"))
    yield case("TIFF", saved(picture(), "TIFF"))
    yield case("TIFF, LZW", saved(picture(grain=3), "TIFF", compression="tiff_lzw"))
    yield case("WebP", saved(picture(grain=60), "WEBP", method=0, quality=85))
    yield case("WebP, lossless", saved(picture(mode="RGBA"), "WEBP", lossless=True, method=0, quality=0))
    yield case("HEIC", saved(picture(grain=20), "HEIF", quality=50, enc_params={"preset": "ultrafast"}))
    yield case("AVIF", saved(picture(4000, 4000, grain=20), "AVIF", speed=10))
    flat = saved(Pillow.new("RGB", (5000, 5000)), "JPEG", progressive=True)
    yield case("JPEG, 4,000 scans", with_more_scans(flat, 4000), "5 s")
    yield case("JPEG, a byte too many", padded(flat, photo.MOST_BYTES + 1), "80 MB")
    yield case("JPEG, nothing but padding", b"\xff\xd8" + b"\xff" * (photo.MOST_BYTES - 2), "over")
    yield case("JPEG, 121 megapixels", saved(Pillow.new("L", (11_000, 11_000)), "JPEG"), "120 megapixels")
    yield case("PNG, a row too many", png(5000, 5001), "25 megapixels")
    yield case("PNG, one pixel wide", png(1, 25 * 10**6, chunks=chunk(b"IDAT", zlib.compress(bytes(10**8)))), "a side")
    one_strip = saved(picture(mode="RGBA"), "TIFF", compression="tiff_lzw", strip_size=2**30)
    yield case("TIFF, one strip", one_strip, "175 MB")
    yield case("WebP, too large a file", saved(picture(grain=20), "WEBP", lossless=True, method=0, quality=0), "20 MB")


def films() -> Iterator[Case]:
    for title, size, codec, pixels in (
        ("1080p", (1920, 1080), "libx264", "yuv420p"),
        ("4K", (4096, 2304), "libx264", "yuv420p"),
        ("4K, 10 bits", (4096, 2304), "libx265", "yuv420p10le"),
    ):
        film("film.mkv", [table(*size)] * 12, codec, pixels)
        yield Case(f"2 s of {title}, read", "read film.mkv")
        yield Case(f"2 s of {title}, watched", WATCH)
    for width, height in ((4096, 2320), (7680, 4320)):
        yield Case(f"{width} by {height}", f"read {film('film.mkv', [np.zeros((height, width, 3), np.uint8)])}", "4K")


def recordings() -> Iterator[Case]:
    def packed(film_bytes: int = 0, others: int = 0, notes: int = 0, packing: int = zipfile.ZIP_DEFLATED) -> str:
        about = {"version": 1, "parts": [{"folder": "part-1", "command": []}], "notes": [{}] * notes}
        with zipfile.ZipFile("recording.zip", "w", packing, compresslevel=1) as archive:
            archive.writestr("recording.json", json.dumps(about))
            archive.writestr("part-1/game.txt", "players A B")
            archive.write(short_film(), "part-1/film.mkv")
            with archive.open("part-2/film.mkv", "w", force_zip64=True) as unused:
                for _ in range(film_bytes // 10**6):
                    unused.write(bytes(10**6))
            for number in range(others):
                archive.writestr(f"part-{number % 9000 + 2}/game.txt" + "x" * (number // 9000), "")
        return "watch recording.zip"

    most = recording_zip.MOST_FILM_BYTES
    yield Case("the most to unpack", packed(most - 10**6, recording_zip.MOST_FILES - 2, MAX_BYTES // 4 - 100))
    yield Case("too much film", packed(most), "2000 MB")
    yield Case("a file too many", packed(others=recording_zip.MOST_FILES - 1), "1000 files")
    yield Case("50,000 files", packed(others=50_000), "1000 files")
    yield Case("too long a list of parts", packed(notes=4 * 10**6), "250 kB")


def settings() -> Iterator[Case]:
    """The referee starts whatever is wrong with them, so `benchmarks.limits` ends it once it serves its page."""
    for title, text in {
        "unknown keys": filled("", (f"k{n}=1\n" for n in itertools.count()), SETTINGS_BYTES),
        "broken lines": filled("", itertools.repeat("[\n"), SETTINGS_BYTES),
        "one dotted key": filled("", itertools.repeat("a."), SETTINGS_BYTES - 3) + "a=1",
        "open quotes": filled("a=", itertools.repeat('["'), SETTINGS_BYTES),
        "a byte too many": "#" * (SETTINGS_BYTES + 1),
    }.items():
        command = f"simulate --no-browser --port 0 --state state --settings {written('settings.toml', text)}"
        yield Case(title, command, "10 kB" if len(text) > SETTINGS_BYTES else "")


GROUPS = {group.__name__: group for group in (notation, calls, boards, settings, photos, films, recordings)}
