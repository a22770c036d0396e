"""Unpacks a photo that was sent to the referee, which has little memory and time to spare for it.

Pillow gives a picture's size before unpacking it, and the memory follows from that. The time does not: a small JPEG can
have thousands of scans. But Pillow reads a file bit by bit, so the file itself ends the work when the time is up.
HEIC and AVIF are not let in: they are unpacked in one go, and a phone's 12 megapixels need more memory than there is.
"""

import io
import math

from PIL import Image as Pillow
from PIL import JpegImagePlugin, TiffImagePlugin

from vision.arrays import Image
from vision.photo import (
    DAMAGED,
    MeteredFile,
    PhotoError,
    TooCostly,
    open_photo,
    orientation_in,
    reduce_to_fit,
    shrink,
    unpack_with_opencv,
    unpack_with_pillow,
    upright,
)

MOST_MEMORY = 54 * 10**6  # with the file itself; a referee that follows a table has this much left of 300 MB
LONGEST_ROW = 20_000  # or column: decoders spend memory and time on each, however few pixels it has
BYTES_PER_PIXEL = {"PNG": 7, "BMP": 7, "WEBP": 11, "TIFF": 12}  # at the peak of unpacking
MOST_WEBP_BYTES = 4 * 10**6  # a WebP is unpacked slowly, and in one go that no time limit can end
TOO_LARGE = "it is too large to unpack here"


def decode_upload(data: bytes, longest_side: int, most_pixels: int, most_seconds: float) -> Image:
    """Upright 8-bit BGR, scaled down to both sizes. Raises `TooCostly`, `UnknownFormat` or a plain `PhotoError`."""
    frame, orientation = _unpack(data, most_seconds)  # Pillow's copy of the picture is freed before the next is made
    shorter, longer = sorted(frame.shape[:2])
    frame = shrink(frame, round(min(longest_side, math.sqrt(most_pixels * longer / shorter))))
    return upright(frame, orientation)


def _unpack(data: bytes, most_seconds: float) -> tuple[Image, int]:
    """The frame as it is stored, and its EXIF orientation."""
    file = MeteredFile(io.BytesIO(data), MOST_MEMORY, most_seconds)
    with open_photo(file) as photo:
        spare_memory = MOST_MEMORY - len(data) - file.bytes_read  # Pillow keeps the metadata that it has read
        if max(photo.size) > LONGEST_ROW or (photo.format == "WEBP" and len(data) > MOST_WEBP_BYTES):
            raise TooCostly(TOO_LARGE)
        if isinstance(photo, JpegImagePlugin.JpegImageFile):
            reduce_to_fit(photo, data[: file.tell()], spare_memory)
        elif _memory_needed(photo) > spare_memory:
            raise TooCostly(TOO_LARGE)
        frame = unpack_with_opencv(data) if photo.format == "WEBP" else unpack_with_pillow(photo)
        if frame is None:
            raise PhotoError(DAMAGED)
        return frame, orientation_in(file.exif or photo.info.get("exif", b""))


def _memory_needed(photo: Pillow.Image) -> int:
    """The bytes that unpacking takes, for any format but JPEG."""
    pixels = photo.width * photo.height
    if isinstance(photo, TiffImagePlugin.TiffImageFile):  # a tile is unpacked whole, even if larger than the picture
        tags = photo.tag_v2
        pixels = max(pixels, tags.get(TiffImagePlugin.TILEWIDTH, 0) * tags.get(TiffImagePlugin.TILELENGTH, 0))
    return BYTES_PER_PIXEL[str(photo.format)] * pixels
