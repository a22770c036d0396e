"""SIFT features, and the homography between two sets of them."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Floats, Image

MOST_FEATURES = 500  # in one picture; a checked cloth has no end of them
FEWEST_MATCHES = 8
RATIO = 0.85  # Lowe's test, a lenient one: every guess is checked against the print afterwards


@dataclass(frozen=True)
class Features:
    points: Floats
    descriptors: Floats


def find_features(grey: Image, mask: Image | None = None) -> Features:
    # SIFT's threshold of contrast is absolute, so a dim picture is stretched first.
    stretched = cv2.normalize(grey, grey.copy(), 0, 255, cv2.NORM_MINMAX)
    found, descriptors = cv2.SIFT.create(MOST_FEATURES, contrastThreshold=0.02).detectAndCompute(stretched, mask)
    points = np.array([each.pt for each in found], np.float32).reshape(-1, 2)
    return Features(points, np.zeros((0, 128), np.float32) if descriptors is None else descriptors)


def matches(known: Features, seen: Features) -> tuple[Floats, Floats]:
    """The points that look alike: the known ones, and the seen ones in the same order."""
    pairs = cv2.BFMatcher().knnMatch(seen.descriptors, known.descriptors, 2) if len(known.points) > 1 else []
    good = [best for best, second in pairs if best.distance < RATIO * second.distance]
    return known.points[[each.trainIdx for each in good]], seen.points[[each.queryIdx for each in good]]


def guess_homography(known: Floats, seen: Floats) -> Floats | None:
    """A rough homography. Turn, scale and shift are found first, because they need only two right matches."""
    if len(known) < FEWEST_MATCHES:
        return None
    # From the seen to the known, where the tolerance is a fixed share of a field.
    rough, agrees = cv2.estimateAffinePartial2D(seen, known, ransacReprojThreshold=8, maxIters=4000)
    if rough is None or len(np.unique(known[agrees.ravel() == 1], axis=0)) < FEWEST_MATCHES:
        return None
    known, seen = known[agrees.ravel() == 1], seen[agrees.ravel() == 1]
    affine = cv2.estimateAffine2D(known, seen)[0]
    return None if affine is None else np.vstack([affine, [0, 0, 1]])
