"""Restoring a backup into a folder, where a referee may be playing. `staging.py` tells how it outlasts a kill."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import IO

from companion.rules.phrase import Phrase, Refused, say
from companion.store import database, room, upkeep
from companion.store.backup.log_rows import LogRows, snapshot, write_game
from companion.store.backup.merging import Fingerprint, Plan, completed, plan_for
from companion.store.backup.merging_preferences import merge_preferences
from companion.store.backup.new_files import files_to_add, make_folder, unpack
from companion.store.backup.outcome import told_of_files, told_of_games
from companion.store.backup.staging import STAGING, restore_count, set_restore_count, settle
from companion.store.backup.zip_file import BackupFile
from companion.store.folders import AlreadyRunning, claim, is_claimed

DISK_FOR_ROWS = 3  # times their size: they are written to the write-ahead file and to the log, with an index
SPARE_BYTES = 2 * 10**6  # left for the game in play
LOCK_SECONDS = 10
TRIES = 3


def restore(folder: Path, file: IO[bytes]) -> list[Phrase]:
    """Adds a backup to the folder, and says in sentences what that did. If it raises `Refused`, nothing has changed."""
    with closing(BackupFile(file)) as backup, _explained(folder):
        theirs = list(map(Fingerprint.of, backup.games()))
        backup.check_files()
        folder.mkdir(parents=True, exist_ok=True)
        with _only_restore(folder):
            for _ in range(TRIES):  # the referee may start a game meanwhile, or play on in one that is to be changed
                if told := _try(folder, backup, theirs):
                    return told
    raise Refused(say("the games here keep changing; try again after this round"))


def check_room(folder: Path, size: int) -> None:
    if (lack := size + SPARE_BYTES - room.free_bytes(folder)) > 0:
        raise Refused(say("the disk lacks {n} MB for it; delete recordings or games first", n=lack // 10**6 + 1))


def _try(folder: Path, backup: BackupFile, theirs: list[Fingerprint]) -> list[Phrase] | None:
    """Plans without locking the log, and then writes. None if the log has changed meanwhile, against the plan."""
    with snapshot(folder) as rows:
        ours = list(map(Fingerprint.of, rows.games()))
    plan = plan_for(ours, theirs)
    files = files_to_add(folder, backup, plan)
    rows_size = sum(game.size for game in (plan.added | plan.completed).values())
    check_room(folder, DISK_FOR_ROWS * rows_size + sum(backup.files[name].file_size for name in files.targets))
    with closing(_open_log(folder)) as connection:
        count = restore_count(connection) + 1
        try:
            unpack(backup, files, folder / STAGING / str(count), folder)
            with database.transaction(connection):
                if not _still_holds(plan, connection):
                    return None
                _write_games(connection, backup, plan)
                regulars = merge_preferences(connection, backup.preferences, plan, ours)
                set_restore_count(connection, count)
        finally:
            with suppress(*database.LOG_ERRORS):  # the next process tries again
                settle(folder)
        with suppress(sqlite3.Error):
            connection.execute("PRAGMA busy_timeout = 0")  # waiting here would lock the referee out
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return [*told_of_games(plan), *told_of_files(files), *regulars]


@contextmanager
def _only_restore(folder: Path) -> Iterator[None]:
    """Keeps any other restore out of the folder, and first clears up after one that was killed."""
    staging = folder / STAGING
    if staging.exists() and not os.access(staging, os.W_OK):  # root's, from a restore under sudo that was killed
        staging.rmdir()
    make_folder(staging, folder)
    unlock = claim(staging)
    try:
        settle(folder)
        yield
    finally:
        with suppress(OSError):
            staging.rmdir()
        unlock()


def _open_log(folder: Path) -> sqlite3.Connection:
    """A connection to the log, which is repaired first if it is damaged."""
    with database.ignoring_damage(), database.closed_on_error(upkeep.open_log(folder, LOCK_SECONDS)) as connection:
        database.check_structure(connection)
        return connection
    if is_claimed(folder):
        raise Refused(say("the log here is damaged; restart the referee, which repairs it, and try again"))
    upkeep.repair(folder)
    return upkeep.open_log(folder, LOCK_SECONDS)


def _still_holds(plan: Plan, connection: sqlite3.Connection) -> bool:
    rows = LogRows(connection)
    if next(rows.games(plan.highest + 1), None):
        return False
    return all(Fingerprint.of(rows.game(number)) == before for number, before in plan.replaced.items())


def _write_games(connection: sqlite3.Connection, backup: BackupFile, plan: Plan) -> None:
    for game in backup.games() if plan.added or plan.completed else ():
        number = plan.numbers.get(game.number, 0)
        if number in plan.added:
            connection.execute("DELETE FROM games WHERE id = ?", (number,))  # the mark of a deleted game
            write_game(connection, game.renumbered(number, plan.numbers))
        elif number in plan.completed:
            write_game(connection, completed(LogRows(connection).game(number), game.renumbered(number, plan.numbers)))


@contextmanager
def _explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except AlreadyRunning:
        raise Refused(say("another restore is under way; wait for it to end")) from None
    except database.TooNew:
        raise Refused(say("a newer release wrote the log; update Bluff Companion")) from None
    except database.LOG_ERRORS as error:
        if room.is_full(error, folder):
            raise Refused(say("the disk has no room for it; delete recordings or games first")) from None
        words = say("the games here cannot be changed ({error}); check the disk and your rights", error=str(error))
        raise Refused(words) from None
