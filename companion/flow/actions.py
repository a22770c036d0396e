"""Carries out what a player asks for, by phone or by button."""

from dataclasses import replace

from companion.flow import counting, games
from companion.flow.dial import is_raise, shown_call
from companion.flow.state import Stage, State
from companion.messages import actions
from companion.messages.effects import Sound
from companion.messages.inputs import Advised
from companion.messages.steps import Call, Called, Continued, Moved
from companion.messages.view import Phase
from companion.rules.bid import Bid
from companion.rules.events import PlaceBid, Reseat, ShowDice
from companion.rules.phrase import Refused, say

BETWEEN_REVEALS = (Phase.BIDDING, Phase.VERDICT)


def perform(state: State, action: actions.Action) -> State:
    """Raises `Refused` if it cannot be done."""
    match action:
        case actions.SetLanguage(language):
            return state.preferring(replace(state.preferences, language=language))
        case actions.MarkBoard(outline):
            return state.preferring(replace(state.preferences, board=outline))
        case actions.Aim(on):
            return _aim(state, on)
        case _ if state.aiming:
            raise Refused(say("The game is paused while the camera is aimed"))
        case actions.Proceed():
            return _proceed(state)
        case actions.Undo():
            return games.undo(state)
        case actions.NewGame():
            return games.to_setup(state)
        case actions.CountByCup(on):
            return counting.count_by_cup(state, on)
        case actions.ChangeSetup(setup):
            state.require(Phase.SETUP)
            return games.change_setup(state, setup)
        case actions.Rename(old, new):
            state.require(Phase.SETUP, Phase.WON, Phase.REVEAL, *BETWEEN_REVEALS)
            return games.rename_player(state, old, new)
        case PlaceBid() | ShowDice() | Reseat():
            state.require(*BETWEEN_REVEALS)
            return state.taking(*(_dialled_bid(state) if isinstance(action, ShowDice) else ()), Moved(action))
        case actions.CallBluff(exact_by):
            state.require(Phase.BIDDING)
            return state.taking(Called(replace(shown_call(state), exact_by=exact_by))).causing(Sound.CHALLENGE)
    state.require(Phase.REVEAL)
    match action:
        case actions.CorrectCall(bidder, bid):
            bid = Bid(bid.count, state.game.rules.bid_face(bid.face))
            return state.taking(Called(Call(bidder, bid, shown_call(state).exact_by)))
        case actions.SetCount(count):
            return counting.set_count(state, count)
        case actions.ChangeDie() | actions.AddDie():
            return counting.correct(state, action)
        case actions.LookAgain():
            return counting.look_again(state)


def _dialled_bid(state: State) -> tuple[Moved, ...]:
    """Whoever shows dice must beat the bid that is on the screen."""
    call = state.dial
    return (Moved(PlaceBid(call.bidder, call.bid)),) if call and is_raise(state.game, call) else ()


def _aim(state: State, on: bool) -> State:
    if on and not state.has_camera:
        raise Refused(say("There is no camera to aim"))
    return replace(state, aiming=(state.aiming or Advised((), 0, None)) if on else None)


def _proceed(state: State) -> State:
    match state.phase:
        case Phase.RESUME:
            return state.at(state.table, Stage.PLAY)
        case Phase.SETUP:
            return games.start_game(state, state.preferences.setup)
        case Phase.REVEAL:
            return counting.proceed(state)
        case Phase.VERDICT:
            return state.taking(Continued()).causing(*([Sound.WINNER] if state.game.winner else []))
        case Phase.WON:
            return games.start_game(state, games.rematch_setup(state.record))
        case Phase.BIDDING:
            raise Refused(say("Raise or challenge"))
