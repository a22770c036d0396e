"""Bids, shown dice, the challenge, and the way into the next round."""

from companion.game import steps
from companion.game.actions import CallBluff, ChangeBid, ConfirmBid, DialBid, Proceed
from companion.game.counting import settle_if_sure
from companion.game.effects import Sound
from companion.game.evening import NOT_NOW, Evening, Phase
from companion.game.hands_free import was_read_from_board
from companion.game.inputs import CupsDown
from companion.game.standing_bid import shown_bid
from companion.rules.bid import Bid
from companion.rules.events import PlaceBid, ShowDice
from companion.rules.game import Game
from companion.rules.phrase import Refused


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


def change(evening: Evening, _: ChangeBid) -> Evening:
    """Dials the standing bid as it is, so that the record knows that it is being changed."""
    record, moves = evening.record, evening.game.moves
    shown = shown_bid(record.game)
    if shown.guessed or record.bid_is_open:
        return evening
    move = PlaceBid(shown.player, shown.bid)
    return evening.taking(steps.BidDialled(move, len(moves) - 1, is_placed=not record.bid_is_dialled))


def confirm(evening: Evening, action: ConfirmBid) -> Evening:
    """Sets the bid with the cups up, and ends that entry. A sure count that has waited for it is then settled."""
    dialled = dial(evening, action)
    record = dialled.record
    is_unconfirmed = record.bid_is_open or record.bid_is_reopened or record.bid_is_seen or record.bid_doubt
    is_news = is_unconfirmed or record.tally.for_bid(record.game.bid) != record.tally
    # Whoever opens a verdict and changes the camera's bid has found its mistake, and wants the new verdict.
    is_mended = record.bid_is_open and was_read_from_board(record)
    return settle_if_sure(dialled.taking(steps.BidConfirmed()) if is_news else dialled, even_again=is_mended)


def show_dice(evening: Evening, action: ShowDice) -> Evening:
    return evening.taking(steps.DiceShown(ShowDice(action.player, evening.game.rules.die_faces(action.faces))))


def call_bluff(evening: Evening, action: CallBluff) -> Evening:
    return evening.taking(steps.Called(action.exact_by)).causing(Sound.CHALLENGE)


def change_call(evening: Evening, action: CallBluff) -> Evening:
    call = steps.Called(action.exact_by)
    if call == evening.record.call:
        raise Refused(NOT_NOW)
    return evening.taking(call)


def follow_the_cups(evening: Evening, cups: CupsDown) -> Evening:
    """Begins the next round, if the verdict that is meant is still showing. A game's last verdict stays."""
    games = evening.games
    if evening.phase is not Phase.VERDICT or evening.game.winner:
        return evening
    assert games.current and evening.game.verdict
    is_meant = (cups.game, cups.round) == (games.number(games.current), evening.game.verdict.round)
    return evening.taking(steps.Continued()) if is_meant else evening


def next_round(evening: Evening, _: Proceed) -> Evening:
    continued = evening.taking(steps.Continued())
    return continued.causing(Sound.WINNER) if evening.game.winner else continued
