"""Judges a picture by what the game knows and the reader does not: the dice set, the numbers of dice, earlier cups."""

from dataclasses import replace

from companion.game.record.game_record import Record
from companion.game.round import double_dice
from companion.game.round.tally import Sighting
from companion.game.round.verdicts import has_only_harmless_doubt
from companion.game.table import hand_owners
from companion.rules.bid import plain
from companion.rules.events import Seat


def judged(record: Record, sighting: Sighting, cup: Seat | None) -> tuple[Sighting, str | None]:
    """The picture with all its problems, and the rule option that its dice suggest. `cup` is None for a whole table."""
    rules, seats = record.game.rules, [cup] if cup else record.game.active
    sighting = _with_game_doubts(record, sighting, sum(seat.dice for seat in seats))
    if rules.has_double_dice:
        return double_dice.counted_twice(sighting, seats), None
    is_offered = rules.double_dice_option not in record.declined and double_dice.shows_double_dice(sighting.dice, seats)
    return sighting, rules.double_dice_option if is_offered else None


def is_countable(record: Record, sighting: Sighting, expected: int) -> bool:
    """True if a judged picture can be counted unasked, because it is sure or its doubt cannot change the count.

    A picture names only one problem, so an unclear face may hide a wrong number of dice or an unclear colour.
    """
    if not sighting.problem:
        return True
    has_other = _with_game_doubts(record, replace(sighting, problem=None), expected).problem
    return has_only_harmless_doubt(record.game, sighting) and not (has_other or record.game.rules.has_double_dice)


def without_old_numbers(photo: Sighting, expected: int) -> Sighting:
    """The photo without the reader's complaint about its number of dice, if players have corrected theirs since."""
    seen = len(photo.dice)
    if not ((photo.problem == "too-few" and seen >= expected) or (photo.problem == "too-many" and seen <= expected)):
        return photo
    return replace(photo, problem=next((die.doubt for die in photo.dice if die.doubt), None), where=None)


def _with_game_doubts(record: Record, sighting: Sighting, expected: int) -> Sighting:
    """Adds problems that only the game can know: a face these dice lack, a cup shown twice, a wrong number of dice."""
    marks, earlier = record.game.rules.marks, [cup for cup in record.tally.sightings if not cup.is_waiting]
    if foreign := [die for die in sighting.dice if plain(die.mark) not in marks]:
        dice = tuple(replace(die, doubt="wrong-dice") if die in foreign else die for die in sighting.dice)
        return replace(sighting, dice=dice, problem="wrong-dice", where=(foreign[0].x, foreign[0].y))
    if sighting.dice and any(hand_owners.is_same_cup(sighting, cup) for cup in earlier):
        return replace(sighting, problem="same-cup", where=None)
    if len(sighting.dice) != expected and not sighting.problem:
        return replace(sighting, problem="too-few" if len(sighting.dice) < expected else "too-many")
    if sighting.problem in (None, "no-cup") and any(hand_owners.may_be_same_cup(sighting, cup) for cup in earlier):
        return replace(sighting, problem="maybe-same-cup")
    return sighting
