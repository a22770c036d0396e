"""Everything that can arrive in the referee's one queue."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from companion.messages.actions import Action
from companion.messages.tally import Sighting
from companion.rules.phrase import Phrase


class Button(StrEnum):
    UP = "up"
    DOWN = "down"
    FACE = "face"
    NEXT = "next"
    BLUFF = "bluff"
    BACK = "back"


@dataclass(frozen=True)
class Press:
    button: Button
    kind: str = "press"  # or "repeat" (Up and Down) or "hold" (Back)


@dataclass(frozen=True)
class Tap:
    """A phone's action on the view of that revision. `reply` gets None or the refusal, and must not block."""

    action: Action
    revision: int
    reply: Callable[[Phrase | None], None]


@dataclass(frozen=True)
class Seen:
    """The camera's answer to the `Watch` with that `reveal`. It is sure if the sighting has no problem."""

    reveal: int
    sighting: Sighting


@dataclass(frozen=True)
class Advised:
    """What is wrong with the picture while aiming: values of the reader's `Problem`."""

    problems: tuple[str, ...]
    dice: int
    die_pixels: int | None


@dataclass(frozen=True)
class Fault:
    part: str  # a key of `advice.FAULTS`
    detail: str  # cause and remedy, in English


@dataclass(frozen=True)
class Mended:
    part: str


@dataclass(frozen=True)
class PageServed:
    address: str  # with the secret in it


@dataclass(frozen=True)
class GameDeleted:
    game: int


@dataclass(frozen=True)
class TimerRang:
    timer: str


Input = Press | Tap | Seen | Advised | Fault | Mended | PageServed | GameDeleted | TimerRang
