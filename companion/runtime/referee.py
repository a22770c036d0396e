"""Wires the loop to its devices. `bluff play` and `bluff simulate` differ only in the `Devices` that they pass."""

import logging
import secrets
import signal
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from companion.flow.setup_list import FIRST_PLAYERS
from companion.flow.state import State
from companion.messages.effects import PowerOff, RenewSecret, Sound
from companion.messages.inputs import Fault, Input, Mended
from companion.messages.preferences import Preferences
from companion.messages.view import View
from companion.rules.events import Setup
from companion.runtime.controls import Controls, fault_of
from companion.runtime.devices import Devices
from companion.runtime.lookout import Lookout
from companion.runtime.loop import Inbox, Loop
from companion.screens.drawing import draw
from companion.settings import Settings
from companion.store.game_log import GameLog
from companion.store.history import History
from companion.store.photos import PhotoStore
from hardware import service
from hardware.display import Display
from hardware.errors import DeviceError

if TYPE_CHECKING:
    from companion.web.server import Annex, PageServer

SWITCH_SECONDS = 0.0005  # Python's default lets the reader keep a press waiting for 5 ms at every step

log = logging.getLogger(__name__)


class Referee:
    """Shows its first screen as it is made. Raises `AlreadyRunning` if another has the folder."""

    def __init__(self, settings: Settings, devices: Devices, folder: Path) -> None:
        self.needs_restart = False
        self.page: PageServer | None = None
        self.viewers: list[Callable[[View], None]] = []
        self.listeners: list[Callable[[Input], None]] = []
        self.view: View
        self._settings, self._devices, self._folder = settings, devices, folder
        self._inbox = Inbox()
        self._faults: dict[str, str] = {}
        self._log = GameLog(folder, self.post)
        self._photos = PhotoStore(folder, settings.photos.keep, settings.photos.limit_mb)
        self.lookout = Lookout(devices.open_camera, self.post, self._photos, self._restart)
        self._display = Display(
            devices.open_display, lambda error: self.post(fault_of(error) if error else Mended("display"))
        )
        self._loop = Loop(self._first_state(), self._inbox, self._log, self._photos, self)
        self.controls = Controls(settings, devices.open_pins, self.post)

    def post(self, event: Input) -> None:
        if isinstance(event, Fault) and self._faults.get(event.part) != event.detail:
            self._faults[event.part] = event.detail
            log.warning("%s: %s", event.part, event.detail)
        elif isinstance(event, Mended) and event.part in self._faults:
            del self._faults[event.part]
            log.warning("%s: it works again", event.part)
        self._inbox.put(event)
        for listener in self.listeners:
            listener(event)

    def serve_page(self, annex: "Annex | None" = None) -> "PageServer":
        from companion.web.server import PageServer

        history = History(self._folder, self._photos)
        self.page = PageServer(self._settings.page, self._folder, self.post, history, self.lookout, self.view, annex)
        self.page.publish(self.view)  # it may have changed meanwhile
        return self.page

    def stop_on_signals(self) -> None:
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: self.stop())

    def run(self) -> None:
        sys.setswitchinterval(SWITCH_SECONDS)
        self.lookout.start()
        try:
            self._loop.run()
        finally:
            service.notify("STOPPING=1")
            self.close()

    def stop(self) -> None:
        self._inbox.put(None)

    def close(self) -> None:
        for part in (self._log, self.page, self._display, self.controls, self.lookout):
            if part:
                part.close()

    def show(self, view: View) -> None:
        self.view = view
        self._display.show(draw(view.screen, view.language), view.brightness)
        self.lookout.follow(view.camera)
        if self.page:
            self.page.publish(view)
        for viewer in self.viewers:
            viewer(view)

    def do(self, effect: Sound | RenewSecret | PowerOff) -> None:
        if isinstance(effect, Sound):
            self.controls.play(effect)
        elif isinstance(effect, PowerOff):
            threading.Thread(target=self._power_off, name="power", daemon=True).start()
        elif self.page:
            self.page.renew_secret()

    def _power_off(self) -> None:
        try:
            self._devices.power_off()
        except DeviceError as error:
            self.post(fault_of(error))

    def _restart(self) -> None:
        self.needs_restart = True
        self.stop()

    def _first_state(self) -> State:
        rules, page = self._settings.rules, self._settings.page
        return State(
            self._log.preferences or Preferences(Setup(FIRST_PLAYERS, rules.name, rules.options, rules.dice)),
            default_language=self._settings.language,
            next_game=self._log.next_game,
            has_camera=self._devices.open_camera is not None,
            hotspot=page.hotspot_name and _wifi_code(page.hotspot_name, page.hotspot_password),
            revision=secrets.randbelow(2**31) << 20,  # so that no tap from before a restart fits
        )


def _wifi_code(name: str, password: str | None) -> str:
    from segno.helpers import make_wifi_data

    return make_wifi_data(name, password, "WPA" if password else None)
