"""The recycle bin. A game in it keeps its steps, photos and recording, and only its summary changes.

That summary has the status `binned`, and these further keys:

    was       the status to go back to
    moves     how often the game has gone into the bin or out of it, so that a repair can tell the newest summary
    waited    for how many seconds a referee has been running since
    strays    see `photo_owners.py`; other summaries have this key only if there are any

The date plays no part. A Pi's clock can jump by years, and nothing tells such a jump from a long time switched off.
"""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from companion.store import database, room, upkeep
from companion.store.codec import Json
from companion.store.photos import PhotoStore
from companion.store.reader import LogReader, binned_summaries, stored_summary
from companion.store.remains import set_aside_files
from companion.store.rows import write_rows
from companion.store.stored_game import Status, marker

DAYS = 30
DAY_SECONDS = 24 * 3600


def put_in(folder: Path, summary: Json, strays: list[str]) -> None:
    """Moves a game into the bin. `summary` stands in for the stored one, if that is lost."""
    number = summary["game"]

    def write(connection: sqlite3.Connection) -> None:
        now = stored_summary(connection, number) or summary
        if now["status"] in (Status.KEPT, Status.DAMAGED):
            write_rows(connection, [_moved(now, Status.BINNED) | {"was": now["status"], "waited": 0, "strays": strays}])

    _change(folder, write)


def take_out(folder: Path, number: int) -> None:
    def write(connection: sqlite3.Connection) -> None:
        if (now := stored_summary(connection, number)) and now["status"] == Status.BINNED:
            dropped = ("was", "waited") if now["strays"] else ("was", "waited", "strays")
            write_rows(connection, [_moved({key: now[key] for key in now if key not in dropped}, now["was"])])

    _change(folder, write)


def still_binned(summary: Json, binned: Json) -> Json:
    """A newer summary for a game whose last steps could be saved only after it went into the bin."""
    return binned | summary | {"status": Status.BINNED, "was": summary["status"], "moves": binned["moves"]}


def purge(folder: Path, photos: PhotoStore, number: int) -> None:
    """Deletes a game of the bin for good. Its files go first: that makes room, and a power cut leaves no orphans."""
    with closing(LogReader(folder)) as reader:
        owners = reader.photo_owners()
    photos.delete(lambda name: owners.of(name) == {number})
    photos.recordings.delete(number)
    for path in set_aside_files(folder, number):
        path.unlink()

    def write(connection: sqlite3.Connection) -> None:
        connection.execute("DELETE FROM steps WHERE game = ?", (number,))
        write_rows(connection, [marker(number, Status.DELETED)])

    _change(folder, write)


def days_left(binned: Json) -> int:
    return max(1, DAYS - int(binned["waited"] // DAY_SECONDS))


class BinTimer:
    """Counts the time that games spend in the bin while this referee runs, and purges those whose time is up."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._seen_at: dict[tuple[int, int], float] = {}  # by game and `moves`

    def look(self, now: float) -> list[int]:
        """`now` is by a clock that never jumps. Gives the numbers of the purged games, or raises one of LOG_ERRORS."""
        with closing(database.open_to_read(self._folder / database.FILE)) as connection:
            found = binned_summaries(connection)
        seen_at, self._seen_at = self._seen_at, {(each["game"], each["moves"]): now for each in found}
        aged: list[Json] = []

        def write(connection: sqlite3.Connection) -> None:
            aged[:] = (
                each | {"waited": each["waited"] + int(now - seen_at[stay])}
                for each in binned_summaries(connection)
                if (stay := (each["game"], each["moves"])) in seen_at
            )
            write_rows(connection, aged)

        if seen_at.keys() & self._seen_at.keys():
            _change(self._folder, write)
        due = [each for each in aged if each["waited"] >= DAYS * DAY_SECONDS]
        for each in due:
            purge(self._folder, PhotoStore(self._folder), each["game"])
        return [each["game"] for each in due]


def _moved(summary: Json, status: str) -> Json:
    return summary | {"status": status, "moves": summary.get("moves", 0) + 1}


def _change(folder: Path, write: Callable[[sqlite3.Connection], None]) -> None:
    """One transaction on the log, beside a running referee and on a full disk too."""

    def attempt() -> None:
        with closing(upkeep.open_log(folder)) as connection:
            with database.transaction(connection):
                write(connection)
            connection.execute("PRAGMA busy_timeout = 0")  # waiting here would lock the referee out
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # the write-ahead file still holds the old rows

    room.even_if_full(folder, attempt)
