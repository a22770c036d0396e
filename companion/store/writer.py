"""Brings the log's file up to date with the games in play. Nothing here raises because of the disk."""

import sqlite3
import time
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path

from companion.game.effects import LogEffect, LogStart, LogSteps, LogTakenUp, LogWithdrawal, Remember
from companion.game.reports import FilesRestored, GameBroughtBack, GameDeleted, GamesRestored, LogOpened, Source
from companion.inbox import Post
from companion.rules.phrase import say
from companion.status.faults import Notice
from companion.store import database, log_trouble, own_games, recycle_bin, room, upkeep
from companion.store.backup.following import found_after_restore
from companion.store.backup.staging import finish_restore, restore_count
from companion.store.clock import StartDates
from companion.store.codec import Dated, Started, Withdrawn
from companion.store.log_file import LogFile
from companion.store.log_trouble import LogTrouble, is_locked
from companion.store.numbering import Numbering
from companion.store.preferences import PreferenceRows
from companion.store.reader import LogReader, stored_summary
from companion.store.remains import set_aside
from companion.store.rows import Damaged, read_row, write_rows
from companion.store.stored_game import Entry, Status, StoredGame

GAMES_IN_MEMORY = 3  # Back can return to the game before


class LogWriter:
    """Holds the games in play in memory, and writes whatever the file lacks of them. So a disk that was full, locked or
    unreadable catches up later. For one thread at a time.
    """

    def __init__(self, folder: Path, post: Post) -> None:
        self.on_migrating: Callable[[], None] = lambda: None
        self.file = LogFile(folder)
        self.dates = StartDates()
        self._folder, self._post = folder, post
        self._trouble = LogTrouble(folder, post)
        self._numbers = Numbering()
        self._preferences = PreferenceRows()
        self._opened: LogOpened | None = None
        self._is_adopted = True  # False from connecting anew until `_adopt` has checked what the file holds
        self._restores = 0  # the log's count of restores, as last seen
        self._awaits_files = False  # a restore's rows are in the log, and the table is yet to hear of its files
        # The rest go by the games' keys; see `numbering.py`.
        self._games: dict[int, StoredGame] = {}
        self._saved_steps: dict[int, int] = {}
        self._on_offer: dict[int, StoredGame] = {}  # what is left of a damaged game, until somebody plays on
        self._damaged: set[int] = set()  # such games once they are played on, until their old rows are set aside
        self._longer: dict[int, StoredGame] = {}  # with the steps that a restore added, until the table takes them up

    @property
    def is_behind(self) -> bool:
        """True if the last try to save has failed."""
        return self._trouble.since is not None

    def add(self, effect: LogEffect, at: str, source: Source | None) -> None:
        if isinstance(effect, LogSteps | LogWithdrawal) and effect.key in self._on_offer:
            self._games[effect.key] = self._on_offer.pop(effect.key)
            self._damaged.add(effect.key)
            self._saved_steps.pop(effect.key, None)
        match effect:
            case Remember(before, after):
                self._preferences.change(before, after)
            case LogStart(key, record):
                self._games[key] = StoredGame([Entry(Started(record.setup), at, source)], record)
                self.dates.begun[key] = datetime.fromisoformat(at)
            case LogSteps(key, steps, record) if key in self._games:  # otherwise it has just been deleted
                self._games[key].entries += (Entry(step, at, source) for step in steps)
                self._games[key].record = record
            case LogWithdrawal(key) if key in self._games:
                self._games[key].entries.append(Entry(Withdrawn(), at, source))
            case LogTakenUp(key) if key in self._longer:
                self._on_offer.pop(key, None)
                self._games[key] = self._longer.pop(key)
                self._saved_steps[key] = len(self._games[key].entries)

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
            may_pass = is_locked(error) or not self.file.path.exists()
            if not may_pass:  # if the log was removed, this connection is the last way to read it
                self.file.disconnect()
            self._trouble.note(error, may_pass=may_pass)
        else:
            self._trouble.clear()
        if self._opened is None:  # a log that cannot be written may still be read
            with suppress(*database.LOG_ERRORS):
                self._load(may_repair=False)
        return None if was_open else self._opened

    @property
    def has_unsaved_steps(self) -> bool:
        return bool(self._unsaved_keys())

    def unsaved_games(self) -> dict[int, list[Entry]]:
        """By number, all entries of each game of which the file lacks some. Any thread may ask."""
        games, keys = dict(self._games), self._unsaved_keys() if self._opened else []
        return {self._numbers.number(key): list(games[key].entries) for key in keys if key in games}

    def close(self) -> None:
        """Saves and disconnects. This is the last chance, so it waits a little for a lock, and uses up the reserve."""
        deadline = time.monotonic() + log_trouble.LOCK_PATIENCE_SECONDS
        self.save()
        while self.is_behind and not self._trouble.has_warned and time.monotonic() < deadline:
            self.save()
        while self.is_behind and self._trouble.is_full and room.draw_on_reserve(self._folder):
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
        """Gives each misdated game a step with its true start. One that has left the memory is read again for that."""
        for key, started in self.dates.due():
            if key not in self._games:
                with closing(LogReader(self._folder)) as reader, suppress(Damaged):
                    if game := reader.game(self._numbers.number(key)):
                        self._games[key], self._saved_steps[key] = game, len(game.entries)
            if key in self._games and not self._games[key].is_withdrawn:
                self._games[key].entries.append(Entry(Dated(started), started, None))
            self.dates.done(key, was_found=key in self._games)

    def _follow_restore(self, connection: sqlite3.Connection) -> None:
        """After a restore, numbers new games from the end of the log, and tells the table what has changed."""
        count = restore_count(connection)
        if count <= self._restores and not self._longer:
            self._restores = count
            return
        last_saved = self._numbers.last_saved_key
        saved = {key: game for key, game in self._games.items() if key <= last_saved}
        found = found_after_restore(self._folder, saved, self._on_offer, self._numbers.number)
        saved |= self._on_offer
        self._longer, is_news, self._restores = found.longer, count > self._restores, count
        if not (is_news or found.parted):
            return
        # A game that has gone another way here than in the backup is saved anew, under a number of its own.
        staying = [*(key for key in self.dates.begun if key <= last_saved), *saved]
        self._numbers = self._numbers.after_restore(found.highest, staying, moving=found.parted)
        self._saved_steps = {key: steps for key, steps in self._saved_steps.items() if key not in found.parted}
        self._damaged -= set(found.parted)
        self._awaits_files, newest = True, None
        if found.newest and not self._games:
            key, game = found.newest[0] - self._numbers.offset, found.newest[1]
            self._games[key], self._saved_steps[key], newest = game, len(game.entries), (key, game.record)
        values = self._preferences.follow_restore(found.preferences)
        longer = tuple((key, saved[key].record, game.record) for key, game in self._longer.items())
        self._post(GamesRestored(self._numbers.offset, self._numbers.kept, last_saved, newest, longer, values))

    def _adopt(self, connection: sqlite3.Connection) -> None:
        """Makes sure that the games in play are written whole to what may be another log, and over no other game."""
        self._forget_deleted(connection)
        highest = connection.execute("SELECT coalesce(max(id), 0) FROM games").fetchone()[0]
        is_other_log = highest > self._numbers.highest
        is_older_copy, saved_steps = False, {}
        for key, game in (self._games | self._on_offer).items():
            query = "SELECT step, checksum FROM steps WHERE game = ? ORDER BY number"
            stored = connection.execute(query, (self._numbers.number(key),)).fetchall()
            start = read_row(*stored[0]) if stored else None
            is_other_log |= start is not None and start.get("at") != game.entries[0].at
            is_older_copy |= len(stored) < self._saved_steps.get(key, 0)
            times = [(read_row(*row, step=index) or {}).get("at", "") for index, row in enumerate(stored)]
            summary = stored_summary(connection, self._numbers.number(key)) or {}
            if times == [entry.at for entry in game.entries[: summary.get("steps", 0)]] and key not in self._damaged:
                saved_steps[key] = len(stored)
        if is_other_log:
            self._numbers = Numbering(highest + 1 - min(self._games | self._on_offer, default=1), highest)
            self._damaged, saved_steps = set(), {}
            self.dates.keep_only(self._games.keys())
            self._post(LogOpened(self._numbers.offset, None, {}))
        if is_other_log or is_older_copy:
            self._post(Notice("history", say("the game log was replaced during play; the game in play is added to it")))
        self._saved_steps, self._is_adopted = saved_steps, True
        self._preferences.unsaved = set(self._preferences.rows)
        self._offer_if_brought_back()
        self.dates.try_again()

    def _offer_if_brought_back(self) -> None:
        """Takes up the newest game again if it has come out of the recycle bin since this writer last had it."""
        with closing(LogReader(self._folder)) as reader:
            number, game, is_damaged = own_games.newest(reader)
        if (key := self._numbers.key(number)) is None:  # the next start offers it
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
        if not (unsaved or self._preferences.unsaved):
            return
        with database.transaction(connection):
            self._follow_restore(connection)
            self._forget_deleted(connection)
            for key in (self._games.keys() - self._longer.keys()) & set(unsaved):
                self._write_game(connection, key)
            write_rows(connection, self._preferences.unsaved_rows())
        self._preferences.unsaved.clear()
        self._damaged.clear()
        self._numbers.highest = max([self._numbers.highest, *map(self._numbers.number, self._games)])
        kept = sorted(key for key, game in self._games.items() if not game.is_withdrawn)[-GAMES_IN_MEMORY:]
        self._games = {key: self._games[key] for key in kept}
        self._saved_steps = {key: len(game.entries) for key, game in self._games.items()}
        self._forget_deleted(connection)

    def _write_game(self, connection: sqlite3.Connection, key: int) -> None:
        number = self._numbers.number(key)
        *steps, summary = self._games[key].rows(number, self._saved_steps.get(key, 0))
        stored = stored_summary(connection, number)
        if key in self._damaged:
            set_aside(self._folder, connection, number)
        is_binned = stored and stored["status"] == Status.BINNED
        write_rows(connection, [*steps, recycle_bin.still_binned(summary, stored) if stored and is_binned else summary])

    def _forget_deleted(self, connection: sqlite3.Connection) -> None:
        """Drops and reports each game in play that has been deleted. One in the bin first gets its unsaved steps."""
        for key, game in (self._games | self._on_offer).items():
            summary = stored_summary(connection, self._numbers.number(key)) or {}
            lacks_steps = key in self._damaged or (key in self._games and len(game.entries) > summary.get("steps", 0))
            if summary.get("status") == Status.DELETED or (summary.get("status") == Status.BINNED and not lacks_steps):
                del (self._games if key in self._games else self._on_offer)[key]
                self._post(GameDeleted(self._numbers.number(key)))

    def _load(self, *, may_repair: bool) -> None:
        notices = []
        with closing(LogReader(self._folder)) as reader:
            numbers, stored = reader.numbers(), reader.preferences()
            number, newest, is_damaged = own_games.newest(reader)
        if is_damaged and newest:
            notices.append(say("game {n} is damaged; check the dice before you play on from what is left", n=number))
        elif is_damaged:
            notices.append(say("game {n} is damaged; see what is left of it under Games", n=number))
        if reader.file_damage and may_repair:
            raise Damaged(reader.file_damage)
        values = self._preferences.load(stored)
        if bad := sorted(stored.keys() - values.keys()):
            notices.append(say("the stored {choices} cannot be used; the default takes its place", choices=tuple(bad)))
            self._drop_preferences_but(list(values))
        highest = max(numbers, default=0)
        self._numbers = Numbering(highest, highest)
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
                write_rows(self.file.connection, (self._preferences.rows[name] for name in names))

    def _repair(self, error: Exception) -> None:
        self.file.disconnect()
        aside = upkeep.repair(self._folder)
        self._saved_steps = {}
        cause = str(error) if isinstance(error, Damaged) else "its structure is broken"
        words = say("the game log was rebuilt ({cause}); see what is left under Games", cause=cause)
        if aside:
            words = say("{rebuilt}; the old file is {file}", rebuilt=words, file=aside.name)
        self._post(Notice("history", words))
