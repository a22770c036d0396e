"""Bids, shown dice and the challenge."""

from companion.game import steps
from companion.game.actions import CallBluff, ConfirmBid, DialBid, Proceed
from companion.game.effects import Sound
from companion.game.evening import Evening
from companion.rules.bid import Bid
from companion.rules.events import PlaceBid, ShowDice
from companion.rules.game import Game


def _as_move(evening: Evening, action: PlaceBid | DialBid | ConfirmBid) -> PlaceBid:
    """The bid with the face that the rules know it by: a 6 may stand for the star."""
    return PlaceBid(action.player, Bid(action.bid.count, evening.game.rules.bid_face(action.bid.face)))


def place(evening: Evening, action: PlaceBid) -> Evening:
    return evening.taking(steps.BidPlaced(_as_move(evening, action)))


def dial(evening: Evening, action: DialBid | ConfirmBid) -> Evening:
    move = _as_move(evening, action)
    if evening.game.moves[-1:] == (move,):
        return evening
    return evening.taking(dialled_step(evening.record.game_below_dial, move))


def dialled_step(below: Game, move: PlaceBid) -> steps.BidDialled:
    """The step that puts this bid on top of that game's or, if it is the same bid, gives that one to this player."""
    if move.bid == below.bid and not below.must_raise:
        return steps.BidDialled(move, len(below.moves) - 1, is_placed=True)
    return steps.BidDialled(move, len(below.moves))


def confirm(evening: Evening, action: ConfirmBid) -> Evening:
    """Sets the bid with the cups up, and ends that entry. It takes no step if the bid was only looked at."""
    dialled = dial(evening, action)
    record = dialled.record
    is_news = isinstance(record.step, steps.BidDialled) or record.tally.for_bid(record.game.bid) != record.tally
    return dialled.taking(steps.BidConfirmed()) if is_news else dialled


def show_dice(evening: Evening, action: ShowDice) -> Evening:
    return evening.taking(steps.DiceShown(ShowDice(action.player, evening.game.rules.die_faces(action.faces))))


def call_bluff(evening: Evening, action: CallBluff) -> Evening:
    return evening.taking(steps.Called(action.exact_by)).causing(Sound.CHALLENGE)


def next_round(evening: Evening, _: Proceed) -> Evening:
    continued = evening.taking(steps.Continued())
    return continued.causing(Sound.WINNER) if evening.game.winner else continued
