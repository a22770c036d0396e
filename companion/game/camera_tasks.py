"""What the camera should be doing. Each view names one, and the camera's thread follows the newest."""

from dataclasses import dataclass

from companion.game.preferences import Outline
from companion.rules.events import SeatId


@dataclass(frozen=True)
class Rest:
    """Take no pictures."""


@dataclass(frozen=True)
class Scene:
    """What the camera needs to know about one round."""

    game: int  # its number in the log
    game_key: int  # see `OpenGame`
    round: int
    dice: str  # "star" or "pips"
    bet_die: bool  # the game is played with one
    may_show: bool  # the rules let players show dice beside their cups, and those count
    board: Outline  # dice inside it are out of play
    boards_of: str | None = None  # the rule set whose printed board is looked for, besides a taught one; None: no board
    hands: tuple[int, ...] = ()  # the number of dice of each player who is still in
    places: tuple[complex, ...] = ()  # where their cups stand, in pixels and in any order; empty unless all are known
    lost_dice: int = 0  # how many of the players' dice are out of play
    follows_verdict: bool = False  # the last round's verdict is still showing
    double_dice: int = 0  # the greatest number of orange dice, which count twice


@dataclass(frozen=True)
class CupWanted:
    """The roll call names this player, who has so many dice."""

    player: SeatId
    dice: int


@dataclass(frozen=True)
class Survey:
    """Follow the cups and the bet die, but report nobody's dice, since they are secret or already counted."""

    scene: Scene
    is_challenged: bool  # the round has been challenged, but its count needs no more pictures
    cup_wanted: CupWanted | None = None


@dataclass(frozen=True)
class Watch:
    """Follow the table after a challenge, and report the uncovered dice whenever more is known of them."""

    scene: Scene
    request: int  # the answer must repeat it; see `CameraState`
    expect: int  # how many dice to find: all in play or, cup by cup, one player's
    by_cup: bool
    counted: frozenset[int] = frozenset()  # cup by cup: the tracker's ids of the dice that are already counted
    place: complex | None = None  # cup by cup: where the cup that is due stands, if that is known
    replaces: bool = False  # it is for a phone's photo that is to take the place of the standing count

    @property
    def double_dice(self) -> int:
        """The greatest number of orange dice that can be among the expected ones. A cup holds at most one."""
        return min(self.scene.double_dice, 1) if self.by_cup else self.scene.double_dice


@dataclass(frozen=True)
class Aiming:
    """Keep a live picture ready for the phones, and post `AimingAdvice` about it."""

    dice: str
    seats: int = 0  # in a trial, how many groups of dice should be in view
    boards_of: str | None = None  # in a trial, as in `Scene`
    is_veiled: bool = True  # a roll may be hidden, so neither the picture nor the advice may tell of any die


@dataclass(frozen=True)
class Teach:
    """Take a picture of the empty board, and then post the dice that are put down."""

    lesson: int  # its number; a new one asks for a new picture of the empty board
    dice: str
    by_phone: bool  # phones may see that picture only if this is set
    corners: tuple[complex, ...] = ()  # the marked corners of the track, between which fields are to be counted
    steps: int = 0  # how many fields lie along the whole line of corners
    fields: tuple[complex, ...] = ()  # the centres known so far, by which the board is followed if it slips
    may_hide_a_roll: bool = False  # then nothing beside the board is stored with it


CameraTask = Rest | Survey | Watch | Aiming | Teach
