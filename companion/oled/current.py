"""Which screen is on the OLED, and the way of a press to it."""

from dataclasses import replace
from functools import lru_cache

from PIL import Image

from companion.game.actions import StopTeaching
from companion.game.evening import Evening, Phase
from companion.game.players.places_view import current_roll_call
from companion.game.record.undo_words import undo_offer
from companion.game.round.reveal import current_reveal
from companion.game.round.standing_bid import is_bid_asked
from companion.language import catalogue
from companion.oled.buttons import Button, Press
from companion.oled.canvas import Canvas
from companion.oled.console import Console, Screen
from companion.oled.recording_badge import with_badge
from companion.oled.screens.aiming import AimingScreen
from companion.oled.screens.bidding import BiddingScreen
from companion.oled.screens.count import CountScreen
from companion.oled.screens.guide import guide_screen, on_long_press
from companion.oled.screens.mending import with_mending_told
from companion.oled.screens.menus import MainMenu
from companion.oled.screens.message import CLOSE, MessageScreen, notices_among
from companion.oled.screens.offer import OfferScreen
from companion.oled.screens.points import PointsScreen
from companion.oled.screens.question import QuestionScreen, question_to_show
from companion.oled.screens.resume import ResumeScreen
from companion.oled.screens.roll_call import RollCallScreen
from companion.oled.screens.setup import SetupScreen
from companion.oled.screens.teaching import TeachingOutcome, lesson_screen
from companion.oled.screens.verdict import VerdictScreen
from companion.oled.screens.watching import WatchingScreen
from companion.oled.screens.which_bid import WhichBidScreen
from companion.oled.screens.winner import WinnerScreen
from companion.rules.phrase import Refused, say
from companion.status.faults import FAULT_TITLES, Notice


def current_screen(console: Console) -> Screen:
    evening, navigation = console.evening, console.navigation
    if evening.camera.aiming:
        return AimingScreen.of(evening.camera.aiming, console.status)
    if evening.teaching.lesson:
        return lesson_screen(evening.teaching.lesson)
    if navigation.overlays:
        return navigation.overlays[-1].screen(console)
    match evening.phase:
        case Phase.RESUME:
            return ResumeScreen.of(evening)
        case Phase.SETUP if navigation.guide:
            return guide_screen(navigation.guide, console)
        case Phase.SETUP:
            return SetupScreen.of(console)
        case Phase.BIDDING if call := current_roll_call(evening):
            return RollCallScreen.of(evening, call)
        case Phase.BIDDING:
            return BiddingScreen.of(console)
        case Phase.REVEAL:
            reveal = current_reveal(evening)
            if is_bid_asked(evening.record):
                return WhichBidScreen.of(console, reveal)
            if reveal.offer:
                return OfferScreen(reveal.offer)
            if question := question_to_show(console):
                return QuestionScreen.of(console, question, reveal)
            return WatchingScreen.of(evening, reveal) if reveal.count is None else CountScreen.of(evening, reveal)
        case Phase.VERDICT:
            return VerdictScreen.of(evening)
        case Phase.WON:
            return PointsScreen.of(evening) if evening.game.was_ended else WinnerScreen.of(evening)


@lru_cache(maxsize=8)
def draw(screen: Screen, language: str, is_recording: bool = False) -> Image.Image:
    canvas = Canvas(catalogue(language))
    screen.draw(canvas)
    return with_badge(canvas.image) if is_recording else canvas.image


def on_press(console: Console, press: Press) -> Console:
    if press.kind == "hold" and console.evening.teaching.lesson:
        return console.doing(StopTeaching())
    guide = console.navigation.guide
    if guide and press.kind != "press" and not (console.navigation.overlays or console.evening.camera.aiming):
        return on_long_press(console, guide, press)
    if press.kind == "hold" and not console.evening.camera.aiming:
        return console.with_overlays() if console.navigation.overlays else console.opening(MainMenu())
    screen = current_screen(console)
    if press.kind == "repeat" and isinstance(screen, VerdictScreen | QuestionScreen):  # it was down before they came
        return console
    if press.button is not Button.NEXT:
        console = console.with_navigation(replace(console.navigation, turn_ended_on=None))
    try:
        after = screen.press(console, press.button)
    except Refused as refusal:
        return console.opening(MessageScreen(say("Not possible"), refusal.why, CLOSE))
    is_undo = press.button is Button.BACK and after.evening.games.current is not console.evening.games.current
    if is_undo and (offer := undo_offer(console.evening)) and (offer.change_of_seats or offer.drops_more):
        after = after.opening(MessageScreen(say("Taken back"), offer.change_of_seats or offer.words, CLOSE))
    # A row of the menu has no room to say what it drops. Once the game is over, that no longer matters.
    loss = after.evening.loss if console.navigation.overlays and after.evening.phase is not Phase.WON else None
    if loss and loss is not console.evening.loss:
        after = after.opening(MessageScreen(say("Please note"), loss, CLOSE, is_notice=True))
    return _without_outdated_choices(after, console.evening)


def on_notice(console: Console, notice: Notice) -> Console:
    """Shows a notice. Menus close, and earlier notices stay beneath it."""
    earlier = notices_among(console.navigation.overlays)
    message = MessageScreen(FAULT_TITLES[notice.part], notice.detail, CLOSE, is_notice=True)
    return console.with_overlays(*(each for each in earlier if each != message), message)


def after_outside_change(console: Console, evening: Evening) -> Console:
    """The console after a phone or the camera has changed the evening: what is outdated by that closes."""
    before, overlays = console.evening, console.navigation.overlays
    after = _without_outdated_choices(replace(console, evening=evening), before)
    if evening.games.current is not before.games.current and evening.games.current and evening.record.bid_is_seen:
        # Nobody reaches for Next while they play on the board, so this message would hide every bid.
        overlays = tuple(each for each in overlays if not isinstance(each, TeachingOutcome))
    # The cups may go down while somebody corrects the dice in the menu.
    if evening.phase is before.phase or (before.phase, evening.phase) == (Phase.VERDICT, Phase.BIDDING):
        kept = [each for each in overlays if each.subject(evening) == each.subject(before)]
    else:
        kept = notices_among(overlays)
    return with_mending_told(after.with_overlays(*kept), before)


def _without_outdated_choices(console: Console, before: Evening) -> Console:
    """Forgets the set-up's screen in a new phase, the question at any step, and the bidder unless cups are up."""
    evening, navigation = console.evening, console.navigation
    if evening.phase is not before.phase:
        navigation = replace(navigation, guide=None, setup_row=0, turn_ended_on=None)
    if evening.games.current is not before.games.current:
        navigation = replace(navigation, first_choice=None)
    is_same_round = evening.phase is Phase.REVEAL or evening.games.current is before.games.current
    return console.with_navigation(navigation if is_same_round else replace(navigation, to_bid=None))
