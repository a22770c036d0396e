"""Restoring a backup into a folder, where a referee may be playing. `restored.py` tells how it outlasts a kill."""

import hashlib
import json
import os
import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path
from typing import IO, Any

from companion.game.players.regulars import MOST_REGULARS, united
from companion.game.preferences import is_restored
from companion.rules.phrase import Phrase, Refused, say, say_n
from companion.store import database, room, upkeep
from companion.store.backup.log_rows import LogRows, snapshot, write_game
from companion.store.backup.merging import Plan, Print, completed, plan_for
from companion.store.backup.staging import STAGING, restore_count, set_restore_count, settle
from companion.store.backup.zip_file import BENCH_TABLE, BOARD, PIECE, BackupFile
from companion.store.codec import Json
from companion.store.folders import AlreadyRunning, claim, is_claimed, sync_folder
from companion.store.preferences import read_preference
from companion.store.rows import Damaged, write_rows
from companion.store.stored_game import Status

DISK_FOR_ROWS = 3  # times their size: they are written to the write-ahead file and to the log, with an index
LOCK_SECONDS = 10
TRIES = 3
_OF_A_GAME = re.compile(r"(photos/|recordings/|damaged-game-)([0-9]+)(.*)")


@dataclass
class _Files:
    """The backup's files that the folder lacks."""

    targets: dict[str, str] = field(default_factory=dict)  # from the name in the backup to the name in the folder
    other_board: str | None = None  # where the backup's board is kept, if another one is in use


def restore(folder: Path, file: IO[bytes]) -> list[Phrase]:
    """Adds a backup to the folder, and says in sentences what that did. If it raises `Refused`, nothing has changed."""
    with closing(BackupFile(file)) as backup, _explained(folder):
        theirs = list(map(Print.of, backup.games()))
        backup.check_files()
        folder.mkdir(parents=True, exist_ok=True)
        with _only_restore(folder):
            for _ in range(TRIES):  # the referee may start a game meanwhile, or play on in one that is to be changed
                if told := _try(folder, backup, theirs):
                    return told
    raise Refused(say("the games here keep changing; try again after this round"))


def check_room(folder: Path, size: int) -> None:
    if (lack := size + room.SPARE_BYTES - room.free_bytes(folder)) > 0:
        raise Refused(say("the disk lacks {n} MB for it; delete recordings or games first", n=lack // 10**6 + 1))


def _try(folder: Path, backup: BackupFile, theirs: list[Print]) -> list[Phrase] | None:
    with snapshot(folder) as rows:
        ours = list(map(Print.of, rows.games()))
    plan = plan_for(ours, theirs)
    files = _files_to_add(folder, backup, plan)
    rows_size = sum(game.size for game in (plan.added | plan.completed).values())
    check_room(folder, DISK_FOR_ROWS * rows_size + sum(backup.files[name].file_size for name in files.targets))
    with closing(_open_log(folder)) as connection:
        count = restore_count(connection) + 1
        try:
            _unpack(backup, files, folder / STAGING / str(count), folder)
            with database.transaction(connection):
                if not _still_holds(plan, connection):
                    return None
                _write_games(connection, backup, plan)
                regulars = _write_preferences(connection, backup.preferences, plan, ours)
                set_restore_count(connection, count)
        finally:
            with suppress(*database.LOG_ERRORS):  # the next process tries again
                settle(folder)
        with suppress(sqlite3.Error):
            connection.execute("PRAGMA busy_timeout = 0")  # waiting here would lock the referee out
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return [*_told_of_games(plan), *_told_of_files(files), *regulars]


@contextmanager
def _only_restore(folder: Path) -> Iterator[None]:
    staging = folder / STAGING
    if staging.exists() and not os.access(staging, os.W_OK):  # one under sudo was killed just as it had made it
        staging.rmdir()
    _make_folder(staging, folder)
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
    return all(Print.of(rows.game(number)) == before for number, before in plan.replaced.items())


def _write_games(connection: sqlite3.Connection, backup: BackupFile, plan: Plan) -> None:
    for game in backup.games() if plan.added or plan.completed else ():
        number = plan.numbers.get(game.number, 0)
        if number in plan.added:
            connection.execute("DELETE FROM games WHERE id = ?", (number,))  # the mark of a deleted game
            write_game(connection, game.renumbered(number, plan.numbers))
        elif number in plan.completed:
            write_game(connection, completed(LogRows(connection).game(number), game.renumbered(number, plan.numbers)))


def _write_preferences(
    connection: sqlite3.Connection, theirs: dict[str, Json], plan: Plan, games: list[Print]
) -> list[Phrase]:
    """A table that has games keeps its own choices. The regulars are united. Says what became of them."""
    ours = {row["preference"]: row for row in map(json.loads, LogRows(connection).preferences())}
    before = _value(ours, "regulars")
    everybody = united(before, _value(theirs, "regulars"))
    if plan.is_first:
        outdated: list[Json] = [{"preference": name, "value": []} for name in ("nights", "restored") if name in ours]
        write_rows(connection, [*outdated, *theirs.values()])
    if everybody:
        write_rows(connection, [{"preference": "regulars", "value": everybody[:MOST_REGULARS]}])
    spans = _value(ours, "restored")
    if foreign := _foreign(plan, [game for game in games if not is_restored(game.number, spans)]):
        write_rows(connection, [{"preference": "restored", "value": _with_numbers(spans, foreign)}])
    told = []
    if new := everybody[len(before) : MOST_REGULARS]:
        told.append(say("New regulars: {names}.", names=new))
    if others := everybody[MOST_REGULARS:]:
        told.append(say("The list of regulars is full, and has no room for {names}.", names=others))
    return told


def _value(rows: dict[str, Json], name: str) -> Any:
    try:
        return read_preference(rows.get(name, {}))
    except Damaged:
        return ()


def _foreign(plan: Plan, own: list[Print]) -> set[int]:
    """The games that must not pass for this table's. None that comes back may be offered in place of its open game."""
    newest = next((game for game in reversed(own) if game.status in (Status.KEPT, None)), None)
    if newest and newest.is_unfinished:
        return plan.foreign | {number for number in plan.replaced if number > newest.number}
    return plan.foreign


def _with_numbers(spans: Iterable[tuple[int, int]], numbers: Iterable[int]) -> list[tuple[int, int]]:
    """These spans of numbers and these numbers, in as few spans as possible."""
    joined: list[tuple[int, int]] = []
    for first, last in sorted([*spans, *((number, number) for number in numbers)]):
        if joined and first <= joined[-1][1] + 1:
            joined[-1] = joined[-1][0], max(last, joined[-1][1])
        else:
            joined.append((first, last))
    return joined


def _files_to_add(folder: Path, backup: BackupFile, plan: Plan) -> _Files:
    files, board_goes_to = _Files(), ""
    if BOARD in backup.files and (folder / BOARD).exists():
        ours, theirs = _board_id([(folder / BOARD).read_bytes()]), _board_id(backup.pieces(BOARD))
        if ours != theirs:
            files.other_board = board_goes_to = f"boards/{theirs}/"
    for name in backup.files:
        target, is_replaced = name, False
        if found := _OF_A_GAME.fullmatch(name):
            place, digits, rest = found.groups()
            if number := plan.numbers.get(int(digits)):
                target = f"{place}{number:0{1 if place == 'damaged-game-' else 6}}{rest}"
            elif not plan.is_first and place != "photos/":  # a photo may be from before its game had a number
                continue  # its game is not in the backup, and its number may be another game's
        elif name == BENCH_TABLE:
            if not plan.is_first:
                continue  # it has the dice of that table's game in play
            is_replaced = True
        elif "/" not in name:  # the taught board
            target, is_replaced = board_goes_to + name, not (folder / BOARD).exists()
        if is_replaced or _adds_to(folder / target, backup, name):
            files.targets[name] = target
    return files


def _board_id(pieces: Iterable[bytes]) -> str:
    """A taught board's file names its picture by a hash, so the file alone tells two boards apart."""
    digest = hashlib.sha256()
    for piece in pieces:
        digest.update(piece)
    return digest.hexdigest()[:12]


def _adds_to(path: Path, backup: BackupFile, name: str) -> bool:
    """True if that file is missing, or is only the beginning of the backup's, as with a film that went on."""
    if not path.exists():
        return True
    if path.stat().st_size >= backup.files[name].file_size:
        return False
    with path.open("rb", buffering=PIECE) as ours:
        return all(piece.startswith(ours.read(len(piece))) for piece in backup.pieces(name))


def _unpack(backup: BackupFile, files: _Files, into: Path, folder: Path) -> None:
    folders = {into.parent, folder}
    for name, target in files.targets.items():
        path = into / target
        for parent in reversed(list(takewhile(lambda each: each not in folders, path.parents))):
            _make_folder(parent, folder)
            folders.add(parent)
        with path.open("wb") as out:
            _hand_over(path, folder)
            out.writelines(backup.pieces(name))
            out.flush()
            os.fsync(out.fileno())
    for each in folders:
        sync_folder(each)


def _make_folder(path: Path, folder: Path) -> None:
    path.mkdir(exist_ok=True)
    _hand_over(path, folder)


def _hand_over(path: Path, folder: Path) -> None:
    """Gives it the state folder's owner. After a restore under sudo, the service must still be able to write."""
    with suppress(OSError, AttributeError):  # only root may do that, and Windows has no owners
        owner = folder.stat()
        os.chown(path, owner.st_uid, owner.st_gid, follow_symlinks=False)


def _told_of_games(plan: Plan) -> Iterator[Phrase]:
    added = sorted(n for n, game in plan.added.items() if game.status in (Status.KEPT, Status.DAMAGED, None))
    if added:
        numbers = tuple(f"{a}" if a == b else f"{a}–{b}" for a, b in _with_numbers((), added))
        yield say_n(
            "Added {n} game, as number {numbers}.",
            "Added {n} games, as numbers {numbers}.",
            len(added),
            numbers=numbers,
        )
    else:
        yield say("No game was added.")
    if back := sum(plan.replaced[n].status != Status.KEPT == game.status for n, game in plan.completed.items()):
        yield say_n("{n} deleted or damaged game is back.", "{n} deleted or damaged games are back.", back)
    if longer := len(plan.completed) - back:
        yield say_n("{n} game now has more steps.", "{n} games now have more steps.", longer)
    if plan.same:
        yield say_n("{n} game was here already.", "{n} games were here already.", plan.same)


def _told_of_files(files: _Files) -> Iterator[Phrase]:
    targets = files.targets.values()
    if photos := sum(target.startswith("photos/") for target in targets):
        yield say_n("Added {n} photo.", "Added {n} photos.", photos)
    if films := len({Path(target).parent for target in targets if target.startswith("recordings/")}):
        yield say_n("Added {n} recording.", "Added {n} recordings.", films)
    if BOARD in targets:
        yield say("The backup's taught board is now in use.")
    elif files.other_board:
        yield say(
            "This table's taught board stays in use, and the backup's is kept in {folder}. To use that one instead, "
            "make a backup, choose “Forget the board”, and restore this file again.",
            folder=files.other_board.rstrip("/"),
        )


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
