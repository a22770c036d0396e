"""An emulated OLED controller: it decodes the bytes that luma sends into the image that a panel would show."""

from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any, Literal

from PIL import Image

from hardware.oled import panel_class

Brightness = Literal["full", "dim", "off"]

WIDTH, PAGES = 128, 8
_SET_ADDRESSING, _SET_COLUMNS, _SET_PAGES, _SET_CONTRAST, _OFF, _ON = 0x20, 0x21, 0x22, 0x81, 0xAE, 0xAF
_ARGUMENT_COUNTS = {_SET_COLUMNS: 2, _SET_PAGES: 2} | dict.fromkeys(
    (_SET_ADDRESSING, _SET_CONTRAST, 0x8D, 0xA8, 0xD3, 0xD5, 0xD9, 0xDA, 0xDB), 1
)


class OledEmulator:
    """Acts as luma's serial interface, and calls `on_frame` whenever the image or its brightness changes.

    An SH1106 differs from an SSD1306: it has 132 columns, and only page addressing.
    """

    def __init__(self, on_frame: Callable[[Image.Image, Brightness], None], controller: str = "ssd1306") -> None:
        self._on_frame = on_frame
        self._is_sh1106 = controller == "sh1106"
        self._columns = 132 if self._is_sh1106 else WIDTH
        self._memory = bytearray(self._columns * PAGES)
        self._page = self._column = 0
        self._wraps_to_next_page = self._is_on = False
        self._contrast = 0x7F
        self._last_reported: tuple[bytes, Brightness] | None = None

    def command(self, *codes: int) -> None:
        stream = iter(codes)
        for code in stream:
            unsupported = self._is_sh1106 and code in (_SET_ADDRESSING, _SET_COLUMNS, _SET_PAGES)
            if not unsupported:
                self._execute(code, list(islice(stream, _ARGUMENT_COUNTS.get(code, 0))))
        self._report_if_changed()

    def data(self, data: Sequence[int]) -> None:
        for byte in data:
            self._memory[self._page * self._columns + self._column] = byte
            self._column = (self._column + 1) % self._columns
            if self._column == 0 and self._wraps_to_next_page:
                self._page = (self._page + 1) % PAGES
        self._report_if_changed()

    def cleanup(self) -> None:
        """Do nothing: there is no bus to free."""

    def _execute(self, code: int, arguments: list[int]) -> None:
        if code in (_ON, _OFF):
            self._is_on = code == _ON
        elif code == _SET_CONTRAST:
            self._contrast = arguments[0]
        elif code == _SET_ADDRESSING:
            self._wraps_to_next_page = arguments[0] == 0
        elif code == _SET_COLUMNS:
            self._column = arguments[0]
        elif code == _SET_PAGES:
            self._page = arguments[0]
        elif 0xB0 <= code < 0xB0 + PAGES:
            self._page = code - 0xB0
        elif code < 0x10:
            self._column = (self._column & 0xF0 | code) % self._columns
        elif code < 0x20:
            self._column = (self._column & 0x0F | (code & 0x0F) << 4) % self._columns

    def _report_if_changed(self) -> None:
        brightness: Brightness = "off" if not self._is_on else "dim" if self._contrast < 0x40 else "full"
        visible = bytes(self._memory) if self._is_on else bytes(len(self._memory))
        if (visible, brightness) != self._last_reported:
            self._last_reported = (visible, brightness)
            self._on_frame(self._to_image(visible), brightness)

    def _to_image(self, memory: bytes) -> Image.Image:
        """Decode the controller's memory. Each byte is eight pixels of one column, the lowest bit on top."""
        margin = (self._columns - WIDTH) // 2
        by_column = b"".join(memory[margin + x :: self._columns] for x in range(WIDTH))
        return Image.frombytes("1", (PAGES * 8, WIDTH), by_column, "raw", "1;R").transpose(Image.Transpose.TRANSPOSE)


def simulated_oled(on_frame: Callable[[Image.Image, Brightness], None]) -> Any:
    """luma's real SSD1306 driver on an emulated panel. `on_frame` gets each change; a panel that is off is black."""
    return panel_class("ssd1306")(OledEmulator(on_frame))
