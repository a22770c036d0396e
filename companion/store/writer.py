"""Brings the log's file up to date with the games in play. Nothing here raises because of the disk."""

import sqlite3
import time
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import datetime, timedelta
from pathlib import Path

from companion.game.effects import LogEffect, LogStart, LogSteps, LogTakenUp, LogWithdrawal, Remember
from companion.game.reports import FilesRestored, GameBroughtBack, GameDeleted, GamesRestored, LogOpened, Source
from companion.inbox import Post
from companion.rules.phrase import Phrase, say
from companion.status.faults import Fault, FaultCleared, Notice
from companion.store import database, recycle_bin, room, upkeep
from companion.store.backup.staging import finish_restore, found_after_restore, played_here, restore_count
from companion.store.codec import Dated, Json, Started, Withdrawn
from companion.store.log_file import LogFile
from companion.store.preferences import changed_rows, read_preference
from companion.store.reader import LogReader, stored_summary
from companion.store.remains import set_aside
from companion.store.rows import Damaged, read_row, write_rows
from companion.store.stored_game import Entry, Status, StoredGame

GAMES_IN_MEMORY = 3  # Back can return to the game before
LOCK_PATIENCE_SECONDS = 2  # a shorter lock is not worth a warning
DISK_FULL = say("the disk is full; rounds wait until the host makes room under Games")


class LogWriter:
    """Holds the games in play in memory, and writes whatever the file lacks of them. So a disk that was full, locked or
    unreadable catches up later. For one thread at a time.
    """

    def __init__(self, folder: Path, post: Post) -> None:
        self.is_behind = False  # the last try failed
        self.on_migrating: Callable[[], None] = lambda: None
        self.file = LogFile(folder)
        self._folder, self._post = folder, post
        self._is_adopted = True
        self._numbered_from = self._highest_number = 0
        self._opened: LogOpened | None = None
        self._games: dict[int, StoredGame] = {}  # by key
        self._saved_steps: dict[int, int] = {}  # likewise
        self._on_offer: dict[int, StoredGame] = {}  # what is left of a damaged game, until somebody plays on
        self._damaged: set[int] = set()  # the keys of such games, until their damaged rows have been set aside
        self._preferences: dict[str, Json] = {}  # rows, by name
        self._unsaved_preferences: set[str] = set()
        self._failing_since: float | None = None
        self._has_warned = self._is_full = False
        self._restores, self._awaits_files = 0, False
        self._kept_numbers: dict[int, int] = {}  # by key, for games from before a restore
        self._longer: dict[int, StoredGame] = {}  # by key: as a restore has left it, until the table takes that up
        self._begun: dict[int, datetime] = {}  # by key: when each game of this run began
        self._misdated: set[int] = set()  # the keys of those for which the log has another time

    def add(self, effect: LogEffect, at: str, source: Source | None) -> None:
        if isinstance(effect, LogSteps | LogWithdrawal) and effect.key in self._on_offer:
            self._games[effect.key] = self._on_offer.pop(effect.key)
            self._damaged.add(effect.key)
            self._saved_steps.pop(effect.key, None)
        match effect:
            case Remember(before, after):
                changed = {row["preference"]: row for row in changed_rows(before, after)}
                self._preferences |= changed
                self._unsaved_preferences |= changed.keys()
            case LogStart(key, record):
                self._games[key] = StoredGame([Entry(Started(record.setup), at, source)], record)
                self._begun[key] = datetime.fromisoformat(at)
            case LogSteps(key, steps, record) if key in self._games:  # otherwise it has just been deleted
                self._games[key].entries += (Entry(step, at, source) for step in steps)
                self._games[key].record = record
            case LogWithdrawal(key) if key in self._games:
                self._games[key].entries.append(Entry(Withdrawn(), at, source))
            case LogTakenUp(key) if key in self._longer:
                self._on_offer.pop(key, None)
                self._games[key] = self._longer.pop(key)
                self._saved_steps[key] = len(self._games[key].entries)

    def redate(self, late_by: timedelta) -> None:
        """The clock has been found to be behind by so much, for all games that were begun in this run."""
        self._begun = {key: at + late_by for key, at in self._begun.items()}
        self._misdated = set(self._begun)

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

    @property
    def has_unsaved_steps(self) -> bool:
        return bool(self._unsaved_keys())

    def close(self) -> None:
        """Saves and disconnects. This is the last chance, so it waits a little for a lock, and uses up the reserve."""
        deadline = time.monotonic() + LOCK_PATIENCE_SECONDS
        self.save()
        while self.is_behind and not self._has_warned and time.monotonic() < deadline:
            self.save()
        while self.is_behind and self._is_full and room.draw_on_reserve(self._folder):
            self.save()
        self.file.disconnect()

    def _unsaved_keys(self) -> list[int]:
        return [key for key, game in list(self._games.items()) if len(game.entries) > self._saved_steps.get(key, 0)]

    def _save(self) -> None:
        if self.file.disconnect_if_changed():
            self._post(Notice("history", say("the game log was removed during play, and has been written again")))
        connection = self.file.connection
        if connection is None:
            if self._saved_steps and not self.file.path.exists():
                raise Damaged("it is missing")
            connection, self._is_adopted = self.file.connect(self.on_migrating), self._opened is None
        if self._opened is None:
            self._restores = restore_count(connection)
            self._load(may_repair=True)
        if not self._is_adopted:
            with connection:
                connection.execute("BEGIN")  # so that no restore can come between the two
                self._follow_restore(connection)
                self._adopt(connection)
        if finish_restore(self._folder) and self._awaits_files:
            self._awaits_files = False
            self._post(FilesRestored())
        self._add_dates()
        self._write(connection)

    def _add_dates(self) -> None:
        for key in sorted(self._misdated):
            if key not in self._games:
                with closing(LogReader(self._folder)) as reader, suppress(Damaged):
                    if game := reader.game(self._number(key)):
                        self._games[key], self._saved_steps[key] = game, len(game.entries)
            if key in self._games and not self._games[key].is_withdrawn:
                started = self._begun[key].isoformat()
                self._games[key].entries.append(Entry(Dated(started), started, None))
            self._misdated.remove(key)

    def _number(self, key: int) -> int:
        return self._kept_numbers.get(key, self._numbered_from + key)

    def _follow_restore(self, connection: sqlite3.Connection) -> None:
        """After a restore, numbers new games from the end of the log, and tells the table what has changed."""
        count = restore_count(connection)
        if count <= self._restores and not self._longer:
            self._restores = count
            return
        last_saved = self._highest_number - self._numbered_from
        saved = {key: game for key, game in self._games.items() if key <= last_saved}
        found = found_after_restore(self._folder, saved, self._on_offer, self._number)
        saved |= self._on_offer
        self._longer, is_news, self._restores = found.longer, count > self._restores, count
        if not (is_news or found.parted):
            return
        # A game that has gone another way here than in the backup is saved anew, under a number of its own.
        parted = {key: number for number, key in enumerate(found.parted, found.highest + 1)}
        earlier = (key for key in self._begun if key <= last_saved)
        self._kept_numbers = {key: self._number(key) for key in (*earlier, *saved)} | parted
        self._saved_steps = {key: steps for key, steps in self._saved_steps.items() if key not in parted}
        self._highest_number = found.highest + len(parted)
        self._numbered_from, self._awaits_files, newest = self._highest_number - last_saved, True, None
        self._damaged -= parted.keys()
        if found.newest and not self._games:
            key, game = found.newest[0] - self._numbered_from, found.newest[1]
            self._games[key], self._saved_steps[key], newest = game, len(game.entries), (key, game.record)
        values = {}
        for name, row in found.preferences.items():
            is_unsaved, known = name in self._unsaved_preferences, self._preferences.get(name)
            if is_unsaved and name not in ("regulars", "nights"):  # the table merges those two with its own
                continue
            with suppress(Damaged):
                if not known or read_preference(known) != read_preference(row):
                    values[name] = read_preference(row)
                self._preferences |= {} if is_unsaved else {name: row}
        longer = tuple((key, saved[key].record, game.record) for key, game in self._longer.items())
        self._post(GamesRestored(self._numbered_from, self._kept_numbers, last_saved, newest, longer, values))

    def _adopt(self, connection: sqlite3.Connection) -> None:
        """Makes sure that the games in play are written whole to what may be another log, and over no other game."""
        self._forget_deleted(connection)
        highest = connection.execute("SELECT coalesce(max(id), 0) FROM games").fetchone()[0]
        is_other_log = highest > self._highest_number
        is_older_copy, saved_steps = False, {}
        for key, game in (self._games | self._on_offer).items():
            query = "SELECT step, checksum FROM steps WHERE game = ? ORDER BY number"
            stored = connection.execute(query, (self._number(key),)).fetchall()
            start = read_row(*stored[0]) if stored else None
            is_other_log |= start is not None and start.get("at") != game.entries[0].at
            is_older_copy |= len(stored) < self._saved_steps.get(key, 0)
            times = [(read_row(*row, step=index) or {}).get("at", "") for index, row in enumerate(stored)]
            summary = stored_summary(connection, self._number(key)) or {}
            if times == [entry.at for entry in game.entries[: summary.get("steps", 0)]] and key not in self._damaged:
                saved_steps[key] = len(stored)
        if is_other_log:
            self._numbered_from = highest + 1 - min(self._games | self._on_offer, default=1)
            self._highest_number, self._damaged, saved_steps = highest, set(), {}
            self._kept_numbers, self._misdated = {}, self._misdated & self._games.keys()
            self._begun = {key: at for key, at in self._begun.items() if key in self._games}
            self._post(LogOpened(self._numbered_from, None, {}))
        if is_other_log or is_older_copy:
            self._post(Notice("history", say("the game log was replaced during play; the game in play is added to it")))
        self._saved_steps, self._unsaved_preferences, self._is_adopted = saved_steps, set(self._preferences), True
        self._offer_if_brought_back()

    def _offer_if_brought_back(self) -> None:
        """Takes up the newest game again if it has come out of the recycle bin since this writer last had it."""
        with closing(LogReader(self._folder)) as reader:
            number, game, is_damaged = _newest(reader)
        key = next((key for key, kept in self._kept_numbers.items() if kept == number), number - self._numbered_from)
        if self._number(key) != number:  # since a restore, that key is another game's; the next start offers this one
            return
        known = self._games.get(key) or self._on_offer.get(key)
        if game is None or game.moves == (known.moves if known else 0) or key < max(self._games, default=key):
            return
        if known:
            known.moves = game.moves
        elif is_damaged:
            self._on_offer[key] = game
        else:
            self._games[key], self._saved_steps[key] = game, len(game.entries)
        self._post(GameBroughtBack(number, (known or game).record))

    def _write(self, connection: sqlite3.Connection) -> None:
        unsaved = self._unsaved_keys()
        if not (unsaved or self._unsaved_preferences):
            return
        with database.transaction(connection):
            self._follow_restore(connection)
            self._forget_deleted(connection)
            for key in (self._games.keys() - self._longer.keys()) & set(unsaved):
                self._write_game(connection, key)
            write_rows(connection, (self._preferences[name] for name in self._unsaved_preferences))
        self._unsaved_preferences.clear()
        self._damaged.clear()
        self._highest_number = max([self._highest_number, *map(self._number, self._games)])
        kept = sorted(key for key, game in self._games.items() if not game.is_withdrawn)[-GAMES_IN_MEMORY:]
        self._games = {key: self._games[key] for key in kept}
        self._saved_steps = {key: len(game.entries) for key, game in self._games.items()}
        self._forget_deleted(connection)

    def _write_game(self, connection: sqlite3.Connection, key: int) -> None:
        number = self._number(key)
        *steps, summary = self._games[key].rows(number, self._saved_steps.get(key, 0))
        stored = stored_summary(connection, number)
        if key in self._damaged:
            set_aside(self._folder, connection, number)
        is_binned = stored and stored["status"] == Status.BINNED
        write_rows(connection, [*steps, recycle_bin.still_binned(summary, stored) if stored and is_binned else summary])

    def _forget_deleted(self, connection: sqlite3.Connection) -> None:
        """Drops and reports each game in play that has been deleted. One in the bin first gets its unsaved steps."""
        for key, game in (self._games | self._on_offer).items():
            summary = stored_summary(connection, self._number(key)) or {}
            lacks_steps = key in self._damaged or (key in self._games and len(game.entries) > summary.get("steps", 0))
            if summary.get("status") == Status.DELETED or (summary.get("status") == Status.BINNED and not lacks_steps):
                del (self._games if key in self._games else self._on_offer)[key]
                self._post(GameDeleted(self._number(key)))

    def _load(self, *, may_repair: bool) -> None:
        notices = []
        with closing(LogReader(self._folder)) as reader:
            numbers, stored = reader.numbers(), reader.preferences()
            number, newest, is_damaged = _newest(reader)
        if is_damaged and newest:
            notices.append(say("game {n} is damaged; check the dice before you play on from what is left", n=number))
        elif is_damaged:
            notices.append(say("game {n} is damaged; see what is left of it under Games", n=number))
        if reader.file_damage and may_repair:
            raise Damaged(reader.file_damage)
        values = {}
        for name, row in (stored | self._preferences).items():
            with suppress(Damaged):
                values[name] = read_preference(row or {})
                self._preferences[name] = row or {}
        if bad := sorted(stored.keys() - values.keys()):
            notices.append(say("the stored {choices} cannot be used; the default takes its place", choices=tuple(bad)))
            self._drop_preferences_but(list(values))
        highest = self._numbered_from = self._highest_number = max(numbers, default=0)
        key = number - highest
        if newest and is_damaged:
            self._on_offer[key] = newest
        elif newest:
            self._games, self._saved_steps[key] = {key: newest, **self._games}, len(newest.entries)
        for detail in notices:
            self._post(Notice("history", detail))
        self._opened = LogOpened(highest, (number, newest.record) if newest else None, values)

    def _drop_preferences_but(self, names: list[str]) -> None:
        """Removes the other preferences from the file, so that a bad one is not reported at every start."""
        if self.file.connection:
            with suppress(sqlite3.Error), database.transaction(self.file.connection):
                self.file.connection.execute("DELETE FROM preferences")
                write_rows(self.file.connection, (self._preferences[name] for name in names))

    def _repair(self, error: Exception) -> None:
        self.file.disconnect()
        aside = upkeep.repair(self._folder)
        self._saved_steps = {}
        cause = str(error) if isinstance(error, Damaged) else "its structure is broken"
        words = say("the game log was rebuilt ({cause}); see what is left under Games", cause=cause)
        if aside:
            words = say("{rebuilt}; the old file is {file}", rebuilt=words, file=aside.name)
        self._post(Notice("history", words))

    def _note_failure(self, error: Exception) -> None:
        now = time.monotonic()
        self.is_behind, self._failing_since = True, self._failing_since or now
        is_locked = database.error_code(error) == sqlite3.SQLITE_BUSY
        if not is_locked and self.file.path.exists():  # otherwise the connection is the last way to a removed log
            self.file.disconnect()
        elif now - self._failing_since < LOCK_PATIENCE_SECONDS:
            return
        self._has_warned, self._is_full = True, room.is_full(error, self._folder)
        self._post(Fault("log", DISK_FULL if self._is_full else self._explained(error)))

    def _explained(self, error: Exception) -> Phrase:
        remedy = say("check the room and rights in {folder}", folder=self._folder)
        if database.error_code(error) == sqlite3.SQLITE_BUSY:
            remedy = say("close the program that has it open")
        elif isinstance(error, database.TooNew):
            remedy = say("upgrade bluff")
        return say("games are not being saved ({error}); {remedy}", error=str(error), remedy=remedy)


def _newest(reader: LogReader) -> tuple[int, StoredGame | None, bool]:
    """The newest game's number, the game or as much of it as can be played on, and whether it is damaged."""
    for number in reversed(played_here(reader)):
        try:
            if game := reader.game(number):
                return number, game, False
        except Damaged:
            with suppress(Damaged):
                if (remains := reader.remains(number)) and remains.may_go_on:
                    return number, remains.game, True
            return number, None, True
    return 0, None, False
