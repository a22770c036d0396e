"""Players join, leave, move, are renamed and have their dice corrected, in the set-up or in a game."""

from dataclasses import replace

from companion.game.actions import ChooseOpener, Join, Leave, MoveUp, Rename, SeatChange, SetDice
from companion.game.effects import Sound
from companion.game.evening import Evening
from companion.game.filming import is_players_count
from companion.game.players.place_changes import after_new_order
from companion.game.record.game_record import Record, begin
from companion.game.record.rearranging import checked, known_names, rearranged, unchanged
from companion.game.record.steps import Counted, Rearrangement, Renamed, Reseated
from companion.game.round.tally import NOT_COUNTED
from companion.game.starting import with_setup
from companion.rules.bid import MAX_DICE, MIN_PLAYERS
from companion.rules.events import Seat, SeatId
from companion.rules.names import check_name, name_key
from companion.rules.phrase import Refused, say
from companion.rules.play import NOT_SEATED, check_not_over


def change_setup(evening: Evening, change: SeatChange) -> Evening:
    """Changes the seats for the next game."""
    setup = evening.preferences.setup
    reseated = _changed(begin(setup), change)
    return with_setup(evening, replace(setup, seats=reseated.seats, opener=reseated.opener))


def change_game(evening: Evening, change: SeatChange) -> Evening:
    """Changes the seats in a game. The round's bids stand, except those of a player who no longer has dice."""
    record = evening.record
    check_not_over(record.game)
    if isinstance(change, Leave) and len(record.game.seats) == MIN_PLAYERS:  # a game never has fewer seats
        change = replace(change, keeps_seat=True)
    reseated = _changed(record, change)
    if reseated == unchanged(record):
        return evening
    changed = after_new_order(evening, evening.taking(checked(record, reseated)))
    if _has_outdated_picture(changed.record):
        return changed.taking(Counted(NOT_COUNTED))
    return changed.causing(Sound.WINNER) if changed.game.winner else changed


def _has_outdated_picture(record: Record) -> bool:
    """True if the camera should count again: its picture no longer fits the dice, and no player has worked on it."""
    tally = record.tally
    is_touched = is_players_count(tally) or any(each.is_sent for each in tally.sightings)
    if not tally.sightings or tally.by_cup or is_touched or record.is_reopened:
        return False
    return len(tally.marks) != record.game.dice_in_play


def _changed(record: Record, change: SeatChange) -> Reseated:
    """The step that carries out a change of seats."""
    match change:
        case Join(name):
            return rearranged(record, Rearrangement(joined=(_newcomer(record, name),)))
        case SetDice(dice):
            now, corrected = unchanged(record), {_seat_of(record, player).id: count for player, count in dice}
            seats = tuple(replace(seat, dice=corrected.get(seat.id, seat.dice)) for seat in now.seats)
            return replace(now, seats=seats, left=now.left - {seat.id for seat in seats if seat.dice})
        case Leave(player, keeps_seat):
            left = frozenset({_seat_of(record, player).id})
            return rearranged(record, Rearrangement(left=left, keeps_seat=keeps_seat))
        case MoveUp(player):
            order, index = [seat.id for seat in record.game.seats], record.game.index_of(_seat_of(record, player).id)
            order.insert(max(0, index - 1), order.pop(index))
            return rearranged(record, Rearrangement(order=tuple(order)))
        case ChooseOpener(player):
            return replace(unchanged(record), opener=record.game.first_in_from(_seat_of(record, player).id))


def _newcomer(record: Record, name: str) -> Seat:
    """The seat for one more player. Whoever has left and comes back under the same name gets their old id."""
    _check_name_is_free(record, name)
    names = known_names(record)
    known = (player for player in reversed(list(names)) if name_key(names[player]) == name_key(name))
    return Seat(next(known, max(names) + 1), name, MAX_DICE)


def _seat_of(record: Record, player: SeatId) -> Seat:
    for seat in record.game.seats:
        if seat.id == player:
            return seat
    raise Refused(NOT_SEATED)


def _check_name_is_free(record: Record, name: str, renaming: SeatId | None = None) -> None:
    """Refuses a name that is not fit, or that another player has. That of a player who has left is free."""
    check_name(name)
    for seat in record.game.seats:
        if seat.id != renaming and seat.id not in record.left and name_key(seat.name) == name_key(name):
            raise Refused(say("Two players are called {name}: rename one", name=name))


def _seat_to_rename(record: Record, action: Rename) -> Seat:
    """Refuses if somebody else has just renamed that seat, so that neither name is lost unnoticed."""
    seat = _seat_of(record, action.player)
    if action.old is not None and name_key(seat.name) not in (name_key(action.old), name_key(action.name)):
        raise Refused(say("Somebody has just named this player {name}", name=seat.name))
    return seat


def rename_in_setup(evening: Evening, action: Rename) -> Evening:
    setup = evening.preferences.setup
    renamed = replace(_seat_to_rename(begin(setup), action), name=action.name)
    return with_setup(evening, replace(setup, seats=tuple(renamed if s.id == renamed.id else s for s in setup.seats)))


def rename_in_game(evening: Evening, action: Rename) -> Evening:
    record = evening.record
    if _seat_to_rename(record, action).name == action.name:
        return evening
    _check_name_is_free(record, action.name, renaming=action.player)
    return evening.taking(Renamed(action.player, action.name))
