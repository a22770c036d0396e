"""Joins, departures, a new order and a new opener, as changes that can be made again on other seats.

A `Reseated` step holds all seats with their dice, so it fits only the moment at which it was taken. An undo that passes
through it has to know what it changed, which is a `Rearrangement`, and makes that change again. If the undo has gone
back into a round that was played before the change, the change waits in `Record.waiting` until that round is over.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from companion.game.record.game_record import Record, advance
from companion.game.record.renamed import Names
from companion.game.record.steps import Postponed, Rearrangement, Reseated, Step
from companion.game.round.standing_bid import checked_round
from companion.rules.bid import MAX_PLAYERS
from companion.rules.events import Seat, SeatId
from companion.rules.phrase import Phrase, Refused, say
from companion.rules.play import check_not_over, check_seats


def present(record: Record) -> dict[SeatId, Seat]:
    """The players who have not left, in turn order. Those who are out are among them."""
    return {seat.id: seat for seat in record.game.seats if seat.id not in record.left}


def known_names(record: Record) -> Names:
    """The record's names, and those of the players who are waiting to join."""
    return {**{seat.id: seat.name for change in record.waiting for seat in change.joined}, **record.names}


def unchanged(record: Record) -> Reseated:
    """The step that would leave the seats as they are, from which each change is made."""
    seats = tuple(replace(seat, name=record.names[seat.id]) for seat in record.game.seats)
    return Reseated(seats, record.game.opener, record.left)


def rearrangement(before: Record, after: Record) -> Rearrangement:
    """What has changed between the seats of these records, apart from names and dice."""
    old, new = present(before), present(after)
    is_reordered = [player for player in old if player in new] != [player for player in new if player in old]
    is_all_else_the_same = list(old.items()) == list(new.items())
    return Rearrangement(
        joined=tuple(seat for player, seat in new.items() if player not in old),
        left=frozenset(old.keys() - new.keys()),
        keeps_seat=any(seat.id in old and seat.id not in new for seat in after.game.seats),
        order=tuple(new) if is_reordered else (),
        opener=after.game.opener if is_all_else_the_same and before.game.opener != after.game.opener else None,
    )


def rearranged(record: Record, change: Rearrangement) -> Reseated:
    """The step that makes that change now. What is so already, or is about somebody who is gone, is left out."""
    now, game = unchanged(record), record.game
    seats, opener, left = list(now.seats), now.opener, set(now.left)
    for newcomer in (seat for seat in change.joined if seat.id not in present(record)):
        seats = [newcomer if seat.id == newcomer.id else seat for seat in seats]
        if newcomer not in seats:
            is_full = len(seats) == MAX_PLAYERS
            seats = [*(seat for seat in seats if not (is_full and seat.id in left)), newcomer]
        left.discard(newcomer.id)
    for player in sorted(change.left & {seat.id for seat in seats}):
        seats = [replace(seat, dice=0) if seat.id == player else seat for seat in seats]
        seats = [seat for seat in seats if change.keeps_seat or seat.id != player]
        opener = game.after(player) if player == opener else opener
        left.add(player)
    ordered = (seat for player in change.order for seat in tuple(seats) if seat.id == player)
    seats = [next(ordered) if seat.id in change.order else seat for seat in seats]
    if change.opener in present(record):
        opener = game.first_in_from(change.opener)
    return Reseated(tuple(seats), opener, frozenset(left))


def checked(record: Record, step: Reseated) -> Reseated:
    """The step, with the bids struck out of those who no longer have dice. Raises `Refused` if it cannot be taken."""
    game = record.game
    check_not_over(game)
    check_seats(step.seats, step.opener, fewest_dice=0)
    still_in = {seat.id for seat in step.seats if seat.dice}
    if record.call and still_in != {seat.id for seat in game.active}:
        raise Refused(say("The cups are up: finish this reveal, or go back"))
    void = frozenset(move.player for move in game.moves if move.player not in still_in or len(still_in) == 1)
    step = replace(step, void=void)
    try:
        checked_round(advance(record, step))
    except Refused:
        raise Refused(say("The bids so far would not be allowed then: finish this round first")) from None
    return step


def made_again(record: Record, changes: Iterable[Rearrangement]) -> tuple[list[Reseated], list[Rearrangement]]:
    """The steps that make these changes now, and the changes that have to wait, from the first that is not allowed."""
    steps: list[Reseated] = []
    waiting = list(changes)
    while waiting:
        step = rearranged(record, waiting[0])
        if step != unchanged(record):
            try:
                steps.append(replace(checked(record, step), is_kept=True))
            except Refused:
                break
            record = advance(record, steps[-1])
        del waiting[0]
    return steps, waiting


def steps_now_due(record: Record) -> tuple[Step, ...]:
    """The steps for the changes that have waited, once no round is under way."""
    if not record.waiting or record.call or record.game.moves:
        return ()
    steps, waiting = made_again(record, record.waiting)
    return () if len(waiting) == len(record.waiting) else (*steps, Postponed(tuple(waiting)))


def told(change: Rearrangement, names: Names) -> Iterator[Phrase]:
    """The change in words."""
    yield from (say("{name} joined", name=names[seat.id]) for seat in change.joined)
    yield from (say("{name} left", name=names[player]) for player in sorted(change.left) if player in names)
    if change.order:
        yield say("New order: {names}", names=tuple(names[player] for player in change.order if player in names))
    if change.opener and change.opener in names:
        yield say("{name} was made the opener", name=names[change.opener])
