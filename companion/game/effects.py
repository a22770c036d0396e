"""What the game asks the main loop to do, since it does no I/O itself."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto

from companion.game.preferences import Preferences
from companion.game.record.game_record import Record
from companion.game.record.steps import Step


@dataclass(frozen=True)
class LogStart:
    """Add a new game to the log."""

    key: int  # see `OpenGame`
    record: Record


@dataclass(frozen=True)
class LogSteps:
    """Add steps to a game in the log. They are saved together or not at all."""

    key: int
    steps: tuple[Step, ...]
    record: Record  # the game after those steps


@dataclass(frozen=True)
class LogWithdrawal:
    """The start of this game was undone, so the one before it is the newest again."""

    key: int


@dataclass(frozen=True)
class LogTakenUp:
    """The table goes on from the further steps that a restore has added to this game."""

    key: int


@dataclass(frozen=True)
class Remember:
    """Store the preferences that differ."""

    before: Preferences
    after: Preferences


class Sound(StrEnum):
    CHALLENGE = "challenge"
    READING = "reading"
    VERDICT = "verdict"
    WINNER = "winner"


@dataclass(frozen=True)
class DeleteRecording:
    game: int  # its number in the log


class BoardJob(Enum):
    BEGIN = auto()  # teaching has begun
    CANCEL = auto()  # it has ended with no new board
    FORGET = auto()  # delete the taught board
    LOAD = auto()  # a restore may have brought one


@dataclass(frozen=True)
class KeepBoard:
    """Store the picture of the board that is being taught, with these fields, and use that board from now on."""

    fields: tuple[tuple[str, complex], ...]
    bet_die: tuple[float, float, float]  # its hue, saturation and value


BoardEffect = BoardJob | KeepBoard
LogEffect = LogStart | LogSteps | LogWithdrawal | LogTakenUp | Remember
DeviceEffect = Sound | DeleteRecording | BoardEffect
Effect = LogEffect | DeviceEffect
