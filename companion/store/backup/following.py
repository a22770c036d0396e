"""Compares the games that a running referee has in memory with the log, once a restore has changed that."""

from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

from companion.store import own_games
from companion.store.codec import Json
from companion.store.reader import LogReader
from companion.store.rows import Damaged
from companion.store.stored_game import StoredGame


@dataclass
class Found:
    """The log after a restore, as it concerns a running referee. Its games in memory go by their keys."""

    highest: int
    preferences: dict[str, Json]
    newest: tuple[int, StoredGame] | None = None  # the game to offer and its number, if the referee has none
    longer: dict[int, StoredGame] = field(default_factory=dict)  # the log has more steps of these
    parted: list[int] = field(default_factory=list)  # these have gone one way at the table, and another in the log


def found_after_restore(
    folder: Path, games: Mapping[int, StoredGame], damaged: Mapping[int, StoredGame], number_of: Callable[[int], int]
) -> Found:
    """`damaged` has what was left of a damaged game, which the restore may have made whole."""
    with closing(LogReader(folder)) as reader:
        found = Found(max(reader.numbers(), default=0), {k: row for k, row in reader.preferences().items() if row})
        for key, game in {**games, **damaged}.items():
            with suppress(Damaged):
                if stored := reader.game(number_of(key)):
                    ours, theirs = ([entry.at for entry in each.entries] for each in (game, stored))
                    if key not in damaged and ours[: len(theirs)] != theirs[: len(ours)]:
                        found.parted.append(key)
                    elif key in damaged or len(theirs) > len(ours):
                        found.longer[key] = stored
        if not (games or damaged):
            number, offered, is_damaged = own_games.newest(reader)
            found.newest = (number, offered) if offered and not is_damaged else None
    return found
