"""Which hands have been shown to the table for a challenge. All other dice are secret.

The camera sees careless peeks, so being seen is not being shown. And Bluff may be pressed before the cups go up, while
they are up, after the loser has paid, or by mistake. So the hands of a reveal are collected in four steps:

1. Take the hands that lay open at the press or came up after it.
2. Add earlier hands that lead up to these with no pause, if their players had plainly given them up.
3. Stop at the first hand that was rolled after the challenge. It belongs to the next round.
4. Unless most of the table has joined in, keep only hands whose cups were put aside. The others may be peeks. So may
   a lone hand that was open before the press, or any rival could have it shown by pressing Bluff.

Loose dice, which did not plainly come from under a cup, are added at the end. `account.py` weighs whether they count.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from companion.game.table.hands import are_same_dice, may_be_same_dice
from vision.track.events import CupState, Hand
from vision.track.tuning import TUNING


@dataclass(frozen=True)
class Showing:
    """The hands of one reveal. Some of them may be lost dice."""

    hands: tuple[Hand, ...] = ()
    is_old: bool = False  # they may be of the roll before, so the players are asked
    is_overtaken: bool = False  # the table has rolled again, and has lifted a cup of that roll

    @property
    def began(self) -> float:
        return min((hand.up for hand in self.hands if hand.is_cupful), default=math.inf)


def showing_for(hands: Sequence[Hand], called_at: float, players: int) -> Showing:
    """The hands that have been shown for a challenge at that time."""
    lifted = [hand for hand in hands if hand.is_cupful and (hand.open_until >= called_at or hand.up > called_at)]
    earlier, is_old = _shown_before_the_press(hands, lifted, called_at, players)
    roll, next_roll = _split_at_next_roll(sorted([*earlier, *lifted], key=lambda hand: hand.up), called_at)
    cups = [hand for hand in roll if not _is_left_over(hand, hands, called_at)]
    has_table_joined = len(cups) >= players or (2 * len(cups) > players and any(hand.is_let_go for hand in cups))
    if not has_table_joined:
        roll = [hand for hand in roll if hand.is_let_go]
        if len(roll) == 1 and roll[0].up < called_at:
            roll = []

    began = min([called_at, *(hand.up for hand in roll)]) - TUNING.lull
    ended = min([hand.down if hand.down > began else hand.up for hand in next_roll], default=math.inf)
    loose = [hand for hand in hands if not hand.is_cupful and began < hand.up < ended]
    loose = [hand for hand in loose if hand.until >= called_at or (earlier and hand.is_let_go)]
    # Loose dice beside an arm may be a peek too, unless they are just the few hands that the reveal still lacks.
    do_complete_it = len(roll) + len(loose) >= players >= 2 * len(loose)
    loose = [hand for hand in loose if hand.is_let_go or do_complete_it]
    return Showing((*roll, *loose), is_old or _may_span_two_rolls(roll), bool(next_roll))


def given_up_before(hands: Sequence[Hand], start: float, lifted: Sequence[Hand]) -> list[Hand]:
    """The hands, other than the `lifted` ones, that were more than peeks and lead up to `start` with no pause."""
    found: list[Hand] = []
    for hand in sorted((hand for hand in hands if hand.is_cupful), key=lambda hand: -hand.open_until):
        if hand not in lifted and hand.open_until >= start - TUNING.lull and _was_given_up(hand, hands):
            found.append(hand)
            start = min(start, hand.up)
    # One hand may be hidden by an arm. But several that were covered again before the others came up were a look.
    lifted_at = min((hand.up for hand in lifted), default=math.inf)
    looks = [hand for hand in found if hand.was_covered and hand.until < lifted_at < math.inf]
    return [hand for hand in found if len(looks) < 2 or hand not in looks]


def _shown_before_the_press(
    hands: Sequence[Hand], lifted: Sequence[Hand], called_at: float, players: int
) -> tuple[list[Hand], bool]:
    """The hands of this reveal that were out of sight again at the press, and whether that was long before it."""
    joined = [hand for hand in lifted if not _is_left_over(hand, hands, called_at)]
    earlier = given_up_before(hands, min([called_at, *(hand.up for hand in joined)]), lifted)
    is_old = not (lifted or earlier)
    if is_old:  # the table may have played the round to its end long before the press
        ended = max((hand.until for hand in hands if hand.cup is CupState.EMPTY and hand.is_cupful), default=-math.inf)
        earlier = given_up_before(hands, ended, [])
    is_played_out = len(earlier) >= players and 2 * _not_covered(earlier) > players
    if not is_played_out:  # then a hand whose cup has been lifted again since was only a look
        earlier = [hand for hand in earlier if all(each.replaces != hand.id for each in (*lifted, *earlier))]
    # Hands that are out of sight count only in a reveal that most of the table has plainly joined.
    if 2 * (len(joined) + _not_covered(earlier)) <= players - bool(joined):
        return [], False
    never_covered = [hand for hand in earlier if not hand.was_covered]
    return never_covered if lifted and len(lifted) + len(never_covered) < players - 1 else earlier, is_old


def _not_covered(hands: Sequence[Hand]) -> int:
    return sum(hand.cup is not CupState.DOWN for hand in hands)


def _was_given_up(hand: Hand, hands: Sequence[Hand]) -> bool:
    """True if it was shown on purpose: its cup was put aside, it was pooled, or it lay open beside such a hand."""
    if hand.is_let_go or _was_pushed(hand, hands):
        return True
    was_no_glance = hand.is_taken or hand.until - hand.up >= TUNING.look
    company = (each for each in hands if each.is_cupful and each is not hand)
    company = (each for each in company if each.up < hand.until and hand.up < each.until)
    # Any two of the three signs will do. One alone also happens when somebody peeks during another's mishap.
    return any(each.is_let_go + each.is_taken + was_no_glance >= 2 for each in company)


def _was_pushed(hand: Hand, hands: Sequence[Hand]) -> bool:
    """True if all its dice were moved in the open and left lying, as when they are pooled for counting."""
    put_down = (each for each in hands if not each.was_stood_on and 0 < each.first_up - hand.until < TUNING.carry)
    return len(hand.dice) > 1 and any(each.is_let_go and are_same_dice(hand, each) for each in put_down)


def _is_left_over(hand: Hand, hands: Sequence[Hand], called_at: float) -> bool:
    """True if these dice lay open while others were rolled and looked at, as paid dice do. They show no challenge."""
    rolled_since = (each for each in hands if each.was_stood_on and each.down > hand.up)
    return not hand.was_stood_on and any(each.until < called_at or each.first_up < each.up for each in rolled_since)


def _split_at_next_roll(hands: Sequence[Hand], called_at: float) -> tuple[list[Hand], list[Hand]]:
    """Splits hands, in the order in which they came up, into the challenged roll and those that were rolled later.

    A cup that came down after the challenge holds the next roll. The exception is a cup that was slid to a new place
    while other hands of the challenged roll still lay open.
    """
    roll: list[Hand] = []
    stood_by = min([called_at + TUNING.stand, *(hand.up for hand in hands[:1])])
    for index, hand in enumerate(hands):
        is_late = _came_down_late(hand, roll, called_at)
        others = (each for each in hands if each is not hand and (each in roll or each.down <= stood_by))
        are_open = [each.open_until > hand.up - TUNING.lift for each in others]
        is_reveal_on = any(are_open)
        if is_late and is_reveal_on and 2 * sum(are_open) <= len(are_open) and not hand.is_let_go:
            continue  # the few open dice may be what a loser has left lying, and this a peek at the next roll
        replaced = next((each for each in roll if each.id == hand.replaces), None)
        if replaced and may_be_same_dice(hand, replaced) and (is_reveal_on or not is_late):
            roll[roll.index(replaced)] = max(replaced, hand, key=lambda each: len(each.dice))  # the cup was slid
        elif replaced and is_reveal_on:
            if not (replaced.is_let_go or replaced.until - replaced.up >= TUNING.look):  # that was a peek
                roll = [*(each for each in roll if each is not replaced), hand]
            elif hand.is_let_go:  # one of the two is lost dice
                roll.append(hand)
        elif replaced or (is_late and not is_reveal_on):
            return roll, list(hands[index:])
        else:
            roll.append(hand)
    return roll, []


def _came_down_late(hand: Hand, roll: Sequence[Hand], called_at: float) -> bool:
    """True if the cup came down on these dice after the reveal had begun, or after its hands so far were gathered."""
    began = roll[0].up if roll else called_at + TUNING.stand  # Bluff may be pressed as the last cup comes down
    are_gathered = all(each.cup is CupState.EMPTY and each.until < hand.down for each in roll)
    needed = 2 if hand.is_let_go else 1  # against a plainly shown hand, one gathered hand may be a misreading
    return (hand.was_stood_on and hand.down > began) or (are_gathered and len(roll) >= needed)


def _may_span_two_rolls(roll: Sequence[Hand]) -> bool:
    """True if there was a pause between these hands in which the cups may have been shaken."""
    for index, hand in enumerate(roll[1:], 1):
        before = roll[:index]
        if hand.up > max(each.until for each in before) + TUNING.lull and any(each.was_stirred for each in before):
            return True
    return False
