"""The files with which `bluff watch` replays a recording: the rounds as they were played, at the film's times."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from companion.game.filming import is_players_count
from companion.game.players.places import followed_places
from companion.game.record.game_record import Record
from companion.game.record.renamed import labelled, labelled_verdict
from companion.game.record.steps import Placed, Settled
from companion.game.record.to_notation import write_record
from companion.rules.game import Game, Verdict
from companion.rules.telling import as_json, hands_by_name
from companion.store.recordings.files import Event, Part

SECONDS_AFTER_VERDICT = 1.0  # a replay may need a frame or two more than the table did


@dataclass
class _Timing:
    """When one round's events came, in the part that holds its challenge."""

    part: Part
    at: dict[Event, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Replay:
    """One part of a recording: how much of its film is given out, and the text files that go with it."""

    part: Part
    seconds: float
    film_bytes: int
    rounds: list[int]
    texts: dict[str, str]  # by the file's name
    seats: tuple[complex, ...]  # where each player's cup stood in the part's first round; empty unless all are known


def replays(record: Record, parts: Sequence[Part], with_tail: bool) -> list[Replay]:
    """A replay for each part of the recording. Unless `with_tail` is set, the film is cut after the last verdict."""
    settled = [each for each in record.forwards() if isinstance(each.step, Settled)]
    timings, last = _timings(parts), len(settled)
    ending = timings.get(last)
    found = []
    for part in parts:
        seconds, size = part.up_to()
        verdicts = [mark.at for mark in part.marks if (mark.event, mark.round) == (Event.VERDICT, last)]
        if not with_tail and verdicts:
            seconds, size = part.up_to(verdicts[-1] + SECONDS_AFTER_VERDICT)
        elif not with_tail and part.first_round > last and not (ending and ending.part is part):
            continue
        calls = {
            number: timing.at
            for number, timing in sorted(timings.items())
            if timing.part is part and 0 < number <= last and timing.at[Event.CHALLENGE] <= seconds
        }
        places = _cup_places((settled[min(calls) - 1].previous if calls else None) or record)
        found.append(Replay(part, seconds, size, list(calls), _texts(record, settled, part, calls), places))
    return found


def _cup_places(record: Record) -> tuple[complex, ...]:
    places, seats = followed_places(record), record.setup.seats
    return tuple(places[seat.id] for seat in seats) if all(seat.id in places for seat in seats) else ()


def _timings(parts: Iterable[Part]) -> dict[int, _Timing]:
    """Each round's timing. A challenge replaces what was noted of its round and later ones, which were undone."""
    timings: dict[int, _Timing] = {}
    for part in parts:
        timings = {number: each for number, each in timings.items() if number <= part.first_round}
        for mark in part.marks:
            if mark.event is Event.CHALLENGE:
                timings = {number: each for number, each in timings.items() if number < mark.round}
                timings[mark.round] = _Timing(part)
            if (timing := timings.get(mark.round)) and timing.part is part:
                timing.at[mark.event] = mark.at
    return timings


def _texts(
    record: Record, settled: Sequence[Record], part: Part, calls: dict[int, dict[Event, float]]
) -> dict[str, str]:
    """The text files for one part. `settled` has the record after each verdict, and `calls` this part's rounds."""
    before = [record.forwards()[0], *settled]  # each round as it began
    first = min(calls, default=min(part.first_round, len(before)))
    start, rules = before[first - 1], (settled[first - 1] if calls else record).game.rules
    start = replace(start, names=record.names, game=replace(start.game, rules=rules))
    start = replace(start, setup=replace(start.setup, dice=rules.dice, options=record.setup.options))
    call_lines, verdict_lines = [], []
    for number, at in calls.items():
        played = settled[number - 1]
        assert played.game.verdict
        verdict = labelled_verdict(played.game.verdict, record.names)
        given = as_json(verdict)
        is_cameras = Event.TAKEN_OVER not in at and not is_players_count(played.last_tally)
        call = {"at": at[Event.CHALLENGE], "bidder": given["bidder"], "bid": given["bid"]}
        call |= {"until": at[Event.TAKEN_OVER]} if Event.TAKEN_OVER in at else {}
        call |= dict(_as_called(played, verdict))
        call |= {"count": verdict.count}  # so that one round which a replay reads otherwise does not cost the rest
        if number == first or _placed(played) != _placed(settled[number - 2]):
            call |= _places(record, played, is_first=number == first)
        call_lines.append(call | dict(_changes(record, start if number == first else before[number - 1], played)))
        given |= {"hands": hands_by_name(verdict)} if verdict.hands else {}
        given |= {"mended": as_json(record.verdicts()[number - 1])} if verdict.round in record.mended else {}
        verdict_lines.append(given | {"at": at.get(Event.VERDICT), "by": "camera" if is_cameras else "players"})
    return {"game.txt": write_record(start), "calls.jsonl": _lines(call_lines), "verdicts.jsonl": _lines(verdict_lines)}


def _as_called(played: Record, verdict: Verdict) -> Iterator[tuple[str, Any]]:
    """The keys of a call that spare a replay the referee's questions."""
    assert played.previous
    game = played.previous.game
    if verdict.exact or len(game.rules.callers(game, verdict.bidder, exact=False)) > 1:
        yield "exact" if verdict.exact else "challenger", verdict.name_of(verdict.challenger)
    if game.rules.ones_are_wild_until_bid:
        yield "ones_bid", game.ones_were_bid


def _changes(record: Record, began: Record, played: Record) -> Iterator[tuple[str, Any]]:
    """The keys of a call that say how the table was set for that round."""
    assert played.previous
    game = played.previous.game
    if (seats := _seats(record, game)) != _seats(record, began.game):
        yield "seats", dict(seats)
    if game.rules.dice != began.game.rules.dice:
        yield "dice", game.rules.dice
    if played.last_tally.by_cup:
        yield "by_cup", True


def _placed(played: Record) -> Placed | None:
    assert played.previous
    return played.previous.placed


def _places(record: Record, played: Record, is_first: bool) -> dict[str, Any]:
    """The key of a call that says where the cups stood before that round. An empty one has the places forgotten."""
    assert played.previous
    places, seats = followed_places(played.previous), labelled(played.previous.game.seats, record.names)
    named = {seat.name: [round(at.real), round(at.imag)] for seat in seats if (at := places.get(seat.id)) is not None}
    return {"places": named} if named or not is_first else {}


def _seats(record: Record, game: Game) -> list[tuple[str, int]]:
    """Today's names and their dice, from the opener on."""
    seats, first = labelled(game.seats, record.names), game.index_of(game.opener)
    return [(seat.name, seat.dice) for seat in seats[first:] + seats[:first]]


def _lines(values: Iterable[object]) -> str:
    return "".join(json.dumps(value, ensure_ascii=False) + "\n" for value in values)
