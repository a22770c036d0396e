"""`bluff read`: the dice in photos."""

import json
import math
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from companion.commands.errors import BadInput, Unsure, print_error, printable
from companion.commands.progress import photo_progress
from companion.rules.bid import face_sign
from vision.reading import Die, Polygon, Question, Reading

if TYPE_CHECKING:
    from vision.arrays import Image
    from vision.detect.reader import Reader


def _polygon(text: str) -> Polygon:
    try:
        numbers = [float(number) for number in text.replace(",", " ").replace(";", " ").split()]
    except ValueError:
        numbers = []
    if len(numbers) < 6 or len(numbers) % 2 or not all(math.isfinite(n) and abs(n) < 1e7 for n in numbers):
        raise BadInput(f"--ignore {text[:60]}: this is no polygon; give three or more corners, as X,Y,X,Y,X,Y")
    return tuple(zip(numbers[::2], numbers[1::2], strict=True))


@click.command("read")
@click.argument("photos", nargs=-1, required=True, metavar="PHOTO...")
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each photo.")
@click.option(
    "--dice", type=click.Choice(["star", "pips"]), default="star", help="With an emblem (default), or ordinary."
)
@click.option("--expect", type=click.IntRange(0), metavar="N", help="Be sure only if exactly N dice are seen.")
@click.option("--ignore", multiple=True, metavar="X,Y,X,Y,...", help="A polygon, in pixels, whose dice do not count.")
@click.option("--before", metavar="PHOTO", help="The same table with the cups down. Its open dice do not count.")
@click.option("--no-bet-die", is_flag=True, help="Count a lone red die too.")
@click.option("--annotate", type=click.Path(path_type=Path), metavar="DIR", help="Draw what was seen, into DIR.")
@click.option("--stages", is_flag=True, help="With --annotate, also draw each stage.")
def command(
    photos: tuple[str, ...],
    as_json: bool,
    dice: Literal["star", "pips"],
    expect: int | None,
    ignore: tuple[str, ...],
    before: str | None,
    no_bet_die: bool,
    annotate: Path | None,
    stages: bool,
) -> None:
    """Read the dice in photos.

    The status is 0 if every reading is sure, 3 if one is not, and 2 if a file cannot be read.

    \b
    Examples:
      bluff read table.jpg
      bluff read --dice pips --expect 12 --json *.jpg
      bluff read table.jpg --before cups-down.jpg --annotate seen --stages
    """
    from vision.detect.reader import Reader
    from vision.detect.trace import Trace
    from vision.photo import PhotoError, load_photo

    if stages and annotate is None:
        raise BadInput("--stages needs a folder: add --annotate DIR")
    question = Question(dice, expect, not no_bet_die, tuple(map(_polygon, ignore)))
    reader = Reader()
    cups_down = None if before is None else _read_before(reader, before, question)
    statuses = set()
    names: set[str] = set()
    for photo in photo_progress(photos):
        try:
            frame = load_photo(Path(photo))
            asked = question if cups_down is None else _leaving_out(cups_down, frame, question)
        except PhotoError as error:
            print_error(f"{photo}: {error}")
            statuses.add(BadInput.exit_code)
            continue
        trace = Trace(keep_pictures=stages)
        reading = reader.read(frame, asked, trace)
        print(_as_json(photo, reading) if as_json else _in_words(photo, reading), flush=True)
        if not reading.sure:
            statuses.add(Unsure.exit_code)
        if annotate:
            from vision.detect import annotate as drawn

            pictures = {"seen": drawn.reading(frame, reading, asked), **trace.pictures}
            _save(pictures, annotate, _unused(Path(photo).stem[:50], names), photos)
        del frame  # before the next one is loaded
    sys.exit(min(statuses, default=0))


def _read_before(reader: "Reader", photo: str, question: Question) -> Reading:
    from vision.photo import PhotoError, load_photo

    try:
        return reader.read(load_photo(Path(photo)), replace(question, expect=None))
    except PhotoError as error:
        raise BadInput(f"{photo}: {error}") from None


def _leaving_out(cups_down: Reading, frame: "Image", question: Question) -> Question:
    from vision.photo import PhotoError

    scale = frame.shape[1] / cups_down.width
    if abs(frame.shape[0] / cups_down.height / scale - 1) > 0.01:
        raise PhotoError("its shape differs from the --before photo's; take both with one camera, from one place")

    def scaled(dice: Sequence[Die]) -> tuple[Die, ...]:
        return tuple(replace(die, x=die.x * scale, y=die.y * scale, size=die.size * scale) for die in dice)

    return replace(question, out_of_play=scaled(cups_down.all_seen), background=scaled(cups_down.weak_candidates))


def _in_words(photo: str, reading: Reading) -> str:
    faces = " ".join(face_sign(face) for face in sorted(reading.faces, key=lambda face: (face == "*", face)))
    count = f"{len(reading.dice)} {'die' if len(reading.dice) == 1 else 'dice'}"
    return f"{printable(photo)}: {faces or '-'} ({count}, {'sure' if reading.sure else f'unsure: {reading.reason}'})"


def _as_json(photo: str, reading: Reading) -> str:
    def fields(die: Die) -> dict[str, object]:
        place = {"x": round(die.x), "y": round(die.y), "size": round(die.size)}
        return {"face": die.face, **place, "confidence": round(die.confidence, 3), "doubt": die.doubt}

    line = {"file": photo, "faces": reading.faces, "sure": reading.sure, "dice": list(map(fields, reading.dice))}
    why = {} if reading.sure else {"problem": reading.problem, "reason": reading.reason}
    return json.dumps(line | {"left_out": list(map(fields, reading.left_out))} | why)


def _unused(stem: str, names: set[str]) -> str:
    name = next(name for n in range(len(names) + 1) if (name := f"{stem}-{n + 1}" if n else stem) not in names)
    names.add(name)
    return name


def _save(pictures: dict[str, "Image"], folder: Path, stem: str, photos: Sequence[str]) -> None:
    from vision.photo import encode_jpeg

    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, picture in pictures.items():
            path = folder / f"{stem}.{name}.jpg"
            if path.exists() and any(Path(photo).exists() and path.samefile(photo) for photo in photos):
                raise BadInput(f"{path}: this photo would be overwritten; give --annotate another folder")
            path.write_bytes(encode_jpeg(picture, quality=90))
    except OSError as error:
        raise BadInput(f"{folder}: it cannot be written to ({error.strerror}); choose another folder") from None
