"""The addresses at which the page is being served, in a file for `bluff address`. Importing it loads no aiohttp."""

import contextlib
import json
from dataclasses import asdict, fields
from pathlib import Path

from companion.status.network import PageServed
from companion.store.folders import SERVICE_FOLDER, write_whole

FILE_NAME, VERSION = "address.json", 1
# systemd makes this in memory. A Pi with no display must tell its host's code also when the card is full or read-only.
SERVICE_RUNTIME_FOLDER = Path("/run/bluff")


def address_path(folder: Path) -> Path:
    is_service = folder == SERVICE_FOLDER and SERVICE_RUNTIME_FOLDER.is_dir()
    return (SERVICE_RUNTIME_FOLDER if is_service else folder) / FILE_NAME


def write_addresses(folder: Path, served: PageServed) -> None:
    """Does nothing if the file has them already."""
    with contextlib.suppress(OSError):  # a disk that cannot be written is reported by the log
        if read_addresses(folder) != served:
            write_whole(address_path(folder), json.dumps({"version": VERSION, **asdict(served)}).encode(), mode=0o600)


def read_addresses(folder: Path) -> PageServed | None:
    """Raises PermissionError."""
    try:
        stored = json.loads(address_path(folder).read_bytes())
        return PageServed(**{each.name: stored[each.name] for each in fields(PageServed)})
    except (FileNotFoundError, ValueError, LookupError, TypeError):
        return None
