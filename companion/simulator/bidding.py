"""How the bench's players bid. Each knows their own dice and no others."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace

from companion.game.advice import NO_BID_SEEN
from companion.game.record import Record
from companion.rules.bid import Bid, count_of
from companion.rules.game import Game
from companion.rules.odds import chance_with_doubles
from companion.rules.track import open_fields

SAFE_OPENING = (0.6, 0.85)  # an opener wants a chance of holding that lies in this range
BOLDNESS = 0.2  # by so much a player may overrate a raise


def as_bid(record: Record) -> Game:
    """The game without a bid that the referee only offers, because the bet die lay there when the cups went up."""
    game = record.game
    return replace(game, moves=game.moves[:-1]) if game.bid and record.bid_doubt == NO_BID_SEEN else game


def choose_bid(game: Game, own: Sequence[str], can_bid: Callable[[Bid], bool], luck: random.Random) -> Bid | None:
    """The bid of a player who holds the faces `own`, or None for a challenge."""

    def odds(bid: Bid) -> float:
        counted = game.rules.counted_faces(game, bid.face)
        missing = bid.count - count_of(own, counted)
        doubles = max(0, game.most_double_dice - 1)
        return float(chance_with_doubles(max(missing, 0), game.dice_in_play - len(own), doubles, len(counted)))

    legal = (Bid(field.count, face) for field in open_fields(game) for face in field.faces)
    bids = [bid for bid in legal if bid.count <= game.highest_count and can_bid(bid)]
    if not bids:
        return None
    if game.bid is None:
        wanted = luck.uniform(*SAFE_OPENING)
        ordinary = [bid for bid in bids if bid.face != game.rules.wild_face(game)]
        return min(ordinary or bids, key=lambda bid: (abs(odds(bid) - wanted), luck.random()))
    best = max(bids, key=odds)
    return best if odds(best) + luck.uniform(0, BOLDNESS) > 1 - odds(game.bid) else None
