"""What the camera and the log report to the game. `report_handlers.py` says what each report does.

Reports come from other threads, and may be outdated when they arrive. So most name the game and round, the request or
the lesson that they are about, and are dropped if that is over. A place in the picture is a complex number, x + y * 1j.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal

from companion.game.camera_tasks import Teach
from companion.game.preferences import Outline
from companion.game.record.game_record import Record
from companion.game.round.tally import SeenDie, Sighting
from companion.rules.events import SeatId
from companion.rules.phrase import Phrase
from vision.checkup.findings import Box
from vision.track.events import BetDie


class Source(StrEnum):
    """Who said that a step has happened."""

    BUTTONS = "buttons"
    PHONE = "phone"
    CAMERA = "camera"


@dataclass(frozen=True)
class DiceSeen:
    """The dice in a single photo. The reader is sure of them unless the sighting has a problem."""

    request: int  # that of the `Watch` which this answers
    sighting: Sighting
    source: Source = Source.CAMERA  # or the phone that took the photo
    replaces: bool = False  # it is to replace a count that already stands


@dataclass(frozen=True)
class TableSeen:
    """The dice of a reveal, hand by hand, from a camera that has followed the table.

    `table/hand_owners.py` decides whose hand each is.
    """

    request: int  # that of the `Watch` which this answers
    width: int
    height: int
    hands: tuple[tuple[SeenDie, ...], ...] = ()  # those that have been uncovered so far; see `table/account.py`
    left_out: tuple[SeenDie, ...] = ()  # dice that are in view but not in play
    problem: str | None = None  # a key of `advice.PROBLEMS`, about the reveal as a whole
    has_cups: bool = True  # otherwise the dice were thrown on the table, and need not lie in hands
    has_swap: bool = False  # two cups have changed places since the roll before
    conditions: tuple[str, ...] = ()  # values of the reader's `Problem`, about the picture as a whole
    photo: str | None = None

    @property
    def middle(self) -> complex:
        return complex(self.width, self.height) / 2


@dataclass(frozen=True)
class DiceLying:
    """The number of dice that lie uncovered while the cups are down, not counting the bet die."""

    game: int
    round: int
    dice: int


@dataclass(frozen=True)
class CupsDown:
    """The table has rolled again since the verdict of that round."""

    game: int  # its number in the log, as in `Scene`
    round: int


@dataclass(frozen=True)
class CupLifted:
    """One cup went up when that player was named in the roll call. Its place is in pixels."""

    player: SeatId
    x: float
    y: float
    reach: float  # two places that are closer than this belong to the same player


@dataclass(frozen=True)
class CupUnclear:
    """Dice were uncovered when that player was named in the roll call, but the camera cannot tell their place."""

    player: SeatId
    why: str  # a key of `roll_call.TROUBLES`


@dataclass(frozen=True)
class CalledCupsDown:
    """The dice that were shown in the roll call have been covered or gathered."""


@dataclass(frozen=True)
class BoardSeen:
    """A known board has come into view, or the camera has looked for one in vain."""

    game: int
    round: int
    is_found: bool


@dataclass(frozen=True)
class BetMoved:
    game: int
    round: int
    die: BetDie
    is_after_call: bool = False  # it was moved well after a challenge, while the cups were still down


@dataclass(frozen=True)
class CupsUp:
    """The cups have gone up for more than a peek. The camera reports no hand until the game calls that a challenge."""

    game: int
    round: int
    die: BetDie | None  # as it lay then; None if it was not seen on the track


@dataclass(frozen=True)
class CupsHeld:
    """All the cups are now up, or no longer. Whether for a long look or for a challenge is not yet known."""

    game: int
    round: int
    are_up: bool


@dataclass(frozen=True)
class CameraBumped:
    """The camera has been knocked. What was at a pixel is now at `turn * pixel + offset`."""

    turn: complex
    offset: complex
    size: complex  # of the picture


@dataclass(frozen=True)
class CameraTurned:
    """The camera has another view of the table, and nothing tells where each place has gone."""


@dataclass(frozen=True)
class TableInUse:
    """The camera sees people playing. It keeps the referee awake as a press does, and changes nothing else."""


SKETCH_SIZE = 68, 40


@dataclass(frozen=True)
class AimingAdvice:
    """What the camera sees while it is being aimed."""

    problems: tuple[str, ...]  # keys of `advice.FINDINGS`, the root cause first
    dice: int
    die_pixels: int | None
    frame_size: tuple[int, int] | None = None  # width and height; None until there is a picture
    sketch: bytes = field(default=b"", repr=False)  # for the OLED: rows of bits, of `SKETCH_SIZE`
    marks: tuple[tuple[str, Box], ...] = ()  # where in the picture each problem is, unless it is everywhere
    hands: tuple[Box, ...] = ()  # each group of dice
    board: Outline = ()  # if a known one was looked for, and found
    is_veiled: bool = False  # a roll may be hidden, so the picture has only large shapes, and no die is reported


@dataclass(frozen=True)
class BoardPictured:
    """The picture of the empty board has been taken for that lesson."""

    lesson: int
    width: int
    height: int


@dataclass(frozen=True)
class FieldsCounted:
    """While teaching: how many fields the camera has counted from each marked corner of the track to the next."""

    task: Teach
    steps: tuple[int, ...]


Colour = tuple[float, float, float]  # hue in degrees, saturation and value


@dataclass(frozen=True)
class RestingDie:
    mark: str
    foot: complex  # where it stands, in pixels of the lesson's picture
    size: float
    colour: Colour


@dataclass(frozen=True)
class DiceResting:
    """While teaching: the dice that have been put down and lie still. One that has not moved compares equal."""

    lesson: int
    dice: tuple[RestingDie, ...]


@dataclass(frozen=True)
class BoardStored:
    """What has become of the taught board's file: at the start, or after saving or deleting it."""

    event: Literal["found", "unusable", "interrupted", "saved", "forgotten", "failed"]
    fields: int | None  # the stored board's number of fields; 0 if it is unusable, None if there is none
    cause: str = ""  # in English


@dataclass(frozen=True)
class CameraHealth:
    """The camera has failed, or it works again. Without it, the players enter the count."""

    has_failed: bool


@dataclass(frozen=True)
class CameraSwitched:
    """The simulator's camera is used from now on, or is not."""

    on: bool


@dataclass(frozen=True)
class LogOpened:
    """The log has been read. This comes at the start, or later if the disk failed then or the file was replaced."""

    highest_number: int  # new games are numbered from here on
    newest: tuple[int, Record] | None  # the newest game, and its number
    preferences: Mapping[str, Any]  # by field of `Preferences`


@dataclass(frozen=True)
class GamesRestored:
    """A restore has changed the log. Games that were already saved keep their numbers, and new ones follow the rest."""

    numbered_from: int  # this and the next are as in `Games`
    kept_numbers: Mapping[int, int]
    last_saved_key: int
    newest: tuple[int, Record] | None  # if none was open: the key and record of the game to offer
    longer: tuple[tuple[int, Record, Record], ...]  # the key of a game in memory, its record there, and that in the log
    preferences: Mapping[str, Any]  # those that it has changed


@dataclass(frozen=True)
class FilesRestored:
    """A restore's photos, recordings and board are in place too."""


@dataclass(frozen=True)
class RecordingStopped:
    key: int  # of the game; see `OpenGame`
    detail: Phrase  # the cause and the remedy


@dataclass(frozen=True)
class GameDeleted:
    number: int


@dataclass(frozen=True)
class GameBroughtBack:
    """A game has come out of the recycle bin."""

    number: int
    record: Record | None = None  # given by the log if this is the newest game, once it is ready for further steps


RollCallReport = CupLifted | CupUnclear | CalledCupsDown
BoardReport = BoardSeen | BetMoved | CupsUp | CupsHeld
ViewReport = CameraBumped | CameraTurned | AimingAdvice
CameraReport = BoardReport | ViewReport | DiceSeen | TableSeen | DiceLying | CupsDown | TableInUse
TeachingReport = BoardPictured | FieldsCounted | DiceResting | BoardStored
DeviceReport = CameraHealth | CameraSwitched | RecordingStopped
LogReport = LogOpened | GameDeleted | GameBroughtBack | GamesRestored | FilesRestored
Report = CameraReport | RollCallReport | TeachingReport | DeviceReport | LogReport
