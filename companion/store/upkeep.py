"""Making the log fit to write to: creating it, migrating it and repairing it."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from companion.store import database, format_1
from companion.store.photos import newest_photographed_game
from companion.store.rows import Damaged, write_rows
from companion.store.salvage import salvage
from companion.store.stored_game import Status, marker


def open_log(folder: Path, timeout: float = 2, on_migrating: Callable[[], None] = lambda: None) -> sqlite3.Connection:
    """A connection for writing to a log of today's format. `on_migrating` is called for each game that is converted."""
    path = folder / database.FILE
    database.finish_replacing(path)
    if not path.exists():
        if Path(f"{path}-wal").exists() or newest_photographed_game(folder):
            raise Damaged("it is missing")
        database.write_replacement(path, database.create_tables)
        database.finish_replacing(path)
    with database.closed_on_error(database.open_to_write(path, timeout)) as connection:
        version = database.version_of(connection)
        if version == 1:
            _migrate(connection, path, on_migrating)
        elif version == 2:  # every row of format 2 is one of format 3
            connection.execute("PRAGMA user_version = 3")
        return connection


def _migrate(connection: sqlite3.Connection, path: Path, on_migrating: Callable[[], None]) -> None:
    """Converts format 1 in one transaction. Until that ends, a second connection goes on seeing the old tables."""
    with database.transaction(connection), closing(database.open_to_read(path)) as old:
        if database.version_of(connection) != 1:  # another process was quicker
            return
        format_1.check_tables(old)
        for table in ("games", "steps", "preferences"):
            connection.execute(f"DROP TABLE {table}")
        database.create_tables(connection)
        for row in format_1.converted_rows(old):
            write_rows(connection, [row])
            if "status" in row:
                on_migrating()


def repair(folder: Path) -> Path | None:
    """Replaces a damaged log by all that can be salvaged from it. Gives where the damaged file is kept."""
    path = folder / database.FILE

    def fill(new: sqlite3.Connection) -> None:
        salvage(path, new)
        photographed = newest_photographed_game(folder)
        query = "SELECT coalesce(max(game), 0) FROM (SELECT game FROM steps UNION SELECT id FROM games)"
        if photographed > new.execute(query).fetchone()[0]:
            write_rows(new, [marker(photographed, Status.DELETED)])  # or a new game would inherit a lost one's photos

    database.write_replacement(path, fill)
    return database.finish_replacing(path)
