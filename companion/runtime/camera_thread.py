"""The camera's thread: it keeps a camera open and follows the newest `CameraTask`. Importing it loads no OpenCV."""

import logging
import queue
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from companion.game.camera_tasks import CameraTask, Rest, Watch
from companion.game.effects import BoardEffect
from companion.inbox import Post
from companion.rules.phrase import say
from companion.runtime.controls import RETRY_SECONDS
from companion.runtime.device_faults import fault_of
from companion.runtime.devices import Devices
from companion.runtime.recorder import Recorder
from companion.runtime.trial_film import TrialFilm
from companion.status.faults import Fault, FaultCleared
from companion.store.photos import PhotoStore
from companion.store.recordings.files import Part
from hardware.errors import DeviceError, RestartNeeded
from hardware.frames import Camera
from hardware.preload import READER, preload

if TYPE_CHECKING:
    from companion.runtime.camera_worker import CameraWorker

log = logging.getLogger(__name__)


class CameraThread:
    def __init__(
        self,
        devices: Devices,
        post: Post,
        photos: PhotoStore,
        films: tuple[Recorder, TrialFilm],
        restart: Callable[[], None],
        folder: Path,
    ) -> None:
        self.shows_a_photo = False  # a photo has no cups to put down, so all its dice count
        self.ready = threading.Event()
        self._open_camera, self._post, self._photos, self._restart = devices.open_camera, post, photos, restart
        self._recorder, self._trial_film = films
        self._folder, self._is_loose = folder, devices.camera_is_loose
        self._board_effects = queue.SimpleQueue[BoardEffect]()
        self._task: CameraTask = Rest()
        self._camera: Camera | None = None
        self._worker: CameraWorker | None = None
        self._has_failed = self._closing = False
        self._changed = threading.Event()
        self._loading = threading.Lock()
        self._thread = threading.Thread(target=self._run, name="camera", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def follow(self, task: CameraTask) -> None:
        if task != self._task:
            self._task = task
            self._changed.set()

    def do(self, effect: BoardEffect) -> None:
        self._board_effects.put(effect)
        self._changed.set()

    def try_now(self) -> None:
        """Cuts short the wait before the next try at a camera that has failed."""
        self._changed.set()

    def teaching_picture(self) -> bytes | None:
        return self._worker.teaching_picture(self._task) if self._worker else None

    def aiming_picture(self) -> bytes | None:
        return self._worker.aiming_picture(self._task) if self._worker else None

    def checked_picture(self) -> bytes | None:
        """The last picture that was checked for a trial."""
        return self._worker.checked_picture() if self._worker else None

    def trial_parts(self) -> list[Part]:
        return self._trial_film.parts()

    def read_upload(self, task: Watch, data: bytes) -> None:
        """Reads a phone's photo, in the caller's thread. Raises `Refused` for one that cannot be used."""
        self._loaded().read_upload(task, data)

    def close(self) -> None:
        self._closing = True
        self._changed.set()
        if self._thread.is_alive():
            self._thread.join(5)

    def _loaded(self) -> "CameraWorker":
        """The worker. The first call loads OpenCV and the nets."""
        with self._loading:
            if self._worker is None:
                preload(*READER)
                from companion.runtime.camera_worker import CameraWorker

                films = self._recorder, self._trial_film
                self._worker = CameraWorker(self._post, self._photos, films, self._folder, self._is_loose)
            return self._worker

    def _run(self) -> None:
        while not self._closing:
            self._changed.clear()
            try:
                pause = self._work()
            except Exception as error:
                self._fail(error)
                pause = RETRY_SECONDS
            self.ready.set()
            self._changed.wait(pause)
        self._do_board_effects()
        self._drop_camera()

    def _do_board_effects(self) -> None:
        """Saves or deletes a taught board. That needs no camera, so it is done even while the camera is broken."""
        while not self._board_effects.empty():
            self._loaded().do(self._board_effects.get())

    def _work(self) -> float | None:
        """Does one piece of the task. Gives the seconds until the next, or None to wait for a new task."""
        self._do_board_effects()
        if self._open_camera is None:
            self._loaded()
            return None
        if self._camera is None:
            self._camera = self._open_camera()
        if self._has_failed:
            self._loaded().try_reading(self._camera)  # opening alone does not show that it works again
            self._has_failed = False
            self._post(FaultCleared("camera"))
        return self._loaded().work(self._task, self._camera, self.shows_a_photo)

    def _fail(self, error: Exception) -> None:
        was_working, self._has_failed = self._camera is not None and not self._has_failed, True
        if isinstance(error, DeviceError):
            self._post(fault_of(error))
        else:
            log.exception("The reader failed")
            self._post(Fault("camera", say("the reader failed ({error}); run bluff doctor", error=str(error))))
        if self._drop_camera() or isinstance(error, RestartNeeded):
            self._restart()
        elif was_working:
            self._changed.wait(0.5)  # most stalls are brief, so the first retry comes soon
            self._changed.set()

    def _drop_camera(self) -> bool:
        """Closes the camera. True if its driver hangs while closing."""
        camera, self._camera = self._camera, None
        try:
            if camera:
                camera.close()
        except RestartNeeded:
            return True
        return False
