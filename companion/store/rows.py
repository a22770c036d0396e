"""A row of the log: JSON that says where it belongs, and its checksum.

SQLite notices few flipped bits by itself. With these, every row that is read is known to be the one that was written.
"""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from companion.store.codec import Json


class Damaged(Exception):
    """Something in the log is not as it was written."""


@contextmanager
def as_damage(what: str) -> Iterator[None]:
    """Raises `Damaged` for whatever goes wrong while stored data is made sense of."""
    try:
        yield
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, StopIteration) as error:
        raise Damaged(f"{what} cannot be read") from error


def _checksum(text: bytes) -> bytes:
    return b"%08x" % zlib.crc32(text)


def is_intact(text: object, checksum: object) -> bool:
    return isinstance(text, bytes) and _checksum(text) == checksum


def read_row(text: bytes, checksum: bytes, **place: object) -> Json | None:
    """A row's data, or None if its checksum is wrong or it is not the row for that place, such as game=2, step=7."""
    if not is_intact(text, checksum):
        return None
    data: Json = json.loads(text.decode())
    return data if place.items() <= data.items() else None


def is_step(text: bytes, checksum: bytes, game: int, step: int) -> bool:
    """True if `read_row` would give that step. It is many times quicker, since a step's JSON begins with its place."""
    is_in_place = is_intact(text, checksum) and text.startswith(b'{"game":%d,"step":%d,' % (game, step))
    return is_in_place or read_row(text, checksum, game=game, step=step) is not None


def write_rows(connection: sqlite3.Connection, rows: Iterable[Json]) -> None:
    """Stores each row with its checksum, in the table and the place that it names."""
    for data in rows:
        text = json.dumps(data, separators=(",", ":"), default=str)
        sealed = text, _checksum(text.encode()).decode()
        if "preference" in data:
            connection.execute("REPLACE INTO preferences VALUES (?, ?, ?)", (data["preference"], *sealed))
        elif "step" in data:
            connection.execute("REPLACE INTO steps VALUES (?, ?, ?, ?)", (data["game"], data["step"], *sealed))
        else:
            connection.execute("REPLACE INTO games VALUES (?, ?, ?)", (data["game"], *sealed))
