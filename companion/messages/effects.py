"""What the flow asks the main loop to do. All of it is done before the next view is shown."""

from dataclasses import dataclass
from enum import StrEnum

from companion.messages.preferences import Preferences
from companion.messages.steps import Step
from companion.rules.events import Setup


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


Effect = LogStart | LogSteps | LogWithdrawal | Remember | StartTimer | Sound | RenewSecret | PowerOff
