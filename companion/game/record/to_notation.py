"""Writes a record in the game notation of docs/reference/notation.md. `from_notation.py` goes the other way."""

from collections.abc import Iterator
from dataclasses import replace

from companion.game.record.game_record import Record
from companion.game.record.renamed import labelled, labelled_verdict
from companion.game.record.steps import Ended, Reseated, Settled
from companion.rules.bid import DOUBLE, is_double, plain
from companion.rules.events import Challenge, End, Event, Move, OnesBid, Reseat, RevealCount, RevealFaces
from companion.rules.game import Game
from companion.rules.notation.writing import write_game
from companion.rules.rule_sets.base import RuleSet
from companion.rules.telling import hands_by_name


def write_record(record: Record) -> str:
    """The game as text. Everybody appears under today's name, and what was undone is left out."""
    return write_game(replace(record.setup, seats=labelled(record.setup.seats, record.names)), _events(record))


def _events(record: Record) -> Iterator[Event | str]:
    """The record as the rules' events, and comments. The notation wants a change of seats before its round's bids."""
    for earlier in record.forwards():
        match earlier.step:
            case Reseated(seats, opener):
                yield Reseat(labelled(seats, record.names), opener)
            case Settled(verdict):
                assert earlier.previous
                yield from _moves(earlier.previous.game, verdict.moves)
                yield Challenge(verdict.challenger, verdict.exact)
                for name, faces in hands_by_name(labelled_verdict(verdict, record.names)).items():
                    yield f"{name}: {' '.join(faces)}"
                has_dice = verdict.faces is not None and earlier.last_tally.sightings  # a damaged game may lack them
                yield _reveal(earlier, record.game.rules) if has_dice else RevealCount(verdict.count)
            case Ended():
                yield End()
    yield from _moves(record.game, record.game.moves)


def _moves(game: Game, moves: tuple[Move, ...]) -> tuple[Event, ...]:
    return (OnesBid(), *moves) if game.has_unentered_ones else moves


def _reveal(settled: Record, rules: RuleSet) -> RevealFaces:
    """A round's dice as today's dice set would show them, because the notation has one set for a whole game."""
    face_then = settled.game.rules.marks
    mark_today = {face: mark for mark, face in rules.marks.items()}

    def converted(mark: str) -> str:
        return mark if rules.face_of(mark) else mark_today[face_then[plain(mark)]] + DOUBLE * is_double(mark)

    return RevealFaces(tuple(map(converted, settled.last_tally.marks)))
