"""The pause while the camera is aimed. Everybody at the table must know that phones can see it."""

from dataclasses import dataclass
from typing import Self

from PIL import Image

from companion.game.actions import Aim
from companion.game.advice import FINDINGS
from companion.game.reports import SKETCH_SIZE, AimingAdvice
from companion.oled.buttons import Button
from companion.oled.canvas import LINE, WIDTH, Canvas
from companion.oled.console import Console, Screen
from companion.rules.phrase import Phrase, say, say_n
from companion.status import Status
from companion.status.faults import FAULT_TITLES

SKETCH_TOP, ADVICE_LEFT = 12, SKETCH_SIZE[0] + 3
DONE = say("Next: done")


@dataclass(frozen=True)
class AimingScreen(Screen):
    aiming: AimingAdvice
    has_page: bool
    why_no_camera: Phrase | None

    @classmethod
    def of(cls, aiming: AimingAdvice, status: Status) -> Self:
        return cls(aiming, status.network.address is not None, status.fault_in("camera"))

    def press(self, console: Console, button: Button) -> Console:
        return console.doing(Aim(False)) if button in (Button.NEXT, Button.BACK) else console

    def draw(self, canvas: Canvas) -> None:
        aiming, title = self.aiming, say("Aiming: phones can watch") if self.has_page else say("Aim the camera")
        if self.why_no_camera:
            canvas.message(FAULT_TITLES["camera"], self.why_no_camera, DONE)
            return
        canvas.message(title, "" if aiming.frame_size else say("The camera is starting."), DONE)
        if not aiming.frame_size:
            return
        if aiming.sketch:
            canvas.image.paste(Image.frombytes("1", SKETCH_SIZE, aiming.sketch), (0, SKETCH_TOP))
        advice = FINDINGS[aiming.problems[0]][0] if aiming.problems else say("All seen? Then it is good")
        count = "" if aiming.is_veiled else canvas.spell(say_n("{n} die", "{n} dice", aiming.dice))
        for number, line in enumerate([count, *canvas.wrap(advice, WIDTH - ADVICE_LEFT, 3)]):
            canvas.write(line, ADVICE_LEFT, SKETCH_TOP + 1 + number * (LINE + 1))
