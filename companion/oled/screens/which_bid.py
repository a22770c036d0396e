"""Setting or correcting the bid and the bidder when the cups are already up."""

from dataclasses import dataclass
from typing import Self

from companion.game.actions import ConfirmBid, Undo
from companion.game.evening import Evening
from companion.game.reveal import Reveal
from companion.game.standing_bid import ShownBid, shown_bid
from companion.game.steps import BidDialled
from companion.oled.buttons import Button
from companion.oled.canvas import LAST_LINE, TOP, Canvas
from companion.oled.console import Console, Screen
from companion.oled.dial import turn_dial
from companion.oled.words import Name, name_in
from companion.rules.phrase import say


@dataclass(frozen=True)
class WhichBidScreen(Screen):
    bidder: Name
    shown: ShownBid
    found: int | None  # the count for this bid
    may_change_bidder: bool

    @classmethod
    def of(cls, evening: Evening, reveal: Reveal) -> Self:
        game, shown = evening.game, shown_bid(evening.game)
        return cls(name_in(game, shown.player), shown, reveal.count, not game.rules.strict)

    def press(self, console: Console, button: Button) -> Console:
        if button is Button.BLUFF:
            return console.doing(ConfirmBid(self.shown.player, self.shown.bid)).setting_bid(False)
        if button is Button.BACK:  # it takes back what was dialled here, and otherwise only leaves
            has_entry = self.shown.guessed or isinstance(console.evening.record.step, BidDialled)
            return (console.doing(Undo()) if has_entry else console).setting_bid(False)
        return turn_dial(console, button).setting_bid(True)

    def draw(self, canvas: Canvas) -> None:
        canvas.both_ends(say("Which bid?"), "" if self.found is None else say("Count {n}", n=self.found), TOP)
        canvas.count_of(self.shown.bid.count, [self.shown.bid.face], 13)
        canvas.centre(self.bidder, 45)
        canvas.centre(say("Next: who  Bluff: OK") if self.may_change_bidder else say("Bluff: OK"), LAST_LINE)
