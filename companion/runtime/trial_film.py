"""Films the practice rounds of a trial, apart from the games' recordings, and keeps them only until it is closed."""

import contextlib
import logging
import shutil
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from companion.game.camera_tasks import Scene
from companion.game.trial import TrialStage
from companion.runtime.recorder import Recorder
from companion.status.faults import Notice
from companion.store.photos import PhotoStore
from companion.store.recordings.files import Part
from companion.view import View

if TYPE_CHECKING:
    from vision.arrays import Image

FOLDER = "trial"
LIMIT_MB = 22  # so that it can be sent by mail; the film ends there, and the practice goes on
GAME = 0  # a practice has no number in the log

log = logging.getLogger(__name__)


def _log_trouble(event: object) -> None:
    """The practice goes on without a film, so the players are not disturbed."""
    if isinstance(event, Notice):
        log.warning("trial: its film ends here: %s", event.detail)


class TrialFilm:
    def __init__(self, state: Path, is_allowed: bool) -> None:
        self._folder, self._is_allowed = state / FOLDER, is_allowed
        shutil.rmtree(self._folder, ignore_errors=True)  # what a power cut has left
        self._store = PhotoStore(self._folder, limit_mb=LIMIT_MB)
        self._recorder = Recorder(self._store, _log_trouble)
        self._has_film = False

    def follow(self, view: View, now: float) -> None:
        stage = view.trial and view.trial.stage
        is_filming = self._is_allowed and stage is TrialStage.PRACTISING
        if is_filming and not self._has_film:
            with contextlib.suppress(OSError):  # the recorder then says so
                self._folder.mkdir(exist_ok=True)
        self._recorder.follow(replace(view, is_recording=is_filming), now)
        if self._has_film and stage not in (TrialStage.PRACTISING, TrialStage.OVER):
            self._recorder.delete(GAME)
        self._has_film = stage in (TrialStage.PRACTISING, TrialStage.OVER)

    def add(self, scene: Scene, frame: "Image", now: float) -> None:
        self._recorder.add(scene, frame, now)

    def parts(self) -> list[Part]:
        """Waits until all has been written. Raises OSError."""
        self._recorder.wait()
        return self._store.recordings.parts(GAME)

    def close(self) -> None:
        self._recorder.close()
        shutil.rmtree(self._folder, ignore_errors=True)
