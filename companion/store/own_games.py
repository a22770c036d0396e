"""The games that were played at this table, as opposed to those that a restore has brought from another."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from companion.game.preferences import is_restored
from companion.store.preferences import read_preference
from companion.store.reader import LogReader
from companion.store.rows import Damaged
from companion.store.stored_game import StoredGame


class OwnGame(NamedTuple):
    number: int
    game: StoredGame | None  # of a damaged game, what is left of it, or None if that cannot be played on
    is_damaged: bool


def played_here(reader: LogReader) -> list[int]:
    """The games' numbers in order, without those that a restore has added to this table's own."""
    try:
        spans = read_preference(reader.preferences().get("restored") or {})
    except Damaged:
        spans = ()
    return [number for number in reader.numbers() if not is_restored(number, spans)]


def newest_first(reader: LogReader) -> Iterator[OwnGame]:
    """This table's games, without those that are withdrawn or deleted."""
    for number in reversed(played_here(reader)):
        try:
            if game := reader.game(number):
                yield OwnGame(number, game, is_damaged=False)
        except Damaged:
            remains = None
            with suppress(Damaged):
                remains = reader.remains(number)
            yield OwnGame(number, remains.game if remains and remains.may_go_on else None, is_damaged=True)


def newest(reader: LogReader) -> OwnGame:
    """The game to offer at a start. Its number is 0 if there is none."""
    return next(newest_first(reader), OwnGame(0, None, is_damaged=False))
