"""The steps of a game that is written down. `to_notation.py` goes the other way."""

from collections.abc import Iterator

from companion.game.record import steps
from companion.game.record.game_record import Record, advance, begin
from companion.rules.events import Challenge, End, Event, OnesBid, PlaceBid, Reseat, Setup, ShowDice
from companion.rules.game import Game
from companion.rules.notation.reading import PhotoReader, play_through


def read_record(text: str, read_photo: PhotoReader) -> Record | None:
    """The game so far, or None if the text names no players. Raises `NotationError`."""
    record = None
    for game, event in play_through(text, read_photo):
        if record is None or event is None:
            record = begin(Setup(game.seats, game.rules.name, game.rules.chosen, game.rules.dice, game.opener))
        else:
            record = _with_event(record, game, event)
    return record


def with_statements(record: Record, statements: list[str], read_photo: PhotoReader) -> Record:
    """The record after more of the notation. Raises `NotationError`, whose line is the number of the statement."""
    for game, event in play_through("\n".join(statements), read_photo, record.game, record.names):
        assert event
        record = _with_event(record, game, event)
    return record


def _with_event(record: Record, after: Game, event: Event) -> Record:
    for step in _steps(after, event):
        record = advance(record, step)
    return record


def _steps(after: Game, event: Event) -> Iterator[steps.Step]:
    """The steps for one event of the notation. `after` is the game once the rules have applied that event."""
    match event:
        case PlaceBid() | ShowDice():
            move = after.moves[-1]
            yield steps.BidPlaced(move) if isinstance(move, PlaceBid) else steps.DiceShown(move)
        case Challenge(player, exact):
            yield steps.Called(player, exact)
        case OnesBid():
            yield steps.OnesNoted(were_bid=True)
        case End():
            yield steps.Ended()
        case Reseat(seats, opener, is_correction):
            yield steps.Reseated(seats, opener, is_correction=is_correction)
        case _:
            assert after.verdict
            yield from (steps.Settled(after.verdict), steps.Continued())
