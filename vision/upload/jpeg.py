"""The cost of a JPEG, from its frame header and the headers of its scans."""

import re
import struct
from collections.abc import Iterator

from vision.upload.header import FRAME_BYTES, PILLOW_BYTES, Header, TooCostly, limited
from vision.upload.tiff import exif_orientation

BASELINE, EXTENDED, PROGRESSIVE = 0xC0, 0xC1, 0xC2
HUFFMAN, END, SCAN, QUANTISATION, RESTARTS, JFIF, EXIF, ADOBE = 0xC4, 0xD9, 0xDA, 0xDB, 0xDD, 0xE0, 0xE1, 0xEE
FRAMES = set(range(0xC0, 0xD0)) - {HUFFMAN}
NEEDED = {*FRAMES, HUFFMAN, END, SCAN, QUANTISATION, RESTARTS, JFIF, ADOBE}
MOST_TABLE_BYTES = 20_000  # Pillow parses them in Python; a photo has 600
MARKER = re.compile(rb"\xff[\xc0-\xcf\xd9-\xfe]")


def headers(data: bytes) -> Iterator[Header]:
    """One for each size at which it can be unpacked, the largest first."""
    segments = limited(_segments(data))
    (kind, frame), *others = (each for each in segments if each[0] in FRAMES)
    tables = sum(len(segment) for marker, segment in segments if marker == QUANTISATION)
    if others or kind not in (BASELINE, EXTENDED, PROGRESSIVE) or tables > MOST_TABLE_BYTES:
        raise TooCostly("it is a rare kind of JPEG")
    height, width, count = struct.unpack_from(">HHB", frame, 5)
    shares = _shares(frame[10 : 10 + 3 * count])
    samples = width * height * sum(share for _, share in shares)
    scans = [segment for marker, segment in segments if marker == SCAN]
    parts: list[bytes | memoryview] = [data[:2], *(segment for marker, segment in segments if marker in NEEDED)]
    # Unless one scan has all of the picture, its coefficients are kept at full size, and each scan passes over them.
    is_one_pass = kind != PROGRESSIVE and scans[0][4] == count
    share_of = dict(sorted(shares))  # of two with one name, the larger
    passes = sum(share_of[name] for scan in scans for name in scan[5 : 5 + 2 * scan[4] : 2])
    coefficients = 0 if is_one_pass else 2 * samples
    packed = sum(map(len, scans))
    nanoseconds = 16 * packed + 0.6 * samples if is_one_pass else 36 * packed + samples + width * height * passes
    exif = next((each[10:] for marker, each in segments if marker == EXIF and bytes(each[4:8]) == b"Exif"), b"")
    for reduction in (1, 2, 4, 8):
        pixels = width * height / reduction**2
        memory = PILLOW_BYTES * pixels + max(coefficients, FRAME_BYTES * pixels)
        yield Header("JPEG", width, height, parts, memory, nanoseconds + 8 * pixels, exif_orientation(exif), reduction)


def _shares(components: memoryview) -> list[tuple[int, float]]:
    """Each component's name, and its samples for one pixel."""
    factors = [divmod(both, 16) for both in components[1::3]]
    finest = max(across for across, _ in factors) * max(down for _, down in factors)
    return [(name, across * down / finest) for name, (across, down) in zip(components[::3], factors, strict=True)]


def _segments(data: bytes) -> Iterator[tuple[int, memoryview]]:
    """Each marker with its segment, up to the picture's end. Phones put further pictures, or a film, behind that."""
    view, found = memoryview(data), MARKER.search(data)
    while found:
        start, marker = found.start(), found[0][1]
        if marker == END:
            yield marker, view[start : start + 2]
            return
        end = start + 2 + max(2, int.from_bytes(data[start + 2 : start + 4]))
        found = MARKER.search(data, end)
        if marker == SCAN:
            end = found.start() if found else len(data)
        yield marker, view[start:end]
