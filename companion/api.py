"""The public Python interface: the names in `__all__`, with their documented attributes. See docs/api.md."""

import os
import threading
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal

from companion.rules import events, odds, play
from companion.rules.bid import MAX_DICE, MAX_PLAYERS
from companion.rules.notation.reading import parse_bid
from companion.rules.notation.writing import write_game
from companion.rules.phrase import Refused
from companion.rules.telling import as_json
from vision.reading import Question

__all__ = ["Die", "Game", "Reading", "Refused", "Verdict", "bid_odds", "read_dice"]

_reader_in_use = threading.Lock()


@dataclass(frozen=True, kw_only=True)
class Die:
    face: str
    x: float
    y: float
    size: float
    confidence: float


@dataclass(frozen=True, kw_only=True)
class Reading:
    faces: tuple[str, ...]
    dice: tuple[Die, ...]
    sure: bool
    reason: str | None


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """A finished round, with the fields of `bluff referee --json`."""

    round: int
    bidder: str
    bid: str
    challenger: str
    count: int
    lost: Mapping[str, int]
    dice: Mapping[str, int]
    next: str | None
    winner: str | None


def read_dice(
    picture: Any, *, dice: Literal["star", "pips"] = "star", expect: int | None = None, bet_die: bool = True
) -> Reading:
    """Reads a frame (an 8-bit NumPy array, BGR as in OpenCV, or grey) or the photo at a path. Raises ValueError."""
    import numpy as np

    from vision.detect.reader import shared_reader
    from vision.photo import load_photo

    if dice not in ("star", "pips"):
        raise ValueError('dice is "star" or "pips"')
    frame = load_photo(Path(picture)) if isinstance(picture, str | os.PathLike) else np.asarray(picture)
    frame = np.dstack([frame] * 3) if frame.ndim == 2 else frame
    if frame.dtype != np.uint8 or frame.ndim != 3 or frame.shape[2] not in (3, 4) or not frame.size:
        raise ValueError("a frame is a uint8 array of rows x columns x BGR")
    with _reader_in_use:
        read = shared_reader().read(np.ascontiguousarray(frame[..., :3]), Question(dice, expect, bet_die))
    seen = tuple(Die(face=d.face, x=d.x, y=d.y, size=d.size, confidence=d.confidence) for d in read.dice)
    return Reading(faces=read.faces, dice=seen, sure=read.sure, reason=read.reason)


class Game:
    """A game in play. A move that is not allowed raises `Refused`, and changes nothing."""

    def __init__(
        self,
        players: Iterable[str] | Mapping[str, int],
        *,
        rules: str = "bluff",
        options: Iterable[str] = (),
        dice: str = "star",
    ) -> None:
        """`players` are in turn order, and the first opens. A mapping gives each one's number of dice."""
        if isinstance(players, str) or isinstance(options, str):
            raise TypeError("players and options are lists of strings")
        seated = players.items() if isinstance(players, Mapping) else ((name, MAX_DICE) for name in players)
        self._setup = events.Setup(tuple(events.Player(*each) for each in seated), rules, frozenset(options), dice)
        self._states = [play.start(self._setup)]
        self._events: list[events.Event] = []

    @property
    def dice(self) -> dict[str, int]:
        return {player.name: player.dice for player in self._states[-1].players}

    @property
    def turn(self) -> str | None:
        return None if self.winner else self._states[-1].turn

    @property
    def winner(self) -> str | None:
        return self._states[-1].winner

    def bid(self, player: str, bid: str) -> None:
        self._apply(events.PlaceBid(player, parse_bid(bid)))

    def show(self, player: str, faces: Iterable[str | int] = ()) -> None:
        self._apply(events.ShowDice(player, tuple(map(str, faces))))

    def challenge(self, player: str, *, exact: bool = False) -> None:
        self._apply(events.Challenge(player, exact))

    def reveal(self, faces: Iterable[str | int]) -> Verdict:
        return self._verdict(events.RevealFaces(tuple(map(str, faces))))

    def reveal_count(self, count: int) -> Verdict:
        return self._verdict(events.RevealCount(count))

    def undo(self) -> None:
        """Takes back the last move, if there is one."""
        if self._events:
            del self._events[-1], self._states[-1]

    def notation(self) -> str:
        return write_game(self._setup, self._events)

    def _apply(self, event: events.Event) -> None:
        self._states.append(play.apply(self._states[-1], event))
        self._events.append(event)

    def _verdict(self, event: events.Event) -> Verdict:
        self._apply(event)
        verdict = self._states[-1].verdict
        assert verdict
        return Verdict(**as_json(verdict))


def bid_odds(
    bid: str, dice: int, *, known: Iterable[str | int] = (), rules: str = "bluff", options: Iterable[str] = ()
) -> Fraction:
    """The chance that a bid holds among so many dice, of which the faces in `known` have been seen."""
    game = Game(["A", "B"], rules=rules, options=options)._states[0]
    wanted = parse_bid(bid)
    counted = game.rules.counted_faces(game, game.rules.bid_face(wanted.face))
    seen = game.rules.die_faces(map(str, known))
    if not len(seen) <= dice <= MAX_PLAYERS * MAX_DICE:
        raise ValueError(f"dice must be {len(seen)} to {MAX_PLAYERS * MAX_DICE}")
    return odds.chance(wanted.count - sum(face in counted for face in seen), dice - len(seen), len(counted))
