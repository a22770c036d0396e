"""Everything that the referee knows at one moment."""

from dataclasses import dataclass, replace
from enum import Enum, auto

from companion.messages.effects import Effect, LogSteps, Remember
from companion.messages.inputs import Advised, Button, Fault
from companion.messages.preferences import Preferences
from companion.messages.record import Record, advance
from companion.messages.screens import MessageScreen, QrScreen
from companion.messages.steps import Call, Step
from companion.messages.tally import Sighting
from companion.messages.view import Brightness, Phase
from companion.rules.game import Game
from companion.rules.phrase import Refused, say

NOT_NOW = say("That cannot be done just now")


@dataclass(frozen=True)
class Table:
    number: int  # in the log
    record: Record


class Stage(Enum):
    OFFER = auto()  # of the game that was found at the start
    SETUP = auto()
    PLAY = auto()


@dataclass(frozen=True)
class Menu:
    name: str  # a key of `menus.MENUS`
    cursor: int = 0
    dice: tuple[int, ...] = ()  # each seat's, while they are being corrected


@dataclass(frozen=True)
class Initials:
    seat: int
    letters: str
    cursor: int = 0


# What the buttons can open over the game. The game goes on beneath, and the phones do not see it.
Panel = Menu | Initials | MessageScreen | QrScreen


@dataclass(frozen=True)
class State:
    preferences: Preferences
    default_language: str = "en"
    stage: Stage = Stage.SETUP
    table: Table | None = None
    earlier: Table | None = None  # the game before, to which Back returns from a start
    is_rematch: bool = False
    next_game: int = 1

    dial: Call | None = None  # as turned by the buttons, and not yet logged
    hand_count: int | None = None  # likewise
    dialled_face: str = ""  # what the dial returns to after a star field
    reveal: int = 0  # names the camera's task, so that a late answer is dropped
    glimpse: Sighting | None = None  # the camera's latest doubtful picture
    aiming: Advised | None = None

    panels: tuple[Panel, ...] = ()
    cursor: int = 0  # in the set-up list
    brightness: Brightness = "full"
    waking: Button | None = None  # this button woke the screen, and may still be repeating

    has_camera: bool = True  # by the settings
    faults: tuple[Fault, ...] = ()
    address: str | None = None
    hotspot: str | None = None  # the content of its QR code

    revision: int = 0
    players_revision: int = 0  # the last revision that was not just a new glimpse
    effects: tuple[Effect, ...] = ()  # of the step under way

    @property
    def phase(self) -> Phase:
        if self.table is None or self.stage is Stage.SETUP:
            return Phase.SETUP
        if self.stage is Stage.OFFER:
            return Phase.RESUME
        record = self.table.record
        if record.call:
            return Phase.REVEAL
        if record.verdict_showing:
            return Phase.VERDICT
        return Phase.WON if record.game.winner else Phase.BIDDING

    @property
    def record(self) -> Record:
        assert self.table
        return self.table.record

    @property
    def game(self) -> Game:
        return self.record.game

    @property
    def language(self) -> str:
        return self.preferences.language or self.default_language

    @property
    def camera_works(self) -> bool:
        return self.has_camera and all(fault.part != "camera" for fault in self.faults)

    def require(self, *phases: Phase) -> None:
        if self.phase not in phases:
            raise Refused(NOT_NOW)

    def causing(self, *effects: Effect) -> "State":
        return replace(self, effects=self.effects + effects)

    def preferring(self, preferences: Preferences) -> "State":
        return (
            self
            if preferences == self.preferences
            else replace(self, preferences=preferences).causing(Remember(preferences))
        )

    def opening(self, panel: Panel) -> "State":
        return replace(self, panels=(*self.panels, panel))

    def with_top_panel(self, panel: Panel | None) -> "State":
        return replace(self, panels=self.panels[:-1] + ((panel,) if panel else ()))

    def at(self, table: Table | None, stage: Stage) -> "State":
        """Drops all that belonged to the moment before."""
        return replace(self, table=table, stage=stage, dial=None, hand_count=None, glimpse=None, reveal=self.reveal + 1)

    def taking(self, *steps: Step) -> "State":
        """Takes all of the steps and logs them as one, or raises `Refused`."""
        assert self.table
        before = record = self.table.record
        for step in steps:
            record = advance(record, step)
        after = self.at(Table(self.table.number, record), Stage.PLAY).causing(LogSteps(self.table.number, steps))
        if before.call and record.call and before.tally == record.tally:  # the count goes on
            same_face = before.call.bid.face == record.call.bid.face
            return replace(
                after, glimpse=self.glimpse, reveal=self.reveal, hand_count=self.hand_count if same_face else None
            )
        return after
