"""The QR codes for the phone page and for the referee's own Wi-Fi, or why there is none."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from companion.oled import font
from companion.oled.buttons import Button
from companion.oled.canvas import HEIGHT, LINE, Canvas
from companion.oled.console import Console, Overlay, Screen
from companion.oled.screens.message import CLOSE, MessageScreen, notices_among
from companion.rules.phrase import Phrase, say
from companion.status.network import MOBILE_DATA_ADVICE, WifiSeen

CAPTION_LEFT, CAPTION_WIDTH = 78, 50
NO_PAGE = MessageScreen(say("No page on the phone?"), MOBILE_DATA_ADVICE, CLOSE)
NOW_HOST = MessageScreen(say("A phone is host"), say("Not yours? Choose New phone code in the menu."), CLOSE)


@dataclass(frozen=True)
class JoinCode(Overlay):
    """On the hotspot it shows the Wi-Fi's code first, since the page's is of no use before that."""

    is_on_the_wifi: bool = False

    def screen(self, console: Console) -> Screen:
        network, wifi = console.status.network, console.status.network.wifi
        if why := network.why_no_code:
            return MessageScreen(say("No code for phones"), why, CLOSE)
        if wifi and wifi.mode == "hotspot" and wifi.hotspot:
            if self.is_on_the_wifi:
                return QrScreen(network.address or "", say("2. Scan. No page? Press Next"), leads_to=NO_PAGE)
            return QrScreen(wifi.hotspot, say("1. Join the Wi-Fi, then Next"), leads_to=JoinCode(is_on_the_wifi=True))
        if wifi and wifi.mode == "joined" and font.can_draw(wifi.name):
            return QrScreen(network.address or "", say("Scan on the Wi-Fi {name}", name=wifi.name))
        return QrScreen(network.address or "", say("Scan to join"))


@dataclass(frozen=True)
class CameraCode(Overlay):
    def screen(self, console: Console) -> Screen:
        network = console.status.network
        if network.why_no_code or not network.camera_address:
            return JoinCode().screen(console)
        return QrScreen(network.camera_address, say("Scan to be the camera"))


@dataclass(frozen=True)
class HostCode(Overlay):
    """It shows one invitation only. The next must not stand open for whoever else has a phone in their hand."""

    invitation: str

    def screen(self, console: Console) -> Screen:
        network = console.status.network
        if network.why_no_code or not network.host_invitation:
            return JoinCode().screen(console)
        if urlsplit(network.host_invitation).path != urlsplit(self.invitation).path:
            return NOW_HOST
        return QrScreen(network.host_invitation, say("Scan to be the host"))


@dataclass(frozen=True)
class WifiCode(Overlay):
    def screen(self, console: Console) -> Screen:
        code = console.status.network.wifi_code
        return QrScreen(code, say("Join the Wi-Fi")) if code else JoinCode().screen(console)


@dataclass(frozen=True)
class QrScreen(Screen):
    content: str
    caption: Phrase
    leads_to: Overlay | None = None

    def press(self, console: Console, button: Button) -> Console:
        if button is Button.NEXT:
            return console.replacing(self.leads_to) if self.leads_to else console.closing()
        return super().press(console, button)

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
        lines = canvas.wrap(self.caption, CAPTION_WIDTH, 5)
        for number, line in enumerate(lines):
            canvas.write(line, CAPTION_LEFT, min(18, 33 - 5 * len(lines)) + number * (LINE + 1))


def with_join_code(console: Console) -> Console:
    """While the Wi-Fi is being changed, that screen says so."""
    return _showing(console, JoinCode())


def with_wifi_outcome(console: Console, seen: WifiSeen) -> Console:
    """A change of the Wi-Fi has cut the phones off, so the OLED tells how it went: with the new code, or why not."""
    if why := seen.failure_words:
        return _showing(console, MessageScreen(say("Wi-Fi not changed"), why, CLOSE, is_notice=True))
    return with_join_code(console)


def _showing(console: Console, overlay: Overlay) -> Console:
    """Menus close, and unread notices stay beneath it."""
    return console.with_overlays(*notices_among(console.navigation.overlays), overlay)
