"""The six buttons."""

from dataclasses import dataclass
from enum import StrEnum


class Button(StrEnum):
    UP = "up"
    DOWN = "down"
    FACE = "face"
    NEXT = "next"
    BLUFF = "bluff"
    BACK = "back"


RISE = {Button.UP: 1, Button.DOWN: -1}  # what a press adds to a number


@dataclass(frozen=True)
class Press:
    button: Button
    kind: str = "press"  # or "repeat" (Up and Down) or "hold" (Back)
