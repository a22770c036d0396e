"""Whose each hand of a reveal is, and where a player's number of dice is wrong.

Each way in which the players may be sitting gives the hands to them in some order. The ways with the fewest wrong
numbers of dice are kept, and a hand gets an owner only if they all agree. A wrong name is worse than none.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from companion.game.evening import Evening
from companion.game.players.arrangements import CLEARLY_NEARER, Hand, Seating, centre_of, hands_by_seat, is_unmistakable
from companion.game.players.places import guessed_seatings, known_seatings, places_in_play
from companion.game.reports import TableSeen
from companion.game.round.tally import Mismatch, SeenDie, Sighting
from companion.rules.bid import plain
from companion.rules.events import Seat, SeatId


def whole_table(evening: Evening, seen: TableSeen) -> Sighting:
    """The dice that count. It is sure only if each player's hand is there, with the dice that the game gives them."""
    seats, seatings, hands = evening.game.active, known_seatings(evening), seen.hands
    owners, mismatches = _by_seat(seatings or guessed_seatings(evening, hands, seen.middle), seats, hands)
    if not seatings:
        # The guess assumes that people sit in turn order, which they need not. Only names that hold without it stay.
        numbers, places = Counter(seat.dice for seat in seats), places_in_play(evening)
        is_one_left = len(places) >= len(seats) - 1
        owners = {hand: by for hand, by in owners.items() if is_one_left or by in places or numbers[len(hand)] == 1}
    placed = evening.record.placed
    are_places_new = placed and placed.round == evening.game.round > 1
    if seen.has_swap and not are_places_new:  # two players have changed chairs, so the places are outdated
        owners = {}
    dice = [replace(die, hand=number, seat=owners.get(hand)) for number, hand in enumerate(hands) for die in hand]
    sighting = _sighting(dice, seen)
    if len(dice) != evening.game.dice_in_play:
        return sighting if seen.problem == "rolled-again" else replace(sighting, mismatches=mismatches)
    if seen.has_cups and _sizes(hands) != Counter(seat.dice for seat in seats):
        return replace(sighting, problem="uneven", mismatches=mismatches)
    return sighting


def one_cup(evening: Evening, seen: TableSeen, due: Seat) -> Sighting:
    """Cup by cup: the dice of the cup that is due. They are asked about if they lie at another player's place."""
    sighting, places = _sighting([die for hand in seen.hands for die in hand], seen), places_in_play(evening)
    if sighting.dice and due.id in places:
        away = {player: abs(place - centre_of(sighting.dice)) for player, place in places.items()}
        if min(away.values()) < CLEARLY_NEARER * away[due.id]:
            return replace(sighting, problem="other-cup", where=None)
    return sighting


def _by_seat(
    seatings: Sequence[Seating], seats: Sequence[Seat], groups: Sequence[Hand]
) -> tuple[dict[Hand, SeatId], tuple[Mismatch, ...]]:
    """Whose each hand is, and where a number is wrong. A player is named only if all likeliest seatings agree."""

    def mismatches(seating: Seating, found: dict[SeatId, Hand]) -> list[Mismatch]:
        wrong = ((seat, hand) for seat in seats if len(hand := found.get(seat.id, ())) != seat.dice)
        placed = ((seat, len(hand), centre_of(hand) if hand else seating[seat.id]) for seat, hand in wrong)
        return [Mismatch(round(at.real), round(at.imag), seen, seat.dice, seat.id) for seat, seen, at in placed]

    def cost(wrong: Sequence[Mismatch]) -> tuple[int, int]:
        return sum(each.seen > 0 for each in wrong), sum(each.is_too_many for each in wrong)

    if not seatings:
        fewest = min(seat.dice for seat in seats)
        short = [(centre_of(hand), len(hand)) for hand in groups if len(hand) < fewest]
        return {}, tuple(Mismatch(round(at.real), round(at.imag), seen, None, None) for at, seen in short)
    tried = [(each, found := hands_by_seat(each, seats, groups), mismatches(each, found)) for each in seatings]
    least = min(cost(wrong) for *_, wrong in tried)
    best = [(each, found, wrong) for each, found, wrong in tried if cost(wrong) == least]
    # Every hand is there but not at its place: people have changed chairs, or the camera has been turned.
    is_contradicted = any(least) and _sizes(groups) == Counter(seat.dice for seat in seats)
    if is_contradicted or not all(is_unmistakable(each, seats, found) for each, found, _ in best):
        return _by_seat((), seats, groups)
    owners = {hand: player for player, hand in best[0][1].items() if all(f.get(player) == hand for _, f, _ in best)}
    by_place: dict[tuple[float, float], list[Mismatch]] = {}
    for each in (each for *_, wrong in best for each in wrong):
        by_place.setdefault((each.x, each.y), []).append(each)
    return owners, tuple(_agreed(alike) for alike in by_place.values())


def _agreed(alike: Sequence[Mismatch]) -> Mismatch:
    """One mismatch that says only what all of these agree on."""
    first = alike[0]
    seat = first.seat if all(each.seat == first.seat for each in alike) else None
    return replace(first, seat=seat, expected=first.expected if len({each.expected for each in alike}) == 1 else None)


def _sizes(groups: Sequence[Hand]) -> Counter[int]:
    return Counter(map(len, groups))


def _sighting(dice: Sequence[SeenDie], seen: TableSeen) -> Sighting:
    """Its problem is that of the least clear die, unless bad light or blur explains why that is unclear."""
    culprit = min((die for die in dice if die.doubt), key=lambda die: die.confidence, default=None)
    problem = culprit.doubt if culprit else None if dice else "no-dice"
    vague = problem in ("no-dice", "unclear", "crowded")
    explains = [each for each in seen.conditions if vague and (culprit or each in ("too-dark", "blurred"))]
    return Sighting(
        tuple(dice),
        seen.width,
        seen.height,
        left_out=seen.left_out,
        photo=seen.photo,
        problem=seen.problem or (explains[0] if explains else problem),
        where=(culprit.x, culprit.y) if culprit and not seen.problem else None,
    )


def is_same_cup(sighting: Sighting, earlier: Sighting) -> bool:
    """True if most of these dice lie just as those of the earlier cup did, with the same faces."""

    def lay_there(die: SeenDie) -> bool:
        near = (old for old in earlier.dice if math.hypot(die.x - old.x, die.y - old.y) < die.size / 3)
        return any(plain(die.mark) == plain(old.mark) for old in near)

    return len(sighting.dice) == len(earlier.dice) and 2 * sum(map(lay_there, sighting.dice)) > len(sighting.dice)


def may_be_same_cup(sighting: Sighting, earlier: Sighting) -> bool:
    """True if these dice have the faces of an earlier cup's, which are no longer where they were counted."""
    still_there = {die.id for die in sighting.left_out if die.id}
    moved = Counter(plain(die.mark) for die in earlier.dice if die.id not in still_there)
    return Counter(plain(die.mark) for die in sighting.dice) == moved
