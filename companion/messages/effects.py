"""What the flow asks the main loop to do. The log is written before the next view is shown."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from companion.messages.preferences import Preferences
from companion.messages.steps import Step
from companion.rules.events import Setup
from companion.rules.phrase import Phrase


@dataclass(frozen=True)
class LogStart:
    game: int
    setup: Setup


@dataclass(frozen=True)
class LogSteps:
    game: int
    steps: tuple[Step, ...]


@dataclass(frozen=True)
class LogWithdrawal:
    """The start of this game was undone, so the one before it is the newest again."""

    game: int


@dataclass(frozen=True)
class Remember:
    preferences: Preferences


@dataclass(frozen=True)
class StartTimer:
    """Replaces a running timer of that name."""

    timer: str
    seconds: float


class Sound(StrEnum):
    CHALLENGE = "challenge"
    READING = "reading"
    VERDICT = "verdict"
    WINNER = "winner"


@dataclass(frozen=True)
class RenewSecret:
    pass


@dataclass(frozen=True)
class PowerOff:
    pass


@dataclass(frozen=True)
class Reply:
    """The answer to a `Tap`, given once the phone has the new view."""

    to: Callable[[Phrase | None], None]
    refusal: Phrase | None


Effect = Reply | LogStart | LogSteps | LogWithdrawal | Remember | StartTimer | Sound | RenewSecret | PowerOff
