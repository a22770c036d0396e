"""Tells a pattern in the cloth from a die: the pattern was there when the camera began."""

import cv2

from vision.arrays import Image

SAME_PATTERN = 0.8  # the correlation of a flower with itself, in another light or after the camera has moved


class Cloth:
    def __init__(self, first_frame: Image) -> None:
        self._first = cv2.cvtColor(first_frame, cv2.COLOR_BGR2GRAY)

    def shows(self, frame: Image, pixel: complex, first_pixel: complex, size: float) -> bool:
        """True if the frame shows at that pixel what the first frame did at its own, as far as a die would reach."""
        side, margin = round(1.2 * size), round(size / 4)
        now = cv2.cvtColor(cv2.getRectSubPix(frame, (side, side), (pixel.real, pixel.imag)), cv2.COLOR_BGR2GRAY)
        then = cv2.getRectSubPix(self._first, (side + 2 * margin,) * 2, (first_pixel.real, first_pixel.imag))
        return float(cv2.matchTemplate(then, now, cv2.TM_CCOEFF_NORMED).max()) > SAME_PATTERN
