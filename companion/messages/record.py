"""A game at the table as a fold over its steps. Play, resume, undo and history all go through `advance`."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import reduce

from companion.messages.steps import Call, Called, Continued, Counted, Moved, Renamed, Settled, Step, Undone
from companion.messages.tally import Tally
from companion.rules.events import Challenge, Event, PlaceBid, Reseat, RevealCount, RevealFaces, Setup
from companion.rules.game import Game, Verdict
from companion.rules.phrase import Refused, say
from companion.rules.play import NO_CHALLENGE, apply, start, verdicts
from companion.rules.renaming import rename


@dataclass(frozen=True)
class Round:
    verdict: Verdict
    tally: Tally


@dataclass(frozen=True)
class Record:
    setup: Setup
    game: Game
    events: tuple[Event, ...] = ()  # what stands, after every undo
    rounds: tuple[Round, ...] = ()
    # A call stays out of `game` until it is settled, because its bid and bidder may still change.
    call: Call | None = None
    tally: Tally | None = None
    verdict_showing: bool = False
    previous: Record | None = field(default=None, compare=False, repr=False)

    @property
    def verdicts(self) -> tuple[Verdict, ...]:
        return tuple(each.verdict for each in self.rounds)


def begin(setup: Setup) -> Record:
    return Record(setup, start(setup))


def replay(setup: Setup, steps: tuple[Step, ...]) -> Record:
    return reduce(advance, steps, begin(setup))


def advance(record: Record, step: Step) -> Record:
    """The record after a step. Raises `Refused` if it cannot be taken."""
    match step:
        case Undone():
            return _undo(record)
        case Moved(event):
            if record.call:
                raise Refused(say("The cups are up: finish this reveal, or go back"))
            after = _play(_without_open_round(record) if isinstance(event, Reseat) else record, event)
        case Called(call):
            _challenged(record, call)
            after = replace(record, call=call, verdict_showing=False)
        case Counted(tally):
            _open_call(record)
            after = replace(record, tally=tally)
        case Settled():
            after = _settle(record)
        case Continued():
            after = replace(record, verdict_showing=False)
        case Renamed(old, new):
            after = _rename(record, old, new)
    return replace(after, previous=record)


def _play(record: Record, event: Event) -> Record:
    return replace(record, game=apply(record.game, event), events=(*record.events, event), verdict_showing=False)


def _rewound(record: Record, events: int) -> Record:
    if not events:
        return record
    kept = record.events[:-events]
    return replace(record, events=kept, game=verdicts(record.setup, kept)[0])


def _without_open_round(record: Record) -> Record:
    """Bids made for another number of dice are void."""
    return _rewound(record, len(record.game.bids) + len(record.game.shown))


def _open_call(record: Record) -> Call:
    if record.call is None:
        raise Refused(NO_CHALLENGE)
    return record.call


def _challenged(record: Record, call: Call) -> Record:
    game = record.game
    if call.bid != game.bid or game.must_raise:
        record = _play(record, PlaceBid(call.bidder, call.bid))
    elif call.bidder != game.bidder:
        record = _play(_rewound(record, 1), PlaceBid(call.bidder, call.bid))
    return _play(record, Challenge(call.exact_by or record.game.turn, exact=call.exact_by is not None))


def _settle(record: Record) -> Record:
    call, tally = _open_call(record), record.tally or Tally()
    reveal: Event = RevealFaces(tally.marks)
    if tally.by_hand and tally.by_hand.face == call.bid.face:
        reveal = RevealCount(tally.by_hand.count)
    paid = _play(_challenged(record, call), reveal)
    assert paid.game.verdict
    rounds = (*record.rounds, Round(paid.game.verdict, tally))
    return replace(paid, rounds=rounds, call=None, tally=None, verdict_showing=True)


def _undo(record: Record) -> Record:
    earlier = record.previous
    if earlier is None:
        raise Refused(say("There is nothing to undo"))
    # Never fall back to waiting for the camera: by now it might see the next roll.
    while record.tally and earlier.call and earlier.tally is None and earlier.previous:
        earlier = earlier.previous
    return earlier


def _rename(record: Record, old: str, new: str) -> Record:
    setup, events = rename(record.setup, record.events, old, new)
    game, renamed = verdicts(setup, events)
    rounds = tuple(Round(verdict, each.tally) for verdict, each in zip(renamed, record.rounds, strict=True))
    call = record.call and replace(
        record.call,
        bidder=new if record.call.bidder == old else record.call.bidder,
        exact_by=new if record.call.exact_by == old else record.call.exact_by,
    )
    return replace(record, setup=setup, game=game, events=events, rounds=rounds, call=call)
