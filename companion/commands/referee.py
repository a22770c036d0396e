"""`bluff referee`: the verdicts of a game that is written down."""

import sys
from functools import partial
from pathlib import Path

import click

from companion.commands.errors import BadInput, Unsure
from companion.commands.game_files import UnsurePhoto, name_of, read_photo, text_of
from companion.commands.output import print_verdict, print_who_is_left
from companion.rules.events import RevealCount, RevealFaces
from companion.rules.notation.reading import NotationError, play_through

MOST_BYTES = 10**6  # more than other commands take, since this one keeps no round in memory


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
    game = None
    try:
        for game, event in play_through(text_of(file, MOST_BYTES), partial(read_photo, Path(file).parent)):
            if game.verdict and isinstance(event, RevealFaces | RevealCount):
                print_verdict(game.verdict, as_json)
    except NotationError as error:
        sys.stdout.flush()
        raise (Unsure if isinstance(error.cause, UnsurePhoto) else BadInput)(f"{name_of(file)}, {error}") from None
    if game and not as_json:
        print_who_is_left(game)
    elif not as_json:
        print("No game yet. One begins with a line such as: players Anna Ben")
