"""Writes a game down so that `bluff referee` reaches the same verdicts."""

from collections.abc import Iterable

from companion.rules.bid import MAX_DICE
from companion.rules.events import Challenge, Event, PlaceBid, Player, Reseat, RevealCount, RevealFaces, Setup, ShowDice
from companion.rules.notation.words import quoted


def write_game(setup: Setup, events: Iterable[Event]) -> str:
    players = (
        quoted(p.name) + (f"={p.dice}" if p.dice != MAX_DICE else "") for p in _from(setup.players, setup.opener)
    )
    header = [
        " ".join(["rules", setup.rules, *sorted(setup.options)]),
        f"dice {setup.dice}",
        " ".join(["players", *players]),
    ]
    return "\n".join([*header, "", *map(_statement, events)]).rstrip("\n") + "\n"


def _from(players: tuple[Player, ...], opener: int) -> tuple[Player, ...]:
    """In the notation the first player opens."""
    return players[opener:] + players[:opener]


def _statement(event: Event) -> str:
    match event:
        case PlaceBid(player, bid):
            return f"{quoted(player)} {bid.notation}"
        case ShowDice(player, faces):
            return " ".join([quoted(player), "shows", *faces])
        case Challenge(player, exact):
            return f"{quoted(player)} {'exact' if exact else 'challenge'}"
        case RevealFaces(faces):
            return " ".join(["reveal", *faces]) + "\n"
        case RevealCount(count):
            return f"reveal count {count}\n"
        case Reseat(players, opener):
            return " ".join(["seats", *(f"{quoted(player.name)}={player.dice}" for player in _from(players, opener))])
