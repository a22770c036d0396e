"""Who has done how well, over any number of games."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from companion.rules.game import Game, Verdict
from companion.rules.seating import name_key

Score = Counter[tuple[str, str]]  # by name and by field of `Standing`


@dataclass(frozen=True)
class Standing:
    name: str
    games: int = 0  # finished ones
    wins: int = 0
    challenges: int = 0  # calls of exact included
    good_challenges: int = 0
    bluffs_caught: int = 0  # this player's own bids that a challenge showed to be too high


def score(game: Game, verdicts: Sequence[Verdict]) -> Score:
    points: Score = Counter()
    for verdict in verdicts:
        points[verdict.challenger, "challenges"] += 1
        points[verdict.challenger, "good_challenges"] += verdict.upheld
        points[verdict.bidder, "bluffs_caught"] += verdict.upheld and not verdict.exact
    if game.winner:
        seated = {player.name for players in (game.players, *(v.players for v in verdicts)) for player in players}
        points.update((name, "games") for name in seated)
        points[game.winner, "wins"] += 1
    return points


def standings(scores: Iterable[Score]) -> list[Standing]:
    """Two spellings of a name are one player, under the spelling that comes first."""
    totals: dict[str, tuple[str, Counter[str]]] = {}
    for points in scores:
        for (name, field), number in points.items():
            totals.setdefault(name_key(name), (name, Counter()))[1][field] += number
    table = [Standing(name, **fields) for name, fields in totals.values()]
    return sorted(table, key=lambda row: (-row.wins, -row.good_challenges, name_key(row.name)))
