"""Tells a challenge from a peek, by the hands that have come into view."""

from collections.abc import Sequence

from vision.track.hands import Hand
from vision.track.limits import GLANCE_SECONDS, LULL_SECONDS, LYING_SECONDS


def first_lift(hands: Sequence[Hand], enough: int, players: int, since: float | None, now: float) -> float | None:
    """When the first cup of a challenge went up, or None if there has been no more than peeking.

    So many dice as `enough` are seen only if every player has shown some. `since` is the time of the round's last bid.
    Before any bid, all the players may well look at their dice at once.
    """
    recent = max(now - LULL_SECONDS, since or 0)
    shown = [hand for hand in hands if not (hand.spent_on or hand.is_vague) and hand.last_in_view >= recent]
    lying = [hand for hand in shown if hand.last_in_view - hand.up >= LYING_SECONDS]
    together = [hand for hand in shown if hand.in_view and now - hand.up >= GLANCE_SECONDS]
    if since is None:
        is_challenge = _dice(lying) >= enough
    else:
        is_challenge = 2 * len(lying) > players or _dice(together) >= enough or (bool(lying) and _dice(shown) >= enough)
    return min(hand.up for hand in (*lying, *together)) if is_challenge and together else None


def _dice(hands: Sequence[Hand]) -> int:
    return sum(die.is_sure for hand in hands for die in hand.dice)
