"""The referee's own end of the log. Nothing here raises because of the disk: play goes on, with a warning."""

import contextlib
import os
import sqlite3
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from companion.messages.effects import LogStart, LogSteps, LogWithdrawal, Remember
from companion.messages.inputs import Fault, Mended
from companion.messages.preferences import Preferences
from companion.messages.record import Record
from companion.store import codec, database
from companion.store.database import LOG_ERRORS, StoredGame
from companion.store.folders import claim

GAMES_IN_MEMORY = 3  # Back can return to the game before


class GameLog:
    """Keeps the current games in memory too, and writes whatever the file lacks of them. So a disk that was full, or
    a log that was replaced, catches up at the next step. Raises `AlreadyRunning` if another referee has the folder.
    """

    def __init__(self, folder: Path, report: Callable[[Fault | Mended], None]) -> None:
        self.preferences: Preferences | None = None
        self.newest: tuple[int, Record] | None = None  # as found at the start
        self.next_game = 1
        self._folder, self._report = folder, report
        self._games: dict[int, StoredGame] = {}
        self._unsaved: set[int] = set()
        self._preferences_unsaved = self._warned = False
        self._connection: sqlite3.Connection | None = None
        self._lock: int | None = None
        with contextlib.suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            self._lock = claim(folder)
        # Without knowing the numbers of the games in a log, writing to it would mix them up.
        self._may_write = self._attempt(self._load)
        self._save()

    def write(self, effect: LogStart | LogSteps | LogWithdrawal | Remember) -> None:
        match effect:
            case Remember(preferences):
                self.preferences, self._preferences_unsaved = preferences, True
            case LogStart(game, setup):
                self._games[game] = StoredGame(game, datetime.now(UTC).isoformat(timespec="seconds"), setup)
            case LogSteps(game, steps):
                self._games[game].steps += steps
            case LogWithdrawal(game):
                self._games[game].withdrawn = True
        if not isinstance(effect, Remember):
            self._unsaved.add(effect.game)
        self._save()

    def close(self) -> None:
        self._save()
        self._disconnect()
        if self._lock is not None:
            os.close(self._lock)
            self._lock = None

    def _load(self) -> None:
        connection = database.open_to_read(self._folder)
        if connection is None:
            return
        with contextlib.closing(connection):
            self.next_game = 1 + connection.execute("SELECT coalesce(max(seq), 0) FROM sqlite_sequence").fetchone()[0]
            for (text,) in connection.execute("SELECT preferences FROM preferences").fetchall():
                preferences = codec.from_text(codec.read_preferences, text)
                StoredGame(0, "", preferences.setup).record()
                self.preferences = preferences
            newest = connection.execute("SELECT id FROM games WHERE NOT withdrawn ORDER BY id DESC LIMIT 1").fetchone()
            if game := newest and database.load_game(connection, newest[0]):
                self.newest = game.number, game.record()
                self._games[game.number] = game

    def _save(self) -> None:
        if self._may_write and self._attempt(self._write_unsaved):
            self._unsaved.clear()
            self._preferences_unsaved = False
            standing = sorted(number for number, game in self._games.items() if not game.withdrawn)
            self._games = {number: self._games[number] for number in standing[-GAMES_IN_MEMORY:]}
            if self._warned:
                self._warned = False
                self._report(Mended("log"))

    def _write_unsaved(self) -> None:
        connection = self._connection = self._connection or database.open_to_write(self._folder)
        with connection:
            for game in (self._games[number] for number in sorted(self._unsaved)):
                row = (game.number, game.started, codec.to_text(codec.write_setup(game.setup)), game.withdrawn)
                connection.execute(
                    "INSERT INTO games VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET withdrawn = excluded.withdrawn",
                    row,
                )
                saved = connection.execute("SELECT count(*) FROM steps WHERE game = ?", (game.number,)).fetchone()[0]
                steps = enumerate(map(codec.write_step, game.steps[saved:]), saved)
                rows = [(game.number, number, codec.to_text(step)) for number, step in steps]
                connection.executemany("INSERT INTO steps VALUES (?, ?, ?)", rows)
            if self.preferences and self._preferences_unsaved:
                text = codec.to_text(codec.write_preferences(self.preferences))
                connection.execute("REPLACE INTO preferences VALUES (1, ?)", (text,))

    def _attempt(self, work: Callable[[], None]) -> bool:
        try:
            try:
                work()
            except LOG_ERRORS as error:
                if not database.is_damage(error):
                    raise
                self._start_afresh(error)
                work()
        except LOG_ERRORS as error:
            self._disconnect()
            remedy = (
                "upgrade bluff"
                if isinstance(error, database.TooNew)
                else f"check the room and rights in {self._folder}"
            )
            self._warned = True
            self._report(Fault("log", f"games are not being saved ({error}); {remedy}"))
            return False
        return True

    def _start_afresh(self, error: Exception) -> None:
        self._disconnect()
        aside = database.set_aside(self._folder)
        self._unsaved, self._preferences_unsaved = set(self._games), True
        self._report(
            Fault("history", f"the game log was damaged ({error}); it is kept as {aside}, and a new one begun")
        )

    def _disconnect(self) -> None:
        if self._connection:
            with contextlib.suppress(sqlite3.Error):
                self._connection.close()
        self._connection = None
