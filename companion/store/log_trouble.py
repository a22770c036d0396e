"""Tells the table when the log cannot be written, and when it can again."""

import sqlite3
import time
from pathlib import Path

from companion.inbox import Post
from companion.rules.phrase import Phrase, say
from companion.status.faults import Fault, FaultCleared
from companion.store import database, room

LOCK_PATIENCE_SECONDS = 2  # a shorter lock is not worth a warning
DISK_FULL = say("the disk is full; rounds wait until the host makes room under Games")


def is_locked(error: Exception) -> bool:
    return database.error_code(error) == sqlite3.SQLITE_BUSY


class LogTrouble:
    def __init__(self, folder: Path, post: Post) -> None:
        self._folder, self._post = folder, post
        self.since: float | None = None  # when the saving began to fail
        self.has_warned = self.is_full = False

    def note(self, error: Exception, *, may_pass: bool) -> None:
        """Warns of a failure. Of one that `may_pass` by itself, it warns only if it lasts."""
        now = time.monotonic()
        self.since = self.since or now
        if not (may_pass and now - self.since < LOCK_PATIENCE_SECONDS):
            self.has_warned, self.is_full = True, room.is_full(error, self._folder)
            self._post(Fault("log", DISK_FULL if self.is_full else self._explained(error)))

    def clear(self) -> None:
        self.since = None
        if self.has_warned:
            self.has_warned = False
            self._post(FaultCleared("log"))

    def _explained(self, error: Exception) -> Phrase:
        remedy = say("check the room and rights in {folder}", folder=self._folder)
        if is_locked(error):
            remedy = say("close the program that has it open")
        elif isinstance(error, database.TooNew):
            remedy = say("upgrade bluff")
        return say("games are not being saved ({error}); {remedy}", error=str(error), remedy=remedy)
