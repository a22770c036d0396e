"""`bluff referee`: the verdicts of a game that is written down."""

import sys
from functools import partial
from pathlib import Path

import click

from companion.commands.errors import BadInput, Unsure
from companion.commands.output import print_verdict, print_who_is_left
from companion.rules.events import RevealCount, RevealFaces
from companion.rules.game import Game
from companion.rules.notation.reading import NotationError, play_through
from companion.textfile import NotText, read_stream, read_text
from vision.reading import Question


class _UnsurePhoto(ValueError):
    pass


@click.command("referee")
@click.argument("file", metavar="GAME")
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each finished round.")
def command(file: str, as_json: bool) -> None:
    """Judge a game that is written down. GAME is a text file, or - for standard input.

    \b
    Example of a game:
      players Anna Ben Cem=3
      Anna 3x4
      Ben challenge
      reveal 1 2 4 4 * 3 3 5 1 2 2 * 5
    """
    name = "standard input" if file == "-" else file
    game = None
    try:
        for game, event in play_through(_text(file, name), partial(_read_photo, Path(file).parent)):
            if game.verdict and isinstance(event, RevealFaces | RevealCount):
                print_verdict(game.verdict, as_json)
    except NotationError as error:
        sys.stdout.flush()
        raise (Unsure if isinstance(error.cause, _UnsurePhoto) else BadInput)(f"{name}, {error}") from None
    if game and not as_json:
        print_who_is_left(game)
    elif not as_json:
        print("No game yet. One begins with a line such as: players Anna Ben")


def _text(file: str, name: str) -> str:
    try:
        return read_stream(sys.stdin.buffer) if file == "-" else read_text(Path(file))
    except NotText as error:
        raise BadInput(f"{name}: {error}") from None
    except OSError as error:
        raise BadInput(f"{name}: it cannot be read ({error.strerror}); check the name") from None


def _read_photo(folder: Path, name: str, game: Game) -> tuple[str, ...]:
    from vision.detect.reader import shared_reader
    from vision.photo import PhotoError, load_photo

    try:
        frame = load_photo(folder / name.replace("\\", "/"))
    except PhotoError as error:
        raise ValueError(f"{name}: {error}") from None
    question = Question("star" if game.rules.dice == "star" else "pips", game.dice_in_play, game.rules.has_bet_die)
    reading = shared_reader().read(frame, question)
    if not reading.sure:
        raise _UnsurePhoto(f"{name}: {reading.reason}; or type the faces after reveal")
    return reading.faces
