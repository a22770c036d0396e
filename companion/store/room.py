"""Room on the disk. Deleting a game takes a little of it, so some is held back in a file for when the disk is full."""

import errno
import os
import shutil
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from companion.store import database

RESERVE = "reserve"
RESERVE_BYTES = 512 * 1024
PORTION_BYTES = RESERVE_BYTES // 4  # it is given up bit by bit, because whatever filled the disk may take it too
SPARE_BYTES = 20 * 10**6  # photos leave this much to the log, which is enough for hundreds of games

Result = TypeVar("Result")


def free_bytes(folder: Path) -> int:
    return shutil.disk_usage(folder).free


def is_full(error: BaseException, folder: Path) -> bool:
    """True if that error comes from a full disk. For some of its files, SQLite reports only an I/O error."""
    code = database.error_code(error)
    if code in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN):
        with suppress(OSError):
            return free_bytes(folder) < PORTION_BYTES
    return code == sqlite3.SQLITE_FULL or getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)


def fill_reserve(folder: Path) -> None:
    """Makes the reserve, or fills it up again, if the disk can spare that."""
    path = folder / RESERVE
    with suppress(OSError):
        missing = RESERVE_BYTES - (path.stat().st_size if path.exists() else 0)
        if missing > 0 and free_bytes(folder) > missing + RESERVE_BYTES:
            with path.open("ab") as file:
                file.write(os.urandom(missing))  # zeros would take no room on a disk that compresses


def draw_on_reserve(folder: Path) -> bool:
    """Frees one portion of the reserve. False if none is left."""
    with suppress(OSError):
        if size := (folder / RESERVE).stat().st_size:
            os.truncate(folder / RESERVE, max(0, size - PORTION_BYTES))
            return True
    return False


def even_if_full(folder: Path, write: Callable[[], Result]) -> Result:
    """Calls `write`, and again with more of the reserve for as long as the disk is too full for it."""
    while True:
        try:
            return write()
        except database.LOG_ERRORS as error:
            if not (is_full(error, folder) and draw_on_reserve(folder)):
                raise
