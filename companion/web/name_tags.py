"""Which names stand on a reveal's photo, and where."""

from collections.abc import Sequence
from typing import Any

from companion.game.players.arrangements import Hand, centre_of
from companion.game.round.tally import Sighting
from companion.rules.events import Seat


def hands_in(sighting: Sighting, seats: Sequence[Seat], index: int, by_cup: bool) -> list[tuple[Seat, Hand]]:
    """The hands with their owners. By cup, a sighting is one player's.

    While a hand does not fit its place there are none or, once players have corrected the picture, those that fit.
    """
    if by_cup:
        hands = [(seat, sighting.dice) for seat in seats[index : index + 1] if "same-cup" not in str(sighting.problem)]
    else:
        hands = [(seat, hand) for seat in seats if (hand := tuple(d for d in sighting.dice if d.seat == seat.id))]
    whole = [(seat, hand) for seat, hand in hands if len(hand) == seat.dice]
    return whole if whole == hands or sighting.is_corrected else []


def name_tag(name: str, hand: Hand) -> dict[str, Any]:
    top, bottom = min(die.y - die.size for die in hand), max(die.y + die.size * 0.7 for die in hand)
    return {"name": name, "x": round(centre_of(hand).real), "top": round(top), "bottom": round(bottom)}
