"""Carries out bids, shown dice, the challenge, and the way into the next round or out of the game.

`standing_bid.py` explains how a bid is placed, dialled and corrected.
"""

from companion.game.actions import CallBluff, ChangeBid, ConfirmBid, DialBid, EndGame, NoteOnes, Proceed
from companion.game.effects import Sound
from companion.game.evening import NOT_NOW, Evening, Phase
from companion.game.record import steps
from companion.game.record.game_record import Reopened
from companion.game.reports import CupsDown
from companion.game.round.counting import settle_if_sure
from companion.game.round.questions import may_note_ones
from companion.game.round.standing_bid import callers_to_choose, shown_bid
from companion.rules.bid import Bid
from companion.rules.events import End, PlaceBid, ShowDice
from companion.rules.game import Game
from companion.rules.phrase import Refused
from companion.rules.play import apply


def _as_move(evening: Evening, action: PlaceBid | DialBid | ConfirmBid) -> PlaceBid:
    """The bid with the face that the rules know it by: a 6 may stand for the star."""
    return PlaceBid(action.player, Bid(action.bid.count, evening.game.rules.bid_face(action.bid.face)))


def place(evening: Evening, action: PlaceBid) -> Evening:
    """Adds a bid that was entered whole, as on a phone."""
    return evening.taking(steps.BidPlaced(_as_move(evening, action)))


def dial(evening: Evening, action: DialBid | ConfirmBid) -> Evening:
    """Makes this the standing bid, in place of one that is still being dialled."""
    move = _as_move(evening, action)
    if evening.game.moves[-1:] == (move,):
        return evening
    return evening.taking(dialled_step(evening.record.game_below_dial, move))


def dialled_step(below: Game, move: PlaceBid) -> steps.BidDialled:
    """The step that dials a bid on top of the game `below`. If that has the same bid, only its bidder changes."""
    if move.bid == below.bid and not below.must_raise:
        return steps.BidDialled(move, len(below.moves) - 1, is_placed=True)
    return steps.BidDialled(move, len(below.moves))


def change(evening: Evening, _: ChangeBid) -> Evening:
    """Begins a correction of the challenged bid. It dials that bid unchanged, which holds back the verdict."""
    record, moves = evening.record, evening.game.moves
    shown = shown_bid(record.game)
    if shown.guessed or record.bid_is_open:
        return evening
    move = PlaceBid(shown.player, shown.bid)
    return evening.taking(steps.BidDialled(move, len(moves) - 1, is_placed=not record.bid_is_dialled))


def confirm(evening: Evening, action: ConfirmBid) -> Evening:
    """Sets the challenged bid and ends its correction. If a sure count was waiting for that, the verdict follows."""
    dialled = dial(evening, action)
    record = dialled.record
    is_checked_again = record.reopened is Reopened.AT_BID
    is_unconfirmed = record.bid_is_open or is_checked_again or record.bid_is_seen or record.bid_doubt
    is_news = is_unconfirmed or record.tally.for_bid(record.game.bid) != record.tally
    # Players who undo a verdict and change the camera's bid have found the mistake, so the new verdict needs no press.
    is_mended = record.bid_is_open and is_checked_again
    return settle_if_sure(dialled.taking(steps.BidConfirmed()) if is_news else dialled, even_again=is_mended)


def show_dice(evening: Evening, action: ShowDice) -> Evening:
    return evening.taking(steps.DiceShown(ShowDice(action.player, evening.game.rules.die_faces(action.faces))))


def _as_call(evening: Evening, action: CallBluff) -> steps.Called:
    """The step for a call. If only one player can call, it names nobody, and so stays right if the bidder changes."""
    is_implied = callers_to_choose(evening.record, exact=action.exact) == (action.by,)
    return steps.Called(None if is_implied else action.by, action.exact)


def call_bluff(evening: Evening, action: CallBluff) -> Evening:
    return evening.taking(_as_call(evening, action)).causing(Sound.CHALLENGE)


def change_call(evening: Evening, action: CallBluff) -> Evening:
    """With the cups up, corrects who has called, and whether it was Bluff or exact."""
    call, known = _as_call(evening, action), evening.record.call
    if known and (call.by, call.exact) == (known.by, known.exact):
        raise Refused(NOT_NOW)
    return settle_if_sure(evening.taking(call))


def note_ones(evening: Evening, action: NoteOnes) -> Evening:
    """Takes the players' word on whether this round has had a bid on ones."""
    if not may_note_ones(evening.game):
        raise Refused(NOT_NOW)
    noted = evening.taking(steps.OnesNoted(action.were_bid))
    # If that has dropped a count by hand, the picture which it overruled is not paid on unasked.
    return noted if evening.record.tally.by_hand else settle_if_sure(noted)


def follow_the_cups(evening: Evening, cups: CupsDown) -> Evening:
    """Begins the next round when the cups go down after a verdict. A late report or a won game changes nothing."""
    games = evening.games
    # After a restart, players may roll again without first accepting the game that is on offer.
    is_offered = evening.phase is Phase.RESUME and evening.record.verdict_showing
    if not (evening.phase is Phase.VERDICT or is_offered) or evening.game.winner:
        return evening
    assert games.current and evening.game.verdict
    is_meant = (cups.game, cups.round) == (games.number(games.current), evening.game.verdict.round)
    return evening.taking(steps.Continued()) if is_meant else evening


def next_round(evening: Evening, _: Proceed) -> Evening:
    continued = evening.taking(steps.Continued())
    return continued.causing(Sound.WINNER) if evening.game.winner else continued


def end_game(evening: Evening, _: EndGame) -> Evening:
    """Ends a game that is played for points."""
    apply(evening.game, End())  # raises `Refused` if the game cannot be ended
    return evening.taking(steps.Ended()).causing(Sound.WINNER)
