"""The simulated devices: mock pins, luma's driver on an emulated panel, and a camera that sees the drawn table."""

import io
import random
import threading
import time
from base64 import b64encode
from collections.abc import Callable
from typing import Any

from gpiozero.pins.mock import MockFactory
from PIL import Image as Pillow

from companion.game.inputs import PageServed
from companion.game.view import View
from companion.runtime.devices import Devices
from companion.runtime.referee import Referee
from companion.runtime.step import Input
from companion.settings import Settings
from companion.simulator.tabletop import EMPTY, Tabletop
from hardware.camera import SimulatedCamera
from hardware.oled_emulator import Brightness, simulated_oled
from vision.photo import decode_photo, encode_jpeg
from vision.synthetic.props import CUP_RADIUS
from vision.synthetic.table import draw_table

SHAKE_SECONDS = 1.0  # cups stay down at least this long, as real ones do
LONGEST_SIDE = 2600


class Bench:
    def __init__(self, settings: Settings, seed: int | None = None) -> None:
        self.on_change: Callable[[], None] = lambda: None
        self.jpeg = b""
        self._pins, self._pin_numbers = MockFactory(), settings.buttons.pins
        self._camera, self._tabletop = SimulatedCamera(), Tabletop(random.Random(seed))
        self._referee: Referee
        self._lock, self._stale = threading.Lock(), threading.Event()
        self._source, self._pictures, self._rolled_at = "table", 0, 0.0
        self._panel: dict[str, str] = {}
        self._phone: str | None = None
        self.devices = Devices(
            lambda: simulated_oled(self._on_frame),
            lambda: self._pins,
            lambda: self._camera,
            lambda: self._referee.stop(),
        )

    def attach(self, referee: Referee) -> None:
        self._referee = referee
        self._follow(referee.view)
        self._draw()
        referee.viewers.append(self._follow)
        referee.listeners.append(self._listen)
        threading.Thread(target=self._keep_drawing, name="bench", daemon=True).start()

    def status(self) -> dict[str, Any]:
        view = self._referee.view
        with self._lock:
            cups = [
                {"name": seat.name, "x": seat.place.real / EMPTY.width, "y": seat.place.imag / EMPTY.height}
                | {"up": seat.is_up, "dice": len(seat.hidden)}
                for seat in self._tabletop.seats
            ]
        table = {
            "cups": cups,
            "cup_width": 2 * CUP_RADIUS * EMPTY.die_size / EMPTY.width,
            "may_show": self._tabletop.may_show,
        }
        game = {"phase": view.phase, "watching": view.wanted_picture is not None, "phone": self._phone}
        return {"source": self._source, "picture": self._pictures, **self._panel, **table, **game}

    def button(self, name: str, down: bool) -> None:
        pin = self._pins.pin(self._pin_numbers[name])
        pin.drive_low() if down else pin.drive_high()

    def peek(self, seat: int) -> list[str]:
        with self._lock:
            return [die.face for die in self._tabletop.seats[seat].hidden]

    def roll(self) -> None:
        with self._lock:
            self._tabletop.roll()
        self._rolled()

    def show_die(self, seat: int, die: int) -> None:
        with self._lock:
            self._tabletop.show(self._tabletop.seats[seat], die)
        self._stale.set()

    def seconds_until_cups_lift(self) -> float:
        return 0.05 if self._stale.is_set() else max(0, self._rolled_at + SHAKE_SECONDS - time.monotonic())

    def lift(self, seat: int | None, up: bool) -> None:
        with self._lock:
            for each in self._tabletop.seats if seat is None else [self._tabletop.seats[seat]]:
                each.is_up = up
        self._stale.set()

    def use_picture(self, source: str, data: bytes) -> None:
        """Shows the camera a photo or a webcam's frame in place of the drawn table. Raises ValueError for a bad one."""
        frame = decode_photo(data, LONGEST_SIDE)
        with self._lock:
            self._source, self._referee.camera.shows_a_photo = source, source == "photo"
            self._camera.show(frame)
            if source == "photo":
                self.jpeg, self._pictures = encode_jpeg(frame, EMPTY.width), self._pictures + 1
        self.on_change()

    def use_table(self) -> None:
        self._source = "table"
        self._stale.set()

    def _rolled(self) -> None:
        self._rolled_at = time.monotonic()
        self._stale.set()

    def _follow(self, view: View) -> None:
        with self._lock:
            has_rolled = self._tabletop.follow(view)
        if has_rolled:
            self._rolled()
        self.on_change()

    def _listen(self, event: Input) -> None:
        if isinstance(event, PageServed):
            self._phone = event.address
            self.on_change()

    def _on_frame(self, image: Pillow.Image, brightness: Brightness) -> None:
        png = io.BytesIO()
        image.save(png, "PNG")
        self._panel = {"oled": b64encode(png.getvalue()).decode(), "brightness": brightness}
        self.on_change()

    def _keep_drawing(self) -> None:
        while self._stale.wait():
            self._stale.clear()
            self._draw()

    def _draw(self) -> None:
        with self._lock:
            table = self._tabletop.table()
        frame = draw_table(table)
        jpeg = encode_jpeg(frame)
        with self._lock:
            if self._source == "table":
                self._camera.show(frame)
                self._referee.camera.shows_a_photo = False
                self.jpeg, self._pictures = jpeg, self._pictures + 1
        self.on_change()
