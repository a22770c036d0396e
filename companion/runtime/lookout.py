"""The camera's thread: it keeps a camera open and follows the newest `CameraTask`. Importing it loads no OpenCV."""

import logging
import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from companion.messages.camera_tasks import CameraTask, Rest, Watch
from companion.messages.inputs import Fault, Input, Mended
from companion.runtime.controls import RETRY_SECONDS, fault_of
from companion.store.photos import PhotoStore
from hardware.errors import DeviceError, RestartNeeded
from hardware.frames import Camera

if TYPE_CHECKING:
    from companion.runtime.eyes import Eyes

log = logging.getLogger(__name__)


class Lookout:
    def __init__(
        self,
        open_camera: Callable[[], Camera] | None,
        post: Callable[[Input], None],
        photos: PhotoStore,
        restart: Callable[[], None],
    ) -> None:
        self.shows_a_photo = False  # a photo has no cups to put down, so all its dice count
        self.ready = threading.Event()
        self._open_camera, self._post, self._photos, self._restart = open_camera, post, photos, restart
        self._task: CameraTask = Rest()
        self._camera: Camera | None = None
        self._eyes: Eyes | None = None
        self._has_failed = self._closing = False
        self._changed = threading.Event()
        self._loading = threading.Lock()
        self._thread = threading.Thread(target=self._run, name="lookout", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def follow(self, task: CameraTask) -> None:
        if task != self._task:
            self._task = task
            self._changed.set()

    def aiming_picture(self) -> bytes | None:
        return self._eyes.aiming_picture(self._task) if self._eyes else None

    def read_upload(self, task: Watch, data: bytes) -> None:
        """In the caller's thread. Raises ValueError for what is no photo."""
        self._loaded().read_upload(task, data)

    def close(self) -> None:
        self._closing = True
        self._changed.set()
        if self._thread.is_alive():
            self._thread.join(5)

    def _loaded(self) -> "Eyes":
        with self._loading:
            if self._eyes is None:
                from companion.runtime.eyes import Eyes

                self._eyes = Eyes(self._post, self._photos)
            return self._eyes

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
        self._drop_camera()

    def _work(self) -> float | None:
        if self._open_camera is None:
            self._loaded()
            return None
        if self._camera is None:
            self._camera = self._open_camera()
            if self._has_failed:
                self._camera.preview()  # opening alone does not show that it works again
                self._has_failed = False
                self._post(Mended("camera"))
        return self._loaded().work(self._task, self._camera, self.shows_a_photo, time.monotonic())

    def _fail(self, error: Exception) -> None:
        had_camera, self._has_failed = self._camera is not None, True
        if isinstance(error, DeviceError):
            self._post(fault_of(error))
        else:
            log.exception("The reader failed")
            self._post(Fault("camera", f"the reader failed ({error}); run bluff doctor"))
        if self._drop_camera() or isinstance(error, RestartNeeded):
            self._restart()
        elif had_camera:
            self._changed.wait(0.5)  # most stalls are over at once
            self._changed.set()

    def _drop_camera(self) -> bool:
        """True if it hangs."""
        camera, self._camera = self._camera, None
        try:
            if camera:
                camera.close()
        except RestartNeeded:
            return True
        return False
