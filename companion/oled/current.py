"""Which screen is on the OLED, and the way of a press to it."""

from dataclasses import replace
from functools import lru_cache

from PIL import Image

from companion.game.advice import FAULTS
from companion.game.evening import Evening, Phase
from companion.game.inputs import Notice
from companion.game.reveal import current_reveal
from companion.game.standing_bid import shown_bid
from companion.game.steps import BidConfirmed
from companion.language import catalogue
from companion.oled.buttons import Press
from companion.oled.canvas import Canvas
from companion.oled.console import Console, Screen
from companion.oled.screens.aiming import AimingScreen
from companion.oled.screens.bidding import BiddingScreen
from companion.oled.screens.count import CountScreen
from companion.oled.screens.menus import MainMenu
from companion.oled.screens.message import CLOSE, MessageScreen
from companion.oled.screens.resume import ResumeScreen
from companion.oled.screens.setup import SetupScreen
from companion.oled.screens.verdict import VerdictScreen
from companion.oled.screens.watching import WatchingScreen
from companion.oled.screens.which_bid import WhichBidScreen
from companion.oled.screens.winner import WinnerScreen
from companion.rules.phrase import Refused, say


def current_screen(console: Console) -> Screen:
    evening, navigation = console.evening, console.navigation
    if evening.camera.aiming:
        return AimingScreen.of(evening.camera.aiming)
    if navigation.overlays:
        return navigation.overlays[-1].screen(evening)
    match evening.phase:
        case Phase.RESUME:
            return ResumeScreen.of(evening)
        case Phase.SETUP:
            return SetupScreen.of(evening, navigation.setup_row)
        case Phase.BIDDING:
            return BiddingScreen.of(evening)
        case Phase.REVEAL:
            reveal = current_reveal(evening)
            if navigation.is_setting_bid or shown_bid(evening.game).guessed:
                return WhichBidScreen.of(evening, reveal)
            return WatchingScreen.of(evening, reveal) if reveal.count is None else CountScreen.of(evening, reveal)
        case Phase.VERDICT:
            return VerdictScreen.of(evening)
        case Phase.WON:
            return WinnerScreen.of(evening)


@lru_cache(maxsize=8)
def draw(screen: Screen, language: str) -> Image.Image:
    canvas = Canvas(catalogue(language))
    screen.draw(canvas)
    return canvas.image


def on_press(console: Console, press: Press) -> Console:
    if press.kind == "hold" and not console.evening.camera.aiming:
        return console.with_overlays() if console.navigation.overlays else console.opening(MainMenu())
    try:
        after = current_screen(console).press(console, press.button)
    except Refused as refusal:
        return console.opening(MessageScreen(say("Not possible"), refusal.why, CLOSE))
    return _at_start_of_phase(after) if after.evening.phase is not console.evening.phase else after


def on_notice(console: Console, notice: Notice) -> Console:
    """Shows a notice. Menus close, and earlier notices stay beneath it."""
    earlier = [each for each in console.navigation.overlays if isinstance(each, MessageScreen) and each.is_notice]
    message = MessageScreen(FAULTS[notice.part], notice.detail, CLOSE, is_notice=True)
    return console.with_overlays(*(each for each in earlier if each != message), message)


def after_outside_change(console: Console, evening: Evening) -> Console:
    """The console after a phone or the camera has changed the evening: what is outdated by that closes."""
    before, after = console.evening, replace(console, evening=evening)
    overlays = console.navigation.overlays
    if evening.phase is not before.phase:
        notices = (each for each in overlays if isinstance(each, MessageScreen) and each.is_notice)
        return _at_start_of_phase(after.with_overlays(*notices))
    if evening.phase is Phase.REVEAL and evening.record is not before.record and evening.record.step == BidConfirmed():
        after = after.setting_bid(False)
    return after.with_overlays(*(each for each in overlays if each.subject(evening) == each.subject(before)))


def _at_start_of_phase(console: Console) -> Console:
    return console.with_navigation(replace(console.navigation, setup_row=0, is_setting_bid=False))
