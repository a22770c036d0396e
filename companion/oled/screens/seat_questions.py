"""Asks before a change of seats that ends the game, and before one is taken back."""

from dataclasses import dataclass

from companion.game.actions import Action, SeatChange
from companion.game.evening import Evening
from companion.oled.buttons import Button
from companion.oled.canvas import Canvas
from companion.oled.console import Console, Overlay, Screen
from companion.oled.screens.lists import Change
from companion.oled.words import with_names
from companion.rules.phrase import Phrase, say


@dataclass(frozen=True)
class SeatQuestion(Screen, Overlay):
    title: Phrase
    body: Phrase
    action: Action  # for the answer yes

    def subject(self, evening: Evening) -> object:
        return evening.games.current and (evening.game.seats, evening.game.opener, evening.record.waiting)

    def screen(self, console: Console) -> Screen:
        return self

    def press(self, console: Console, button: Button) -> Console:
        return console.doing(self.action).with_overlays() if button is Button.NEXT else super().press(console, button)

    def draw(self, canvas: Canvas) -> None:
        canvas.message(self.title, self.body, say("Next: yes  Back: no"))


def changing_seats(action: SeatChange) -> Change:
    """Makes the change and closes every menu. If that would leave only one player, it asks first."""

    def change(console: Console) -> Console:
        changed = console.doing(action)
        if not (winner := changed.evening.record.winner_name):
            return changed.with_overlays()
        body = say("Only {name} is left then, and wins.", name=winner)
        return console.opening(SeatQuestion(say("End the game?"), with_names(body, changed.evening.game), action))

    return change
