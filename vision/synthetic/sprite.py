"""Small pictures that are shaded once, in floats, and then laid on 8-bit frames many times."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Floats, Image


@dataclass(frozen=True)
class Sprite:
    """What a thing does to the pixels under it: they are multiplied by `kept` / 255, and `added` is added."""

    kept: Image
    added: Image

    @staticmethod
    def of(draw: Callable[[Floats], None], reach: int) -> "Sprite":
        """Record what `draw` does to a square float picture whose centre is at (reach, reach)."""
        black = np.zeros((2 * reach, 2 * reach, 3), np.float32)
        white = black + 1
        draw(black)
        draw(white)
        return Sprite(cv2.convertScaleAbs(white - black, alpha=255), cv2.convertScaleAbs(black, alpha=255))

    def lay_on(self, frame: Image, centre: complex) -> None:
        """Draw the sprite with its centre on the pixel nearest to `centre`. It may lie partly or wholly outside."""
        height, width = self.kept.shape[:2]
        left, top = round(centre.real) - width // 2, round(centre.imag) - height // 2
        under = frame[max(top, 0) : max(top + height, 0), max(left, 0) : max(left + width, 0)]
        if under.size:
            x, y = max(-left, 0), max(-top, 0)
            part = np.s_[y : y + under.shape[0], x : x + under.shape[1]]
            under[:] = cv2.add(cv2.multiply(under, self.kept[part], scale=1 / 255), self.added[part])
