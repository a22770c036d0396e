"""The routes of the page that makes a device the camera. `runtime/browser_camera.py` explains how frames travel.

The host's screen shows an invitation as a QR code. The device that accepts it is given a key of its own, and both the
invitation and the last device's key are then worthless. So whoever has once seen the code cannot take the camera over.
"""

import asyncio
import contextlib
import math
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Protocol

from aiohttp import web

from companion.rules.phrase import Phrase, Refused, say
from companion.view import View
from companion.web import files
from companion.web.presenting import Presenter
from companion.web.secret import Secret
from companion.web.upload_limits import MOST_FRAME_BYTES
from companion.web.uploads import read_body

FRAME_SECONDS = 5  # for one frame to arrive
TOO_LARGE = say("The frame is over {size} MB.", size=MOST_FRAME_BYTES // 10**6)
NOT_THE_CAMERA = say("This device has not been made the camera.")


class FrameTaker(Protocol):
    def offer(self, jpeg: bytes, age: float) -> bool: ...

    def wait_for_request(self) -> bool: ...


class CameraPage:
    def __init__(
        self, camera: FrameTaker, newest_view: Callable[[], View], folder: Path, on_invitation: Callable[[], None]
    ) -> None:
        self.invitation, self.key = Secret(folder / "camera-invitation"), Secret(folder / "camera-secret")
        self.https_port: int | None = None
        self._camera, self._view, self._on_invitation = camera, newest_view, on_invitation
        self._turn = asyncio.Lock()  # one frame at a time, so that their memory never adds up
        self._thread = ThreadPoolExecutor(1, "frames")

    def routes(self) -> list[web.RouteDef]:
        return [
            *files.file_routes(files.STATIC, index="camera/index.html"),
            web.get("/words/{language}", files.words),
            web.get("/about", self._about),
            web.post("/start", self.hand_over),
            web.post("/frame", self._frame),
        ]

    async def hand_over(self, _: web.Request) -> web.Response:
        """Makes whoever asks the camera. The guard lets only the host and an invited device ask."""
        self.key.renew()
        self.invitation.renew()
        self._on_invitation()
        return web.json_response({"key": self.key.value})

    async def _about(self, request: web.Request) -> web.Response:
        about = {"language": self._view().language, "https_port": self.https_port}
        return web.json_response(about | {"is_camera": self._is_camera(request)})

    def _is_camera(self, request: web.Request) -> bool:
        return self.key.matches(request.match_info["secret"])

    async def _frame(self, request: web.Request) -> web.Response:
        """Takes a frame, or none. It answers when the next is wanted, and says whether the page may show a preview."""
        began, words, is_in_time = time.monotonic(), Presenter(self._view().language).words, True
        if not self._is_camera(request):
            raise web.HTTPForbidden(text=words(NOT_THE_CAMERA))
        refusal: Phrase | None = None
        run = asyncio.get_running_loop().run_in_executor
        async with self._turn:
            jpeg = await read_body(request, MOST_FRAME_BYTES, FRAME_SECONDS, words, TOO_LARGE)
            try:
                if jpeg and self._is_camera(request):  # another device may have taken over meanwhile
                    age = _age(request) + time.monotonic() - began
                    is_in_time = await run(self._thread, self._camera.offer, jpeg, age)
            except Refused as error:
                refusal = error.why
        if refusal:
            return web.Response(status=400, text=words(refusal))
        del jpeg
        is_wanted, view = await run(self._thread, self._camera.wait_for_request), self._view()
        answer = {"is_wanted": is_wanted, "may_preview": not view.may_hide_a_roll, "was_late": not is_in_time}
        return web.json_response(answer | {"language": view.language})


def _age(request: web.Request) -> float:
    """The seconds that the page says lay between capturing the frame and sending it."""
    with contextlib.suppress(ValueError):
        if 0 <= (milliseconds := float(request.query.get("age", 0))) < math.inf:
            return milliseconds / 1000
    raise web.HTTPBadRequest(text="The age must be a number of milliseconds.")
