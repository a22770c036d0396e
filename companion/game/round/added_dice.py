"""A die that the camera has missed and a player adds: whose it is, and where it stands in the picture.

Players may point at the die, and may name its owner. If they do not point, it is put on a free spot beside the hand
that it joins, so that it can be tapped. That spot is only a guess, and the die is marked accordingly.
"""

import cmath
import math
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from companion.game.players.arrangements import centre_of
from companion.game.round.tally import SeenDie, Sighting
from companion.rules.events import Seat, SeatId

# Both are in edges of a die.
BESIDE = 4  # a die belongs to a hand that is this near
APART = 1.4  # the rings round two dice do not touch if they are this far from each other


def possible_owners(sighting: Sighting, seats: Sequence[Seat]) -> dict[SeatId, int]:
    """How many dice each player lacks in the picture. Empty if the picture names nobody."""
    if not (any(die.seat for die in sighting.dice) or any(place.seat for place in sighting.mismatches)):
        return {}
    return {seat.id: seat.dice - sum(die.seat == seat.id for die in sighting.dice) for seat in seats}


def suggested_spot(sighting: Sighting, owner: SeatId | None) -> complex:
    """Where a die of that player, or of nobody in particular, is put if nobody points at it."""
    corner = complex(0, sighting.height)
    return _free_spot(sighting, _home(sighting, owner) or corner, sighting.dice + sighting.left_out)


def with_die_added(
    sighting: Sighting, seats: Sequence[Seat], mark: str, at: complex | None, owner: SeatId | None
) -> Sighting:
    """Without an `owner`, it joins the hand that lies beside `at` or, if nobody has pointed, one that is short."""
    size = _usual_size(sighting)
    if at is None:
        owner = owner or _only_short_player(sighting, seats)
        spot, near = suggested_spot(sighting, owner), _home(sighting, owner)
    else:
        is_taken = any(abs(_place(die) - at) < size / 2 for die in sighting.dice)
        spot, near = _free_spot(sighting, at, sighting.dice + sighting.left_out) if is_taken else at, at
    hand, owner = _hand_to_join(sighting, owner, near)
    die = SeenDie(mark, spot.real, spot.imag, size, corrected=True, hand=hand, seat=owner, is_located=at is not None)
    # If the die had been left out, it must not stay in the picture twice.
    left_out = tuple(each for each in sighting.left_out if abs(_place(each) - spot) > size / 2)
    return replace(sighting, dice=(*sighting.dice, die), left_out=left_out)


def with_hands_made_up(sighting: Sighting, seats: Sequence[Seat]) -> Sighting:
    """After a correction: gives added dice of unknown owner to the one player who is short, and recounts each place."""
    owner = _only_short_player(sighting, seats)
    unowned = [die for die in sighting.dice if die.seat is None]
    if owner and all(die.corrected and die.hand is None for die in unowned):
        hand, _ = _hand_to_join(sighting, owner, None)
        dice = tuple(die if die.seat else replace(die, hand=hand, seat=owner) for die in sighting.dice)
        sighting = replace(sighting, dice=dice)
    recounted = (
        replace(each, seen=sum(die.seat == each.seat for die in sighting.dice)) if each.seat else each
        for each in sighting.mismatches
    )
    is_whole = len(sighting.dice) == sum(seat.dice for seat in seats)
    wrong = (each for each in recounted if (each.seen != each.expected if each.seat else not is_whole))
    return replace(sighting, mismatches=tuple(wrong))


def _only_short_player(sighting: Sighting, seats: Sequence[Seat]) -> SeatId | None:
    short = [player for player, lacking in possible_owners(sighting, seats).items() if lacking > 0]
    return short[0] if len(short) == 1 else None


def _hand_to_join(sighting: Sighting, owner: SeatId | None, near: complex | None) -> tuple[int | None, SeatId | None]:
    """The number and the owner of the hand that a new die belongs to, as far as they are known."""
    if own := [die for die in sighting.dice if owner and die.seat == owner]:
        return own[0].hand, owner
    fitting = [die for die in sighting.dice if not (owner and die.seat)]
    nearest = None if near is None else min(fitting, key=lambda die: abs(_place(die) - near), default=None)
    if nearest and near is not None and abs(_place(nearest) - near) <= BESIDE * nearest.size:
        return nearest.hand, owner or nearest.seat
    return None, owner


def _home(sighting: Sighting, owner: SeatId | None) -> complex | None:
    """Where that player's dice lie or, with no player, where the camera misses some."""
    if own := tuple(die for die in sighting.dice if owner and die.seat == owner and die.is_located):
        return centre_of(own)
    if short := [each for each in sighting.mismatches if each.seat == owner and not each.is_too_many]:
        return complex(short[0].x, short[0].y)
    return complex(*sighting.where) if sighting.where and not owner else None


def _free_spot(sighting: Sighting, near: complex, taken: Sequence[SeenDie]) -> complex:
    """The first spot in the picture that is clear of those dice, searched for in ever wider rings round `near`."""
    size = _usual_size(sighting)
    for ring in range(math.ceil(math.hypot(sighting.width, sighting.height) / size)):
        for step in range(spots := max(1, 6 * ring)):
            spot = near + cmath.rect(ring * size, math.tau * step / spots)
            is_inside = size <= spot.real <= sighting.width - size and size <= spot.imag <= sighting.height - size
            if is_inside and all(abs(_place(die) - spot) >= APART * size for die in taken):
                return complex(round(spot.real), round(spot.imag))
    return near  # dice fill the whole picture


def _usual_size(sighting: Sighting) -> float:
    return median([die.size for die in sighting.dice] or [sighting.width / 30])


def _place(die: SeenDie) -> complex:
    return complex(die.x, die.y)
