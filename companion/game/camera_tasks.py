"""What the camera should be doing. Each view names one, and the camera's thread follows the newest."""

from dataclasses import dataclass

from companion.game.preferences import Outline
from companion.rules.events import SeatId


@dataclass(frozen=True)
class Rest:
    """Read nothing."""


@dataclass(frozen=True)
class Scene:
    """What the camera needs to know about one round."""

    game: int  # its number in the log
    game_key: int  # see `OpenGame`
    round: int
    dice: str  # "star" or "pips"
    bet_die: bool
    may_show: bool  # open dice may be shown ones, which count
    board: Outline
    boards_of: str | None = None  # the game whose printed board is looked for, beside a taught one; None: no board is
    hands: tuple[int, ...] = ()  # how many dice each player has who is still in
    places: tuple[complex, ...] = ()  # of their cups, in pixels and in any order; empty unless all are known
    lost_dice: int = 0  # so many dice of the players' sets are out of play
    follows_verdict: bool = False  # the last round's verdict is still showing
    double_dice: int = 0  # at most so many dice are orange and count twice


@dataclass(frozen=True)
class CupWanted:
    """The roll call names this player, who has so many dice."""

    player: SeatId
    dice: int


@dataclass(frozen=True)
class Survey:
    """Follow the table, and give out no die."""

    scene: Scene
    is_challenged: bool  # the count is complete, or the players are making it
    cup_wanted: CupWanted | None = None


@dataclass(frozen=True)
class Watch:
    """Follow the table, and post the challenged roll's dice whenever more is known of them."""

    scene: Scene
    request: int  # see `CameraState`
    expect: int  # the dice in play, or one player's
    by_cup: bool
    counted: frozenset[int] = frozenset()  # by cup: the ids of the earlier cups' dice
    place: complex | None = None  # by cup: that of the player whose cup is due, if it is known
    replaces: bool = False  # it is for a phone's photo that is to take the place of the standing count

    @property
    def double_dice(self) -> int:
        """The most that there can be among the expected dice."""
        return min(self.scene.double_dice, 1) if self.by_cup else self.scene.double_dice


@dataclass(frozen=True)
class Aiming:
    """Keep a live picture ready and post `AimingAdvice`."""

    dice: str


@dataclass(frozen=True)
class Teach:
    """Take a picture of the empty board, and then post the dice that are put down."""

    lesson: int  # see `Lesson`; another number asks for another picture
    dice: str
    by_phone: bool  # only then may the picture be given out
    corners: tuple[complex, ...] = ()  # count the fields from each of them to the next
    steps: int = 0  # along all of them
    fields: tuple[complex, ...] = ()  # those that were walked to or marked, by which a slipping board is followed


CameraTask = Rest | Survey | Watch | Aiming | Teach
