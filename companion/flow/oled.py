"""What the OLED says in each state."""

from companion.flow import counting
from companion.flow.dial import is_raise, shown_call
from companion.flow.items import list_screen
from companion.flow.menus import MENUS
from companion.flow.presses import is_setting_the_call
from companion.flow.setup_list import setup_items
from companion.flow.state import Initials, Menu, Panel, State
from companion.messages import screens
from companion.messages.advice import FAULTS, problem_words
from companion.messages.screens import MessageScreen, Name, Screen
from companion.messages.view import Phase, Reveal
from companion.rules.bid import bid_face_first
from companion.rules.phrase import Phrase, say


def screen_for(state: State, reveal: Reveal | None) -> Screen:
    if state.aiming:
        advice = problem_words(state.aiming.problems[0]) if state.aiming.problems else ""
        body = say("Phones can see the table. {advice}", advice=advice)
        return MessageScreen(say("Paused for aiming"), body, say("Next: play on"))
    if state.panels:
        return _panel(state, state.panels[-1])
    if reveal:
        return _reveal(state, reveal)
    if state.phase is Phase.SETUP:
        return list_screen(_warning(state) or say("Who is playing?"), setup_items(state), state.cursor)
    game = state.game
    if state.phase is Phase.RESUME:
        return screens.ResumeScreen(game.players, game.round)
    if state.phase is Phase.VERDICT and game.verdict:
        return screens.VerdictScreen(game.verdict)
    if game.winner:
        return screens.WinnerScreen(_name(state, game.winner))
    call = shown_call(state)
    return screens.BidScreen(game.players, _name(state, call.bidder), call.bid, _bidding_note(state))


def _name(state: State, name: str) -> Name:
    return Name(name, state.game.seat(name))


def _warning(state: State) -> Phrase | None:
    """The gravest fault: the first in `FAULTS`."""
    parts = {fault.part for fault in state.faults}
    return next((say("⚠ {fault}", fault=words) for part, words in FAULTS.items() if part in parts), None)


def _panel(state: State, panel: Panel) -> Screen:
    if isinstance(panel, Menu):
        title, items = MENUS[panel.name]
        return list_screen(title, items(state), panel.cursor)
    return screens.InitialsScreen(panel.seat, panel.letters, panel.cursor) if isinstance(panel, Initials) else panel


def _bidding_note(state: State) -> Phrase | None:
    game, call = state.game, shown_call(state)
    note = game.rules.round_title(game)
    if game.must_raise:
        note = say("Dice shown: raise")
    elif game.rules.strict and not note:
        note = say("Next: bid this") if is_raise(game, call) else say("{name}'s turn", name=_name(state, game.turn))
    warning = _warning(state)
    return say("{note}  ⚠", note=note) if note and warning else note or warning


def _reveal(state: State, reveal: Reveal) -> Screen:
    call = shown_call(state)
    bidder = _name(state, call.bidder)
    if is_setting_the_call(state):
        return screens.CallScreen(bidder, call.bid, reveal.count, not state.game.rules.strict)
    if reveal.count is not None:
        has_doubt = any(sighting.problem for sighting in reveal.sightings)
        source = say("By hand") if reveal.by_hand else say("Check it!") if has_doubt else say("Camera")
        faces = bid_face_first(reveal.counted_faces, call.bid)
        return screens.CountScreen(bidder, call.bid, reveal.count, faces, source)
    hint = say("Next: use it  ▲▼ count") if counting.can_accept_glimpse(state) else say("▲▼ count by hand")
    seen = reveal.seen if state.camera_works or reveal.sightings else None
    cup = _name(state, reveal.cup.name) if reveal.cup else None
    return screens.WatchScreen(bidder, call.bid, seen, reveal.expected, reveal.advice or hint, hint, cup)
