"""The screens of the first boot's guide. Each kind has a class of its own, so that the guard stops a double press."""

from dataclasses import dataclass, replace

from companion.game.actions import Aim, SetLanguage
from companion.oled.buttons import Button, Press
from companion.oled.canvas import TOP, Canvas
from companion.oled.console import Console, Screen
from companion.oled.guide import TRIES, Guide, GuideStep
from companion.oled.screens.lists import next_choice
from companion.oled.screens.menus import MainMenu
from companion.rules.phrase import Phrase, say
from companion.status.faults import FAULT_TITLES

NAMES = {
    Button.UP: say("Up"),
    Button.DOWN: say("Down"),
    Button.FACE: say("Face"),
    Button.NEXT: say("Next"),
    Button.BLUFF: say("Bluff"),
    Button.BACK: say("Back"),
}
SKIP = say("Hold Back: skip")
GOING_ON = (Button.NEXT, Button.BLUFF)  # either, since one may be dead


def guide_screen(guide: Guide, console: Console) -> Screen:
    evening = console.evening
    match guide.step:
        case GuideStep.WELCOME:
            language = next_choice(list(evening.languages), evening.preferences.language)
            return WelcomeScreen(guide, language, evening.languages[language], console.status.fault_in("buttons"))
        case GuideStep.BUTTONS:
            return ButtonTestScreen(guide)
        case GuideStep.RESULT:
            return ButtonResultScreen(guide, leads_to_aiming=guide.is_first_boot and evening.devices.has_camera)
        case GuideStep.READY:
            return ReadyScreen(guide)


def on_long_press(console: Console, guide: Guide, press: Press) -> Console:
    """A held Back skips the guide, unless Back is being tested. A held Up or Down was counted when it went down."""
    if press.kind != "hold":
        return console
    if guide.asked is Button.BACK:
        return console.with_guide(guide.answered())
    left = _leaving(console, guide)
    return left.opening(MainMenu()) if guide.step is GuideStep.READY else left  # as that screen says


def _leaving(console: Console, guide: Guide) -> Console:
    """After an unanswered button it is not remembered, so that it comes again once the wires have been mended."""
    evening = console.evening
    if guide.is_first_boot and not guide.unanswered:
        evening = evening.with_preferences(replace(evening.preferences, has_seen_guide=True))
    return replace(console, evening=evening).with_guide(None)


@dataclass(frozen=True)
class WelcomeScreen(Screen):
    guide: Guide
    other_language: str
    its_name: str
    why_no_buttons: Phrase | None

    def press(self, console: Console, button: Button) -> Console:
        if button is Button.FACE:
            return console.doing(SetLanguage(self.other_language))
        return console.with_guide(self.guide.testing())

    def draw(self, canvas: Canvas) -> None:
        if self.why_no_buttons:
            canvas.message(FAULT_TITLES["buttons"], self.why_no_buttons, None)
            return
        canvas.centre(say("Welcome"), 4, 2)
        canvas.centre(say("Next: test the buttons"), 27)
        canvas.centre(say("Face: {language}", language=self.its_name), 38)
        canvas.hint(SKIP)


@dataclass(frozen=True)
class ButtonTestScreen(Screen):
    guide: Guide

    def press(self, console: Console, button: Button) -> Console:
        return console.with_guide(self.guide.after(button))

    def draw(self, canvas: Canvas) -> None:
        guide = self.guide
        assert guide.asked
        canvas.both_ends(say("Press this button"), f"{guide.tested + 1}/{len(Button)}", TOP)
        canvas.centre(NAMES[guide.asked], 15, 3)
        if guide.others:
            canvas.centre(say("That was {button}", button=canvas.spell(NAMES[guide.others[-1]])), 44)
            canvas.hint(say("{n}× more: pass over it", n=TRIES - len(guide.others)))
        else:
            canvas.hint(say("Dead? Press another"))


@dataclass(frozen=True)
class ButtonResultScreen(Screen):
    guide: Guide
    leads_to_aiming: bool

    def press(self, console: Console, button: Button) -> Console:
        if button is self.guide.asked:
            return console.with_guide(self.guide.answered())
        if button is Button.FACE:
            return console.with_guide(self.guide.testing())
        if button not in GOING_ON:
            return console
        if not self.guide.is_first_boot:
            return console.with_guide(None)
        console = console.with_guide(replace(self.guide, step=GuideStep.READY))
        return console.doing(Aim(True)) if self.leads_to_aiming else console

    def draw(self, canvas: Canvas) -> None:
        if asked := self.guide.asked:
            names = ", ".join(canvas.spell(NAMES[button]) for button in self.guide.unanswered)
            body = say("No answer: {buttons}. Still none? Power off, check the wires.", buttons=names)
            going_on = Button.BLUFF if Button.NEXT in self.guide.unanswered else Button.NEXT
            hint = say("{button}: go on", button=canvas.spell(NAMES[going_on]))
            canvas.message(say("Press {button}", button=canvas.spell(NAMES[asked])), body, hint)
        elif self.leads_to_aiming:
            body = say("Now the camera. Put a die where each cup will stand, and aim until it sees them all.")
            canvas.message(say("All buttons work"), body, say("Next: aim"))
        else:
            canvas.message(say("All buttons work"), "", say("Next: go on  Face: again"))


@dataclass(frozen=True)
class ReadyScreen(Screen):
    guide: Guide

    def press(self, console: Console, button: Button) -> Console:
        if button is Button.BACK and console.evening.devices.has_camera:
            return console.doing(Aim(True))
        return _leaving(console, self.guide) if button in GOING_ON else console

    def draw(self, canvas: Canvas) -> None:
        body = say("Hold Back for the menu. It has aiming, phones and power off.")
        canvas.message(say("Ready to play"), body, say("Next: choose the players"))
