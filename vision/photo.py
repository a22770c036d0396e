"""Opens photos as phones and cameras save them, and gives upright 8-bit BGR."""

import io
import warnings
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
from PIL import Image as Pillow
from PIL import UnidentifiedImageError

from vision.arrays import Image

MAX_PIXELS = 120_000_000
FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF")
ORIENTATION = 0x0112
STRIP_PIXELS = 100_000
DAMAGED = "the picture is cut short or damaged; copy it again"
_ROTATIONS = {3: cv2.ROTATE_180, 4: cv2.ROTATE_180, 5: cv2.ROTATE_90_CLOCKWISE, 6: cv2.ROTATE_90_CLOCKWISE}
_ROTATIONS |= dict.fromkeys((7, 8), cv2.ROTATE_90_COUNTERCLOCKWISE)
_MIRRORED = (2, 4, 5, 7)


class PhotoError(ValueError):
    """A photo cannot be read. The message gives the cause and the remedy, in one line."""


def load_photo(path: Path) -> Image:
    try:
        if path.is_dir():
            raise PhotoError("this is a folder; name the photos in it")
        if path.exists() and not path.is_file():
            raise PhotoError("this is no ordinary file; save the photo first")
        with path.open("rb") as file:
            return _decode(file)
    except FileNotFoundError:
        raise PhotoError("there is no such file; check the name") from None
    except PhotoError:
        raise
    except (OSError, ValueError) as error:
        raise PhotoError(
            f"it cannot be read ({getattr(error, 'strerror', error)}); check the name and rights"
        ) from None


def decode_photo(data: bytes) -> Image:
    """Decode a photo from memory, whatever that costs. `vision.upload` is for a referee that must go on."""
    return _decode(io.BytesIO(data))


def encode_jpeg(frame: Image, longest_side: int | None = None, quality: int = 85) -> bytes:
    return cv2.imencode(".jpg", shrink(frame, longest_side), [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def shrink(frame: Image, longest_side: int | None) -> Image:
    scale = (longest_side or max(frame.shape[:2])) / max(frame.shape[:2])
    size = [max(1, round(length * scale)) for length in frame.shape[1::-1]]
    return frame if scale >= 1 else cv2.resize(frame, size, interpolation=cv2.INTER_AREA)


def _decode(file: BinaryIO) -> Image:
    start = file.read(16)
    if not start:
        raise PhotoError("the file is empty; copy the photo again")
    if start[4:8] == b"ftyp":
        raise PhotoError("HEIC, AVIF and video cannot be read; export it as JPEG, or run: heif-convert PHOTO photo.jpg")
    file.seek(0)
    too_large = PhotoError(f"it has over {MAX_PIXELS // 10**6} megapixels; scale it down")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Pillow warns of large pictures and odd EXIF
            with Pillow.open(file, formats=FORMATS) as photo:
                if photo.width * photo.height > MAX_PIXELS:
                    raise too_large
                if _is_truncated_png(photo, file):
                    raise EOFError
                frame = _decode_with_opencv(photo, file)
                frame = decode_with_pillow(photo) if frame is None else frame
                orientation = _orientation(photo)
    except Pillow.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        raise PhotoError("this is no picture that can be read; use JPEG, PNG or WebP") from None
    except PhotoError:
        raise
    except Exception:  # Pillow's decoders raise many kinds
        raise PhotoError(DAMAGED) from None
    return upright(frame, orientation)


def upright(frame: Image, orientation: int) -> Image:
    """The frame, turned as its EXIF orientation says."""
    if orientation in _ROTATIONS:
        frame = cv2.rotate(frame, _ROTATIONS[orientation])
    return cv2.flip(frame, 1) if orientation in _MIRRORED else frame


def _orientation(photo: Pillow.Image) -> int:
    try:
        return int(photo.getexif().get(ORIENTATION, 1))
    except Exception:  # damaged EXIF is no reason to refuse the picture
        return 1


def _decode_with_opencv(photo: Pillow.Image, file: BinaryIO) -> Image | None:
    """Decode a complete JPEG or a WebP. None for anything else, which is left to Pillow.

    OpenCV is twice as quick with JPEG and needs half the memory for WebP, but would fill in a JPEG that is cut short.
    """
    file.seek(-2, io.SEEK_END)
    is_whole_jpeg = (photo.format, photo.mode, file.read()) == ("JPEG", "RGB", b"\xff\xd9")
    if not is_whole_jpeg and photo.format != "WEBP":
        return None
    file.seek(0)
    return cv2.imdecode(np.frombuffer(file.read(), np.uint8), cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION)


def _is_truncated_png(photo: Pillow.Image, file: BinaryIO) -> bool:
    """True for a PNG without its end marker. Unpacking a large one to find that out would take seconds."""
    file.seek(0)
    return photo.format == "PNG" and b"IEND\xaeB`\x82" not in file.read()


def decode_with_pillow(photo: Pillow.Image) -> Image:
    """Convert to BGR in strips, so that a large photo is in memory twice and not five times."""
    photo.load()
    frame = np.empty((photo.height, photo.width, 3), np.uint8)
    rows = max(1, STRIP_PIXELS // photo.width)
    for top in range(0, photo.height, rows):
        strip = photo.crop((0, top, photo.width, min(top + rows, photo.height)))
        frame[top : top + rows] = _bgr(strip)
    return frame


def _bgr(strip: Pillow.Image) -> Image:
    if strip.mode.startswith("I"):  # 16-bit grey, which Pillow would clip and not scale
        return cv2.cvtColor((np.asarray(strip) >> 8).astype(np.uint8), cv2.COLOR_GRAY2BGR)
    if "A" in strip.mode or "transparency" in strip.info:
        strip = Pillow.alpha_composite(Pillow.new("RGBA", strip.size, "grey"), strip.convert("RGBA"))
    return cv2.cvtColor(np.asarray(strip if strip.mode == "RGB" else strip.convert("RGB")), cv2.COLOR_RGB2BGR)
