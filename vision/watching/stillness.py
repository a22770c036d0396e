"""Says when a picture is worth reading."""

import cv2
import numpy as np

from vision.arrays import Floats, Image

STILL_SECONDS = 0.15
RESTLESS_SECONDS = 1.2  # a fidgeting hand must not make the table wait for ever
CHANGE, CHANGED_PIXELS = 0.14, 6


def _detail(grey: Image) -> Floats:
    """Brightness relative to the surroundings, which a flickering lamp leaves as it is."""
    logarithm = cv2.log(cv2.blur(grey, (3, 3)).astype(np.float32) + 24)
    return logarithm - cv2.blur(logarithm, (25, 25))


class Stillness:
    def __init__(self, again_after: float) -> None:
        self.movements = 0
        self._again_after = again_after
        # Compared with the start of the stillness and not with the last frame, so that slow movement adds up.
        self._anchor: Floats | None = None
        self._still_since = self._read_at = 0.0
        self._is_unread = True

    def is_due(self, preview: Image, now: float) -> bool:
        detail = _detail(preview)
        if self._anchor is None:
            self._read_at = now
        if self._anchor is None or detail.shape != self._anchor.shape or self._has_moved(detail):
            if not self._is_unread:
                self._read_at = now
            self._anchor, self._still_since, self._is_unread = detail, now, True
            self.movements += 1
        is_still = now - self._still_since >= STILL_SECONDS
        wait = self._again_after if not self._is_unread else 0 if is_still else RESTLESS_SECONDS
        if now - self._read_at < wait:
            return False
        self._read_at, self._is_unread = now, not is_still
        return True

    def _has_moved(self, detail: Floats) -> bool:
        return int(np.count_nonzero(np.abs(detail - self._anchor) > CHANGE)) > CHANGED_PIXELS
