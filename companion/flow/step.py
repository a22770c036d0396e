"""The one way in which the state changes."""

from dataclasses import replace

from companion.flow import counting, games
from companion.flow.actions import perform
from companion.flow.menus import join_screen
from companion.flow.presses import on_press
from companion.flow.state import Initials, Menu, Stage, State, Table
from companion.messages import actions
from companion.messages.advice import FAULTS
from companion.messages.effects import Effect, Reply, StartTimer
from companion.messages.inputs import (
    Advised,
    Fault,
    GameDeleted,
    Input,
    Mended,
    PageServed,
    Press,
    Seen,
    Tap,
    TimerRang,
)
from companion.messages.record import Record
from companion.messages.screens import MessageScreen, QrScreen
from companion.rules.phrase import Refused, say

IDLE = "idle"
DIM_AFTER, BLANK_AFTER = 3 * 60, 15 * 60
OUTDATED = say("The game has moved on: look again")
ABOUT_THE_PICTURE = (actions.ChangeDie, actions.AddDie, actions.Proceed)
ANNOUNCED_FAULTS = ("power", "history")  # they happen once, so nothing would ever mend them


def begin(state: State, newest: tuple[int, Record] | None) -> tuple[State, tuple[Effect, ...]]:
    if newest:
        record = newest[1]
        is_over = record.game.winner and not record.verdict_showing
        state = state.at(Table(*newest), Stage.SETUP if is_over else Stage.OFFER)
    return replace(state, players_revision=state.revision), (StartTimer(IDLE, DIM_AFTER),)


def step(state: State, event: Input) -> tuple[State, tuple[Effect, ...]]:
    after = _react(state, event)
    if not isinstance(event, Press) and _subject(after) != _subject(state):
        after = replace(
            after, panels=tuple(panel for panel in after.panels if not _is_about_the_game(panel, state, after))
        )
    if _for_players(after) != _for_players(state):
        after = replace(after, revision=state.revision + 1, players_revision=state.revision + 1)
    elif after.glimpse != state.glimpse:
        after = replace(after, revision=state.revision + 1)
    return replace(after, effects=()), after.effects


def _subject(state: State) -> tuple[object, ...]:
    return state.stage, id(state.table), state.preferences.setup


def _for_players(state: State) -> tuple[object, ...]:
    """What a tap may depend on."""
    return *_subject(state), state.preferences, state.dial, state.hand_count, state.aiming is None


def _is_about_the_game(panel: object, before: State, after: State) -> bool:
    """Such a panel is outdated once a phone has changed the game."""
    is_about_players = isinstance(panel, Initials) or (isinstance(panel, Menu) and panel.name != "main")
    return is_about_players or before.phase is not after.phase


def _react(state: State, event: Input) -> State:
    match event:
        case Press(button, kind):
            if state.brightness == "off" or (kind == "repeat" and button is state.waking):
                return replace(_awake(state), waking=button)
            return on_press(replace(_awake(state), waking=None), event)
        case Tap():
            return _on_tap(state, event)
        case Seen():
            return counting.on_seen(state, event)
        case Advised():
            return replace(state, aiming=state.aiming and event)
        case Fault(part, detail) if part in ANNOUNCED_FAULTS:
            return replace(state, panels=(MessageScreen(FAULTS[part], detail),))
        case Fault() if event in state.faults:
            return state
        case Fault(part) | Mended(part):
            others = tuple(fault for fault in state.faults if fault.part != part)
            return replace(state, faults=(*others, event) if isinstance(event, Fault) else others)
        case PageServed(address):
            return _served(state, address)
        case GameDeleted(number):
            return games.forget(state, number)
        case TimerRang():
            if state.brightness == "full":
                return replace(state, brightness="dim").causing(StartTimer(IDLE, BLANK_AFTER - DIM_AFTER))
            return replace(state, brightness="off", aiming=None)  # a dark screen could not announce the pause


def _awake(state: State) -> State:
    return replace(state, brightness="full").causing(StartTimer(IDLE, DIM_AFTER))


def _on_tap(state: State, tap: Tap) -> State:
    # A restless camera must not keep players from entering the count themselves.
    oldest = state.revision if isinstance(tap.action, ABOUT_THE_PICTURE) else state.players_revision
    try:
        if not oldest <= tap.revision <= state.revision:
            raise Refused(OUTDATED)
        return _awake(perform(state, tap.action)).causing(Reply(tap.reply, None))
    except Refused as refusal:
        return state.causing(Reply(tap.reply, refusal.why))


def _served(state: State, address: str) -> State:
    panels = (
        join_screen(address) if isinstance(p, QrScreen) and p.content == state.address else p for p in state.panels
    )
    return replace(state, address=address, panels=tuple(panels))
