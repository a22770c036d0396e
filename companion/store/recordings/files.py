"""Recordings on disk: a folder for each game, with a film and a journal for each part.

A part is what the tracker saw without a break, so a restart or a pause begins another. The journal is lines of JSON:
a header, then the times of challenges and verdicts, and how much of the film is safely on disk.
"""

import json
import math
import os
import re
import shutil
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from companion.game.preferences import Outline
from companion.store.folders import sync_folder

RECORDINGS = "recordings"
JOURNAL_VERSION = 1
_SWITCH = "switched-on"  # an empty file, by which the recording goes on after a restart


class UnreadablePart(Exception):
    pass


class Event(StrEnum):
    CHALLENGE = "challenge"
    TAKEN_OVER = "taken-over"  # players count, correct or vouch for the dice, or send a photo
    VERDICT = "verdict"


@dataclass(frozen=True)
class Mark:
    event: Event
    round: int
    at: float  # in seconds of the film


@dataclass
class Part:
    film: Path
    first_round: int
    board: Outline  # in pixels
    marks: list[Mark] = field(default_factory=list)
    saved: list[tuple[float, int]] = field(default_factory=list)  # the film up to that second has so many bytes
    dropped: int = 0  # frames that came faster than they could be written

    def up_to(self, second: float = math.inf) -> tuple[float, int]:
        """The first point at or after that second at which the film can end, or else its end."""
        return next((each for each in self.saved if each[0] >= second), self.saved[-1])


class PartWriter:
    """Appends to one part. Its methods raise OSError."""

    def __init__(self, film: Path, first_round: int, board: Outline) -> None:
        self.film = film
        with ExitStack() as stack:
            self._film = stack.enter_context(film.open("xb"))
            self._journal = stack.enter_context(film.with_suffix(".jsonl").open("w", encoding="utf-8"))
            self._note(version=JOURNAL_VERSION, round=first_round, board=board)
            sync_folder(film.parent)
            self._files = stack.pop_all()

    def add(self, piece: bytes) -> None:
        self._film.write(piece)

    def mark(self, mark: Mark) -> None:
        self._note(event=mark.event, round=mark.round, at=round(mark.at, 3))

    def save(self, at: float, dropped: int) -> None:
        """Notes that the film is whole up to that second, once a power cut can no longer make that untrue."""
        self._film.flush()
        os.fsync(self._film.fileno())
        self._note(event="saved", at=round(at, 3), bytes=self._film.tell(), dropped=dropped)
        os.fsync(self._journal.fileno())

    def close(self) -> None:
        self._files.close()

    def _note(self, **fields: object) -> None:
        self._journal.write(json.dumps(fields) + "\n")
        self._journal.flush()


class Recordings:
    def __init__(self, state: Path) -> None:
        self.folder = state / RECORDINGS

    def games(self) -> list[int]:
        return sorted(int(path.name) for path in self.folder.glob("*") if re.fullmatch(r"[0-9]{6,12}", path.name))

    def size(self, game: int | None = None) -> int:
        """The bytes of that game's recording, or of all."""
        total = 0
        for path in self.folder.glob("*/*") if game is None else self._folder_of(game).glob("*"):
            with suppress(OSError):  # it may just have been deleted
                total += path.stat().st_size
        return total

    def films(self, game: int) -> list[Path]:
        return sorted(self._folder_of(game).glob("[0-9][0-9][0-9][0-9].mkv"))

    def has(self, game: int) -> bool:
        return bool(self.films(game))

    def is_switched_on(self, game: int) -> bool:
        with suppress(OSError):
            return (self._folder_of(game) / _SWITCH).exists()
        return False

    def switch(self, game: int, on: bool) -> None:
        """Notes whether that game is being recorded, so that the choice outlasts a restart."""
        folder = self._folder_of(game)
        if on:
            folder.mkdir(parents=True, exist_ok=True)
            (folder / _SWITCH).touch()
            sync_folder(self.folder)
        elif self.is_switched_on(game):
            (folder / _SWITCH).unlink()
            sync_folder(folder)

    def new_part(self, game: int, first_round: int, board: Outline) -> PartWriter:
        return PartWriter(self._next_film(game), first_round, board)

    def move(self, film: Path, game: int) -> Path:
        """Makes that film and its journal the last part of another game, and gives the film's new path."""
        moved = film.rename(self._next_film(game))
        with suppress(FileNotFoundError):
            film.with_suffix(".jsonl").rename(moved.with_suffix(".jsonl"))
        sync_folder(moved.parent)
        with suppress(OSError):  # unless it has other parts
            film.parent.rmdir()
        return moved

    def parts(self, game: int) -> list[Part]:
        """The parts that hold any film, in order. Raises `UnreadablePart` and OSError."""
        return [part for film in self.films(game) if (part := _read_part(film)) and part.saved]

    def delete(self, game: int) -> None:
        with suppress(FileNotFoundError, NotADirectoryError):
            shutil.rmtree(self._folder_of(game))

    def _folder_of(self, game: int) -> Path:
        return self.folder / f"{game:06}"

    def _next_film(self, game: int) -> Path:
        number = max((int(film.stem) for film in self.films(game)), default=0) + 1
        self._folder_of(game).mkdir(parents=True, exist_ok=True)
        return self._folder_of(game) / f"{number:04}.mkv"


def _read_part(film: Path) -> Part | None:
    """A film's part, as far as its journal can be read. A power cut may have left half a line at the end."""
    part, length = None, film.stat().st_size
    with suppress(FileNotFoundError, ValueError, KeyError, TypeError):
        for line in map(json.loads, film.with_suffix(".jsonl").read_text("ascii", "replace").splitlines()):
            if part is None:
                if line["version"] != JOURNAL_VERSION:
                    raise UnreadablePart("a newer release made it")
                part = Part(film, int(line["round"]), tuple((x, y) for x, y in line["board"]))
            elif line["event"] != "saved":
                part.marks.append(Mark(Event(line["event"]), int(line["round"]), float(line["at"])))
            elif line["bytes"] <= length:
                part.saved.append((float(line["at"]), line["bytes"]))
                part.dropped = line["dropped"]
    return part
