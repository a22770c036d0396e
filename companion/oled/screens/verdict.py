"""Who pays, who is out, and who opens."""

from dataclasses import dataclass
from typing import Self

from companion.game.actions import Proceed
from companion.game.evening import Evening
from companion.oled import font
from companion.oled.buttons import Button
from companion.oled.canvas import WIDTH, Canvas, fitted
from companion.oled.console import Console, Screen
from companion.oled.words import name_in
from companion.rules.events import SeatId
from companion.rules.game import Verdict
from companion.rules.phrase import say


@dataclass(frozen=True)
class VerdictScreen(Screen):
    verdict: Verdict

    @classmethod
    def of(cls, evening: Evening) -> Self:
        played = evening.record.last_round
        assert played
        return cls(played.verdict)

    def press(self, console: Console, button: Button) -> Console:
        return console.doing(Proceed()) if button is Button.NEXT else super().press(console, button)

    def draw(self, canvas: Canvas) -> None:
        verdict = self.verdict
        canvas.whose_bid(name_in(verdict, verdict.bidder), verdict.bid, say("Count {n}", n=verdict.count))
        canvas.centre(verdict.why, 11)
        canvas.centre(self._payment(canvas), 20, 2)
        outcomes = (self._outcome(canvas, room) for room in range(100, 9, -6))
        canvas.centre(next((text for text in outcomes if font.width(text) <= WIDTH), self._outcome(canvas, 10)), 36)
        canvas.seats(verdict.seats, dict(verdict.lost))

    def _payment(self, canvas: Canvas) -> str:
        """Such as "Ben −2", cut to fit the big type."""
        verdict = self.verdict
        player, dice = verdict.lost[0] if verdict.lost else (verdict.challenger, 0)
        payer, change = canvas.spell(name_in(verdict, player)), f" {'−' if dice > 0 else '+'}{abs(dice)}"
        if len(verdict.lost) > 1:
            had_dice = {*dict(verdict.lost), *(seat.id for seat in verdict.seats if seat.dice)}
            all_but_one = len(verdict.lost) == len(had_dice) - 1
            payer = canvas.spell(say("The rest") if all_but_one else say("{n} pay", n=len(verdict.lost)))
        return fitted(payer, WIDTH - font.width(change, 2) - 2, 2, ".") + change

    def _outcome(self, canvas: Canvas, room: int) -> str:
        """Who is out and who opens or wins, with each name cut to `room` pixels."""
        verdict, out = self.verdict, self.verdict.eliminated

        def name(player: SeatId) -> str:
            return fitted(canvas.spell(name_in(verdict, player)), room, ending=".")

        parts = [say("{name} out", name=name(out[0]) if len(out) == 1 else len(out))] if out else []
        parts += [say("{name} wins", name=name(verdict.winner))] if verdict.winner else []
        parts += [say("{name} opens", name=name(verdict.opener))] if verdict.opener else []
        return " · ".join(map(canvas.spell, parts))
