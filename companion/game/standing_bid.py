"""The bid that the screens show, and the check that a round's entries fit the rules."""

from dataclasses import dataclass, replace
from functools import reduce

from companion.game.record import Record
from companion.rules.bid import Bid
from companion.rules.events import Challenge, PlaceBid, SeatId
from companion.rules.game import Game
from companion.rules.odds import SIDES
from companion.rules.play import apply
from companion.rules.track import Field, open_fields, smallest_raise


@dataclass(frozen=True)
class ShownBid:
    player: SeatId
    bid: Bid
    guessed: bool  # nobody has entered it: it is only where the dial starts, and is never paid on


def shown_bid(game: Game) -> ShownBid:
    """The standing bid or, where one is still due, a likely one."""
    if (last := game.last_bid) and not game.must_raise:
        return ShownBid(last.player, last.bid, guessed=False)
    lowest = smallest_raise(game) if game.bid else None
    return ShownBid(game.must_raise or game.turn, lowest or _likely_opening(game), guessed=True)


def _likely_opening(game: Game) -> Bid:
    """The count that an ordinary face is likeliest to reach."""
    ordinary = next(face for face in game.rules.faces if face != game.rules.wild_face(game))
    return Bid(max(1, round(game.dice_in_play * len(game.rules.counted_faces(game, ordinary)) / SIDES)), ordinary)


def dial_fields(record: Record) -> tuple[Field, ...]:
    """What the standing bid can be changed to. While the cups are down, the dial can also return to a placed bid."""
    below = record.game_below_dial
    return open_fields(below, with_standing_bid=not (below.must_raise or record.call))


def checked_round(record: Record) -> Game:
    """Plays this round's moves and its challenge through the rules, and gives the result. Raises `Refused`."""
    game = reduce(apply, record.game.moves, replace(record.game, moves=()))
    if record.call is None:
        return game
    shown, exact_by = shown_bid(game), record.call.exact_by
    if shown.guessed:
        game = apply(game, PlaceBid(shown.player, shown.bid))
    return apply(game, Challenge(exact_by or game.turn, exact=exact_by is not None))
