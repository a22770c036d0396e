"""Opens photos as phones and cameras save them, and gives upright 8-bit BGR."""

import io
import math
import re
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, cast

import cv2
import numpy as np
from PIL import Image as Pillow
from PIL import ImageFile, JpegImagePlugin, PngImagePlugin, TiffImagePlugin, UnidentifiedImageError, features

from vision.arrays import Image
from vision.files import open_file

FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF")
# `bluff read` stays within 300 MB with so many megapixels. Some phones save JPEGs of 108, which it unpacks smaller.
MOST_MEGAPIXELS = {"JPEG": 120, "AVIF": 16}
USUAL_MOST_MEGAPIXELS = 25
MOST_MEMORY = 7 * USUAL_MOST_MEGAPIXELS * 10**6
LONGEST_SIDE = 65_535  # as in a JPEG; decoders spend memory and time on each row, however few pixels it has
MOST_BYTES = 80 * 10**6  # enough for 25 megapixels that are not compressed
MOST_OPENING_BYTES = 20 * 10**6  # what is read to open a file stays in memory: its tags, or all of a WebP, HEIC or AVIF
MOST_SECONDS = 5  # of processor time for unpacking, which the size does not tell: a small JPEG can have endless scans
PILLOW_BYTES, FRAME_BYTES = 4, 3  # for each pixel, in Pillow and in the frame that is made from it
MOST_EXIF_BYTES = 10**6  # that its tags may point to, added up; a camera's point to under 64 kB
# HEIC and AVIF begin like an MP4, with a list of the "brands" that the file conforms to.
AVIF_START = re.compile(rb"....ftyp(....){0,8}?avi[fs]", re.DOTALL)
HEIC_START = re.compile(rb"....ftyp(hei.|hev.|mif1|msf1)", re.DOTALL)
NO_HEIC = (
    "HEIC needs a library that is not installed; run: pip install pillow-heif, "
    "or convert the photo with: heif-convert PHOTO photo.jpg (from apt's libheif-examples)"
)
NO_AVIF = (
    "AVIF needs Pillow 11.3 or later; run: pip install --upgrade pillow, "
    "or convert the photo with: heif-convert PHOTO photo.jpg (from apt's libheif-examples)"
)
DAMAGED = "the picture is cut short or damaged; copy it again"
EXIF = b"Exif\0\0"  # how a block of EXIF tags begins
MORE_PICTURES = b"MPF\0"  # how a JPEG's other kind of tag block begins
ORIENTATION = 0x0112
BLOCK_BYTES = 1024  # Pillow unpacks this much of the file between two looks at the clock
STRIP_PIXELS = 100_000
_ROTATIONS = {3: cv2.ROTATE_180, 4: cv2.ROTATE_180, 5: cv2.ROTATE_90_CLOCKWISE, 6: cv2.ROTATE_90_CLOCKWISE}
_ROTATIONS |= dict.fromkeys((7, 8), cv2.ROTATE_90_COUNTERCLOCKWISE)
_MIRRORED = (2, 4, 5, 7)
_REDUCED = {2: cv2.IMREAD_REDUCED_COLOR_2, 4: cv2.IMREAD_REDUCED_COLOR_4, 8: cv2.IMREAD_REDUCED_COLOR_8}

PngImagePlugin.MAX_TEXT_MEMORY = 8 * 10**6  # a PNG's text is compressed, and Pillow would unpack 64 MB of it


class PhotoError(ValueError):
    """A photo cannot be read. The message gives the cause and the remedy, in one line."""


class TooCostly(PhotoError):
    """Unpacking the picture would take more memory or time than is allowed."""


class UnknownFormat(PhotoError):
    """The file is in no format that can be read here."""


class MeteredFile:
    """Raises `TooCostly` once this thread has worked for too long, or too many bytes have been read from the file.

    Those can be far more than it holds. It also keeps a JPEG's blocks of tags from Pillow, which would parse them
    unmetered. Thousands of crafted tags can each point to the whole block, and Pillow would keep a copy for each.
    """

    def __init__(self, file: BinaryIO, most_bytes: int, seconds: float = math.inf) -> None:
        self.most_bytes, self.bytes_read, self.exif = most_bytes, 0, b""
        self._file, self._seconds, self._began = file, seconds, time.thread_time()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)

    def read(self, size: int = -1) -> bytes:
        block = self._file.read(size)
        self.bytes_read += len(block)
        if self.bytes_read > self.most_bytes:
            raise TooCostly(f"over {self.most_bytes // 10**6} MB of it would be held in memory; save it as a JPEG")
        if time.thread_time() - self._began > self._seconds:
            raise TooCostly(f"it takes over {self._seconds:g} s to unpack; save it as a plain JPEG")
        if block.startswith(EXIF):
            self.exif = self.exif or block
        return bytes(len(block)) if block.startswith((EXIF, MORE_PICTURES)) else block


def load_photo(path: Path) -> Image:
    """The photo at its full size, however much memory that takes."""
    with open_file(path, "photo", PhotoError) as file:
        return _decode(file)[0]


def load_reduced_photo(path: Path) -> tuple[Image, int]:
    """The photo at a size that fits into `MOST_MEMORY`, and how many times wider than that it really is."""
    with open_file(path, "photo", PhotoError) as file:
        return _decode(file, MOST_MEMORY)


def decode_photo(data: bytes) -> Image:
    """Decode a photo from memory, at its full size. A running referee uses `vision.upload`, which is more frugal."""
    return _decode(io.BytesIO(data))[0]


def encode_jpeg(frame: Image, longest_side: int | None = None, quality: int = 85) -> bytes:
    return cv2.imencode(".jpg", shrink(frame, longest_side), [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def shrink(frame: Image, longest_side: int | None) -> Image:
    scale = (longest_side or max(frame.shape[:2])) / max(frame.shape[:2])
    size = [max(1, round(length * scale)) for length in frame.shape[1::-1]]
    return frame if scale >= 1 else cv2.resize(frame, size, interpolation=cv2.INTER_AREA)


@contextmanager
def open_photo(metered: MeteredFile, formats: tuple[str, ...] = FORMATS) -> Iterator[ImageFile.ImageFile]:
    """The picture with its size known, but not yet unpacked. Any failure within the block becomes a `PhotoError`."""
    file = cast(BinaryIO, metered)
    try:
        # Pillow warns of large pictures and odd EXIF.
        with warnings.catch_warnings(action="ignore"), Pillow.open(file, formats=formats) as photo:
            most = MOST_MEGAPIXELS.get(str(photo.format), USUAL_MOST_MEGAPIXELS)
            if photo.width * photo.height > most * 10**6:
                raise TooCostly(f"it has over {most} megapixels, the most for its format; scale it down")
            if max(photo.size) > LONGEST_SIDE:
                raise TooCostly(f"it has over {LONGEST_SIDE} pixels a side; crop it")
            photo.decodermaxblock = BLOCK_BYTES
            yield photo
    except Pillow.DecompressionBombError:
        raise TooCostly(f"it has over {MOST_MEGAPIXELS['JPEG']} megapixels; scale it down") from None
    except UnidentifiedImageError:
        raise _why_unknown(file, formats) from None
    except PhotoError:
        raise
    except Exception:  # Pillow's decoders raise many kinds
        raise PhotoError(DAMAGED) from None


def orientation_in(exif: bytes) -> int:
    """The orientation in a block of EXIF tags. A TIFF or HEIC has none left, since it is turned as it is unpacked."""
    tags = Pillow.Exif()
    try:
        # Thousands of crafted tags can each point to the whole block, and Pillow would keep a copy for each.
        tags.load_from_fp(cast(BinaryIO, MeteredFile(io.BytesIO(exif.removeprefix(EXIF)), MOST_EXIF_BYTES)))
        return int(tags.get(ORIENTATION, 1))
    except Exception:  # missing or damaged EXIF is no reason to refuse the picture
        return 1


def upright(frame: Image, orientation: int) -> Image:
    """The frame, turned as its EXIF orientation says."""
    if orientation in _ROTATIONS:
        frame = cv2.rotate(frame, _ROTATIONS[orientation])
    return cv2.flip(frame, 1) if orientation in _MIRRORED else frame


def reduce_to_fit(photo: JpegImagePlugin.JpegImageFile, header: bytes, memory: int) -> int:
    """Have a JPEG unpacked at the largest size that fits into `memory`, and give 1, 2, 4 or 8 for how much smaller.

    `header` is the part of the file that Pillow has read to open it.
    """
    pixels = photo.width * photo.height
    samples = [across * down for _, across, down, _ in photo.layer]
    # Until its last scan, the decoder keeps two bytes for each sample of the picture at its full size.
    kept = 0 if _is_in_one_scan(photo, header) else 2 * pixels * sum(samples) / max(samples)
    for reduction in (1, 2, 4, 8):
        reduced = pixels / reduction**2
        if PILLOW_BYTES * reduced + max(kept, FRAME_BYTES * reduced) <= memory:
            photo.draft(photo.mode, (photo.width // reduction or 1, photo.height // reduction or 1))
            return reduction
    raise TooCostly("it is too large for a progressive JPEG; scale it down, or save it as a plain JPEG")


def unpack_with_opencv(data: bytes, reduction: int = 1) -> Image | None:
    """OpenCV is twice as quick as Pillow with a JPEG, and needs half the memory for a WebP. None if it fails."""
    flags = _REDUCED.get(reduction, cv2.IMREAD_COLOR) | cv2.IMREAD_IGNORE_ORIENTATION
    return cv2.imdecode(np.frombuffer(data, np.uint8), flags)


def unpack_with_pillow(photo: Pillow.Image) -> Image:
    """Convert to BGR in strips, so that a large photo is in memory twice and not five times."""
    photo.load()
    frame = np.empty((photo.height, photo.width, 3), np.uint8)
    rows = max(1, STRIP_PIXELS // photo.width)
    for top in range(0, photo.height, rows):
        strip = photo.crop((0, top, photo.width, min(top + rows, photo.height)))
        frame[top : top + rows] = _bgr(strip)
    return frame


def _is_in_one_scan(photo: JpegImagePlugin.JpegImageFile, header: bytes) -> bool:
    """A JPEG comes in several scans if it is progressive, or gives its colours one after another."""
    colours_in_first_scan = header[header.rindex(b"\xff\xda") + 4]
    return not photo.info.get("progressive") and colours_in_first_scan == photo.layers


def _decode(file: BinaryIO, memory: int | None = None) -> tuple[Image, int]:
    size = file.seek(0, io.SEEK_END)
    if size > MOST_BYTES:
        raise TooCostly(f"it is over {MOST_BYTES // 10**6} MB; save it as a JPEG")
    metered = MeteredFile(file, MOST_OPENING_BYTES, MOST_SECONDS)
    with open_photo(metered, _formats_for(file)) as photo:
        metered.most_bytes += size  # the pixels pass through bit by bit
        reduction, is_for_opencv = 1, photo.format == "WEBP"
        if isinstance(photo, JpegImagePlugin.JpegImageFile):
            header = _start_of(file, file.tell())
            reduction = reduce_to_fit(photo, header, memory) if memory else 1
            file.seek(-2, io.SEEK_END)
            # OpenCV would fill in a JPEG that is cut short, and no time limit could end its work on many scans.
            is_for_opencv = (photo.mode, file.read()) == ("RGB", b"\xff\xd9") and _is_in_one_scan(photo, header)
        elif memory and isinstance(photo, TiffImagePlugin.TiffImageFile):
            _check_tiff(photo, size, memory)
        frame = unpack_with_opencv(_start_of(file, size), reduction) if is_for_opencv else None
        frame = unpack_with_pillow(photo) if frame is None else frame
        orientation = orientation_in(metered.exif or photo.info.get("exif") or b"")
    del photo  # turning the frame makes a copy, which should not come on top of Pillow's
    return upright(frame, orientation), reduction


def _start_of(file: BinaryIO, size: int) -> bytes:
    file.seek(0)
    return file.read(size)


def _check_tiff(photo: TiffImagePlugin.TiffImageFile, file_size: int, memory: int) -> None:
    """A compressed TIFF is in memory whole, beside the picture and one of its strips or tiles, however large."""
    tags = photo.tag_v2
    tile = tags.get(TiffImagePlugin.TILEWIDTH, 0) * tags.get(TiffImagePlugin.TILELENGTH, 0)
    strip = photo.width * min(photo.height, tags.get(TiffImagePlugin.ROWSPERSTRIP, photo.height))
    piece = (tile or strip) * max(PILLOW_BYTES, sum(tags.get(TiffImagePlugin.BITSPERSAMPLE, ())) // 8)
    if photo.info["compression"] != "raw" and file_size + piece + PILLOW_BYTES * photo.width * photo.height > memory:
        raise TooCostly(f"this TIFF takes over {memory // 10**6} MB to unpack; save it as a JPEG")


def _formats_for(file: BinaryIO) -> tuple[str, ...]:
    """Pillow's names for what the file may be. Raises `UnknownFormat` if its library is not installed."""
    start = _start_of(file, 64)
    file.seek(0)
    if AVIF_START.match(start):
        if "avif" not in features.get_supported_modules():
            raise UnknownFormat(NO_AVIF)
        return ("AVIF",)
    if HEIC_START.match(start):
        try:
            from pillow_heif import register_heif_opener
        except ImportError:
            raise UnknownFormat(NO_HEIC) from None
        register_heif_opener()
        return ("HEIF",)
    return FORMATS


def _why_unknown(file: BinaryIO, formats: tuple[str, ...]) -> PhotoError:
    file.seek(0)
    if not file.read(1):
        return UnknownFormat("the file is empty; copy the photo again")
    if formats != FORMATS:  # they were chosen by the file's start, so the trouble lies further on
        return PhotoError(DAMAGED)
    return UnknownFormat("this is no picture that can be read; use JPEG, PNG or WebP")


def _bgr(strip: Pillow.Image) -> Image:
    if strip.mode.startswith("I"):  # 16-bit grey, which Pillow would clip and not scale
        return cv2.cvtColor((np.asarray(strip) >> 8).astype(np.uint8), cv2.COLOR_GRAY2BGR)
    if "A" in strip.mode or "transparency" in strip.info:
        strip = Pillow.alpha_composite(Pillow.new("RGBA", strip.size, "grey"), strip.convert("RGBA"))
    return cv2.cvtColor(np.asarray(strip if strip.mode == "RGB" else strip.convert("RGB")), cv2.COLOR_RGB2BGR)
