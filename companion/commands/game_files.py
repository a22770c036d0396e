"""Reads the text files that commands are given, and the photos that a game names."""

import os
import sys
from dataclasses import replace
from functools import cache
from pathlib import Path

from companion.commands.errors import BadInput
from companion.game.round.double_dice import shows_double_dice
from companion.rules.game import Game
from companion.textfile import MAX_BYTES, NotText, read_stream, read_text
from vision.files import open_file
from vision.reading import Question, Reading


class UnsurePhoto(ValueError):
    """The dice in a photo cannot be read with certainty."""


def name_of(file: str) -> str:
    return "standard input" if file == "-" else file


def text_of(file: str, most_bytes: int = MAX_BYTES) -> str:
    """The text of a file, or of standard input if `file` is "-". Raises BadInput."""
    try:
        return read_stream(sys.stdin.buffer, most_bytes) if file == "-" else read_text(Path(file), most_bytes)
    except NotText as error:
        raise BadInput(f"{name_of(file)}: {error}") from None
    except OSError as error:
        raise BadInput(f"{name_of(file)}: it cannot be read ({error.strerror}); check the name") from None


def read_photo(folder: Path, name: str, game: Game) -> tuple[str, ...]:
    """The faces in the photo that a `reveal photo` line names. Raises UnsurePhoto, or another ValueError."""
    from companion.runtime.table_watch import seen_dice
    from vision.photo import PhotoError

    path = folder / name.replace("\\", "/")
    question = Question("star" if game.rules.dice == "star" else "pips", game.dice_in_play, game.rules.has_bet_die)
    try:
        with open_file(path, "photo", PhotoError) as file:
            changed_at = os.fstat(file.fileno()).st_mtime_ns
        reading = _reading(path.resolve(), changed_at, replace(question, double_dice=game.most_double_dice))
    except PhotoError as error:
        raise ValueError(f"{name}: {error}") from None
    if not reading.sure:
        raise UnsurePhoto(f"{name}: {reading.reason}; or type the faces after reveal")
    option = game.rules.double_dice_option
    if option and not game.rules.has_double_dice and shows_double_dice(seen_dice(reading.dice), game.active):
        remedy = f"add {option} to the rules line, or type the faces after reveal"
        raise UnsurePhoto(f"{name}: it has orange dice among yellow ones, which may count twice; {remedy}")
    return reading.faces


@cache
def _reading(path: Path, changed_at: int, question: Question) -> Reading:
    """A photo is read once, however often a game names it. With `changed_at`, one that was taken anew is read anew."""
    from vision.detect.reader import shared_reader
    from vision.photo import load_reduced_photo

    return shared_reader().read(load_reduced_photo(path)[0], question)
