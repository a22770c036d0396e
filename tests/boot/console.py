"""The buttons and the display of the virtual machine, as somebody at the table has them."""

import re
import time

import cv2
import numpy as np
from PIL import Image

from companion.oled import font
from companion.oled.guard import DOUBLE_PRESS_SECONDS
from hardware.config import DEFAULT_BUTTON_PINS
from hardware.oled_emulator import OledEmulator
from tests.boot.machine import wait_until

GROUNDED = "/sys/module/header/parameters/grounded"
MOST_ROWS = 30


class Console:
    def __init__(self, machine):
        self._machine = machine

    def press(self, button, seconds=0.15):
        time.sleep(DOUBLE_PRESS_SECONDS)
        pin = 1 << DEFAULT_BUTTON_PINS[button]
        self._machine.run(f"echo {pin} >{GROUNDED}; sleep {seconds}; echo 0 >{GROUNDED}")

    def step(self, button):
        """Presses the button, and waits for another picture."""
        before = self.picture()
        self.press(button)
        wait_until(lambda: self.picture() != before, f"an answer to {button}", 60)

    def open_menu(self):
        self.press("back", seconds=2)
        self.wait_for("Menu")

    def choose(self, label, going="down"):
        for _ in range(MOST_ROWS):
            if self.shows(label, inks=[0]):
                return self.press("next")
            self.step(going)
        raise AssertionError(f"no row is called {label}")

    def wait_for(self, words, scale=1):
        wait_until(lambda: self.shows(words, scale), f"{words!r} on the display")

    def shows(self, words, scale=1, inks=(0, 1)):
        letters = font.render(words, scale)
        letters, screen = np.array(letters.crop(letters.getbbox())), np.array(self.picture())
        places = np.lib.stride_tricks.sliding_window_view(screen, letters.shape)
        return any((places == (letters if ink else ~letters)).all(axis=(2, 3)).any() for ink in inks)

    def scan(self):
        """What the QR code on the display holds, if there is one."""
        picture = self.picture().convert("L").crop((0, 0, 74, 64)).resize((592, 512), Image.Resampling.NEAREST)
        return cv2.QRCodeDetector().detectAndDecode(np.pad(np.array(picture), 40, constant_values=255))[0]

    def open_code(self, kind):
        """The code under "Join by phone", once it is of that kind."""
        self.open_menu()
        self.choose("Join by phone")
        return self.wait_for_code(kind)

    def wait_for_code(self, kind):
        wait_until(lambda: self.scan().startswith(kind), f"a code of {kind}")
        return self.scan()

    def buses(self):
        return {bus for bus, _, _ in self._sent()}

    def picture(self):
        """The last whole picture, decoded from the bytes on the bus."""
        pictures = [Image.new("1", (128, 64))]
        panel, data = OledEmulator(lambda picture, _: pictures.append(picture)), b""
        for _, kind, sent in self._sent():
            if kind == "command":
                panel.command(*sent)
            data = data + sent if kind == "data" else b""
            if len(data) == 128 * 64 // 8:
                panel.data(data)
        return pictures[-1]

    def _sent(self):
        fields = re.findall(r"(i2c|spi) (command|data) (\w+)\n", self._machine.display_log.read_text())
        return [(bus, kind, bytes.fromhex(sent)) for bus, kind, sent in fields]
