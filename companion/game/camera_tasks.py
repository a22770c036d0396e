"""What the camera should be doing. Each view names one, and the camera's thread follows the newest."""

from dataclasses import dataclass

from companion.game.preferences import Outline


@dataclass(frozen=True)
class Rest:
    """Read nothing."""

    soon_needed: bool = False  # a game is on, so the camera keeps streaming and its exposure stays settled


@dataclass(frozen=True)
class Scene:
    """What the game knows about the table in one round."""

    game: int
    round: int
    dice: str  # "star" or "pips"
    bet_die: bool
    in_play: int
    lost: int  # dice that have left the game, and may lie anywhere in view
    may_show: bool  # open dice may be shown ones, which count
    board: Outline


@dataclass(frozen=True)
class Survey:
    """From a verdict to the next challenge: learn which dice lie open while the cups are down. No frame is kept."""

    scene: Scene


@dataclass(frozen=True)
class Watch:
    """Post `DiceSeen` for each new still picture of the table."""

    scene: Scene
    request: int  # see `CameraState`
    expect: int  # `scene.in_play`, or one player's dice
    by_cup: bool


@dataclass(frozen=True)
class Aiming:
    """Keep a live picture ready and post `AimingAdvice`."""

    dice: str


CameraTask = Rest | Survey | Watch | Aiming
