"""Brings the log's file up to date with the games in play. Nothing here raises because of the disk."""

import sqlite3
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from companion.game.effects import LogEffect, LogStart, LogSteps, LogWithdrawal, Remember
from companion.game.inputs import Fault, FaultCleared, GameDeleted, LogOpened, Notice, Post, Source
from companion.store import database, upkeep
from companion.store.codec import Json, Started, Withdrawn
from companion.store.preferences import changed_rows, read_preference
from companion.store.reader import LogReader
from companion.store.rows import Damaged, read_row, write_rows
from companion.store.stored_game import Entry, Status, StoredGame

GAMES_IN_MEMORY = 3  # Back can return to the game before
LOCK_WAIT_SECONDS = 0.05  # a tap waits for the first try, so that must be short
LOCK_PATIENCE_SECONDS = 2  # a shorter lock is not worth a warning


class LogWriter:
    """Holds the games in play in memory, and writes whatever the file lacks of them. So a disk that was full, locked or
    unreadable catches up later. For one thread at a time.
    """

    def __init__(self, folder: Path, post: Post) -> None:
        self.is_behind = False  # the last try failed
        self.on_migrating: Callable[[], None] = lambda: None
        self._folder, self._path, self._post = folder, folder / database.FILE, post
        self._connection: sqlite3.Connection | None = None
        self._files: tuple[object, ...] = ()
        self._opened: LogOpened | None = None
        self._games: dict[int, StoredGame] = {}  # by key
        self._saved_steps: dict[int, int] = {}  # likewise
        self._preferences: dict[str, Json] = {}  # rows, by name
        self._unsaved_preferences: set[str] = set()
        self._failing_since: float | None = None
        self._has_warned = False

    def add(self, effect: LogEffect, at: str, source: Source | None) -> None:
        match effect:
            case Remember(before, after):
                changed = {row["preference"]: row for row in changed_rows(before, after)}
                self._preferences |= changed
                self._unsaved_preferences |= changed.keys()
            case LogStart(key, record):
                self._games[key] = StoredGame([Entry(Started(record.setup), at, source)], record)
            case LogSteps(key, steps, record) if key in self._games:  # otherwise it has just been deleted
                self._games[key].entries += (Entry(step, at, source) for step in steps)
                self._games[key].record = record
            case LogWithdrawal(key) if key in self._games:
                self._games[key].entries.append(Entry(Withdrawn(), at, source))

    def save(self, damage: Exception | None = None) -> LogOpened | None:
        """Repairs the file first if `damage` was found in it. Gives what the log holds when it first opens."""
        was_open = self._opened is not None
        try:
            try:
                if damage:
                    raise damage
                self._save()
            except database.LOG_ERRORS as error:
                if not database.is_damage(error):
                    raise
                self._repair(error)
                self._save()
        except database.LOG_ERRORS as error:
            self._note_failure(error)
        else:
            self.is_behind, self._failing_since = False, None
            if self._has_warned:
                self._has_warned = False
                self._post(FaultCleared("log"))
        if self._opened is None:  # a log that cannot be written may still be read
            with suppress(*database.LOG_ERRORS):
                self._load(may_repair=False)
        return None if was_open else self._opened

    def close(self) -> None:
        """Saves and disconnects. This is the last chance, so it waits a little for a lock."""
        deadline = time.monotonic() + LOCK_PATIENCE_SECONDS
        self.save()
        while self.is_behind and not self._has_warned and time.monotonic() < deadline:
            self.save()
        self._disconnect()

    def _save(self) -> None:
        if self._connection and self._files != self._file_identities():
            self._restore(self._connection)
        if self._connection is None:
            if self._files and not self._path.exists():
                raise Damaged("it is missing")
            self._connection = upkeep.open_log(self._folder, LOCK_WAIT_SECONDS, self.on_migrating)
            self._files = self._file_identities()
            # Whatever has become of the file meanwhile, the games in play are written whole.
            self._saved_steps, self._unsaved_preferences = {}, set(self._preferences)
        opened = self._opened or self._load(may_repair=True)
        self._write(self._connection, opened.highest_number)

    def _write(self, connection: sqlite3.Connection, numbered_from: int) -> None:
        self._forget_deleted(connection, numbered_from)
        unsaved = [key for key, game in self._games.items() if len(game.entries) > self._saved_steps.get(key, 0)]
        if not (unsaved or self._unsaved_preferences):
            return
        with database.transaction(connection):
            self._forget_deleted(connection, numbered_from)  # again, now that nobody else can write
            for key in self._games.keys() & unsaved:
                write_rows(connection, self._games[key].rows(numbered_from + key, self._saved_steps.get(key, 0)))
            write_rows(connection, (self._preferences[name] for name in self._unsaved_preferences))
        self._unsaved_preferences.clear()
        kept = [key for key, game in self._games.items() if not game.is_withdrawn][-GAMES_IN_MEMORY:]
        self._games = {key: self._games[key] for key in kept}
        self._saved_steps = {key: len(game.entries) for key, game in self._games.items()}

    def _forget_deleted(self, connection: sqlite3.Connection, numbered_from: int) -> None:
        """Drops and reports each game in play that another process has marked as deleted."""
        for key in list(self._games):
            number = numbered_from + key
            found = connection.execute("SELECT summary, checksum FROM games WHERE id = ?", (number,)).fetchone()
            if found and read_row(*found, game=number, status=Status.DELETED):
                del self._games[key]
                self._post(GameDeleted(number))

    def _load(self, *, may_repair: bool) -> LogOpened:
        newest, notices = None, []
        with closing(LogReader(self._folder)) as reader:
            numbers, stored = reader.numbers(), reader.preferences()
            for number in reversed(numbers):
                try:
                    if game := reader.game(number):
                        newest = number, game
                        break
                except Damaged:
                    notices.append(f"game {number} is damaged and cannot be played on; delete it under Games")
                    break
        if reader.file_damage and may_repair:
            raise Damaged(reader.file_damage)
        values = {}
        for name, row in (stored | self._preferences).items():
            with suppress(Damaged):
                values[name] = read_preference(row or {})
                self._preferences[name] = row or {}
        if bad := sorted(stored.keys() - values.keys()):
            notices.append(f"the stored {', '.join(bad)} cannot be used; the default takes its place")
            self._drop_preferences_but(list(values))
        highest = max(numbers, default=0)
        if newest:
            key = newest[0] - highest
            self._games, self._saved_steps[key] = {key: newest[1], **self._games}, len(newest[1].entries)
        for detail in notices:
            self._post(Notice("history", detail))
        self._opened = LogOpened(highest, newest and (newest[0], newest[1].record), values)
        return self._opened

    def _drop_preferences_but(self, names: list[str]) -> None:
        """Removes the other preferences from the file, so that a bad one is not reported at every start."""
        if self._connection:
            with suppress(sqlite3.Error), database.transaction(self._connection):
                self._connection.execute("DELETE FROM preferences")
                write_rows(self._connection, (self._preferences[name] for name in names))

    def _file_identities(self) -> tuple[object, ...]:
        """A value that changes when the log or its write-ahead file is deleted, replaced or emptied."""
        try:
            log, journal = self._path.stat(), Path(f"{self._path}-wal").stat()
        except FileNotFoundError:
            return ()
        return log.st_ino, journal.st_ino, log.st_size > 0

    def _restore(self, connection: sqlite3.Connection) -> None:
        """Writes a removed log again, from the open connection, which can still read it."""
        database.check_structure(connection)
        database.write_replacement(self._path, connection.backup)
        self._disconnect()
        aside = database.finish_replacing(self._path)
        other = f"; the file in its place is now {aside.name}" if aside else ""
        self._post(Notice("history", f"the game log was removed during play, and has been written again{other}"))

    def _repair(self, error: Exception) -> None:
        self._disconnect()
        aside = upkeep.repair(self._folder)
        cause = error if isinstance(error, Damaged) else "its structure is broken"
        kept = f"; the old file is {aside.name}" if aside else ""
        self._post(Notice("history", f"the game log was rebuilt ({cause}); see what is left under Games{kept}"))

    def _note_failure(self, error: Exception) -> None:
        now = time.monotonic()
        self.is_behind, self._failing_since = True, self._failing_since or now
        is_locked = database.error_code(error) == sqlite3.SQLITE_BUSY
        if not is_locked:
            self._disconnect()
        elif now - self._failing_since < LOCK_PATIENCE_SECONDS:
            return
        remedy = "close the program that has it open" if is_locked else f"check the room and rights in {self._folder}"
        remedy = "upgrade bluff" if isinstance(error, database.TooNew) else remedy
        self._has_warned = True
        self._post(Fault("log", f"games are not being saved ({error}); {remedy}"))

    def _disconnect(self) -> None:
        if self._connection:
            with suppress(sqlite3.Error):
                self._connection.close()
        self._connection = None
