"""The interface that every camera has, and helpers for its previews."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol, cast

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Frame = NDArray[np.uint8]

PREVIEW_WIDTH = 320


class Camera(Protocol):
    """Any call may raise DeviceError; the caller then closes the camera and opens it anew. No call hangs."""

    def preview(self) -> Frame:
        """A fresh grey picture, about 320 pixels wide, of the same view as `capture`."""

    def capture(self) -> Frame:
        """A full BGR picture, exposed after this call began."""

    def settle(self) -> None:
        """Find exposure and focus, and hold them. It takes a second or two: call it before it matters."""

    def rest(self) -> None:
        """Stop streaming until the next call."""

    def close(self) -> None:
        """Free the camera. The only error that this raises is RestartNeeded, if the library hangs."""


def preview_size(width: int, height: int) -> tuple[int, int]:
    """The preview's width and height for a frame of this size. Both are even, as YUV needs."""
    return PREVIEW_WIDTH, max(2, round(height * PREVIEW_WIDTH / width / 2) * 2)


def small_grey(frame: Frame) -> Frame:
    import cv2

    height, width = frame.shape[:2]
    grey = cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY)
    return cast("Frame", cv2.resize(grey, preview_size(width, height), interpolation=cv2.INTER_AREA))
