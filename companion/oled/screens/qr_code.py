"""The QR codes for the phone page and for the referee's own Wi-Fi."""

from dataclasses import dataclass

from companion.game.evening import Evening
from companion.oled.buttons import Button
from companion.oled.canvas import HEIGHT, LINE, Canvas
from companion.oled.console import Console, Overlay, Screen
from companion.rules.phrase import Phrase, say


@dataclass(frozen=True)
class JoinCode(Overlay):
    def screen(self, evening: Evening) -> Screen:
        return QrScreen(evening.devices.address or "", say("Scan to join"))


@dataclass(frozen=True)
class WifiCode(Overlay):
    def screen(self, evening: Evening) -> Screen:
        return QrScreen(evening.devices.hotspot or "", say("Join the Wi-Fi"))


@dataclass(frozen=True)
class QrScreen(Screen):
    content: str
    caption: Phrase

    def press(self, console: Console, button: Button) -> Console:
        return console.closing() if button is Button.NEXT else super().press(console, button)

    def draw(self, canvas: Canvas) -> None:
        import segno

        modules = segno.make_qr(self.content, error="L").matrix
        size = max(1, (HEIGHT - 4) // len(modules))
        top = (HEIGHT - size * len(modules)) // 2
        canvas.pen.rectangle((0, 0, HEIGHT + 9, HEIGHT), 1)  # dark on light, which every phone reads
        for y, row in enumerate(modules):
            for x in (x for x, is_dark in enumerate(row) if is_dark):
                left = top + 5 + x * size
                canvas.pen.rectangle((left, top + y * size, left + size - 1, top + (y + 1) * size - 1), 0)
        for number, line in enumerate(canvas.wrap(self.caption, 50, 5)):
            canvas.write(line, 78, 18 + number * (LINE + 1))
