"""Finds a known board in the frames, and follows it when it is nudged or the camera is bumped."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from vision.arrays import Floats, Image
from vision.board.board import Board
from vision.board.features import FEWEST_MATCHES, find_features, guess_homography, matches
from vision.board.template import MARGIN, PITCH, Template, detail, transformed

LONGEST_SIDE = 1000  # the frame is halved until it is no longer than this
TILE, OVERLAP = 256, 32  # one tile is searched in each frame: SIFT on all of it would take 120 MB, and seconds on a Pi
LONGEST_PAUSE = 10.0  # seconds between two searches of a table that has no board
AS_PRINTED = 0.7  # a field that correlates so well with its print has nothing on it
ODD = 0.08  # a die can leave a field four fifths as like its print as it was
SURELY_PRINT = 0.9  # the same, for a spot that looks like a die
PLAIN = 3  # grey levels: a spot with less contrast has no print to speak of
IN_VIEW = 0.5  # the share of such fields that shows a board to lie where it is thought to
SLIPPED = 0.005  # a pixel's slip costs the usual field more likeness than this
CHANGED = 0.1  # a board that has become so much less like its print may have been turned round
PASSING_SECONDS = 1.0  # a board that is hidden for no longer has only had an arm over it
GONE_SECONDS = 8.0
_BACKWARDS = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP


@dataclass(frozen=True, eq=False)
class Pose:
    """Where a board lies in one frame."""

    template: Template
    to_frame: Floats  # the homography from the template
    likeness: Floats  # see `Template.likeness`

    @property
    def board(self) -> Board:
        return self.template.board

    @property
    def is_in_view(self) -> bool:
        return float(np.mean(self.likeness > AS_PRINTED)) >= IN_VIEW

    @cached_property
    def fields(self) -> dict[str, complex]:
        """Each field's centre in the frame."""
        return dict(
            zip(self.board.fields, map(complex, transformed(self.to_frame, self.template.centres)), strict=True)
        )

    def odd_fields(self) -> list[str]:
        """The fields that are less like their print than their neighbours, the oddest first. An arm covers several."""
        oddness = self.likeness[self.template.neighbours].mean(1) - self.likeness
        names = list(self.board.fields)
        return [names[index] for index in np.argsort(-oddness) if oddness[index] > ODD]

    @cached_property
    def _from_frame(self) -> Floats:
        return np.linalg.pinv(self.to_frame)

    def _in_template(self, place: complex) -> complex:
        x, y, w = (self._from_frame @ (place.real, place.imag, 1)).tolist()
        return complex(x, y) / w

    @cached_property
    def _to_board(self) -> Floats:
        return np.linalg.inv(self.template.from_board) @ self._from_frame

    def on_board(self, place: complex) -> complex:
        """A place of the frame, in the board's own picture."""
        return complex(transformed(self._to_board, place))

    @cached_property
    def pitch(self) -> float:
        """In pixels of the frame."""
        return self.board.pitch * float(np.std(list(self.fields.values())) / np.std(list(self.board.fields.values())))

    def shows_print(self, frame: Image, place: complex) -> bool:
        """True if the frame has the board's own print at that place, however much that looks like a die."""
        at, side = self._in_template(place), 2 * PITCH  # twice as fine as the template
        corner = at - PITCH * (0.5 + 0.5j)
        from_patch = np.array([[0.5, 0, corner.real - 0.25], [0, 0.5, corner.imag - 0.25], [0, 0, 1]])
        fine = cv2.warpPerspective(frame, self.to_frame @ from_patch, (side, side), flags=_BACKWARDS)
        seen = cv2.cvtColor(cv2.resize(fine, (PITCH, PITCH), interpolation=cv2.INTER_AREA), cv2.COLOR_BGR2GRAY)
        printed = cv2.getRectSubPix(self.template.grey, (PITCH, PITCH), (at.real - 0.5, at.imag - 0.5))
        # The middle alone, where a die would hide the print. It may be found a pixel or two off.
        middle, around = (slice(PITCH // 4 - more, more - PITCH // 4) for more in (0, 2))
        likeness = cv2.matchTemplate(
            detail(seen)[around, around], detail(printed)[middle, middle], cv2.TM_CCOEFF_NORMED
        )
        return float(likeness.max()) > SURELY_PRINT and float(printed[middle, middle].std()) > PLAIN

    def holds(self, place: complex) -> bool:
        """True for a place on the track or inside it."""
        at = self._in_template(place)
        return cv2.pointPolygonTest(self.template.outline, (at.real, at.imag), True) > -MARGIN * PITCH


class BoardFinder:
    """Call `see` with each frame in turn."""

    def __init__(self, boards: tuple[Board, ...]) -> None:
        self.boards = boards
        self.pose: Pose | None = None  # the last in which a board was seen, until that is gone
        self.is_in_view = self.has_searched = False
        self._templates = [Template(board) for board in boards]
        self._search: Iterator[Pose | None] | None = None
        self._lost_at, self._search_at = math.inf, -math.inf
        self._pause, self._may_be_turned = 0.0, False
        self._fitted_likeness = 1.0  # of the usual field, after the last fit
        self._grey: Image
        self._scale = 1.0

    def see(self, picture: Image, scale: float, now: float, is_still: bool) -> None:
        """`picture` is the frame at that scale. The pose is only made more exact while the board `is_still`."""
        self._grey, self._scale = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), scale
        pose = self._followed(self.pose, is_still) if self.pose else None
        self._lost_at = math.inf if pose else min(self._lost_at, now)
        if pose is None and (self.pose is None or now - self._lost_at > PASSING_SECONDS):
            pose = self._searched(now)
        has_changed = bool(pose and self.pose and pose.likeness.mean() < self.pose.likeness.mean() - CHANGED)
        if pose and (not self.is_in_view or (is_still and (has_changed or self._may_be_turned))):
            turned = (self._fitted(pose.template, pose.to_frame @ turn) for turn in pose.template.turns)
            pose = max([pose, *turned], key=lambda each: each.likeness.mean())
        self.is_in_view, self._may_be_turned = pose is not None, not is_still and (has_changed or self._may_be_turned)
        if pose:
            self.pose, self._lost_at, self._search, self._pause, self._search_at = pose, math.inf, None, 0.0, now
        elif now - self._lost_at > GONE_SECONDS:
            self.pose = None

    def move(self, matrix: Floats) -> None:
        """The whole picture has moved by that homography."""
        self.pose = self.pose and replace(self.pose, to_frame=matrix @ self.pose.to_frame)

    def _followed(self, before: Pose, is_still: bool) -> Pose | None:
        pose = self._measured(before.template, before.to_frame)
        has_slipped = np.median(pose.likeness) < self._fitted_likeness - SLIPPED
        if (is_still and has_slipped) or not pose.is_in_view:
            pose = max(pose, self._fitted(pose.template, pose.to_frame), key=lambda each: each.likeness.mean())
            self._fitted_likeness = float(np.median(pose.likeness)) if is_still else 1
        return pose if pose.is_in_view else None

    def _searched(self, now: float) -> Pose | None:
        if now < self._search_at:
            return None
        self._search = self._search or self._tile_by_tile()
        try:
            return next(self._search)
        except StopIteration:
            self._search, self.has_searched = None, True
            self._search_at, self._pause = now + self._pause, min(LONGEST_PAUSE, 2 * self._pause + 1)
            return None

    def _tile_by_tile(self) -> Iterator[Pose | None]:
        """Takes each tile from the newest frame, from the middle outwards."""
        found: dict[Template, list[tuple[Floats, Floats]]] = {template: [] for template in self._templates}
        for left, top in _tiles(*self._grey.shape[::-1]):
            seen, poses = find_features(self._grey[top : top + TILE, left : left + TILE]), []
            for template, pairs in found.items():
                known, points = matches(template.features, seen)
                pairs.append((known, (points + np.array([left, top], np.float32)) / self._scale))
                # The matches of the whole table may drown those of one tile, and one tile's may be too few.
                for some in (pairs[-1:], pairs)[: len(pairs)]:
                    if (guess := guess_homography(*map(np.vstack, zip(*some, strict=True)))) is not None:
                        poses.append(self._fitted(template, self._fitted(template, guess).to_frame))
            yield max((pose for pose in poses if pose.is_in_view), key=lambda pose: pose.likeness.mean(), default=None)

    def _cut_out(self, template: Template, to_frame: Floats) -> Image:
        scale = self._scale
        to_picture = np.array([[scale, 0, (scale - 1) / 2], [0, scale, (scale - 1) / 2], [0, 0, 1]]) @ to_frame
        return cv2.warpPerspective(self._grey, to_picture, template.size, flags=_BACKWARDS)

    def _measured(self, template: Template, to_frame: Floats) -> Pose:
        return Pose(template, to_frame, template.likeness(detail(self._cut_out(template, to_frame))))

    def _fitted(self, template: Template, to_frame: Floats) -> Pose:
        """The pose near that one in which the print's corners fall where they are seen."""
        corners, seen = template.corners, _for_flow(detail(self._cut_out(template, to_frame)), template)
        if len(corners) >= FEWEST_MATCHES:
            known = _for_flow(template.detail, template)
            moved, is_found, _ = cv2.calcOpticalFlowPyrLK(known, seen, corners, corners.copy(), winSize=(15, 15))
            pairs = corners[is_found.ravel() == 1], moved[is_found.ravel() == 1]
            if len(pairs[0]) >= FEWEST_MATCHES:
                step, agrees = cv2.findHomography(*pairs, cv2.RANSAC, 1.5, maxIters=200)
                if step is not None and agrees.sum() >= max(FEWEST_MATCHES, len(corners) / 4):
                    to_frame = to_frame @ step
        return self._measured(template, to_frame)


def _for_flow(values: Floats, template: Template) -> Image:
    """Eight bits with the board's own contrast, since optical flow takes the brightness literally."""
    spread = float(cv2.meanStdDev(values, mask=template.mask)[1][0, 0])
    return cv2.add(values * np.float32(40 / (spread + 1e-3)), (128.0, 0, 0, 0), dtype=cv2.CV_8U)


def _tiles(width: int, height: int) -> list[tuple[int, int]]:
    def starts(length: int) -> list[int]:
        room = max(0, length - TILE)
        return [round(each) for each in np.linspace(0, room, math.ceil(room / (TILE - OVERLAP)) + 1)]

    middle = complex(width - TILE, height - TILE) / 2
    return sorted(itertools.product(starts(width), starts(height)), key=lambda corner: abs(complex(*corner) - middle))
