"""`bluff games backup` and `bluff games restore`."""

from collections.abc import Iterable
from pathlib import Path

import click

from companion.commands.errors import BadInput, printable
from companion.rules.phrase import Phrase, Refused
from companion.store.history import History

file_argument = click.argument("file", type=click.Path(dir_okay=False, path_type=Path))


@click.command()
@file_argument
@click.pass_obj
def backup(history: History, file: Path) -> None:
    """Save all games, photos and recordings and the taught board as one ZIP file."""
    from companion.store.backup.making import back_up

    try:
        _print([f"Saved {file}.", *back_up(history.folder, file)])
    except Refused as refusal:
        raise BadInput(f"{file}: {refusal}") from None


@click.command()
@file_argument
@click.pass_obj
def restore(history: History, file: Path) -> None:
    """Add the games of a backup to those that are here."""
    from companion.store.backup import restoring

    try:
        opened = file.open("rb")
    except OSError as error:
        raise BadInput(f"{file}: it cannot be read ({error.strerror}); check the name") from None
    with opened:
        if not opened.seekable():
            raise BadInput(f"{file}: a backup cannot be read from a pipe; save it as a file first")
        try:
            _print(restoring.restore(history.folder, opened))
        except Refused as refusal:
            raise BadInput(f"{file}: {refusal}") from None


def _print(sentences: Iterable[str | Phrase]) -> None:
    for sentence in sentences:
        print(printable(str(sentence)))
