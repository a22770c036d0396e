"""Unpacks an upload, if its header shows that this is cheap enough. No decoder sees it before that."""

import io
import math
import warnings
from collections.abc import Iterable

import cv2
import numpy as np
from PIL import Image as Pillow

from vision.arrays import Image
from vision.photo import DAMAGED, PhotoError, decode_with_pillow, shrink, upright
from vision.upload import bmp, chunked, jpeg, tiff
from vision.upload.header import Header, TooCostly, UnknownFormat

MOST_MEMORY = 62 * 10**6  # with the file itself; the referee has about 90 MB to spare, and reading needs some too
MOST_NANOSECONDS = 0.3 * 10**9  # of the one second that is five on a Zero 2 W; the rest is the reader's
LONGEST_ROW = 20_000  # or column: decoders spend memory and time on each, however few pixels it has


def decode_upload(data: bytes, longest_side: int, most_pixels: float = math.inf) -> Image:
    """Upright 8-bit BGR, scaled down to both limits. Raises `TooCostly`, `UnknownFormat` or a plain `PhotoError`."""
    try:
        header = affordable_header(data)
        frame = _unpack(header)
        shorter, longer = sorted(frame.shape[:2])
        frame = shrink(frame, round(min(longest_side, math.sqrt(most_pixels * longer / shorter))))
        return upright(frame, header.orientation)
    except PhotoError:
        raise
    except Exception:  # headers and decoders raise many kinds
        raise PhotoError(DAMAGED) from None


def affordable_header(data: bytes) -> Header:
    """The header for the largest size at which the picture can be unpacked within the limits."""
    for header in _headers(data):
        copy = sum(map(len, header.parts)) if len(header.parts) > 1 else 0
        if (
            header.memory + len(data) + copy <= MOST_MEMORY
            and header.nanoseconds <= MOST_NANOSECONDS
            and max(header.width, header.height) <= LONGEST_ROW
        ):
            return header
    raise TooCostly("it is too large to unpack here")


def _headers(data: bytes) -> Iterable[Header]:
    if data.startswith(b"\xff\xd8\xff"):
        return jpeg.headers(data)
    if data.startswith(b"\x89PNG\r\n\x1a\n"):
        return [chunked.png_header(data)]
    if data.startswith(b"RIFF") and data[8:12] == b"WEBP":
        return [chunked.webp_header(data)]
    if data.startswith((b"II*\0", b"MM\0*")):
        return [tiff.header(data)]
    if data.startswith(b"BM"):
        return [bmp.header(data)]
    raise UnknownFormat("this is no picture that can be read")


def _unpack(header: Header) -> Image:
    data = b"".join(header.parts)
    if header.format == "WEBP":  # Pillow would keep four copies of it
        frame = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)
        if frame is None:
            raise PhotoError(DAMAGED)
        return frame
    with warnings.catch_warnings(action="ignore"), Pillow.open(io.BytesIO(data), formats=[header.format]) as photo:
        if sorted(photo.size) != sorted((header.width, header.height)):  # then the estimate was of another picture
            raise PhotoError(DAMAGED)
        if header.reduction > 1:
            photo.draft(photo.mode, (photo.width // header.reduction or 1, photo.height // header.reduction or 1))
        return decode_with_pillow(photo)
