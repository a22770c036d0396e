"""The cost of a BMP."""

import struct

from vision.upload.header import FRAME_BYTES, PILLOW_BYTES, Header, TooCostly

OLDEST_HEADER, LONGEST_HEADER = 12, 124
UNCOMPRESSED = (0, 3)


def header(data: bytes) -> Header:
    length, width, height, _, _, compression = struct.unpack_from("<IiiHHI", data, 14)
    if length == OLDEST_HEADER:
        (width, height), compression = struct.unpack_from("<HH", data, 18), 0
    if length > LONGEST_HEADER or width < 0:
        raise ValueError("this is no BMP's header")
    if compression not in UNCOMPRESSED:
        raise TooCostly("it has run lengths, which Pillow unpacks in Python")
    pixels = width * abs(height)  # a negative height has the top row first
    return Header("BMP", width, abs(height), [data], (PILLOW_BYTES + FRAME_BYTES) * pixels, 20 * pixels)
