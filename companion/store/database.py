"""The log's SQLite file: its tables, its version, and how it is opened and replaced."""

import itertools
import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from companion.store.folders import sync_folder
from companion.store.rows import Damaged

FILE = "games.sqlite3"
FORMAT_VERSION = 3  # it has the tables of format 2, but statuses and kinds of step that older releases would misread
SCHEMA = (
    "CREATE TABLE steps (game INTEGER, number INTEGER, step TEXT, checksum TEXT, PRIMARY KEY (game, number))",
    "CREATE TABLE games (id INTEGER PRIMARY KEY, summary TEXT, checksum TEXT)",
    "CREATE TABLE preferences (name TEXT PRIMARY KEY, preference TEXT, checksum TEXT)",
    # This index finds a game whose summary is lost.
    "CREATE INDEX starts ON steps (game) WHERE number = 0",
    # The referee never changes a step. If somebody else does, the summary no longer speaks for the game.
    "CREATE TRIGGER edited AFTER UPDATE ON steps BEGIN UPDATE games SET checksum = '' WHERE id = old.game; END",
)
# These say that the disk or another process is in the way. Any other error comes from the file's content.
_NOT_DAMAGE = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_INTERRUPT,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_LOCKED,
    sqlite3.SQLITE_NOMEM,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_PROTOCOL,
    sqlite3.SQLITE_READONLY,
}


class TooNew(Exception):
    """A later release wrote the log."""


# SQLite quotes damaged text in its messages, which Python then fails to decode. A damaged length can ask for gigabytes.
LOG_ERRORS = (sqlite3.Error, OSError, UnicodeDecodeError, MemoryError, Damaged, TooNew)


def error_code(error: BaseException) -> int:
    """SQLite's primary result code for that error, or 0 if it has none."""
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def is_damage(error: BaseException) -> bool:
    """True if the error comes from the file's content, so that a repair may help and waiting will not."""
    if isinstance(error, sqlite3.DatabaseError):
        return error_code(error) not in _NOT_DAMAGE
    return isinstance(error, Damaged | UnicodeDecodeError | MemoryError)


@contextmanager
def ignoring_damage() -> Iterator[None]:
    """Leaves the block quietly where it meets damage. Any other error is raised."""
    try:
        yield
    except LOG_ERRORS as error:
        if not is_damage(error):
            raise


def connect(uri: str = "", timeout: float = 2) -> sqlite3.Connection:
    """Connects to a URI, or else to a temporary database. Text comes as bytes, since damaged text may not decode."""
    connection = sqlite3.connect(uri, uri=True, timeout=timeout, isolation_level=None, check_same_thread=False)
    connection.text_factory = bytes
    return connection


@contextmanager
def closed_on_error(connection: sqlite3.Connection) -> Iterator[sqlite3.Connection]:
    try:
        yield connection
    except BaseException:
        connection.close()
        raise


@contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        yield


def create_tables(connection: sqlite3.Connection) -> None:
    for statement in (*SCHEMA, f"PRAGMA user_version = {FORMAT_VERSION}"):
        connection.execute(statement)


def version_of(connection: sqlite3.Connection) -> int:
    """The log's format. Raises `TooNew`, or `Damaged` if the file is no game log."""
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > FORMAT_VERSION:
        raise TooNew(f"a newer release wrote it, in format {version}")
    statements = {sql for (sql,) in connection.execute("SELECT sql FROM sqlite_master")}
    if version < 1 or (version > 1 and not statements >= {each.encode() for each in SCHEMA}):
        raise Damaged("it is no game log")
    return version


def check_structure(connection: sqlite3.Connection) -> None:
    """Reads the whole file, and raises `Damaged` if its tables and indexes do not fit together."""
    if connection.execute("PRAGMA integrity_check(1)").fetchone()[0] != b"ok":
        raise Damaged("its structure is broken")


def check_header(path: Path) -> None:
    """Raises `Damaged` for a broken header that SQLite would take for "read-only". No connection may be open."""
    with path.open("rb") as file:
        if file.read(20)[18:19] > b"\2":  # SQLite's write version, which is 1 or 2
            raise Damaged("its header is broken")


def _uri(path: Path, options: str) -> str:
    if not path.stat().st_size:  # SQLite would take it for a new database, and delete its write-ahead file
        raise Damaged("it is empty")
    return f"{path.absolute().as_uri()}?{options}"


def open_to_write(path: Path, timeout: float) -> sqlite3.Connection:
    """A connection to a log of any format. `timeout` is how long to wait for another process's lock."""
    with closed_on_error(connect(_uri(path, "mode=rw"), timeout)) as connection:
        version_of(connection)
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = FULL")  # anything less can lose commits in a power cut
        connection.execute("PRAGMA secure_delete = ON")  # or a repair would find deleted games again
        return connection


def open_to_read(path: Path) -> sqlite3.Connection:
    """A read-only connection, also on a full or read-only disk. The format and the tables are not checked."""
    try:
        with closed_on_error(connect(_uri(path, "mode=ro"))) as connection:
            connection.execute("PRAGMA user_version")
            return connection
    except sqlite3.OperationalError as error:
        if is_damage(error) or error_code(error) == sqlite3.SQLITE_BUSY:
            raise
    # A reader needs files beside the log, which a full or read-only disk refuses.
    journal = Path(f"{path}-wal")
    has_newer_steps = journal.exists() and journal.stat().st_size
    return copy_with_journal(path) if has_newer_steps else connect(_uri(path, "immutable=1"))


def copy_with_journal(path: Path) -> sqlite3.Connection:
    """A copy in memory, with the newest steps from the write-ahead file. It writes nothing beside the log."""
    with closed_on_error(connect(":memory:")) as copy, closing(connect(_uri(path, "mode=ro&vfs=unix-none"))) as source:
        source.execute("PRAGMA locking_mode = EXCLUSIVE")  # keeps the write-ahead file's index in memory
        source.execute("PRAGMA user_version")
        source.backup(copy)
        return copy


def write_replacement(path: Path, fill: Callable[[sqlite3.Connection], object]) -> None:
    """Writes a new log beside the old one. `finish_replacing` then puts it in place."""
    unfinished = path.with_suffix(".unfinished")
    path.parent.mkdir(parents=True, exist_ok=True)
    for leftover in path.parent.glob(f"{unfinished.name}*"):
        leftover.unlink()
    try:
        with closing(connect(unfinished.absolute().as_uri())) as connection:
            fill(connection)
    except BaseException:
        unfinished.unlink(missing_ok=True)
        raise
    with suppress(OSError, AttributeError):  # after a repair under sudo, the service must still be able to write
        model = (path if path.exists() else path.parent).stat()
        unfinished.chmod(model.st_mode & 0o666)
        os.chown(unfinished, model.st_uid, model.st_gid)
    unfinished.replace(path.with_suffix(".new"))
    sync_folder(path.parent)


def finish_replacing(path: Path) -> Path | None:
    """Puts a finished new log in place, also after a power cut halfway. Gives the path at which the old one is kept."""
    new = path.with_suffix(".new")
    if not new.exists():
        return None
    aside = next(each for n in itertools.count(1) if not (each := path.with_stem(f"damaged-{n}")).exists())
    for ending in ("-wal", "-shm", ""):  # the log itself last: the new one must never meet the old one's journal
        if (part := Path(f"{path}{ending}")).exists():
            part.rename(f"{aside}{ending}") if path.exists() else part.unlink()
    new.rename(path)
    sync_folder(path.parent)
    return aside if aside.exists() else None
