"""The kinds of text that a screen shows."""

from dataclasses import dataclass

from companion.game.advice import FAULTS
from companion.game.evening import DeviceStatus
from companion.rules.events import SeatId
from companion.rules.game import Game, Verdict
from companion.rules.phrase import Phrase, say


@dataclass(frozen=True)
class Name:
    """A player, shown as their place at the table where the font cannot draw the name."""

    text: str
    place: int


Words = Phrase | Name | str


def name_in(game: Game | Verdict, player: SeatId) -> Name:
    return Name(game.name_of(player), game.place_of(player))


def warning(devices: DeviceStatus) -> Phrase | None:
    """The title of the gravest fault, if there is any."""
    parts = {fault.part for fault in devices.faults}
    return next((say("⚠ {fault}", fault=words) for part, words in FAULTS.items() if part in parts), None)
