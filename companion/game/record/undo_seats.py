"""The undo beside the list of players: it takes back the last change of names or seats, and leaves the play alone."""

from dataclasses import dataclass
from functools import reduce

from companion.game.actions import UndoSeats
from companion.game.evening import Evening, Phase
from companion.game.record import steps
from companion.game.record.game_record import Record, advance
from companion.game.record.hindsight import changes
from companion.game.record.rearranging import known_names, present, told
from companion.game.record.undo import NOTHING_TO_UNDO
from companion.game.round.standing_bid import checked_round
from companion.rules.names import name_key
from companion.rules.phrase import Phrase, Refused, say

_BIDDING = steps.BidPlaced | steps.BidDialled | steps.BidsSeen | steps.DiceShown | steps.OnesNoted


@dataclass(frozen=True)
class _SeatsUndoing:
    change: Phrase | None  # what is taken back
    steps: tuple[steps.Step, ...]


def undo_seats(evening: Evening, _: UndoSeats) -> Evening:
    if not (undoing := _undoing(evening.record)):
        raise Refused(NOTHING_TO_UNDO)
    return evening.taking(*undoing.steps)


def seats_undo_offer(evening: Evening) -> Phrase | None:
    """The words for the button, or None if there is no change that can be taken back without harm."""
    undoing = None if evening.phase in (Phase.SETUP, Phase.RESUME) else _undoing(evening.record)
    if undoing is None:
        return None
    return say("Undo: {change}", change=undoing.change) if undoing.change else say("Undo the last entry")


def _undoing(record: Record) -> _SeatsUndoing | None:
    if record.waiting:
        *others, last = record.waiting
        return _SeatsUndoing(next(told(last, known_names(record)), None), (steps.Postponed(tuple(others)),))
    later: list[steps.Step] = []
    for each in record.backwards():
        if each.step is None or each.previous is None:
            break
        if isinstance(each.step, steps.Renamed | steps.Reseated):
            taken = _taking_back(record, each, later[::-1])
            return _SeatsUndoing(next(changes(each.previous, each, record.names), None), taken) if taken else None
        later.append(each.step)
    return None


def _taking_back(record: Record, changed: Record, later: list[steps.Step]) -> tuple[steps.Step, ...]:
    """The steps that take back the step which made `changed`, and keep the `later` ones. Empty if that does harm.

    A name can always go back, while it is free. Seats can only while nothing but bids has followed, all of which stand.
    """
    assert changed.previous
    if not later:
        return (steps.Undone(),)
    if isinstance(changed.step, steps.Renamed):
        old = changed.previous.names[changed.step.player]
        others = (seat for player, seat in present(record).items() if player != changed.step.player)
        is_free = all(name_key(seat.name) != name_key(old) for seat in others)
        return (steps.Renamed(changed.step.player, old),) if is_free else ()
    if not all(isinstance(step, _BIDDING) for step in later) or changed.call:
        return ()
    taken = steps.Undone(len(later) + 1), *later
    after = reduce(advance, taken, record)
    try:
        checked_round(after)
    except Refused:
        return ()
    return taken if after.game.moves == record.game.moves else ()
