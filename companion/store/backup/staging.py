"""How a restore outlasts being killed.

A restore first unpacks its files into `restoring/N`. Then one transaction adds its rows to the log, and raises the
log's count of restores to N. Last, the files are moved into place. So if it is killed, that count tells the next
process whether to finish the moving or to throw the files away.
"""

import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from companion.store import database
from companion.store.folders import AlreadyRunning, claim, sync_folder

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
