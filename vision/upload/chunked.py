"""The cost of a PNG and of a WebP, which are both rows of named chunks."""

import struct
from collections.abc import Iterator

from vision.upload.header import FRAME_BYTES, PILLOW_BYTES, Header, TooCostly, limited
from vision.upload.tiff import exif_orientation

PNG_CHANNELS = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}  # by colour type
PNG_NEEDS = (b"PLTE", b"tRNS", b"IDAT", b"IEND")
Chunks = list[tuple[bytes, memoryview]]


def png_header(data: bytes) -> Header:
    chunks = limited(_png_chunks(memoryview(data)))
    name, width, height, bits, colour, _, _, is_interlaced = struct.unpack_from(">4sIIBBBBB", data, 12)
    if name != b"IHDR":
        raise ValueError("the first chunk is no header")
    parts: list[bytes | memoryview] = [data[:8], chunks[0][1], *(chunk for name, chunk in chunks if name in PNG_NEEDS)]
    pixels, depth = width * height, PNG_CHANNELS[colour] * bits / 8
    nanoseconds = 8 * len(data) + pixels * (12 + depth * (7 if is_interlaced else 5))
    memory = (PILLOW_BYTES + FRAME_BYTES) * pixels
    return Header("PNG", width, height, parts, memory, nanoseconds, _orientation(chunks, b"eXIf"))


def webp_header(data: bytes) -> Header:
    chunks = limited(_webp_chunks(memoryview(data)))
    if any(name == b"ANIM" for name, _ in chunks):
        raise TooCostly("it is animated")
    name, picture = next(each for each in chunks if each[0] in (b"VP8 ", b"VP8L"))
    if name == b"VP8L":  # lossless: it is unpacked to four channels first, and perhaps copied so
        (both,) = struct.unpack_from("<I", picture, 9)
        width, height = (both & 0x3FFF) + 1, (both >> 14 & 0x3FFF) + 1
        memory, nanoseconds = (FRAME_BYTES + 8) * width * height, 12 * len(data) + 25 * width * height
    else:  # OpenCV copies its frame on the way out
        width, height = (length & 0x3FFF for length in struct.unpack_from("<HH", picture, 14))
        memory, nanoseconds = 2 * FRAME_BYTES * width * height, 90 * len(data) + 25 * width * height
    parts: list[bytes | memoryview] = [b"RIFF" + struct.pack("<I", 4 + len(picture)) + b"WEBP", picture]
    return Header("WEBP", width, height, parts, memory, nanoseconds, _orientation(chunks, b"EXIF"))


def _orientation(chunks: Chunks, exif: bytes) -> int:
    return next((exif_orientation(chunk[8:]) for name, chunk in chunks if name == exif), 1)


def _png_chunks(data: memoryview) -> Iterator[tuple[bytes, memoryview]]:
    start, name = 8, b""
    while name != b"IEND":
        length, name = struct.unpack_from(">I4s", data, start)
        yield name, data[start : (start := start + 12 + length)]


def _webp_chunks(data: memoryview) -> Iterator[tuple[bytes, memoryview]]:
    start = 12
    while start + 8 <= len(data):
        name, length = struct.unpack_from("<4sI", data, start)
        yield name, data[start : (start := start + 8 + length + length % 2)]
