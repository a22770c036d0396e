"""Gets what is still intact out of a log whose structure is damaged."""

import contextlib
import json
import mmap
import re
import sqlite3
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from companion.store import database, format_1
from companion.store.codec import Json
from companion.store.rows import is_intact, read_row, write_rows
from companion.store.stored_game import Status, marker

# In the file, a row's JSON is followed directly by its checksum. Both are printable ASCII.
_ROW = re.compile(rb'(?=(\{"(?:game|preference)":[ -~]+))')
_TABLES = (("steps", "step"), ("games", "summary"), ("preferences", "preference"))


def salvage(path: Path, new: sqlite3.Connection) -> None:
    """Fills an empty database with every row of that log that can be found. A gap in a game stays known."""
    summaries: dict[int, Json] = {}
    with database.transaction(new):
        database.create_tables(new)
        for row in _rows_anywhere(path):
            if "status" in row:  # old versions of a summary lie about in the file
                summaries[row["game"]] = max(row, summaries.get(row["game"], row), key=_recency)
            else:
                write_rows(new, [row])
        found = Counter(dict(new.execute("SELECT game, max(number) + 1 FROM steps GROUP BY game")))
        for number in found.keys() | summaries.keys():
            summary = summaries.get(number, {})
            if summary.get("status") == Status.DELETED:
                new.execute("DELETE FROM steps WHERE game = ?", (number,))
            elif not summary or found[number] > summary.get("steps", found[number]):
                # At most an old summary was found. The steps are read in its place, if they have no gap.
                summary = {} if _has_no_gap(new, number) else marker(number, Status.DAMAGED)
            write_rows(new, [summary] if summary else [])


def _has_no_gap(new: sqlite3.Connection, number: int) -> bool:
    return bool(new.execute("SELECT max(number) + 1 = count(*) FROM steps WHERE game = ?", (number,)).fetchone()[0])


def _recency(summary: Json) -> tuple[bool, int, int]:
    """Sorts the versions of one summary by their steps, and then by their moves. A deletion for good is the newest."""
    return summary["status"] == Status.DELETED, summary.get("steps", 0), summary.get("moves", 0)


def _rows_anywhere(path: Path) -> Iterator[Json]:
    """Every intact row of the log. Those that SQLite can still reach come last, since they are the newest."""
    for file in (path, Path(f"{path}-wal")):
        if file.exists() and file.stat().st_size:
            yield from _rows_in_bytes(file)
    if path.exists():
        with database.ignoring_damage(), contextlib.closing(database.open_to_read(path)) as old:
            old.execute("PRAGMA writable_schema = ON")  # so that one table's broken definition does not hide the others
            yield from _rows_in_tables(old)


def _rows_in_bytes(file: Path) -> Iterator[Json]:
    """The rows that a search of the raw file finds. It misses only a row that is longer than a page."""
    decoder = json.JSONDecoder()
    with file.open("rb") as opened, mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ) as content:
        for candidate in [match.span(1) for match in _ROW.finditer(content)]:
            text = content[slice(*candidate)]
            with contextlib.suppress(ValueError):
                row, end = decoder.raw_decode(text.decode())
                if is_intact(text[:end], text[end : end + 8]):
                    yield row


def _rows_in_tables(old: sqlite3.Connection) -> Iterator[Json]:
    with database.ignoring_damage():
        if any(b"withdrawn" in sql for (sql,) in old.execute("SELECT CAST(sql AS TEXT) FROM sqlite_master") if sql):
            yield from format_1.converted_rows(old)
    for table, column in _TABLES:
        with database.ignoring_damage():
            yield from filter(None, (read_row(*row) for row in old.execute(f"SELECT {column}, checksum FROM {table}")))
