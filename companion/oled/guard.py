"""Keeps a press that was meant for one screen from acting on the screen that has just taken its place."""

from dataclasses import dataclass

from companion.game.evening import Phase
from companion.oled.buttons import Button, Press
from companion.oled.console import Console
from companion.oled.current import current_screen

DOUBLE_PRESS_SECONDS = 0.5
HABIT_SECONDS = 2.5  # somebody reaches for Next while the cups go down


@dataclass(frozen=True)
class Guard:
    """These buttons do nothing for so long, or until another is pressed."""

    buttons: frozenset[Button]
    seconds: float

    def stops(self, press: Press) -> bool:
        return press.button in self.buttons and press.kind != "hold"


def guard_after(before: Console, after: Console, press: Press | None) -> Guard | None:
    """The guard that a change of screen calls for. `press` is None where the camera or a phone has made the change."""
    if after.navigation.overlays or (press and press.button not in (Button.NEXT, Button.BLUFF)):
        return None
    phases = before.evening.phase, after.evening.phase
    if phases == (Phase.REVEAL, Phase.VERDICT):
        return Guard(frozenset(Button), DOUBLE_PRESS_SECONDS)
    if type(current_screen(before)) is type(current_screen(after)):
        return None
    has_moved_on = press is None and phases == (Phase.VERDICT, Phase.BIDDING)
    return Guard(frozenset({Button.NEXT}), HABIT_SECONDS if has_moved_on else DOUBLE_PRESS_SECONDS)
