"""Where the players sit in the camera's picture. Nobody says so: it follows from the hands of earlier reveals.

The turn goes round the table, so the seats can lie on the hands in only a few ways. Each round in which players have
different numbers of dice rules some of them out.
"""

import cmath
import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, pairwise
from statistics import median

from companion.game.evening import Evening
from companion.game.record import Record
from companion.game.steps import Settled
from companion.game.tally import SeenDie
from companion.rules.events import Seat, SeatId

Hand = tuple[SeenDie, ...]
Seating = Mapping[SeatId, complex]
ROUNDS_ASKED = 8


def centre_of(hand: Hand) -> complex:
    return sum(complex(die.x, die.y) for die in hand) / len(hand)


def known_seatings(evening: Evening) -> list[Seating]:
    """Each way in which the players may sit, by what was said or seen before this round. Empty if nothing was."""
    players = {seat.id for seat in evening.game.active}
    if players <= evening.table.places.keys():
        return [evening.table.places]
    earlier = list(islice(_earlier_reveals(evening.record), ROUNDS_ASKED))
    if not earlier or not players <= {seat.id for seat in earlier[0][0]}:
        return []
    seatings = _round_the_table(earlier[0][0], [centre_of(hand) for hand in earlier[0][1]])
    for seats, hands in earlier:
        seatings = [seating for seating in seatings if _fits(seating, seats, hands)] or seatings
    return seatings


def guessed_seatings(seats: Sequence[Seat], hands: Sequence[Hand], middle: complex) -> list[Seating]:
    """Each way in which the players may sit, by these hands alone. One missing hand is put in the widest gap."""
    places = [centre_of(hand) for hand in hands]
    if places and len(places) == len(seats) - 1:
        angles = sorted(cmath.phase(place - middle) for place in places)
        start, end = max(pairwise([*angles, angles[0] + math.tau]), key=lambda gap: gap[1] - gap[0])
        radius = sum(abs(place - middle) for place in places) / len(places)
        places.append(middle + cmath.rect(radius, (start + end) / 2))
    return _round_the_table(seats, places) if len(places) == len(seats) else []


def hands_by_seat(seating: Seating, seats: Sequence[Seat], hands: Sequence[Hand]) -> dict[SeatId, Hand]:
    """Gives each seat at most one hand, the nearest pairs first."""
    pairs = [(abs(seating[seat.id] - centre_of(hand)), seat.id, hand) for seat in seats for hand in hands]
    found: dict[SeatId, Hand] = {}
    for _, player, hand in sorted(pairs, key=lambda pair: pair[0]):
        if player not in found and hand not in found.values():
            found[player] = hand
    return found


def is_in_place(hand: Hand, hands: Sequence[Hand], seatings: Sequence[Seating], middle: complex) -> bool:
    """True if it is the hand nearest to some seat, and is nearer to that than to the middle of the table.

    Where no seat is known, it must be at least half as far from `middle`, the picture's, as the usual hand is.
    """
    centre, places = centre_of(hand), list(seatings[0].values() if seatings else map(centre_of, hands))
    if not seatings:
        return 2 * abs(centre - middle) >= median(abs(place - middle) for place in places)
    place = min(places, key=lambda place: abs(place - centre))
    is_nearest = all(abs(place - centre) <= abs(place - centre_of(other)) for other in hands)
    return is_nearest and abs(place - centre) < abs(sum(places) / len(places) - centre)


def _round_the_table(seats: Sequence[Seat], places: Sequence[complex]) -> list[Seating]:
    middle = sum(places) / len(places)
    ring = sorted(places, key=lambda place: cmath.phase(place - middle))
    turns = [way[first:] + way[:first] for way in (ring, ring[::-1]) for first in range(len(ring))]
    return [{seat.id: place for seat, place in zip(seats, turn, strict=True)} for turn in turns]


def _fits(seating: Seating, seats: Sequence[Seat], hands: Sequence[Hand]) -> bool:
    seated = [seat for seat in seats if seat.id in seating]
    found = hands_by_seat(seating, seated, hands)
    return all(len(found.get(seat.id, ())) == seat.dice for seat in seated)


def _earlier_reveals(record: Record) -> Iterator[tuple[tuple[Seat, ...], list[Hand]]]:
    """The players and the hands of each round in which the camera saw every hand apart, newest first."""
    for each in record.backwards():
        if isinstance(each.step, Settled) and each.previous and not each.last_tally.by_cup:
            seats, dice = each.previous.game.active, [die for one in each.last_tally.sightings for die in one.dice]
            numbers = sorted({die.hand for die in dice if die.hand is not None})
            if len(numbers) == len(seats):
                yield seats, [tuple(die for die in dice if die.hand == number) for number in numbers]
