"""Unpacks the ZIP of a recording or a trial, so that `bluff watch` can replay it as it was saved or sent.

The file may come from a stranger. So only files with known names are unpacked, and its commands are never run: they
only say which of those files and numbers belong to each part.
"""

import io
import json
import re
import zipfile
import zlib
from itertools import pairwise
from pathlib import Path
from typing import Any

from companion.commands.errors import BadInput
from companion.store.recordings.export import EXPORT_VERSION
from companion.textfile import NotText, read_text

MOST_FILM_BYTES, MOST_OTHER_BYTES, MOST_FILES = 2 * 10**9, 20 * 10**6, 1000
MOST_INDEX_BYTES = 2 * 10**6  # the ZIP's list of its files
_PACKINGS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # any other is unpacked in one go, whatever size it states
_FILM = re.compile(r"part-\d{1,4}/film\.mkv")
_OTHER = re.compile(r"recording\.json|board\.json|board-[0-9a-f]{12}\.jpg|part-\d{1,4}/(game\.txt|calls\.jsonl)")


class _TooLarge(Exception):
    """Its text names the limit."""


class _ZipOnDisk(io.FileIO):
    """`zipfile` reads the list of files in one piece, and then needs ten times the memory. All else is read in bits."""

    def read(self, size: int | None = -1) -> bytes:
        if size and size > MOST_INDEX_BYTES:
            raise _TooLarge(f"{MOST_FILES} files")
        return super().read(size)


def is_zip(path: Path) -> bool:
    return path.is_file() and zipfile.is_zipfile(path)


def unpack_parts(path: Path, folder: Path) -> list[dict[str, Any]]:
    """For each part, the arguments of `bluff watch` that replay it from that folder. Raises `BadInput`."""
    try:
        with _ZipOnDisk(path) as file, zipfile.ZipFile(file) as archive:
            archive.extractall(folder, _known_entries(archive))
        about = json.loads(read_text(folder / "recording.json"))
        if about["version"] > EXPORT_VERSION:
            raise BadInput(f"{path}: a newer release has written it; update Bluff Companion")
        parts = [_arguments(folder, part) for part in about["parts"]]
        if len({part["video"] for part in parts}) < len(parts):
            raise ValueError("a part is listed twice")
    except _TooLarge as limit:
        remedy = "unpack it yourself, and follow its README.txt"
        raise BadInput(f"{path}: it is too large to be unpacked, with over {limit}; {remedy}") from None
    except NotText as error:
        raise BadInput(f"{path}/recording.json: {error}") from None
    except FileNotFoundError:
        raise BadInput(f"{path}: this ZIP is no recording and no trial; give the file as the page saved it") from None
    except OSError as error:
        raise BadInput(f"{path}: it cannot be unpacked ({error.strerror}); check the disk") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, LookupError, TypeError):
        raise BadInput(f"{path}: this recording is damaged; save or send it again") from None
    if not parts:
        raise BadInput(f"{path}: it holds no film, as no practice round was filmed; see check.jpg and check.json in it")
    return parts


def _known_entries(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    films, others = ([each for each in archive.infolist() if kind.fullmatch(each.filename)] for kind in (_FILM, _OTHER))
    for entries, most in ((films, MOST_FILM_BYTES), (others, MOST_OTHER_BYTES)):
        if len(entries) > MOST_FILES:
            raise _TooLarge(f"{MOST_FILES} files")
        if sum(each.file_size for each in entries) > most:
            raise _TooLarge(f"{most // 10**6} MB of {'film' if entries is films else 'other files'}")
        if any(each.compress_type not in _PACKINGS for each in entries):
            raise ValueError("the referee has not packed this")
    return films + others


def _arguments(folder: Path, part: dict[str, Any]) -> dict[str, Any]:
    if not _FILM.fullmatch(f"{part['folder']}/film.mkv"):
        raise ValueError(part["folder"])
    options, own = dict(pairwise(map(str, part["command"]))), folder / part["folder"]
    return {
        "video": own / "film.mkv",
        "game_file": str(own / "game.txt"),
        "calls_file": str(own / "calls.jsonl") if "--calls" in options else None,
        "board_file": folder / "board.json" if "--board" in options else None,
        "seats": options.get("--seats"),
        "ignore": options.get("--ignore"),
        "every_frame": True,
    }
