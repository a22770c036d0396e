"""What a restore leaves behind for everybody who opens the folder later.

A restore first unpacks its files into `restoring/N`. Then one transaction adds its rows to the log, and raises the
log's count of restores to N. Last, the files are moved into place. So if it is killed, that count tells the next
process whether to finish the moving or to throw the files away.
"""

import shutil
import sqlite3
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

from companion.game.preferences import is_restored
from companion.store import database
from companion.store.codec import Json
from companion.store.folders import AlreadyRunning, claim, sync_folder
from companion.store.preferences import read_preference
from companion.store.reader import LogReader
from companion.store.rows import Damaged
from companion.store.stored_game import StoredGame

STAGING = "restoring"  # whoever works in it holds its lock


def restore_count(connection: sqlite3.Connection) -> int:
    """How many restores have changed this log. It is kept in the file's header, so that no backup carries it."""
    return int(connection.execute("PRAGMA application_id").fetchone()[0])


def set_restore_count(connection: sqlite3.Connection, count: int) -> None:
    connection.execute(f"PRAGMA application_id = {count}")


def finish_restore(folder: Path) -> bool:
    """Finishes or takes back a restore that was killed. False if one is still under way, or the disk is in the way."""
    try:
        if _unpacked(folder):
            unlock = claim(folder / STAGING)
            try:
                settle(folder)
            finally:
                unlock()
                with suppress(OSError):
                    (folder / STAGING).rmdir()
    except (AlreadyRunning, *database.LOG_ERRORS):
        return False
    return True


def settle(folder: Path) -> None:
    """Moves the unpacked files into place if the log has their rows, or else deletes them. It needs the lock."""
    for unpacked in _unpacked(folder):
        count, log = None, folder / database.FILE
        with suppress(FileNotFoundError), database.ignoring_damage(), closing(database.open_to_read(log)) as connection:
            count = restore_count(connection)
        if unpacked.name == str(count):
            _move(unpacked, folder)
        else:
            shutil.rmtree(unpacked)


def _unpacked(folder: Path) -> list[Path]:
    return list((folder / STAGING).glob("*[0-9]"))


def _move(source: Path, target: Path) -> None:
    if source.is_dir() and target.is_dir():
        for path in sorted(source.iterdir()):  # so a board's picture comes before its board.json
            _move(path, target / path.name)
        sync_folder(target)
        source.rmdir()
    else:
        shutil.move(source, target)


def played_here(reader: LogReader) -> list[int]:
    """The games' numbers in order, without those that a restore has added to this table's own."""
    try:
        spans = read_preference(reader.preferences().get("restored") or {})
    except Damaged:
        spans = ()
    return [number for number in reader.numbers() if not is_restored(number, spans)]


@dataclass
class Found:
    """The log after a restore, as it concerns a running referee. Its games in memory go by their keys."""

    highest: int
    preferences: dict[str, Json]
    newest: tuple[int, StoredGame] | None = None
    longer: dict[int, StoredGame] = field(default_factory=dict)  # the log has more steps of these
    parted: list[int] = field(default_factory=list)  # the log has other steps of these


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
            with suppress(Damaged):
                kept = ((number, reader.game(number)) for number in reversed(played_here(reader)))
                found.newest = next(((number, game) for number, game in kept if game), None)
    return found
