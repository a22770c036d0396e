"""The screen as a second bet die: it moves along the track, turns its face and passes from player to player."""

from dataclasses import replace

from companion.flow.state import State
from companion.messages.steps import Call
from companion.rules.bid import Bid
from companion.rules.game import Game
from companion.rules.odds import SIDES
from companion.rules.track import Field, open_fields, smallest_raise


def shown_call(state: State) -> Call:
    return state.dial or state.record.call or _resting(state.game)


def is_raise(game: Game, call: Call) -> bool:
    return call.bid != game.bid


def _fields(game: Game) -> tuple[Field, ...]:
    return open_fields(game, with_standing_bid=not game.must_raise)


def _resting(game: Game) -> Call:
    if game.bid and game.bidder and not game.must_raise:
        return Call(game.bidder, game.bid)
    lowest = smallest_raise(game) if game.bid else None
    return Call(game.must_raise or game.turn, lowest or _expected(game), guessed=True)


def _expected(game: Game) -> Bid:
    """The count that an ordinary face is likeliest to reach."""
    ordinary = next(face for face in game.rules.faces if face != game.rules.wild_face(game))
    return Bid(max(1, round(game.dice_in_play * len(game.rules.counted_faces(game, ordinary)) / SIDES)), ordinary)


def _field_of(game: Game, bid: Bid) -> int:
    return next(index for index, field in enumerate(_fields(game)) if field.holds(bid))


def _set(state: State, bid: Bid, face: str) -> State:
    game, call = state.game, shown_call(state)
    bidder = call.bidder
    if game.bidder and bid == game.bid:
        bidder = game.bidder
    elif call.bid == game.bid and game.bidder:
        bidder = game.turn if game.rules.strict else game.after(call.bidder)
    if bidder == call.exact_by:
        bidder = call.bidder
    return replace(state, dial=Call(bidder, bid, call.exact_by), dialled_face=face)


def move(state: State, steps: int) -> State:
    """The face survives a field that does not offer it, such as a star field."""
    game, bid = state.game, shown_call(state).bid
    fields, index = _fields(game), _field_of(game, bid) + steps
    if not 0 <= index < len(fields):
        return state
    wanted = bid.face
    if bid.face == game.rules.wild_face(game) and len(fields[index - steps].faces) == 1:
        wanted = state.dialled_face
    field = fields[index]
    return _set(state, Bid(field.count, wanted if wanted in field.faces else field.faces[0]), wanted)


def turn_face(state: State) -> State:
    game, bid = state.game, shown_call(state).bid
    faces = _fields(game)[_field_of(game, bid)].faces
    face = faces[(faces.index(bid.face) + 1) % len(faces)]
    return state if face == bid.face else _set(state, Bid(bid.count, face), face)


def pass_on(state: State) -> State:
    """To the next bidder, with the bid as it is."""
    game, call = state.game, shown_call(state)
    if game.rules.strict:
        return state
    bidder = game.after(call.bidder)
    return replace(
        state, dial=replace(call, bidder=game.after(bidder) if bidder == call.exact_by else bidder, guessed=False)
    )
