"""What each of the six buttons does on each screen."""

from collections.abc import Sequence
from dataclasses import replace

from companion.flow import counting, dial
from companion.flow.actions import perform
from companion.flow.games import can_undo
from companion.flow.items import Item
from companion.flow.menus import CLOSE, MENUS
from companion.flow.setup_list import press_in_initials, setup_items
from companion.flow.state import Initials, Menu, Panel, State
from companion.messages.actions import Aim, CallBluff, CorrectCall, NewGame, Proceed, Undo
from companion.messages.inputs import Button, Press
from companion.messages.screens import MessageScreen
from companion.messages.view import Phase
from companion.rules.events import PlaceBid
from companion.rules.phrase import Refused, say

RISE = {Button.UP: 1, Button.DOWN: -1}


def on_press(state: State, press: Press) -> State:
    try:
        if state.aiming:
            return perform(state, Aim(False)) if press.button in (Button.NEXT, Button.BACK) else state
        if press.kind == "hold":
            return replace(state, panels=() if state.panels else (Menu("main"),))
        if state.panels:
            return _in_panel(state, state.panels[-1], press.button)
        return _in_game(state, press.button)
    except Refused as refusal:
        return state.opening(MessageScreen(say("Not possible"), refusal.why, CLOSE))


def is_setting_the_call(state: State) -> bool:
    """Whether, with the cups up, the buttons turn the bid and not the count."""
    return state.dial is not None or dial.shown_call(state).guessed


def _in_game(state: State, button: Button) -> State:
    phase = state.phase
    if button is Button.BACK:
        return perform(state, Undo()) if can_undo(state) else state
    if phase is Phase.SETUP:
        if button is Button.BLUFF:
            return perform(state, Proceed())
        items = setup_items(state)
        return (
            replace(state, cursor=(state.cursor - RISE[button]) % len(items))
            if button in RISE
            else _choose(state, items, state.cursor, button)
        )
    if phase is Phase.BIDDING:
        return _bidding(state, button)
    if phase is Phase.REVEAL:
        return _setting_the_call(state, button) if is_setting_the_call(state) else _counting(state, button)
    if button is Button.FACE and phase in (Phase.RESUME, Phase.WON):
        return perform(state, NewGame())
    return perform(state, Proceed()) if button is Button.NEXT else state


def _turn_dial(state: State, button: Button) -> State:
    if button in RISE:
        return dial.move(state, RISE[button])
    return dial.turn_face(state) if button is Button.FACE else dial.pass_on(state)


def _bidding(state: State, button: Button) -> State:
    if button is Button.BLUFF:
        return perform(state, CallBluff())
    call = dial.shown_call(state)
    if button is Button.NEXT and state.game.rules.strict and dial.is_raise(state.game, call):
        return perform(state, PlaceBid(call.bidder, call.bid))
    return _turn_dial(state, button)


def _setting_the_call(state: State, button: Button) -> State:
    call = dial.shown_call(state)
    if button is not Button.BLUFF:
        return _turn_dial(state, button)
    if call == state.record.call and not call.guessed:
        return replace(state, dial=None)
    return perform(state, CorrectCall(call.bidder, call.bid))


def _counting(state: State, button: Button) -> State:
    if button is Button.FACE:
        return replace(state, dial=state.record.call, hand_count=None)
    if button is Button.BLUFF:
        return state
    if button is Button.NEXT and (counting.status(state).count is not None or counting.can_accept_glimpse(state)):
        return perform(state, Proceed())
    return counting.dial_count(state, RISE.get(button, 0))


def _in_panel(state: State, panel: Panel, button: Button) -> State:
    if button is Button.BACK:
        return state.with_top_panel(None)
    if isinstance(panel, Initials):
        return press_in_initials(state, panel, button)
    if not isinstance(panel, Menu):
        return state.with_top_panel(None) if button is Button.NEXT else state
    items = MENUS[panel.name][1](state)
    if button in RISE:
        return state.with_top_panel(replace(panel, cursor=(panel.cursor - RISE[button]) % len(items)))
    return _choose(state, items, panel.cursor, button)


def _choose(state: State, items: Sequence[Item], cursor: int, button: Button) -> State:
    item = items[cursor % len(items)]
    change = {Button.NEXT: item.on_next or item.on_face, Button.FACE: item.on_face}.get(button)
    return change(state) if change else state
