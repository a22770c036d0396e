"""The end of a game."""

from dataclasses import dataclass
from typing import Self

from companion.game.actions import NewGame, Proceed
from companion.game.evening import Evening
from companion.oled.buttons import Button
from companion.oled.canvas import LAST_LINE, TOP, WIDTH, Canvas
from companion.oled.console import Console, Screen
from companion.oled.words import Name, name_in
from companion.rules.phrase import say


@dataclass(frozen=True)
class WinnerScreen(Screen):
    winner: Name

    @classmethod
    def of(cls, evening: Evening) -> Self:
        assert evening.game.winner
        return cls(name_in(evening.game, evening.game.winner))

    def press(self, console: Console, button: Button) -> Console:
        if button is Button.NEXT:
            return console.doing(Proceed())
        return console.doing(NewGame()) if button is Button.FACE else super().press(console, button)

    def draw(self, canvas: Canvas) -> None:
        canvas.centre(say("★ The winner ★"), TOP)
        canvas.centre(canvas.short(self.winner, WIDTH, 2), 14, 4)
        canvas.centre(say("Next: rematch"), 46)
        canvas.centre(say("Face: new game"), LAST_LINE)
