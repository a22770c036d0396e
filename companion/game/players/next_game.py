"""Who plays the next game: those with whom this one ends, under their names and in their order of now."""

from dataclasses import replace
from functools import reduce

from companion.game.evening import Evening
from companion.game.record.game_record import Record, advance, begin
from companion.game.record.rearranging import made_again, present
from companion.rules.bid import MAX_DICE, MIN_PLAYERS
from companion.rules.events import Seat, Setup


def next_seats(record: Record) -> tuple[Seat, ...]:
    """Everybody who has not left, with the dice that they began with. Changes of seat that still wait are made."""
    dice = {seat.id: seat.dice for seat in record.setup.seats}
    seats = tuple(replace(seat, dice=dice.get(player, MAX_DICE)) for player, seat in present(record).items())
    if not record.waiting:
        return seats
    dealt = begin(replace(record.setup, seats=seats, opener=seats[0].id))
    return tuple(present(reduce(advance, made_again(dealt, record.waiting)[0], dealt)).values())


def with_seats(setup: Setup, seats: tuple[Seat, ...]) -> Setup:
    """The set-up with those seats. If its opener is not among them, the first player opens."""
    ids = [seat.id for seat in seats]
    return replace(setup, seats=seats, opener=setup.opener if setup.opener in ids else ids[0])


def with_players_carried_over(before: Evening, after: Evening) -> Evening:
    """Called after each action: if it has changed the game's players, the next set-up gets them too.

    That is done at once, and not at the end of the game, because the set-up is what a restart finds.
    """
    old, new = before.games.current, after.games.current
    if not (old and new and old.key == new.key and old is not new):
        return after
    seats = next_seats(new.record)
    if len(seats) < MIN_PLAYERS or seats == next_seats(old.record):
        return after
    return after.with_preferences(replace(after.preferences, setup=with_seats(after.preferences.setup, seats)))
