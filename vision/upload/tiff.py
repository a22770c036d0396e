"""The cost of a TIFF, and the orientation in EXIF, which is a TIFF without a picture."""

import struct
from typing import NamedTuple

from vision.photo import ORIENTATION
from vision.upload.header import MOST_PARTS, PILLOW_BYTES, Header, TooCostly

WIDTH, HEIGHT, BITS, COMPRESSION, STRIPS, SAMPLES, STRIP_ROWS = 256, 257, 258, 259, 273, 277, 278
TILE_WIDTH, TILE_HEIGHT, TILES = 322, 323, 324
EXIF, GPS, INTEROPERABILITY = 34665, 34853, 40965
# Nanoseconds for an unpacked byte: none, LZW, Deflate twice, PackBits. A JPEG inside would have costs of its own.
UNPACKING = {1: 1, 5: 8, 8: 6, 32946: 6, 32773: 3}
MOST_TAGS, MOST_VALUES = 500, 100_000


class Tag(NamedTuple):
    values: int
    first: int  # if it is a whole number


def header(data: bytes) -> Header:
    tags = _directory(data)
    value = {name: tag.first for name, tag in tags.items()}
    further = [_directory(data, value[name]) for name in (EXIF, GPS, INTEROPERABILITY) if name in value]
    further += [_directory(data, each[INTEROPERABILITY].first) for each in further if INTEROPERABILITY in each]
    values = sum(tag.values for each in (tags, *further) for tag in each.values())
    blocks = max(tags[name].values for name in (STRIPS, TILES) if name in tags)
    if values > MOST_VALUES or blocks > MOST_PARTS or value.get(COMPRESSION, 1) not in UNPACKING:
        raise TooCostly("it is a rare kind of TIFF")
    width, height, depth = value[WIDTH], value[HEIGHT], value.get(SAMPLES, 1) * value.get(BITS, 1) / 8
    rows = value.get(TILE_HEIGHT) or min(value.get(STRIP_ROWS, height), height)
    block = value.get(TILE_WIDTH, width) * rows * max(depth, PILLOW_BYTES)
    memory = 2 * PILLOW_BYTES * width * height + block  # Pillow turns it upright in a copy
    nanoseconds = blocks * block * UNPACKING[value.get(COMPRESSION, 1)] + 16 * width * height
    return Header("TIFF", width, height, [data], memory, nanoseconds)


def exif_orientation(exif: bytes | memoryview) -> int:
    try:
        return _directory(exif[6:] if exif[:4] == b"Exif" else exif)[ORIENTATION].first
    except (struct.error, KeyError, TooCostly):  # damaged EXIF is no reason to refuse the picture
        return 1


def _directory(data: bytes | memoryview, start: int | None = None) -> dict[int, Tag]:
    """The tags of the directory at `start`, or of the first one."""
    order = "<" if data[:2] == b"II" else ">"

    def number(code: str, at: int) -> int:
        return int(struct.unpack_from(order + code, data, at)[0])

    start = number("I", 4) if start is None else start
    count, tags = number("H", start), {}
    for at in range(start + 2, start + 2 + 12 * min(count, MOST_TAGS), 12):
        name, kind, values = struct.unpack_from(order + "HHI", data, at)
        code = {1: "B", 3: "H", 4: "I", 13: "I"}.get(kind)
        is_elsewhere = code and values * struct.calcsize(code) > 4
        tags[name] = Tag(values, number(code, number("I", at + 8) if is_elsewhere else at + 8) if code else 0)
    if len(tags) != count:
        raise TooCostly("it has too many tags, or one of them twice")
    return tags
