"""The referee's end of the log. A thread of its own does the writing, so that the game never hangs on the disk."""

import contextlib
import logging
import queue
import threading
import time
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path

from companion.game.effects import LogEffect
from companion.game.reports import GameDeleted, LogOpened, Source
from companion.inbox import Post
from companion.rules.phrase import say
from companion.status.faults import Fault, FaultCleared
from companion.store import database, room
from companion.store.clock import CLOSE_ENOUGH_SECONDS, Clock
from companion.store.folders import claim
from companion.store.recycle_bin import BinTimer
from companion.store.stored_game import Entry
from companion.store.writer import LogWriter

REST_SECONDS = 0.4  # a dialled bid or count is saved once it has not changed for so long
CHECK_SECONDS = 1.0  # how often to retry a locked or full log, and to look for a removed log or a deleted game
LONGEST_WAIT_SECONDS = 1.0  # how long the game waits for a stalled SD card before it goes on without saving
STALL_SECONDS = 10  # a card that stalls for longer is worth a warning
BIN_SECONDS = 3600  # how often the time in the recycle bin is counted
STALLED = say("the disk does not answer; rounds wait until it does, so leave the referee on")

# Something to add; an event to set once all is saved; damage that was found; an error of the clock; or None, to stop.
_Job = tuple[LogEffect, str, Source | None] | threading.Event | Exception | timedelta | None

log = logging.getLogger(__name__)


class GameLog:
    """The log of a running referee. Raises `AlreadyRunning` if another has the folder; other trouble is posted."""

    def __init__(self, folder: Path, post: Post) -> None:
        self._path, self._post = folder / database.FILE, post
        self._unlock: Callable[[], None] | None = None
        with contextlib.suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            self._unlock = claim(folder)
        self._writer = LogWriter(folder, post)
        self._clock = Clock()
        self._jobs = queue.SimpleQueue[_Job]()
        self._last_wait = threading.Event()
        self._last_wait.set()
        self._checkpoint_at = self._bin_at = 0.0
        self._bin_timer = BinTimer(folder)
        self._busy_since: float | None = None  # while the thread is at work
        self._said_stalled = False
        self._thread = threading.Thread(target=self._run, name="log", daemon=True)

    def open(self, on_migrating: Callable[[], None] = lambda: None) -> LogOpened | None:
        """Creates, migrates or repairs the file as needed. If it cannot be read yet, `LogOpened` is posted later."""
        self._writer.on_migrating = on_migrating
        opened = self._writer.save()
        if not self._writer.is_behind:
            room.fill_reserve(self._path.parent)
        self._thread.start()
        return opened

    def write(self, effect: LogEffect, source: Source | None) -> None:
        """Queues something for the log. It is saved when nothing more has come for a moment, or by `save`."""
        self._jobs.put((effect, self._clock.now().isoformat(timespec="milliseconds"), source))

    def hear_time(self, phone: str, seconds_since_1970: float) -> None:
        """If that corrects the clock, the games of this run are dated anew. Any one thread may call it."""
        before = self._clock.behind()
        self._clock.hear(phone, seconds_since_1970)
        if abs(change := self._clock.behind() - before) > CLOSE_ENOUGH_SECONDS:
            self._jobs.put(timedelta(seconds=change))

    def save(self) -> None:
        """Waits until all that was written is on disk, unless the disk is already known to fail or to stall."""
        is_stalled, self._last_wait = self._writer.is_behind or not self._last_wait.is_set(), threading.Event()
        if (since := self._busy_since) and time.monotonic() - since > STALL_SECONDS:
            self._post(Fault("log", STALLED))
            self._said_stalled = True
        self._jobs.put(self._last_wait)
        if not is_stalled:
            self._last_wait.wait(LONGEST_WAIT_SECONDS)

    def wait_until_saved(self) -> None:
        """Blocks for as long as steps wait for the disk, or until the log is closed."""
        while self._thread.is_alive() and (self._writer.has_unsaved_steps or not self._jobs.empty()):
            self._thread.join(CHECK_SECONDS)

    def unsaved_games(self) -> dict[int, list[Entry]]:
        return self._writer.unsaved_games() if self._writer.is_behind else {}

    def check_file(self) -> None:
        """Reads the whole file, and has it repaired if its structure is broken. Call it from a spare thread."""
        try:
            with contextlib.closing(database.open_to_read(self._path)) as connection:
                database.check_structure(connection)
        except database.LOG_ERRORS as error:
            if database.is_damage(error):
                self._jobs.put(error)

    def close(self) -> None:
        self._jobs.put(None)
        if self._thread.is_alive():
            self._thread.join(10)
        if self._writer.has_unsaved_steps or self._thread.is_alive():
            log.error("The last rounds could not be saved, and are lost")
        if self._unlock:
            self._unlock()
            self._unlock = None

    def _run(self) -> None:
        patience = CHECK_SECONDS
        while True:
            try:
                job = self._jobs.get(timeout=patience)
            except queue.Empty:
                job = threading.Event()
            patience = REST_SECONDS if isinstance(job, tuple) else CHECK_SECONDS
            try:
                self._busy_since = time.monotonic()
                self._do(job)
            except Exception:  # the thread must live on, or nothing more would be saved
                log.exception("The game log could not be written")
            self._busy_since = None
            if job is None:
                return

    def _do(self, job: _Job) -> None:
        if job is None:
            self._writer.close()
        elif isinstance(job, tuple):
            self._writer.add(*job)
        elif isinstance(job, timedelta):
            self._writer.dates.shift(job)
        else:
            if opened := self._writer.save(job if isinstance(job, Exception) else None):
                self._post(opened)
            if isinstance(job, threading.Event):
                job.set()
            if self._said_stalled and not self._writer.is_behind:
                self._said_stalled = False
                self._post(FaultCleared("log"))
            if time.monotonic() >= self._checkpoint_at:
                self._writer.file.checkpoint()
                self._checkpoint_at = time.monotonic() + CHECK_SECONDS
                if not self._writer.is_behind:
                    self._look_after_the_folder()

    def _look_after_the_folder(self) -> None:
        room.fill_reserve(self._path.parent)
        if (now := time.monotonic()) >= self._bin_at:
            self._bin_at = now + BIN_SECONDS
            with contextlib.suppress(*database.LOG_ERRORS):  # the games then stay in the bin for longer
                for number in self._bin_timer.look(now):
                    self._post(GameDeleted(number))
