"""The count, for the players to accept or correct."""

from dataclasses import dataclass
from typing import Self

from companion.game.actions import Proceed, SetCount
from companion.game.evening import Evening
from companion.game.reveal import Reveal
from companion.game.standing_bid import shown_bid
from companion.oled.buttons import RISE, Button
from companion.oled.canvas import LAST_LINE, Canvas
from companion.oled.console import Console, Screen
from companion.oled.words import Name, name_in
from companion.rules.bid import Bid, bid_face_first
from companion.rules.phrase import Phrase, say


@dataclass(frozen=True)
class CountScreen(Screen):
    bidder: Name
    bid: Bid
    count: int
    counted_faces: tuple[str, ...]
    source: Phrase

    @classmethod
    def of(cls, evening: Evening, reveal: Reveal) -> Self:
        assert reveal.count is not None
        shown = shown_bid(evening.game)
        has_doubt = any(sighting.problem for sighting in reveal.sightings)
        source = say("By hand") if reveal.by_hand else say("Check it!") if has_doubt else say("Camera")
        faces = bid_face_first(reveal.counted_faces, shown.bid)
        return cls(name_in(evening.game, shown.player), shown.bid, reveal.count, faces, source)

    def press(self, console: Console, button: Button) -> Console:
        match button:
            case Button.FACE:
                return console.setting_bid(True)
            case Button.NEXT:
                return console.doing(Proceed())
            case Button.UP | Button.DOWN:
                count = max(0, min(self.count + RISE[button], console.evening.game.dice_in_play))
                return console if count == self.count else console.doing(SetCount(count, dialled=True))
        return super().press(console, button)

    def draw(self, canvas: Canvas) -> None:
        canvas.whose_bid(self.bidder, self.bid, self.source)
        canvas.count_of(self.count, self.counted_faces, 13)
        canvas.centre(say("▲▼ count  Face: bid"), 44)
        canvas.centre(say("Next: verdict"), LAST_LINE)
