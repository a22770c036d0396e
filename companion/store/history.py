"""Past games. Any thread or process may read them while the referee plays."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from companion.messages.record import Record
from companion.rules.standings import Score, Standing, score, standings
from companion.store import database
from companion.store.photos import PhotoStore


class HistoryError(Exception):
    """The cause and the remedy, in one line."""


class NotStored(HistoryError):
    pass


class NoSuchGame(NotStored):
    def __init__(self, number: int) -> None:
        super().__init__(f"there is no game {number}; `bluff games` lists them")


@dataclass(frozen=True)
class PastGame:
    number: int
    started: str
    record: Record


class History:
    def __init__(self, folder: Path, photos: PhotoStore | None = None) -> None:
        self._folder = folder
        self.photos = photos or PhotoStore(folder)
        self._scores: dict[tuple[int, int], Score] = {}  # by game and its number of steps

    def games(self, most: int, before: int | None = None) -> list[PastGame]:
        """The newest first."""
        with self._reading() as connection:
            if connection is None:
                return []
            query = "SELECT id FROM games WHERE NOT withdrawn AND id < ? ORDER BY id DESC LIMIT ?"
            numbers = connection.execute(query, (min(before or 2**62, 2**62), min(most, 2**62))).fetchall()
            return [_past_game(connection, number) for (number,) in numbers]

    def every_game(self) -> Iterator[PastGame]:
        """The oldest first, and one at a time."""
        with self._reading() as connection:
            if connection:
                for (number,) in connection.execute("SELECT id FROM games WHERE NOT withdrawn ORDER BY id").fetchall():
                    yield _past_game(connection, number)

    def game(self, number: int) -> PastGame:
        with self._reading() as connection:
            if connection is None or not 0 < number < 2**62:
                raise NoSuchGame(number)
            return _past_game(connection, number)

    def standings(self) -> list[Standing]:
        with self._reading() as connection:
            if connection is None:
                return []
            query = (
                "SELECT id, (SELECT count(*) FROM steps WHERE game = id) FROM games WHERE NOT withdrawn ORDER BY -id"
            )
            keys = connection.execute(query).fetchall()
            self._scores = {key: self._scores.get(key) or _score(connection, key[0]) for key in keys}
        return standings(self._scores.values())

    def delete(self, number: int) -> None:
        self.game(number)
        with self._explained(), closing(database.open_to_write(self._folder)) as connection, connection:
            connection.execute("PRAGMA secure_delete = ON")
            connection.execute("DELETE FROM steps WHERE game = ?", (number,))
            connection.execute("DELETE FROM games WHERE id = ?", (number,))
            self.photos.delete(number)

    def check(self) -> int:
        """Reads the whole file, and gives the number of games."""
        with self._reading() as connection:
            if connection is None:
                return 0
            if (finding := connection.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise sqlite3.DatabaseError(finding)
            return int(connection.execute("SELECT count(*) FROM games WHERE NOT withdrawn").fetchone()[0])

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection | None]:
        with self._explained():
            connection = database.open_to_read(self._folder)
            try:
                yield connection
            finally:
                if connection:
                    connection.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except database.LOG_ERRORS as error:
            remedy = "upgrade bluff" if isinstance(error, database.TooNew) else "check the file and your rights to it"
            raise HistoryError(f"{self._folder / database.FILE}: {error}; {remedy}") from error


def _past_game(connection: sqlite3.Connection, number: int) -> PastGame:
    game = database.load_game(connection, number)
    if game is None:
        raise NoSuchGame(number)
    return PastGame(number, game.started, game.record())


def _score(connection: sqlite3.Connection, number: int) -> Score:
    record = _past_game(connection, number).record
    return score(record.game, record.verdicts)
