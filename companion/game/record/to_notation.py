"""Writes a record in the game notation of docs/reference/notation.md. `from_notation.py` goes the other way."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from companion.game.record.game_record import Record, Round
from companion.game.record.renamed import labelled
from companion.game.record.steps import Ended, Mended, Reseated, Settled
from companion.game.round.tally import Tally
from companion.rules.bid import DOUBLE, is_double, plain
from companion.rules.events import Challenge, End, Event, Move, OnesBid, Reseat, RevealCount, RevealFaces
from companion.rules.game import Game
from companion.rules.notation.writing import write_game
from companion.rules.play import next_round
from companion.rules.rule_sets.base import RuleSet
from companion.rules.telling import hands_by_name


def write_record(record: Record) -> str:
    """The game as text. Everybody appears under today's name, and what was undone is left out."""
    return write_game(replace(record.setup, seats=labelled(record.setup.seats, record.names)), _events(record))


def _events(record: Record) -> Iterator[Event | str]:
    """The record as the rules' events, and comments. The notation wants a change of seats before its round's bids.

    A mended round is written with its right verdict. Corrections then give the players the dice that they really
    played on with, and at the moment of the mending those that they were due.
    """
    told = record.forwards()[0].game  # as far as the events so far have brought the seats
    corrections: list[Reseat] = []  # held back, because they cancel out if nothing was played between them
    rounds = iter(record.rounds())

    def reseat(game: Game, *, is_correction: bool) -> Reseat:
        return Reseat(labelled(game.seats, record.names), game.opener, is_correction)

    def corrected() -> Iterator[Reseat]:
        if corrections and corrections[-1] != reseat(told, is_correction=True):
            yield from (each for each, _ in groupby(corrections))
        corrections.clear()

    for earlier in record.forwards():
        match earlier.step:
            case Reseated(seats, opener, is_correction=is_correction):
                yield from corrected()
                yield Reseat(labelled(seats, record.names), opener, is_correction)
                told = earlier.game
            case Mended() if not earlier.game.was_ended:
                corrections.append(reseat(earlier.game, is_correction=True))
            case Settled():
                assert earlier.previous
                standing, game = next(rounds), earlier.previous.game
                yield from corrected()
                yield from _round(game, standing, record.game.rules)
                told = next_round(game, standing.verdict)
                if game.round in record.mended:
                    yield "This verdict was corrected later."
                    corrections.append(reseat(earlier.game, is_correction=True))
            case Ended():
                yield from corrected()
                yield End()
    yield from corrected()
    yield from _moves(record.game, record.game.moves)


def _round(game: Game, played: Round, rules_today: RuleSet) -> Iterator[Event | str]:
    """A finished round. `game` is as it stood just before the verdict."""
    verdict = played.verdict
    yield from _moves(game, verdict.moves)
    yield Challenge(verdict.challenger, verdict.exact)
    for name, faces in hands_by_name(verdict).items():
        yield f"{name}: {' '.join(faces)}"
    has_dice = verdict.faces is not None and played.tally.sightings  # a damaged game may lack them
    yield _reveal(played.tally, game.rules, rules_today) if has_dice else RevealCount(verdict.count)


def _moves(game: Game, moves: tuple[Move, ...]) -> tuple[Event, ...]:
    return (OnesBid(), *moves) if game.has_unentered_ones else moves


def _reveal(tally: Tally, rules_then: RuleSet, rules: RuleSet) -> RevealFaces:
    """A round's dice as today's dice set would show them, because the notation has one set for a whole game."""
    face_then = rules_then.marks
    mark_today = {face: mark for mark, face in rules.marks.items()}

    def converted(mark: str) -> str:
        return mark if rules.face_of(mark) else mark_today[face_then[plain(mark)]] + DOUBLE * is_double(mark)

    return RevealFaces(tuple(map(converted, tally.marks)))
