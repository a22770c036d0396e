"""Reads the text files that commands are given, and the photos that a game names."""

import sys
from pathlib import Path

from companion.commands.errors import BadInput
from companion.rules.game import Game
from companion.textfile import NotText, read_stream, read_text
from vision.reading import Question


class UnsurePhoto(ValueError):
    pass


def name_of(file: str) -> str:
    return "standard input" if file == "-" else file


def text_of(file: str) -> str:
    try:
        return read_stream(sys.stdin.buffer) if file == "-" else read_text(Path(file))
    except NotText as error:
        raise BadInput(f"{name_of(file)}: {error}") from None
    except OSError as error:
        raise BadInput(f"{name_of(file)}: it cannot be read ({error.strerror}); check the name") from None


def read_photo(folder: Path, name: str, game: Game) -> tuple[str, ...]:
    from vision.detect.reader import shared_reader
    from vision.photo import PhotoError, load_photo

    try:
        frame = load_photo(folder / name.replace("\\", "/"))
    except PhotoError as error:
        raise ValueError(f"{name}: {error}") from None
    question = Question("star" if game.rules.dice == "star" else "pips", game.dice_in_play, game.rules.has_bet_die)
    reading = shared_reader().read(frame, question)
    if not reading.sure:
        raise UnsurePhoto(f"{name}: {reading.reason}; or type the faces after reveal")
    return reading.faces
