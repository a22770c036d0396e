"""All that a display, a phone or the camera is told about the referee's state."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from companion.messages.camera_tasks import CameraTask, Watch
from companion.messages.inputs import Advised, Fault
from companion.messages.preferences import Preferences
from companion.messages.record import Record
from companion.messages.screens import Screen
from companion.messages.steps import Call
from companion.messages.tally import Sighting
from companion.rules.events import Player
from companion.rules.phrase import Phrase

Brightness = Literal["full", "dim", "off"]


class Phase(StrEnum):
    RESUME = "resume"  # an unfinished game is on offer: Proceed or NewGame
    SETUP = "setup"
    BIDDING = "bidding"
    REVEAL = "reveal"
    VERDICT = "verdict"
    WON = "won"


@dataclass(frozen=True)
class Reveal:
    """The count as it stands between a challenge and its verdict."""

    counted_faces: frozenset[str]  # a die counts if `game.rules.marks[die.mark]` is one of these
    sightings: tuple[Sighting, ...]  # the accepted ones, then the camera's latest doubtful one
    count: int | None  # what Proceed would settle on; None until every die is known or a count is entered
    by_hand: bool
    watching: bool  # a picture is wanted, from the camera or a phone
    cup: Player | None  # by cup: whose dice are wanted
    seen: int  # of `expected`, on the table or in that cup
    expected: int
    advice: Phrase | None  # what to do next


@dataclass(frozen=True)
class View:
    revision: int
    phase: Phase
    language: str
    preferences: Preferences  # its `setup` is the one being edited
    game: int | None  # the record's number in the log
    record: Record | None  # None in SETUP
    dial: Call | None  # in BIDDING and REVEAL: the bid that is shown, and would be challenged
    reveal: Reveal | None
    aiming: Advised | None  # not None while the game is paused for aiming
    faults: tuple[Fault, ...]
    can_undo: bool
    has_camera: bool
    screen: Screen
    brightness: Brightness
    camera: CameraTask
    wanted_picture: Watch | None  # what a phone's photo would answer, even while the camera rests

    @property
    def dice_are_secret(self) -> bool:
        """No picture of any kind leaves the referee, except the live one of an announced pause."""
        return self.phase in (Phase.RESUME, Phase.BIDDING)
