"""Writes a game down so that `bluff referee` reaches the same verdicts."""

from collections.abc import Iterable, Mapping

from companion.rules.bid import MAX_DICE
from companion.rules.events import (
    Challenge,
    End,
    Event,
    OnesBid,
    PlaceBid,
    Reseat,
    RevealCount,
    RevealFaces,
    Seat,
    SeatId,
    Setup,
    ShowDice,
)
from companion.rules.notation.words import quoted


def write_game(setup: Setup, events: Iterable[Event | str]) -> str:
    """The game in the notation. Each string among the events is written as a comment line."""
    players = (
        quoted(seat.name) + (f"={seat.dice}" if seat.dice != MAX_DICE else "")
        for seat in _opener_first(setup.seats, setup.opener)
    )
    lines = [
        " ".join(["rules", setup.rules, *sorted(setup.options)]),
        f"dice {setup.dice}",
        " ".join(["players", *players]),
        "",
    ]
    names = {seat.id: quoted(seat.name) for seat in setup.seats}
    for event in events:
        if isinstance(event, Reseat):
            names = {seat.id: quoted(seat.name) for seat in event.seats}
        lines.append(f"# {' '.join(event.split())}" if isinstance(event, str) else _statement(event, names))
    return "\n".join(lines).rstrip("\n") + "\n"


def _opener_first(seats: tuple[Seat, ...], opener: SeatId) -> tuple[Seat, ...]:
    """The same turn order, begun at the opener: in the notation the first player opens."""
    first = [seat.id for seat in seats].index(opener)
    return seats[first:] + seats[:first]


def _statement(event: Event, names: Mapping[SeatId, str]) -> str:
    match event:
        case PlaceBid(player, bid):
            return f"{names[player]} {bid.notation}"
        case OnesBid():
            return "ones bid"
        case End():
            return "end"
        case ShowDice(player, faces):
            return " ".join([names[player], "shows", *faces])
        case Challenge(player, exact):
            return f"{names[player]} {'exact' if exact else 'challenge'}"
        case RevealFaces(faces):
            return " ".join(["reveal", *faces]) + "\n"
        case RevealCount(count):
            return f"reveal count {count}\n"
        case Reseat(seats, opener, is_correction):
            keyword = "corrected seats" if is_correction else "seats"
            return " ".join([keyword, *(f"{names[seat.id]}={seat.dice}" for seat in _opener_first(seats, opener))])
