"""Starting a game, leaving one, and going back."""

from dataclasses import replace

from companion.flow.state import Stage, State, Table
from companion.messages.effects import LogStart, LogWithdrawal
from companion.messages.record import Record, begin
from companion.messages.steps import Renamed, Undone
from companion.messages.view import Phase
from companion.rules.bid import MAX_DICE, MIN_PLAYERS
from companion.rules.events import Player, Setup
from companion.rules.phrase import Refused, say
from companion.rules.play import start
from companion.rules.renaming import rename


def change_setup(state: State, setup: Setup) -> State:
    start(setup)
    return state.preferring(replace(state.preferences, setup=setup))


def start_game(state: State, setup: Setup) -> State:
    started = change_setup(state, setup).at(Table(state.next_game, begin(setup)), Stage.PLAY)
    started = replace(started, earlier=state.table, is_rematch=state.phase is Phase.WON, next_game=state.next_game + 1)
    return started.causing(LogStart(state.next_game, setup))


def rematch_setup(record: Record) -> Setup:
    """Whoever played to the end or was knocked out plays again, and the winner opens."""
    game = record.game
    stayed = {game.winner, *(name for verdict in record.verdicts for name in verdict.eliminated)}
    names = [player.name for player in game.players if player.name in stayed]
    if len(names) < MIN_PLAYERS:
        names = [player.name for player in game.players]
    dice = {player.name: player.dice for player in record.setup.players}
    players = tuple(Player(name, dice.get(name, MAX_DICE)) for name in names)
    return replace(record.setup, players=players, opener=names.index(game.winner or names[0]))


def to_setup(state: State) -> State:
    return replace(state.at(state.table, Stage.SETUP), cursor=0)


def rename_player(state: State, old: str, new: str) -> State:
    if state.phase is not Phase.SETUP:
        state = state.taking(Renamed(old, new))
    try:
        return change_setup(state, rename(state.preferences.setup, (), old, new)[0])
    except Refused:
        if state.phase is Phase.SETUP:
            raise
        return state  # they joined this game late, and are not among the remembered players


def can_undo(state: State) -> bool:
    return state.table is not None and state.phase is not Phase.RESUME


def undo(state: State) -> State:
    if state.table is None or not can_undo(state):
        raise Refused(say("There is nothing to undo"))
    if state.phase is Phase.SETUP:
        return state.at(state.table, Stage.PLAY)
    if state.dial or state.hand_count is not None:
        return replace(state, dial=None, hand_count=None)
    if state.record.previous is None:
        back = state.at(state.earlier, Stage.PLAY if state.is_rematch else Stage.SETUP)
        return replace(back, earlier=None, is_rematch=False, cursor=0).causing(LogWithdrawal(state.table.number))
    call, undone = state.record.call, state.taking(Undone())
    if call and undone.phase is Phase.BIDDING and not call.guessed and call.bid != undone.game.bid:
        return replace(undone, dial=replace(call, exact_by=None))  # the challenge is taken back, and not the bid
    return undone


def forget(state: State, number: int) -> State:
    """That game has been deleted."""
    if state.earlier and state.earlier.number == number:
        return replace(state, earlier=None, is_rematch=False)
    if state.table and state.table.number == number:
        return replace(state.at(None, Stage.SETUP), earlier=None, is_rematch=False, cursor=0)
    return state
