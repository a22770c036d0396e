"""The simulated devices: mock pins, luma's driver on an emulated panel, and a camera that sees the drawn table."""

import io
import logging
import math
import threading
import time
from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from gpiozero.pins.mock import MockFactory
from PIL import Image as Pillow

from companion.game.evening import Phase
from companion.game.inputs import PageServed
from companion.game.view import View
from companion.rules.events import SeatId
from companion.runtime.devices import Devices
from companion.runtime.referee import Referee
from companion.runtime.step import Input
from companion.settings import Settings
from companion.simulator import hints, photos, scenery, table_file
from companion.simulator.layout import EMPTY
from companion.simulator.pacing import Pacing
from companion.simulator.tabletop import Memory, Tabletop
from hardware.camera import SimulatedCamera
from hardware.oled_emulator import Brightness, simulated_oled
from vision.photo import decode_photo, encode_jpeg
from vision.reading import Reading
from vision.synthetic.table import Table, draw_table

LONGEST_SIDE = 2600

log = logging.getLogger(__name__)


class Bench:
    """The referee learns nothing about the dice from it but its picture."""

    def __init__(self, settings: Settings, folder: Path, seed: int | None = None) -> None:
        self.on_change: Callable[[], None] = lambda: None
        self.jpeg = b""
        self._pins, self._pin_numbers = MockFactory(), settings.buttons.pins
        self._camera, self._photo_reader = SimulatedCamera(), photos.PhotoReader()
        self._folder, self._seed = folder, seed
        self._lock, self._stale, self._saving = threading.Lock(), threading.Event(), threading.Lock()
        self._source, self._pictures = "table", 0
        self._drawn: Table | None = None
        self._reading: Reading | None = None
        self._saved: Memory | None = None
        self._can_save = True
        self._panel: dict[str, str] = {}
        self._phone: str | None = None
        self.devices = Devices(
            lambda: simulated_oled(self._on_frame),
            lambda: self._pins,
            lambda: self._camera,
            lambda: self._referee.stop(),
        )

    def attach(self, referee: Referee) -> None:
        self._referee: Referee = referee
        self._phase = referee.view.phase
        self._tabletop = Tabletop(referee.view, self._seed, table_file.load(self._folder))
        self._pacing = Pacing(self._tabletop.layout)
        self._advance()
        referee.viewers.append(self._follow)
        referee.listeners.append(self._listen)
        threading.Thread(target=self._keep_drawing, name="bench", daemon=True).start()

    def save(self) -> None:
        """Stores the table if it has changed. The bench does so itself, but may be in the middle of it at the end."""
        with self._saving:
            memory = self._tabletop.memory
            if memory == self._saved:
                return
            try:
                table_file.save(self._folder, memory)
            except OSError as error:
                if self._can_save:
                    log.warning("bench: a restart will roll the cups anew (%s)", error)
                self._can_save = False
            self._saved = memory

    def status(self) -> dict[str, Any]:
        view, screen = self._referee.view, self._referee.screen
        with self._lock:
            layout, is_table = self._tabletop.layout, self._source == "table"
            visible = self._pacing.visible(layout, time.monotonic())
            table = scenery.page_overlay(self._tabletop, visible, self._pacing.waiting(layout))
            picture = {"source": self._source, "picture": self._pictures}
            reading = self._reading and photos.summary(self._reading, view)
        cups_are_up = is_table and all(hand.aside is not None for hand in layout.hands_in_play)
        situation = hints.situation(view, screen, cups_are_up=cups_are_up)
        game = {"phase": view.phase, "situation": situation, "hint": hints.hint(situation, shows_the_table=is_table)}
        return {**picture, **self._panel, **table, **game, "reading": reading, "phone": self._phone}

    def button(self, name: str, down: bool) -> None:
        pin = self._pins.pin(self._pin_numbers[name])
        pin.drive_low() if down else pin.drive_high()

    def roll(self) -> None:
        with self._changing() as tabletop:
            tabletop.roll()

    def show_die(self, die: int) -> None:
        with self._changing() as tabletop:
            tabletop.show(die)

    def move_die(self, die: int, x: float, y: float) -> None:
        with self._changing() as tabletop:
            tabletop.change(lambda layout: layout.moved(die, scenery.place_at(tabletop, x, y)))

    def lift(self, seat: SeatId | None) -> None:
        """Lifts one cup or all, as soon as they have stood for long enough."""
        with self._changing() as tabletop:
            for hand in tabletop.layout.hands_in_play:
                if seat in (None, hand.seat):
                    self._pacing.want_lifted(tabletop.layout, hand.seat, True)

    def cover(self, seat: SeatId) -> None:
        with self._changing() as tabletop:
            self._pacing.want_lifted(tabletop.layout, seat, False)
            tabletop.change(lambda layout: layout.covered(seat))

    def bump_camera(self) -> None:
        with self._changing() as tabletop:
            tabletop.bump_camera()

    def use_picture(self, source: str, data: bytes) -> None:
        """Shows the camera a photo or a webcam's frame in place of the drawn table. Raises ValueError for a bad one."""
        frame, reading, jpeg = decode_photo(data, LONGEST_SIDE), None, b""
        if source == "photo":
            reading, marked = self._photo_reader.read(frame, self._tabletop.rules)
            jpeg = encode_jpeg(marked, EMPTY.width)
        with self._lock:
            replaces_a_photo = self._source == "photo"
            self._source, self._referee.camera.shows_a_photo = source, source == "photo"
            self._reading, self._drawn = reading, None
            self._camera.show(frame)
            if reading:
                self.jpeg, self._pictures = jpeg, self._pictures + 1
        if reading and replaces_a_photo:
            photos.count_again(self._referee, len(reading.dice))
        self.on_change()

    def use_table(self) -> None:
        with self._changing():
            self._source, self._reading = "table", None
            self._pacing.start_again()

    @contextmanager
    def _changing(self) -> Iterator[Tabletop]:
        with self._lock:
            yield self._tabletop
        self._stale.set()
        self.on_change()

    def _follow(self, view: View) -> None:
        with self._changing() as tabletop:
            tabletop.follow(view)
            if self._phase is Phase.RESUME and view.phase is not Phase.RESUME:
                self._pacing.start_again()
            self._phase = view.phase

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
        while True:
            self._stale.clear()
            next_change = self._advance()
            self.save()
            self._stale.wait(None if next_change == math.inf else max(0, next_change - time.monotonic()))

    def _advance(self) -> float:
        """Lifts the cups that are due and shows the table. Gives the time at which to do so again."""
        with self._lock:
            tabletop, pacing = self._tabletop, self._pacing
            for seat in pacing.due(tabletop.layout, time.monotonic()):
                tabletop.lift(seat)
            visible = pacing.visible(tabletop.layout, time.monotonic())
            table = scenery.table_to_draw(tabletop, visible)
            is_new = self._source == "table" and table != self._drawn
        if is_new:
            self._show(table)
        with self._lock:
            pacing.was_shown(visible, time.monotonic())
            next_change = pacing.next_change(tabletop.layout)
        self.on_change()
        return next_change

    def _show(self, table: Table) -> None:
        frame = draw_table(table)
        jpeg = encode_jpeg(frame)
        with self._lock:
            if self._source == "table":
                self._camera.show(frame)
                self._referee.camera.shows_a_photo = False
                self._drawn, self.jpeg, self._pictures = table, jpeg, self._pictures + 1
