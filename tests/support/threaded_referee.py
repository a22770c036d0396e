"""The whole referee in a thread, on gpiozero's mock pins, luma's driver over an emulated OLED and a camera to feed."""

import queue
import random
import threading
import time
from dataclasses import replace

from gpiozero.pins.mock import MockFactory, MockPWMPin

from companion.game.actions import ChooseOpener, ChooseRules, Join, Leave, Proceed, Rename, SetDice
from companion.game.evening import Phase
from companion.game.reports import DiceSeen
from companion.inbox import Tap
from companion.oled.buttons import Press
from companion.runtime.devices import Devices
from companion.runtime.referee import Referee
from companion.runtime.step import GuardTimerRang
from companion.settings import PageSettings, Settings
from companion.web.network import free_port
from hardware.camera import SimulatedCamera
from hardware.oled_emulator import simulated_oled
from tests.support.bare_referee import presses_to_dial, setup_of, sighting
from vision.synthetic.table import Table, draw_table, throw


def until(condition, seconds=40):
    """The limit only ends a test that has failed; nothing is timed."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)
    return result


def table_of(*hands, seed=0, **more):
    """A drawn table with one group of dice for each string of faces."""
    chance, table = random.Random(seed), Table(**more)
    dice = [
        die
        for seat, hand in enumerate(hands)
        for die in throw(chance, hand, table.seat(seat, len(hands)), table.die_size)
    ]
    return replace(table, dice=table.dice + tuple(dice))


class Rig:
    def __init__(self, folder, settings=None, page=False, camera=True, port=None, picture=None, **devices):
        self.folder, self.frames = folder, []
        self.pins, self.camera = MockFactory(pin_class=MockPWMPin), SimulatedCamera()
        self.camera.show(draw_table(Table()) if picture is None else picture)
        self.port = port or free_port("127.0.0.1", [0])
        self.settings = replace(settings or Settings(), page=PageSettings(host="127.0.0.1", port=self.port))
        self.power_offs = []
        mocks = Devices(
            lambda: simulated_oled(self.on_frame),
            lambda: self.pins,
            (lambda: self.camera) if camera else None,
            lambda: self.power_offs.append(True),
        )
        self.referee = Referee(self.settings, replace(mocks, **devices), folder)
        self._pressed = threading.Semaphore(0)
        self.referee.listeners.append(lambda event: isinstance(event, Press) and self._pressed.release())
        if page:
            assert self.referee.serve_page().wait_until_served()
        self.thread = threading.Thread(target=self.referee.run, daemon=True)
        self.thread.start()
        assert not self.referee.controls or self.referee.controls.tried.wait(20)

    def on_frame(self, image, brightness):
        self.frames[:] = [(image, brightness)]

    @property
    def view(self):
        return self.referee.view

    @property
    def screen(self):
        return self.referee.screen

    @property
    def address(self):
        return self.referee.page.address

    @property
    def host_address(self):
        return self.referee.page.host_address

    def stop(self):
        self.referee.stop()
        self.thread.join(20)

    def tap(self, action, revision=None):
        replies = queue.SimpleQueue()
        self.referee.post(Tap(action, self.view.revision if revision is None else revision, replies.put))
        return replies.get(timeout=20)

    def start(self, *arguments, **options):
        """Sets a game up as a phone would, and starts it. The seats keep the ids 1, 2, 3…"""
        setup, old = setup_of(*arguments, **options), self.view.preferences.setup.seats
        self.do(*(Leave(seat.id) for seat in old[2:]), *(Rename(seat.id, f"#{seat.id}") for seat in old[:2]))
        self.do(
            *(Rename(seat.id, seat.name) for seat in setup.seats[:2]), *(Join(seat.name) for seat in setup.seats[2:])
        )
        self.do(SetDice(tuple((seat.id, seat.dice) for seat in setup.seats)), ChooseOpener(1))
        return self.do(ChooseRules(setup.rules, setup.options, setup.dice), Proceed())

    def do(self, *taps):
        for action in taps:
            assert self.tap(action) is None, action
        return self

    def press(self, buttons):
        """Each press comes as if after a look at the screen, so that no test waits for the guard's timer."""
        for name in buttons.split():
            self.referee.post(GuardTimerRang())
            pin = self.pins.pin(self.settings.buttons.pins["back" if name == "hold" else name])
            pin.drive_low()
            if name != "hold":
                pin.drive_high()
            assert self._pressed.acquire(timeout=20)
            pin.drive_high()
            self.settle()
        return self

    def see(self, marks, **more):
        """As if the camera had read these dice."""
        self.referee.post(DiceSeen(self.view.wanted_picture.request, sighting(marks, **more)))
        self.settle()
        return self

    def settle(self):
        self.tap(Proceed(), revision=-1)  # refused, and only once all before it has been handled

    def dial(self, bidder, bid):
        for button in presses_to_dial(self, bidder, bid):
            self.press(button)
        return self

    def challenge(self, bidder, bid):
        return self.dial(bidder, bid).press("bluff")

    def wait_for_a_look(self):
        """Until the camera takes its next picture."""
        captures, capture = [], self.camera.capture
        self.camera.capture = lambda: captures.append(True) or capture()
        until(lambda: captures)
        del self.camera.capture

    def throw(self, picture):
        """The camera sees the table as it is, and then this picture, as if its dice had been thrown with no cups."""
        self.wait_for_a_look(), self.wait_for_a_look()
        self.camera.show(picture)

    def settled(self):
        """Waits for the camera's verdict, and gives that round."""
        return until(lambda: self.view.phase is Phase.VERDICT and self.view.record.last_round)
