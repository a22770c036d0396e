"""The standing bid, while the cups are down."""

from dataclasses import dataclass
from typing import Self

from companion.game.actions import CallBluff
from companion.game.evening import Evening
from companion.game.standing_bid import ShownBid, shown_bid
from companion.oled.buttons import Button
from companion.oled.canvas import TOP, Canvas
from companion.oled.console import Console, Screen
from companion.oled.dial import turn_dial
from companion.oled.words import Name, name_in, warning
from companion.rules.events import PlaceBid, Seat
from companion.rules.phrase import Phrase, say, say_n


@dataclass(frozen=True)
class BiddingScreen(Screen):
    seats: tuple[Seat, ...]
    bidder: Name
    shown: ShownBid
    next_places_it: bool  # where every bid is entered, Next makes a dialled bid the one to beat
    note: Phrase | None

    @classmethod
    def of(cls, evening: Evening) -> Self:
        game, shown = evening.game, shown_bid(evening.game)
        next_places_it = game.rules.strict and (shown.guessed or evening.record.bid_is_dialled)
        note = game.rules.round_title(game)
        if evening.record.game_below_dial.must_raise:
            note = say("Dice shown: raise")
        elif game.rules.strict and not note:
            note = say("Next: bid this") if next_places_it else say("{name}'s turn", name=name_in(game, game.turn))
        fault = warning(evening.devices)
        note = say("{note}  ⚠", note=note) if note and fault else note or fault
        return cls(game.seats, name_in(game, shown.player), shown, next_places_it, note)

    def press(self, console: Console, button: Button) -> Console:
        match button:
            case Button.BACK:
                return super().press(console, button)
            case Button.BLUFF:
                return console.doing(CallBluff())
            case Button.NEXT if self.next_places_it:
                return console.doing(PlaceBid(self.shown.player, self.shown.bid))
        return turn_dial(console, button)

    def draw(self, canvas: Canvas) -> None:
        bid = self.shown.bid
        canvas.both_ends(self.bidder, say_n("{n} die", "{n} dice", sum(seat.dice for seat in self.seats)), TOP)
        if self.note:
            canvas.count_of(bid.count, [bid.face], 16, scale=2)
            canvas.centre(self.note, 35)
        else:
            canvas.count_of(bid.count, [bid.face], 13)
        canvas.seats(self.seats, {self.shown.player})
