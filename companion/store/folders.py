"""Where things are stored, and who may store there."""

import os
from pathlib import Path

SERVICE_FOLDER = Path("/var/lib/bluff")


class AlreadyRunning(Exception):
    pass


def _own_folder(name: str) -> Path:
    return Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state") / name


def table_folder() -> Path:
    return SERVICE_FOLDER if SERVICE_FOLDER.is_dir() else _own_folder("bluff")


def simulator_folder() -> Path:
    return _own_folder("bluff-simulator")


def claim(folder: Path) -> int:
    """Locks the folder until the descriptor is closed or the process dies. That works on a read-only disk too."""
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        os.close(descriptor)
        raise AlreadyRunning(folder) if isinstance(error, BlockingIOError) else error from None
    return descriptor


def sync_folder(folder: Path) -> None:
    """Makes a rename in it outlast a power cut. Windows can neither do that nor needs it."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def is_claimed(folder: Path) -> bool:
    """True if a referee is running on that folder."""
    try:
        os.close(claim(folder))
    except AlreadyRunning:
        return True
    except OSError:
        pass
    return False
