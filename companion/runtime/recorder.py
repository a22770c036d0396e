"""Records the frames that the tracker is given, in a thread of its own for which neither game nor camera waits."""

import errno
import logging
import queue
import shutil
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from companion.game.camera_tasks import Scene, Survey, Watch
from companion.game.evening import Phase
from companion.game.filming import is_taken_over
from companion.game.record.game_record import Record
from companion.game.reports import RecordingStopped
from companion.inbox import Post
from companion.rules.phrase import Phrase, Refused, say
from companion.status.faults import Notice
from companion.store.photos import PhotoStore
from companion.store.recordings.files import Event, Mark, Recordings
from companion.view import View
from hardware.preload import preload

if TYPE_CHECKING:
    from vision.arrays import Image

WAITING_FRAMES = 3  # each takes up to 9 MB
SAVE_SECONDS = 1.0
SPARE_DISK = 50 * 10**6  # stays free, for the log
LIMIT_REACHED = say("recordings have reached limit_mb; delete one, or raise the limit")
DISK_FULL = say("the disk is nearly full; delete a recording")

log = logging.getLogger(__name__)


class _Take:
    """One unbroken stretch of film that is being written. A game's recording consists of one or more."""

    def __init__(self, recordings: Recordings, scene: Scene, frame: "Image", now: float) -> None:
        preload("av")
        from vision.film_writer import FilmWriter

        height, width = frame.shape[:2]
        self.shape, self.dropped = frame.shape, 0
        self._film = FilmWriter(width, height)
        self._part = recordings.new_part(
            scene.game, scene.round, tuple((x * width, y * height) for x, y in scene.board)
        )
        self.film = self._part.film
        self._began, self._written_to, self._saved_to = now, -1.0, -SAVE_SECONDS

    def add(self, frame: "Image", now: float, claim_room: Callable[[int], None]) -> None:
        piece = self._film.add(frame, now - self._began)
        claim_room(len(piece))
        self._part.add(piece)
        whole_to, self._written_to = self._written_to, now - self._began  # the film lags by one frame
        if whole_to >= self._saved_to + SAVE_SECONDS:
            self._part.save(whole_to, self.dropped)
            self._saved_to = whole_to

    def mark(self, event: Event, round_number: int, now: float) -> None:
        self._part.mark(Mark(event, round_number, max(0, now - self._began)))

    def finish(self) -> None:
        self._part.add(self._film.finish())
        self._part.save(self._written_to, self.dropped)
        self._part.close()

    def break_off(self) -> None:
        """Stops after a failure, and leaves the film as it was last saved, because the disk may be full."""
        with suppress(Exception):
            self._film.finish()
        with suppress(OSError):
            self._part.close()


class _OwnFilms:
    """The films of the game in play, which must go with it if it gets another number.

    That happens if a restore, or a log that was put in by hand, has another game under the old number. The folder of
    that number may then hold films of both, so each of this game's is known by its inode.
    """

    def __init__(self, recordings: Recordings) -> None:
        self._recordings = recordings
        self._scene: Scene | None = None
        self._inodes: dict[Path, int] = {}

    def add(self, film: Path) -> None:
        self._inodes[film] = film.stat().st_ino

    def follow(self, scene: Scene) -> None:
        before, self._scene = self._scene, scene
        if before is None or before.game_key != scene.game_key:
            self._inodes = {}
            if scene.game_key <= 0:  # it was begun before a restart, so the films that are there are its own
                for film in self._recordings.films(scene.game):
                    self.add(film)
        elif before.game != scene.game:
            self._recordings.switch(before.game, on=False)
            inodes, self._inodes = self._inodes, {}
            for film, inode in inodes.items():
                if film.exists() and film.stat().st_ino == inode:
                    self.add(self._recordings.move(film, scene.game))


class Recorder:
    """The game's thread calls `follow` with each view, and the camera's calls `add` with each frame, by one clock."""

    def __init__(self, photos: PhotoStore, post: Post) -> None:
        self._photos, self._recordings, self._post = photos, photos.recordings, post
        self._jobs = queue.SimpleQueue[Callable[[], object] | None]()
        self._free_places = threading.Semaphore(WAITING_FRAMES)
        self._newest: View | None = None
        self._thread = threading.Thread(target=self._run, name="recorder", daemon=True)
        # Only that thread touches the attributes below.
        self._view: View | None = None
        self._take: _Take | None = None
        self._own_films = _OwnFilms(self._recordings)
        self._has_failed = False
        self._room = 0  # bytes that may be written before the limit and the disk are looked at again
        self._thread.start()

    def follow(self, view: View, now: float) -> None:
        before, self._newest = self._newest, view
        if view.is_recording or (before and before.is_recording):
            self._jobs.put(partial(self._follow, view, now))

    def add(self, scene: Scene, frame: "Image", now: float) -> None:
        if _filmed(self._newest):
            has_place = self._free_places.acquire(blocking=False)
            self._jobs.put(partial(self._add, scene, frame, now) if has_place else self._count_dropped)

    def delete(self, game: int) -> None:
        """Deletes that game's recording, after all that is still being written to it."""
        self._jobs.put(partial(self._delete, game))

    def wait(self) -> None:
        """Blocks until everything that was queued before has been written."""
        done = threading.Event()
        self._jobs.put(done.set)
        done.wait()

    def close(self) -> None:
        self._jobs.put(self._end_take)
        self._jobs.put(None)
        self._thread.join(5)

    def _run(self) -> None:
        while job := self._jobs.get():
            try:
                job()
            except Exception as error:
                self._fail(error)
            del job  # it may hold a frame

    def _follow(self, view: View, now: float) -> None:
        before, self._view = self._view, view
        self._has_failed &= view.is_recording
        if self._take and before and before.record and view.record and before.game == view.game:
            for event, round_number in _events(before.record, view.record):
                self._take.mark(event, round_number, now)
        if _take_conditions(view) != _take_conditions(before):
            self._end_take()
        if view.is_recording and isinstance(view.camera, Survey | Watch):
            self._own_films.follow(view.camera.scene)
        is_in_play = view.phase not in (Phase.SETUP, Phase.WON)
        if view.game and is_in_play and not (before and _switch_state(before) == _switch_state(view)):
            self._recordings.switch(view.game, view.is_recording)

    def _add(self, scene: Scene, frame: "Image", now: float) -> None:
        try:
            view, filmed = self._view, _filmed(self._view)
            if self._has_failed or not (view and filmed and filmed.game_key == scene.game_key):
                return
            if self._take and self._take.shape != frame.shape:
                self._end_take()
            if self._take is None:
                self._room = 0
                self._claim_room(1)
                self._take = _Take(self._recordings, filmed, frame, now)
                self._own_films.add(self._take.film)
                if isinstance(view.camera, Watch):
                    self._take.mark(Event.CHALLENGE, filmed.round, now)
            self._take.add(frame, now, self._claim_room)
        finally:
            self._free_places.release()

    def _count_dropped(self) -> None:
        if self._take:
            self._take.dropped += 1

    def _claim_room(self, size: int) -> None:
        if size > self._room:
            self._room = self._photos.room_for_film(size)
            if not self._room:
                raise Refused(LIMIT_REACHED)
            if shutil.disk_usage(self._recordings.folder.parent).free < SPARE_DISK + size:
                raise Refused(DISK_FULL)
        self._room -= size

    def _end_take(self) -> None:
        if self._take:
            self._take.finish()
            self._take = None

    def _delete(self, game: int) -> None:
        try:
            self._recordings.delete(game)
        except OSError as error:
            log.warning("The recording of game %d was not deleted: %s", game, error)

    def _fail(self, error: Exception) -> None:
        take, self._take, view = self._take, None, self._view
        if take:
            take.break_off()
        detail = _explained(error)
        if view and view.is_recording and isinstance(view.camera, Survey | Watch) and not self._has_failed:
            self._has_failed = True
            self._post(RecordingStopped(view.camera.scene.game_key, detail))
            self._post(Notice("recording", detail))
        else:
            log.warning("recording: %s", detail)


def _filmed(view: View | None) -> Scene | None:
    """The scene, if it is to be filmed now. A game that is only on offer is not: other people may sit there."""
    if view and view.is_recording and view.phase is not Phase.RESUME and isinstance(view.camera, Survey | Watch):
        return view.camera.scene
    return None


def _take_conditions(view: View | None) -> object:
    """The game and the board's outline. When either changes, the tracker starts afresh, so a new take must begin."""
    scene = _filmed(view)
    return scene and (scene.game, scene.board)


def _switch_state(view: View) -> object:
    return view.game, view.is_recording, view.phase in (Phase.SETUP, Phase.WON)


def _events(before: Record, after: Record) -> list[tuple[Event, int]]:
    """What has happened between two views of one game. An undo that reopens a verdict is no new challenge."""
    now, is_same_round = after.game.round, before.game.round == after.game.round
    if now > before.game.round and after.verdict_showing:
        is_news = is_taken_over(after.last_tally) and not is_taken_over(before.tally)
        return [(Event.TAKEN_OVER, now - 1)] * is_news + [(Event.VERDICT, now - 1)]
    if after.call and is_same_round and not before.call:
        return [(Event.CHALLENGE, now)]
    is_news = is_same_round and is_taken_over(after.tally) and not is_taken_over(before.tally)
    return [(Event.TAKEN_OVER, now)] if is_news else []


def _explained(error: Exception) -> Phrase:
    if isinstance(error, Refused):
        return error.why
    if isinstance(error, ImportError):
        return say("PyAV is missing; install python3-av")
    if isinstance(error, OSError) and error.errno == errno.ENOSPC:
        return DISK_FULL
    if isinstance(error, OSError):
        return say("it cannot be written ({error}); check the disk", error=error.strerror)
    log.error("The recording failed", exc_info=error)
    return say("the encoder failed ({error}); switch it on again", error=str(error))
