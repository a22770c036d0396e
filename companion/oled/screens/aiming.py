"""The pause while a phone aims the camera. Everybody at the table must know that phones can see it."""

from dataclasses import dataclass
from typing import Self

from companion.game.actions import Aim
from companion.game.advice import problem_words
from companion.game.inputs import AimingAdvice
from companion.oled.buttons import Button
from companion.oled.canvas import Canvas
from companion.oled.console import Console, Screen
from companion.oled.words import Words
from companion.rules.phrase import say


@dataclass(frozen=True)
class AimingScreen(Screen):
    advice: Words

    @classmethod
    def of(cls, aiming: AimingAdvice) -> Self:
        return cls(problem_words(aiming.problems[0]) if aiming.problems else "")

    def press(self, console: Console, button: Button) -> Console:
        return console.doing(Aim(False)) if button in (Button.NEXT, Button.BACK) else console

    def draw(self, canvas: Canvas) -> None:
        body = say("Phones can see the table. {advice}", advice=self.advice)
        canvas.message(say("Paused for aiming"), body, say("Next: play on"))
