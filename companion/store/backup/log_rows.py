"""The log's rows as lines of text, which is how a backup carries them.

No step is decoded here, so every kind of step and every status is carried as it is. A row that is damaged becomes a
line with its remains, and is as damaged as before when it is written back.
"""

import heapq
import json
import re
import sqlite3
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from companion.store import database, format_1
from companion.store.codec import Json
from companion.store.rows import is_intact
from companion.store.salvage import salvage

MOST_REMAINS = 100_000  # bytes of a damaged row; a damaged length could make it any size
_REMAINS = re.compile(rb'\{"game":\d+(?:,"step":\d+)?,"unreadable":')
_PHOTO = re.compile(rb'(?<="photo":")\d{6,12}(?=-)')  # the game's number in a photo's name
_STRAYS = re.compile(rb'"strays":\[[^]]*]')


def as_line(row: Json) -> bytes:
    return json.dumps(row, separators=(",", ":"), default=str).encode()


def is_remains(line: bytes) -> bool:
    return bool(_REMAINS.match(line))


@dataclass
class GameRows:
    number: int
    steps: dict[int, bytes] = field(default_factory=dict)  # by index, in order; a damaged game may have gaps
    summary: bytes | None = None

    @property
    def status(self) -> str | None:
        """None if the summary is lost."""
        status: str | None = json.loads(self.summary).get("status") if self.summary else None
        return status

    def lines(self) -> list[bytes]:
        return [*self.steps.values(), *filter(None, [self.summary])]

    def renumbered(self, number: int, numbers: Mapping[int, int]) -> "GameRows":
        """The game under another number. `numbers` has each game's new number, for the names of the photos."""

        def photo(found: re.Match[bytes]) -> bytes:
            return b"%06d" % numbers.get(int(found[0]), int(found[0]))

        def strays(found: re.Match[bytes]) -> bytes:
            return re.sub(rb'(?<=")\d{6,12}(?=-)', photo, found[0])

        def moved(line: bytes) -> bytes:
            return _PHOTO.sub(photo, b'{"game":%d%s' % (number, line[line.index(b",") :]))

        steps = {index: moved(line) for index, line in self.steps.items()}
        summary = self.summary and moved(self.summary)
        return GameRows(number, steps, summary and _STRAYS.sub(strays, summary))


def without_numbers(line: bytes) -> bytes:
    """What a step's line says, whichever number its game has."""
    return _PHOTO.sub(b"", line[line.index(b",") :])


class LogRows:
    """The rows of a log of today's format."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def games(self, first: int = 1, last: int = format_1.HIGHEST_NUMBER) -> Iterator[GameRows]:
        """The games in order, one at a time."""
        steps = self._connection.execute(
            "SELECT game, number, CAST(step AS BLOB), checksum FROM steps WHERE game BETWEEN ? AND ? "
            "AND typeof(game) = 'integer' AND typeof(number) = 'integer' AND number >= 0 ORDER BY game, number",
            (first, last),
        )
        summaries = self._connection.execute(
            "SELECT id, NULL, CAST(summary AS BLOB), checksum FROM games WHERE id BETWEEN ? AND ? ORDER BY id",
            (first, last),
        )
        for number, rows in groupby(heapq.merge(steps, summaries, key=itemgetter(0)), itemgetter(0)):
            game = GameRows(number)
            for _, index, text, checksum in rows:
                if index is None:
                    game.summary = _line(text, checksum, b'{"game":%d,' % number, game=number)
                else:
                    start = b'{"game":%d,"step":%d,' % (number, index)
                    game.steps[index] = _line(text, checksum, start, game=number, step=index)
            yield game

    def game(self, number: int) -> GameRows:
        return next(self.games(number, number), GameRows(number))

    def preferences(self) -> list[bytes]:
        """Those that are intact. The referee would only drop the others."""
        rows = self._connection.execute("SELECT preference, checksum FROM preferences ORDER BY name")
        return [text for text, checksum in rows if is_intact(text, checksum)]


class _ConvertedRows(LogRows):
    """The rows of a log of format 1, converted as they are read."""

    def games(self, first: int = 1, last: int = format_1.HIGHEST_NUMBER) -> Iterator[GameRows]:
        self._preferences = []
        for number, rows in groupby(format_1.converted_rows(self._connection), lambda row: row.get("game")):
            if number is None:
                self._preferences = list(map(as_line, rows))
                continue
            game = GameRows(number)
            for row in rows:
                if "step" in row:
                    game.steps[row["step"]] = as_line(row)
                else:
                    game.summary = as_line(row)
            yield game

    def preferences(self) -> list[bytes]:
        """They are known only once all the games have been read."""
        return self._preferences


@contextmanager
def snapshot(folder: Path) -> Iterator[LogRows]:
    """The folder's log as it is at one moment, in any format and however damaged. Nothing is written to any disk."""
    connection, kind = _opened(folder / database.FILE)
    with closing(connection):
        yield kind(connection)


def _opened(path: Path) -> tuple[sqlite3.Connection, type[LogRows]]:
    if path.exists():
        with database.ignoring_damage(), database.closed_on_error(database.open_to_read(path)) as connection:
            connection.execute("BEGIN")
            if database.version_of(connection) == 1:
                format_1.check_tables(connection)
                return connection, _ConvertedRows
            database.check_structure(connection)
            return connection, LogRows
    with database.closed_on_error(database.connect(":memory:")) as salvaged:
        salvage(path, salvaged)
        return salvaged, LogRows


def write_game(connection: sqlite3.Connection, game: GameRows) -> None:
    """Stores the game's rows in place of those with the same numbers."""
    steps = ((game.number, index, *_cells(line)) for index, line in game.steps.items())
    connection.executemany("REPLACE INTO steps VALUES (?, ?, CAST(? AS TEXT), ?)", steps)
    if game.summary:
        connection.execute("REPLACE INTO games VALUES (?, CAST(? AS TEXT), ?)", (game.number, *_cells(game.summary)))


def _line(text: bytes | None, checksum: object, start: bytes, **place: int) -> bytes:
    if text and text.startswith(start) and is_intact(text, checksum):
        return text
    return as_line(place | {"unreadable": (text or b"")[:MOST_REMAINS].decode("latin-1")})


def _cells(line: bytes) -> tuple[bytes, str]:
    """A row's text and its checksum."""
    if is_remains(line):
        return str(json.loads(line)["unreadable"]).encode("latin-1", "replace"), ""
    return line, f"{zlib.crc32(line):08x}"
