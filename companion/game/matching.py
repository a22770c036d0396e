"""Where what the camera saw meets what the game knows. All doubt about a followed table is decided here."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from companion.game.evening import Evening
from companion.game.inputs import TableSeen
from companion.game.places import guessed_seatings, known_seatings
from companion.game.seatings import Hand, Seating, centre_of, hands_by_seat, is_in_place, is_unmistakable
from companion.game.tally import Mismatch, SeenDie, Sighting
from companion.rules.bid import MAX_DICE, plain
from companion.rules.events import Seat, SeatId

MAYBE_LOST = "maybe-out-of-play"
BESIDE = 4  # edges of a die


def whole_table(evening: Evening, seen: TableSeen) -> Sighting:
    """The dice that count. It is sure only if each player's hand is there, with the dice that the game gives them."""
    seats, seatings = evening.game.active, known_seatings(evening)
    hands, strays = _hands_and_strays(evening, seen, seatings)
    added = _to_fill_up(seats, hands, strays, seen)
    are_in_play = [_is_in_play(evening, seen, group, hands, added, seatings) for group in added]
    groups = _joined(
        hands, [each if sure else _doubted(each) for each, sure in zip(added, are_in_play, strict=True)], seats
    )
    if seen.has_seen_cups and _sizes(groups) != Counter(seat.dice for seat in seats):
        groups = hands
    seatings = seatings or guessed_seatings(evening, groups, seen.middle)
    owners, mismatches = _by_seat(seatings, seats, groups)
    dice = [replace(die, hand=number, seat=owners.get(group)) for number, group in enumerate(groups) for die in group]
    is_complete = len(dice) == evening.game.dice_in_play
    # Dice that were thrown with no cups need not lie in hands.
    if is_complete and (not seen.has_seen_cups or _sizes(groups) == Counter(seat.dice for seat in seats)):
        mismatches = ()
    elif is_complete:
        return replace(_sighting(dice, seen), problem="uneven", mismatches=mismatches)
    sighting = replace(_sighting(dice, seen), mismatches=mismatches)
    if seen.is_overtaken and not is_complete:
        return replace(sighting, problem="rolled-again", where=None, mismatches=())
    is_stale = seen.is_old or (seen.has_early_hand and evening.game.rules.may_show)
    return replace(sighting, problem="earlier-roll") if is_stale and is_complete else sighting


def one_cup(evening: Evening, seen: TableSeen) -> Sighting:
    """Cup by cup: the dice of the cup that is due."""
    if seen.hands or not seen.put_down:
        return _sighting([die for hand in seen.hands for die in hand], seen)
    group = seen.put_down[0]
    sighting = _sighting(group, seen)
    may_be_lost = len(group) <= _may_be_lost(evening, seen, [group])
    return replace(sighting, problem="no-cup") if may_be_lost and not sighting.problem else sighting


def _hands_and_strays(evening: Evening, seen: TableSeen, seatings: Sequence[Seating]) -> tuple[list[Hand], list[Hand]]:
    """A slow hand or a pushed board can uncover lost dice, but not at a player's place and with their number."""
    wanted = {seat.dice for seat in evening.game.active}
    most = max(1, _may_be_lost(evening, seen, ()))  # one alone may always be the bet die, or a field of the board

    def is_stray(hand: Hand) -> bool:
        if len(seen.hands) > len(evening.game.active) and (len(hand) not in wanted or all(die.doubt for die in hand)):
            return True
        return len(hand) <= most and not is_in_place(hand, seen.hands, seatings, seen.middle)

    shown = [(die,) for die in seen.laid_out]
    strays = [_doubted(hand) for hand in seen.hands if is_stray(hand)]
    return [hand for hand in seen.hands if not is_stray(hand)], [*strays, *seen.put_down, *shown]


def _may_be_lost(evening: Evening, seen: TableSeen, counted: Sequence[Hand]) -> int:
    """How many dice are out of play, and are not among those that lie open and are left out."""
    game, record = evening.game, evening.record
    in_box = MAX_DICE * len(record.left | {seat.id for seat in game.seats})
    has_unknown_bet_die = game.rules.has_bet_die and not seen.bet_die
    ids = {die.id for group in counted for die in group}
    others = (die for group in (seen.lying, seen.laid_out, *seen.put_down) for die in group if die.id not in ids)
    return in_box + has_unknown_bet_die - game.dice_in_play - sum(not die.doubt for die in others)


def _to_fill_up(seats: Sequence[Seat], hands: Sequence[Hand], strays: Sequence[Hand], seen: TableSeen) -> list[Hand]:
    """The dice from no cup that would make the reveal complete, if there are such."""
    missing = sum(seat.dice for seat in seats) - sum(map(len, hands))
    wanted = Counter(seat.dice for seat in seats) - _sizes(hands)
    if hands:  # a vague spot in the cloth is not worth a question
        strays = [kept for group in strays if (kept := tuple(die for die in group if die.doubt in (None, MAYBE_LOST)))]
    choices = [list(strays), [group for group in strays if len(group) in wanted]]
    complete = (list(filter(None, groups)) for groups in choices if sum(map(len, groups)) == missing)
    return next(complete, []) if missing > 0 else []


def _is_in_play(
    evening: Evening,
    seen: TableSeen,
    group: Hand,
    hands: Sequence[Hand],
    added: Sequence[Hand],
    seatings: Sequence[Seating],
) -> bool:
    """True if dice that came from no cup can be neither lost ones, nor paid ones that now show another face."""
    if (
        not seen.has_seen_cups
    ):  # with no cups at all, a whole table's dice do not turn up by chance, though two lost ones might
        return evening.game.dice_in_play > 2
    may_be_lost = _may_be_lost(evening, seen, added)
    if group[0] in seen.laid_out:
        return may_be_lost <= 0 or seen.was_rerolled
    is_whole_hand = len(group) in {seat.dice for seat in evening.game.active}
    is_unlike_lost_dice = len(group) > may_be_lost or (len(group) > 1 and bool(seatings))
    return is_whole_hand and is_unlike_lost_dice and is_in_place(group, [*hands, *added], seatings, seen.middle)


def _doubted(group: Hand) -> Hand:
    return tuple(replace(die, doubt=die.doubt or MAYBE_LOST) for die in group)


def _joined(hands: Sequence[Hand], added: Sequence[Hand], seats: Sequence[Seat]) -> list[Hand]:
    """One group for each player. Further ones, such as shown dice, join the hand that is nearest to them."""
    groups = [*hands, *added]
    while len(groups) > max(len(seats), len(hands)):
        pairs = ((near, far) for far in range(len(hands), len(groups)) for near in range(far))
        near, far = min(pairs, key=lambda pair: abs(centre_of(groups[pair[0]]) - centre_of(groups[pair[1]])))
        groups[near] += groups.pop(far)
    return groups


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
    first = alike[0]
    seat = first.seat if all(each.seat == first.seat for each in alike) else None
    return replace(first, seat=seat, expected=first.expected if len({each.expected for each in alike}) == 1 else None)


def _sizes(groups: Sequence[Hand]) -> Counter[int]:
    return Counter(map(len, groups))


def _sighting(dice: Sequence[SeenDie], seen: TableSeen) -> Sighting:
    counted = {die.id for die in dice}
    others = (
        *(die for group in (*seen.hands, *seen.put_down) for die in group),
        *seen.laid_out,
        *seen.lying,
        *seen.bet_die,
    )
    culprit = min((die for die in dice if die.doubt), key=lambda die: die.confidence, default=None)
    problem = culprit.doubt if culprit else None if dice else "no-dice"
    vague = problem in ("no-dice", "unclear", "crowded")
    explains = [each for each in seen.conditions if vague and (culprit or each in ("too-dark", "blurred"))]
    return Sighting(
        tuple(dice),
        seen.width,
        seen.height,
        left_out=tuple(die for die in others if die.id not in counted),
        photo=seen.photo,
        problem=explains[0] if explains else problem,
        where=(culprit.x, culprit.y) if culprit else None,
    )


def in_nearest_hand(die: SeenDie, sighting: Sighting) -> SeenDie:
    """A die that a player adds belongs to the hand that it lies beside, if there is one."""
    distances = ((math.hypot(each.x - die.x, each.y - die.y), each) for each in sighting.dice)
    distance, nearest = min(distances, key=lambda pair: pair[0], default=(0, die))
    return replace(die, hand=nearest.hand, seat=nearest.seat) if distance <= BESIDE * die.size else die


def is_same_cup(sighting: Sighting, earlier: Sighting) -> bool:
    """True if most of these dice lie as that cup's did."""

    def lay_there(die: SeenDie) -> bool:
        near = (old for old in earlier.dice if math.hypot(die.x - old.x, die.y - old.y) < die.size / 3)
        return any(plain(die.mark) == plain(old.mark) for old in near)

    return len(sighting.dice) == len(earlier.dice) and 2 * sum(map(lay_there, sighting.dice)) > len(sighting.dice)


def may_be_same_cup(sighting: Sighting, earlier: Sighting) -> bool:
    """True if these could be that cup's dice, moved."""
    still_there = {die.id for die in sighting.left_out if die.id}
    moved = Counter(plain(die.mark) for die in earlier.dice if die.id not in still_there)
    return Counter(plain(die.mark) for die in sighting.dice) == moved
