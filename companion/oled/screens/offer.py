"""The camera has seen dice that call for an option which the game does not have."""

from dataclasses import dataclass

from companion.game.actions import AnswerOffer
from companion.oled.buttons import Button
from companion.oled.canvas import Canvas
from companion.oled.console import Console, Screen
from companion.rules.phrase import say
from companion.rules.rule_sets.base import Option


@dataclass(frozen=True)
class OfferScreen(Screen):
    option: Option

    def press(self, console: Console, button: Button) -> Console:
        if button in (Button.NEXT, Button.FACE):
            return console.doing(AnswerOffer(is_taken=button is Button.NEXT))
        return super().press(console, button)

    def draw(self, canvas: Canvas) -> None:
        canvas.message(say("{option}?", option=self.option.title), self.option.description, say("Next: yes  Face: no"))
