"""Undo: taking back the last thing that was entered.

The log only grows, so an undo is itself a step, `Undone`, which says how many earlier steps it takes back. One press
takes back one entry as players think of it, which may be several steps, such as all the turns of the dial that made one
bid. Undoing a verdict leads back to its reveal, where the bid and the count can be corrected. With no entry left, an
undo withdraws the game and returns to the set-up, or from a rematch to the game before.

Renames, joins, departures and changes of the order or the opener are no entries. An undo passes through them: it takes
them back with the entry, and then makes them again (`rearranging.py`). They have an undo of their own, in
`undo_seats.py`.
"""

from dataclasses import dataclass, replace
from functools import reduce
from itertools import takewhile

from companion.game.actions import Undo
from companion.game.effects import DeleteRecording, LogWithdrawal
from companion.game.evening import Evening, Phase, RecordingState, Stage
from companion.game.record import steps
from companion.game.record.game_record import Record, advance
from companion.game.record.rearranging import known_names, made_again, present, rearrangement
from companion.game.round.tally import NOT_COUNTED
from companion.rules.phrase import Refused, say

NOTHING_TO_UNDO = say("There is nothing to undo")
# These steps can be taken with the cups up, and still hold if the challenge is undone.
_OUTLASTS_THE_CALL = (steps.BidDialled, steps.OnesNoted, steps.Reseated, steps.DiceSetChosen)


@dataclass(frozen=True)
class Undoing:
    """One undo."""

    entry: Record  # the record just after the entry that is taken back
    steps: tuple[steps.Step, ...]  # an `Undone`, and then whatever has to be entered again


def can_undo(evening: Evening) -> bool:
    return evening.games.current is not None and evening.phase is not Phase.RESUME


def undo(evening: Evening, _: Undo) -> Evening:
    """Takes back the last entry or, in the set-up, returns to the game that was left for it."""
    if not can_undo(evening):
        raise Refused(NOTHING_TO_UNDO)
    if evening.phase is Phase.SETUP:
        return evening.at_stage(Stage.PLAY)
    undoing = next_undoing(evening)
    return evening.taking(*undoing.steps) if undoing else _withdraw(evening)


def _withdraw(evening: Evening) -> Evening:
    """Takes back the start of the game."""
    games = evening.games
    assert games.current
    stage = Stage.PLAY if games.is_rematch else Stage.SETUP
    before = replace(games, stage=stage, current=games.earlier, earlier=None, is_rematch=False, is_start_undone=True)
    withdrawn = evening.with_games(before).causing(LogWithdrawal(games.current.key))
    filmed = evening.recording.keys
    if games.current.key in filmed:  # the game that is started in its place is filmed too
        withdrawn = replace(withdrawn, recording=RecordingState(filmed | {games.next_key}))
    return withdrawn.causing(DeleteRecording(evening.game_number))


def next_undoing(evening: Evening) -> Undoing | None:
    """What an undo in this game would do. None if only the start of the game is left to take back."""
    record = evening.record
    undoing = _undoing(record)
    # The set-up keeps the changes of seat, but the game before a rematch cannot, so they are taken back one by one.
    if undoing is None and record.previous and evening.games.is_rematch:
        return Undoing(record, (steps.Undone(),))
    return undoing


def _is_passed(record: Record) -> bool:
    """True if an undo passes through the step that made this record.

    A correction of dice, and a departure that has ended the game, are part of the play, and so are entries.
    """
    if not (isinstance(record.step, steps.Reseated) and record.previous):
        return isinstance(record.step, steps.Renamed)
    old, new = present(record.previous), present(record)
    return not record.game.is_over and all(old[player].dice == new[player].dice for player in old.keys() & new.keys())


def _undoing(record: Record) -> Undoing | None:
    """Takes back the last entry, if there is one.

    Undoing a picture must not leave the cups up with nothing counted, because the camera would give the same count
    again at once, or would by now see the next roll. Such an undo therefore goes on to before the challenge. Bids that
    were entered with the cups up are not meant to go with it, so they are entered again.
    """
    trail = (each for each in record.backwards() if not _is_passed(each))
    entry = first = next(trail)
    if entry.previous is None:
        return None
    earlier = next(trail)
    while _is_one_entry(earlier.step, first.step, cups_are_up=entry.call is not None):
        first, earlier = earlier, next(trail)
    # After a count by hand the camera may have another try, unless a verdict has been given on these dice.
    may_watch_again = isinstance(entry.step, steps.CountedByHand) and not entry.is_reopened
    outlasting: list[Record] = []
    while not _is_uncounted(entry) and _is_uncounted(earlier) and not may_watch_again:
        may_watch_again = isinstance(earlier.step, steps.OfferAnswered)  # the option is then offered again
        if isinstance(earlier.step, _OUTLASTS_THE_CALL):
            outlasting.append(earlier)
        first, earlier = earlier, next(trail)
    undone = list(takewhile(lambda each: each is not first.previous, record.backwards()))
    kept = [each for each in reversed(undone) if _is_passed(each) or any(each is other for other in outlasting)]
    taken = _going_back(record, len(undone), kept)
    if any(isinstance(each.step, steps.Reseated) and each.step.void for each in kept):
        after = reduce(advance, taken, record)
        if after.game == record.game:  # the entry was a bid that has left with its bidder
            further = _undoing(after)
            return further and Undoing(further.entry, taken + further.steps)
    return Undoing(entry, taken)


def _going_back(record: Record, count: int, kept: list[Record]) -> tuple[steps.Step, ...]:
    """The steps that take back so many steps, and then do again what made the `kept` records, oldest first."""
    taken: list[steps.Step] = [steps.Undone(count)]
    now, names = advance(record, taken[0]), known_names(record)
    waiting: list[steps.Rearrangement] = []
    for each in kept:
        assert each.step and each.previous
        again: list[steps.Step] = []
        if isinstance(each.step, steps.Reseated) and _is_passed(each):
            change = rearrangement(each.previous, each)
            if waiting or each.game.round != now.game.round:
                waiting.append(change)
            else:
                reseatings, waiting = made_again(now, [change])
                again += reseatings
        elif not isinstance(each.step, steps.Renamed) or each.step.player in now.names:
            again.append(each.step)
        now = reduce(advance, again, now)
        taken += again
    if waiting:  # whoever has joined and was then renamed waits under the new name
        named = (replace(c, joined=tuple(replace(s, name=names[s.id]) for s in c.joined)) for c in waiting)
        taken.append(steps.Postponed((*named, *record.waiting)))
    return tuple(taken)


def _is_one_entry(step: steps.Step | None, following: steps.Step | None, *, cups_are_up: bool) -> bool:
    """True if a step and the one that follows it are undone together.

    That holds for one bidder's turns of the dial, for one correction of the bid or the count, and for a verdict with
    the answers that led to it.
    """
    if steps.is_answer(step):
        return isinstance(following, steps.Settled) or steps.is_answer(following)
    match step, following:
        case steps.BidDialled(), steps.BidConfirmed():
            return True
        case steps.BidDialled(first), steps.BidDialled(second):
            return cups_are_up or first.player == second.player
        case steps.CountedByHand(dialled=True), steps.CountedByHand(dialled=True):
            return True
    return False


def _is_uncounted(record: Record) -> bool:
    """True if the cups are up and nothing is counted, so that the camera is watching."""
    return record.call is not None and record.tally == NOT_COUNTED
