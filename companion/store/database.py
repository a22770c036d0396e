"""The log's SQLite file: its tables, its version, and what happens to a damaged one."""

import itertools
import sqlite3
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from companion.messages.record import Record, replay
from companion.messages.steps import Step
from companion.rules.events import Setup
from companion.store.codec import Damaged, from_text, read_setup, read_step

FILE = "games.sqlite3"
FORMAT_VERSION = 1
_SCHEMA = f"""
BEGIN;
CREATE TABLE games (
    id INTEGER PRIMARY KEY AUTOINCREMENT, started TEXT NOT NULL, setup TEXT NOT NULL, withdrawn INTEGER NOT NULL
);
CREATE TABLE steps (game INTEGER NOT NULL, number INTEGER NOT NULL, step TEXT NOT NULL, PRIMARY KEY (game, number));
CREATE TABLE preferences (id INTEGER PRIMARY KEY CHECK (id = 1), preferences TEXT NOT NULL);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


class TooNew(Exception):
    pass


LOG_ERRORS = (sqlite3.Error, OSError, Damaged, TooNew)


@dataclass
class StoredGame:
    number: int
    started: str  # by a clock that may be wrong; games are ordered by number
    setup: Setup
    steps: list[Step] = field(default_factory=list)
    withdrawn: bool = False

    def record(self) -> Record:
        try:
            return replay(self.setup, tuple(self.steps))
        except (ValueError, TypeError, LookupError, AttributeError) as error:
            raise Damaged(f"game {self.number} cannot be replayed: {error}") from error


def open_to_write(folder: Path) -> sqlite3.Connection:
    folder.mkdir(parents=True, exist_ok=True)
    connection = sqlite3.connect(folder / FILE, timeout=1, check_same_thread=False)
    try:
        version = _version(connection)
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = FULL")  # anything less can lose commits in a power cut
        if version == 0:
            connection.executescript(_SCHEMA)
    except BaseException:
        connection.close()
        raise
    return connection


def open_to_read(folder: Path) -> sqlite3.Connection | None:
    """None if nothing has been stored yet."""
    path = (folder / FILE).absolute()
    if not path.exists():
        return None
    try:
        return _open_uri(f"{path.as_uri()}?mode=ro")
    except sqlite3.OperationalError:  # a reader needs files beside the log, which a full or read-only disk refuses
        if Path(f"{path}-wal").exists() and Path(f"{path}-wal").stat().st_size:
            return _copy_in_memory(path)
        return _open_uri(f"{path.as_uri()}?immutable=1")


def _copy_in_memory(path: Path) -> sqlite3.Connection:
    """Opening it as immutable would miss the newest steps, which are still in the write-ahead file."""
    memory = sqlite3.connect(":memory:")
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro&vfs=unix-none", uri=True)) as source:
        source.execute("PRAGMA locking_mode = EXCLUSIVE")  # keeps that file's index in memory
        _version(source)
        source.backup(memory)
    return memory


def _open_uri(uri: str) -> sqlite3.Connection | None:
    connection = sqlite3.connect(uri, uri=True, timeout=2)
    try:
        if _version(connection):
            return connection
    except BaseException:
        connection.close()
        raise
    connection.close()
    return None


def _version(connection: sqlite3.Connection) -> int:
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > FORMAT_VERSION:
        raise TooNew(f"a newer release wrote it, in format {version}")
    tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
    if not tables >= {"games", "steps", "preferences"} if version else tables:
        raise Damaged("it is no game log")
    return version


def load_game(connection: sqlite3.Connection, number: int) -> StoredGame | None:
    row = connection.execute("SELECT started, setup FROM games WHERE id = ? AND NOT withdrawn", (number,)).fetchone()
    if row is None:
        return None
    steps = connection.execute("SELECT step FROM steps WHERE game = ? ORDER BY number", (number,))
    return StoredGame(number, row[0], from_text(read_setup, row[1]), [from_text(read_step, text) for (text,) in steps])


def is_damage(error: Exception) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    garbled_text = isinstance(error, sqlite3.OperationalError) and "decode" in str(error)
    return isinstance(error, Damaged) or garbled_text or code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def set_aside(folder: Path) -> Path:
    aside = next(path for n in itertools.count(1) if not (path := folder / f"damaged-{n}.sqlite3").exists())
    for ending in ("-wal", "-shm", ""):  # the log itself last: a new one must never meet the old one's journal
        if (part := folder / f"{FILE}{ending}").exists():
            part.rename(f"{aside}{ending}")
    return aside
