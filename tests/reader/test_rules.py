"""Each rule of the reader earns its place. After training, `benchmarks.reader_rules` finds new cases."""

import os
from dataclasses import replace
from pathlib import Path

import cv2
import pytest

from tests.reader.drawn_cases import CASES
from tests.reader.rules import WITHOUT

PINNED = Path(__file__).parent / "pinned"
MARGINAL = ("rough", "smudged")
NEEDED_BY = {
    "a careful scan takes weaker peaks": ("rough", (141,), "blind"),
    "a careful scan looks closer": ("rough", (101, 173), "blind"),
    "larger dice are looked for": ("one giant", (0, 1), "blind"),
    "a rejection is checked": ("rough", (292,), "blind"),
    "nets that disagree get more views": ("smudged", (240,), "blind"),
    "all scans of a face have a say": ("smudged", (76,), "blind"),
    "a remembered size must be confirmed": ("huge after small", (3, 5), "blind"),
    "the locator has a say": ("rough", (148,), "blind"),
    "an uncertain face gets more looks": ("rough", (21,), "blind"),
    "ordinary dice have no star": ("an ornate 1", (5, 8), "blind"),
    "a lone candidate is less likely": ("rough", (148,), "blind"),
    "another size is less likely": ("rough", (96,), "told"),
    "another colour is less likely": ("rough", (0,), "short"),
    "one cube is one die": ("any material, from 48 degrees", (1, 2), "told"),
    "what looked like a die before is none": ("rough", (33,), "blind"),
    "a faint candidate raises doubt": ("rough", (173,), "blind"),
    "the pip count disputes a face": ("pips in an odd layout", (28, 40), "told"),
    "a covered die is doubtful": ("partly covered", (2, 3), "blind"),
    "a die at the edge is doubtful": ("cut off", (0, 1), "told"),
    "a cocked die is doubtful": ("cocked", (0, 2), "told"),
}


def drawn(kind, seed):
    """A grey level can tip a marginal case, and computers draw a little differently, so those are kept as pictures."""
    case, pictures = CASES[kind](seed), {}
    for name in ("frame", "cups_down") if kind in MARGINAL else ():
        path = str(PINNED / f"{kind}-{seed}-{name}.webp")
        if (picture := getattr(case, name)) is not None:
            if os.environ.get("BLUFF_PIN"):
                cv2.imwrite(path, picture, [cv2.IMWRITE_WEBP_QUALITY, 101])  # lossless
            pictures[name] = cv2.imread(path)
    return replace(case, **pictures)


@pytest.mark.parametrize("rule", WITHOUT)
def test_drawn_cases_go_worse_without_it(reader, rule):
    kind, seeds, way = NEEDED_BY[rule]
    if kind in MARGINAL and cv2.getVersionMajor() < 5:
        pytest.skip("an older OpenCV rounds differently, and cannot draw the rough cases")
    cases = [drawn(kind, seed) for seed in seeds]
    with_it = sum(case.outcome(reader, way) for case in cases)
    with WITHOUT[rule]:
        assert sum(case.outcome(reader, way) for case in cases) < with_it
