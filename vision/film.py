"""Opens videos as phones, webcams and camcorders save them, and gives upright 8-bit BGR frames with their times.

PyAV is imported only when a video is opened, since `bluff read` asks `is_film` about every photo too.
"""

import math
import os
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, Self, cast

import cv2

from vision.arrays import Image
from vision.files import open_file
from vision.hdr import HLG, PQ, to_ordinary_colours

if TYPE_CHECKING:
    from av import VideoFrame
    from av.filter import Graph

SUFFIXES = (".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".mts", ".m2ts")
# How a file begins, by FFmpeg's name for its format. FFmpeg is never left to choose the format, because it also knows
# playlists, which would make it open other files and hosts.
SIGNATURES = {
    "mov": rb"....(ftyp(?!hei|mif|msf|avi|crx)|moov|mdat|wide|free|skip)",  # also MP4, but no HEIC, AVIF or CR3 photo
    "matroska": rb"\x1a\x45\xdf\xa3",  # also WebM
    "avi": rb"RIFF....AVI ",
    "mpegts": rb"(G.{187}){4}|(....G.{187}){4}",
}
MPEGTS_PACKET_BYTES = (188, 192)
UNSTATED_FRAME_COUNT = 2**30  # an AVI that was written to a pipe claims this many
END_SLACK = 3  # frames by which a whole film may fall short of its stated length
TIME_ROUNDING = 0.001  # MKV and WebM store whole milliseconds
USUAL_RATE = 30
MOST_PIXELS = 4096 * 2304  # of one frame, as in 4K; a decoder holds several
# Opening a file decodes a frame, and any later one may be of another size. FFmpeg counts its own padding too.
_DECODING = {"max_pixels": str(MOST_PIXELS * 21 // 20)}
CUT_SHORT = "the video is cut short or damaged; copy it again"
NO_PICTURE = "it holds no picture that can be decoded; export it as MP4 with H.264"
TOO_LARGE = "its frames are larger than 4K (4096 by 2304 pixels); export it at a smaller size"
ROTATIONS = {90: cv2.ROTATE_90_COUNTERCLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_CLOCKWISE}


class FilmError(ValueError):
    """A video cannot be read. The message gives the cause and the remedy, in one line."""


def is_film(path: Path) -> bool:
    """True if the file is named like a video or begins like one, whether or not it can be read."""
    if path.suffix.lower() in SUFFIXES:
        return True
    with suppress(FilmError), open_file(path, "video", FilmError) as file:
        return bool(_format_of(file))
    return False


class Film:
    """A video file, to be gone through once. Iterating gives each frame with its time in seconds, starting at 0.

    `seconds` is the length that the file states, if it states one; that may include sound after the last frame.
    A damaged frame is skipped. A file that is cut short raises `FilmError` after its last readable frame.
    """

    def __init__(self, path: Path) -> None:
        import av

        self._packets = 0  # of video, read so far
        self._converter: Graph | None = None
        with ExitStack() as stack, self._quiet():
            file = stack.enter_context(open_file(path, "video", FilmError))
            self._format, size = _format_of(file), os.fstat(file.fileno()).st_size
            # MPEG-TS states no length, but consists of packets of one size.
            self._is_cut_short = self._format == "mpegts" and all(size % each for each in MPEGTS_PACKET_BYTES)
            try:
                opened = av.open(file, "r", self._format, dict(_DECODING), metadata_errors="ignore")
                self._container: Any = stack.enter_context(opened)
            except (av.FFmpegError, OSError):
                raise FilmError(CUT_SHORT) from None
            if not self._container.streams.video or self._container.streams.video[0].codec_context is None:
                raise FilmError(NO_PICTURE if any(packet.size for packet in self._container.demux()) else CUT_SHORT)
            self._stream: Any = self._container.streams.video[0]
            self._stream.codec_context.thread_count = 1  # each further thread would hold frames of its own in memory
            self._stream.codec_context.options = dict(_DECODING)
            if self._stream.codec_context.width * self._stream.codec_context.height > MOST_PIXELS:
                raise FilmError(TOO_LARGE)
            self._rotation, self._hdr_curve = self._stated_look()
            self.seconds = self._stated_seconds()
            self._resources = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    def __iter__(self) -> Iterator[tuple[float, Image]]:
        return self.frames()

    def frames(self, rate: Callable[[], float] | None = None) -> Iterator[tuple[float, Image]]:
        """Every frame, or at most as many a second as `rate` asks for just then. The rest are not converted to BGR."""
        given_at = at = -1.0
        for at, frame in self._timed(self._decoded()):
            if rate is None or _slot(at, rate()) > _slot(given_at, rate()):
                given_at = at
                yield at, self._upright_bgr(frame)
        if self._is_cut_short or self._ends_early(at):
            raise FilmError(CUT_SHORT)
        if at < 0:
            raise FilmError(NO_PICTURE)

    def _decoded(self) -> Iterator["VideoFrame"]:
        """The frames that can be decoded. The sound's packets are read too, since the file may be cut within one."""
        import av

        packets, is_packet_partial = self._container.demux(), False
        while True:
            frames: list[VideoFrame] = []
            with self._quiet():
                try:
                    packet = next(packets, None)
                except (av.FFmpegError, OSError):
                    raise FilmError(CUT_SHORT) from None
                if packet is None:
                    break
                if packet.size:  # at the end, each stream gets an empty packet, which drains its decoder
                    is_packet_partial = packet.is_corrupt
                if packet.stream.index == self._stream.index:
                    self._packets += bool(packet.size)
                    with suppress(av.FFmpegError):
                        frames = self._stream.decode(packet)
            yield from frames
        self._is_cut_short |= is_packet_partial

    def _timed(self, frames: Iterator["VideoFrame"]) -> Iterator[tuple[float, "VideoFrame"]]:
        """Each frame with a time that starts at 0 and never goes back. One without a stamp keeps the stated pace."""
        step = 1 / (self._stream.guessed_rate or USUAL_RATE)
        start, latest = None, -step
        for frame in frames:
            stamp = frame.dts if self._format == "avi" else frame.pts  # an AVI stores only the order of decoding
            now = latest + step if stamp is None else stamp * self._stream.time_base
            if start is None:
                start = latest = now
            latest = max(latest, now)
            yield round(float(latest - start), 6), frame

    def _ends_early(self, last_at: float) -> bool:
        """True if the film falls short both of the frames and of the length that the file states.

        Either alone proves nothing: a trimmed film states more frames than it shows, and a last frame may be long.
        """
        if not self._packets:
            return True
        end = last_at * (1 + END_SLACK / self._packets)
        return self._packets < self._stream.frames and end < (self.seconds or 0)

    def _upright_bgr(self, frame: "VideoFrame") -> Image:
        import av

        try:
            with self._quiet():
                self._converter = self._converter or _bgr_converter(frame)
                self._converter.push(frame)
                picture: Image = cast("VideoFrame", self._converter.pull()).to_ndarray()
        except av.FFmpegError:  # FFmpeg decodes some rare colour spaces that it cannot convert
            raise FilmError(NO_PICTURE) from None
        if self._hdr_curve:
            to_ordinary_colours(picture, self._hdr_curve)
        return cv2.rotate(picture, ROTATIONS[self._rotation]) if self._rotation in ROTATIONS else picture

    def _stated_look(self) -> tuple[int, str | None]:
        """The degrees by which to turn the frames anticlockwise, and the curve of an HDR film.

        PyAV 10 has these only in its printout of a file.
        """
        _, _, from_stream_on = self._container.dumps_format().partition(f"Stream #0:{self._stream.index}")
        printout = from_stream_on.partition("Stream #")[0]
        turn, curve = re.search(r"rotation of (-?\d+\.\d+) degrees", printout), re.search(f"{HLG}|{PQ}", printout)
        return round(float(turn[1])) % 360 if turn else 0, curve[0] if curve else None

    def _stated_seconds(self) -> float | None:
        # For an AVI, FFmpeg's duration is a guess from the file's size. Its header counts frames, one to a tick.
        ticks = self._stream.frames % UNSTATED_FRAME_COUNT if self._format == "avi" else self._stream.duration
        if ticks:
            return float(ticks * self._stream.time_base)
        return self._container.duration / 10**6 if self._format == "matroska" and self._container.duration else None

    @contextmanager
    def _quiet(self) -> Iterator[None]:
        """Keep FFmpeg's log off standard error, and look in it for the signs of a cut MKV or too large a frame."""
        import av.logging

        av.logging.set_level(av.logging.INFO)  # `dumps_format` is empty at a lower level
        av.logging.set_skip_repeated(False)
        with av.logging.Capture() as log:
            try:
                yield
            finally:
                if any("exceeds specified max pixel count" in message for _, _, message in log):
                    raise FilmError(TOO_LARGE)
        self._is_cut_short |= any("File ended prematurely" in message for _, _, message in log)


def _format_of(file: BinaryIO) -> str:
    start = file.read(1024)
    file.seek(0)
    for name, signature in SIGNATURES.items():
        if re.match(signature, start, re.DOTALL):
            return name
    if not start:
        raise FilmError("the file is empty; copy the video again")
    raise FilmError("this is no video that can be read; use MP4, MOV, MKV, WebM, AVI or MTS")


def _bgr_converter(first: "VideoFrame") -> "Graph":
    """Converts frames to BGR at the first one's size, since a browser may change the size while it records.

    Unlike `VideoFrame.reformat`, a graph of filters reuses its buffers, which saves both time and memory.
    """
    from av.filter import Graph

    graph, size = Graph(), f"{first.width}x{first.height}"
    filters = [
        graph.add("buffer", video_size=size, pix_fmt=first.format.name, time_base="1/1000"),
        graph.add("scale", size=size, flags="bicubic", threads="1"),
        graph.add("format", "bgr24"),
        graph.add("buffersink"),
    ]
    for earlier, later in pairwise(filters):
        earlier.link_to(later)
    graph.configure()
    return graph


def _slot(at: float, rate: float) -> int:
    """The number of the interval that `at` falls in, when a second is divided into `rate` of them."""
    return math.floor((at + TIME_ROUNDING) * rate)
