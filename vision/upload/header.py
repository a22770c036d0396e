"""What a file's header says about the cost of unpacking it."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

from vision.photo import PhotoError

MOST_PARTS = 5000  # segments, chunks or strips: each takes a turn of a loop in Python
PILLOW_BYTES, FRAME_BYTES = 4, 3  # a pixel's, in Pillow and in the frame that is made from it
Part = TypeVar("Part")


class TooCostly(PhotoError):
    """Unpacking the picture would take more memory or time than the referee has."""


class UnknownFormat(PhotoError):
    """The file is no JPEG, PNG, WebP, BMP or TIFF."""


@dataclass(frozen=True)
class Header:
    format: str
    width: int
    height: int
    parts: list[bytes | memoryview]  # the file without its metadata, of which a few bytes can unpack to gigabytes
    memory: float  # bytes, at the peak of unpacking
    nanoseconds: float  # on the machine of the docs' figures; benchmarks/uploads.py checks both estimates
    orientation: int = 1
    reduction: int = 1  # a JPEG can be unpacked at a half, a quarter or an eighth of its size


def limited(parts: Iterable[Part]) -> list[Part]:
    found = list(islice(parts, MOST_PARTS + 1))
    if len(found) > MOST_PARTS:
        raise TooCostly("it is in too many parts")
    return found
