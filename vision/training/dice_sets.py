"""Random sets of dice: shape, markings, emblem, colours and finish."""

from dataclasses import replace

import cv2
import numpy as np

from vision.arrays import Colour, Floats, Image
from vision.synthetic.cube import Shape
from vision.synthetic.die import Material
from vision.synthetic.markings import Markings, star_outline
from vision.training.mixes import Mix
from vision.training.rng import Rng, brightness, scaled

SHAPES = (
    Shape(0.05, 2),
    Shape(0.12, 2),
    Shape(0.2, 2),
    Shape(0.3, 2),
    Shape(0.4, 2),
    Shape(0.12, 1.55),
    Shape(0.22, 1.48),
    Shape(0.08, 1.42),
    Shape(0.15, 1.36),
)


def random_markings(rng: Rng) -> Markings:
    spread = rng.choices([rng.uniform(0.42, 0.6), rng.uniform(0.33, 0.45), rng.uniform(0.56, 0.67)], [68, 23, 9])[0]
    radius = min(rng.uniform(0.095, 0.25), spread * 0.49)
    return Markings(
        radius=radius,
        spread=spread,
        one_scale=1 + rng.uniform_or_zero(0.3, 0, 1.3),
        six_spread=(rng.uniform(0.72, 1.05), min(max(rng.uniform(1, 1.2), radius * 2.1 / spread), 0.7 / spread)),
        emblem=_emblem(rng),
        emblem_reach=rng.uniform(0.45, 0.88),
        upright_two=rng.uniform_or_zero(0.12, radius * 1.25, 0.48),
        pupil=rng.uniform_or_zero(0.06, 0.3, 0.62) * (radius > 0.15),
    )


def _emblem(rng: Rng) -> Floats:
    mask = np.zeros((128, 128), np.uint8)
    while mask.mean() < 30:
        rng.choices([_star, _skull, _crest], [13, 2, 5])[0](rng, mask)
    return mask.astype(np.float32) / 255


def _star(rng: Rng, mask: Image) -> None:
    points = 5 if rng.chance(0.85) else rng.randint(4, 8)
    outline = star_outline(64, rng.uniform(64, 69), 60, points, rng.uniform(0.36, 0.55), rng.uniform_or_zero(0.4, 0, 6))
    if rng.chance(0.88):
        cv2.fillPoly(mask, [outline], (255,))
    else:
        cv2.polylines(mask, [outline], True, (255,), rng.randint(7, 12))


def _skull(rng: Rng, mask: Image) -> None:
    """Any solid head or shield with holes in it."""
    cv2.ellipse(mask, (64, 52), (rng.randint(34, 52), rng.randint(34, 48)), 0, 0, 360, (255,), -1)
    cv2.rectangle(mask, (rng.randint(30, 48), 70), (64, rng.randint(104, 124)), (255,), -1)
    for radius in (rng.randint(8, 15), *(rng.randint(2, 7) for _ in range(rng.randint(1, 4)))):
        cv2.circle(mask, (rng.randint(38, 54 if radius > 7 else 64), rng.randint(45, 100)), radius, (0,), -1)
    mask[:, 64:] = mask[:, 63::-1]


def _crest(rng: Rng, mask: Image) -> None:
    """A tangle of strokes, standing for any logo."""

    def point() -> tuple[int, int]:
        return rng.randint(10, 118), rng.randint(10, 118)

    if rng.chance(0.5):
        cv2.fillPoly(mask, [star_outline(64, 64, 60, rng.randint(3, 7), rng.uniform(0.2, 0.7))], (255,))
    for _ in range(rng.randint(3, 8)):
        cv2.line(mask, (rng.randint(40, 88), rng.randint(30, 98)), point(), (255,), rng.randint(4, 14))
    if rng.chance(0.5):
        cv2.circle(mask, (64, rng.randint(55, 72)), rng.randint(18, 50), (255,), rng.randint(5, 14))
    for _ in range(rng.randint(1, 10)):
        cv2.line(mask, point(), point(), (0,), rng.randint(2, 6))
    if rng.chance(0.75):
        mask[:, 64:] = mask[:, 63::-1]


def random_material(rng: Rng, markings: Markings, mix: Mix) -> Material:
    return rng.choices(KINDS, mix.materials)[0](rng, markings)


def _painted(rng: Rng, markings: Markings) -> Material:
    body, ink = _high_contrast_colours(rng)
    return _finished(rng, markings, body, ink, glossy=0.45 if brightness(body) < 0.4 else 0.12, marbled=0.15)


def _bluff(rng: Rng, markings: Markings) -> Material:
    """Yellow or orange, with dark pips and a star that is mostly red."""
    body, ink = rng.colour((0.06, 0.17), (0.55, 1), (0.75, 1)), rng.colour((0, 1), (0, 0.5), (0.02, 0.2))
    star = rng.colour((-0.02, 0.02), (0.7, 1), (0.55, 0.95)) if rng.chance(0.7) else _ink(rng, body, coloured=0.5)
    return replace(_finished(rng, markings, body, ink, glossy=0.1, marbled=0), ink_of_emblem=star)


def _dim(rng: Rng, markings: Markings) -> Material:
    material = _finished(rng, markings, *_low_contrast_colours(rng), glossy=0.6, marbled=0.3)
    return replace(material, pip_gloss=rng.uniform_or_zero(0.45, 0.1, 0.6))


def _translucent(rng: Rng, markings: Markings) -> Material:
    body = rng.colour(rng.choice([(-0.03, 0.02), (0, 1)]), rng.choice([(0.6, 1), (0.6, 1), (0, 0.6)]), (0.3, 0.85))
    ink = rng.colour((0, 1), (0, 0.15), (0.85, 1)) if rng.chance(0.88) else _ink(rng, body, coloured=0.2)
    material = _finished(rng, markings, scaled(body, min(1, 0.5 / brightness(body))), ink, glossy=0.7, marbled=0.4)
    return replace(material, translucency=rng.uniform(0.3, 1), ink_of_one=ink, ink_of_four=None)


def _unpainted(rng: Rng, markings: Markings) -> Material:
    """Bare hollows, which show only by their shading."""
    body = rng.colour((0.05, 0.15) if rng.chance(0.5) else (0, 1), rng.choice([(0, 0.25), (0, 0.8)]), (0.55, 1))
    ink = scaled(body, rng.uniform(0.62, 0.95))
    material = _finished(rng, markings, body, ink, glossy=0.1, marbled=0)
    return replace(material, ink_of_one=ink, ink_of_four=None, ink_of_emblem=ink, pip_depth=rng.uniform(0.7, 1.8))


def _smoky(rng: Rng, markings: Markings) -> Material:
    """Polished and dark, or swirled from a dark and a strong colour, with pips that are mostly a dull red."""
    dark = rng.colour((0, 1), (0, 0.35), (0.08, 0.36))
    strong = rng.colour(rng.choice([(0.52, 0.65), (0.25, 0.8), (0.07, 0.12)]), (0.65, 1), (0.35, 0.8))
    ink = rng.colour((-0.05, 0.01), (0.55, 0.9), (0.36, 0.75)) if rng.chance(0.8) else _ink(rng, dark, coloured=0.3)
    body, vein = rng.choice([(dark, dark), (dark, strong), (strong, dark)])
    return replace(
        _finished(rng, replace(markings, pupil=0), body, ink, glossy=1, marbled=0),
        ink_of_one=ink,
        ink_of_four=None,
        vein=vein,
        marbling=rng.uniform(0.5, 1.6),
        reflectivity=rng.uniform(0.05, 0.35),
        ripple=rng.uniform_or_zero(0.6, 0.15, 0.8),
    )


def _clear(rng: Rng, markings: Markings) -> Material:
    """Like a casino's: the bottom's pips shine through in the body's colour, as sharp as the top's white ones."""
    hue = rng.choice([(-0.03, 0.02), (0, 1)])
    body, ink = rng.colour(hue, (0.7, 1), (0.12, 0.55)), rng.colour((0.05, 0.2), (0, 0.2), (0.85, 1))
    if rng.chance(0.5):
        markings = replace(markings, radius=rng.uniform(0.19, 0.27), spread=rng.uniform(0.55, 0.64), one_scale=1)
    material = _finished(rng, markings, body, ink, glossy=0.5, marbled=0.1)
    return replace(
        material,
        ink_of_one=ink,
        ink_of_four=None,
        ink_of_emblem=ink,
        shape=rng.choice([SHAPES[0], material.shape]),
        ripple=0,
        translucency=rng.uniform(0.2, 0.85),
        glow=rng.uniform(0.65, 1),
    )


KINDS = (_painted, _bluff, _dim, _translucent, _unpainted, _smoky, _clear)


def _finished(rng: Rng, markings: Markings, body: Colour, ink: Colour, glossy: float, marbled: float) -> Material:
    """Add a shape and a finish. `glossy` and `marbled` are the chances of each."""
    is_glossy, has_red_pips = rng.chance(glossy), rng.chance(0.15)
    vein = scaled(body, rng.uniform(0.3, 1.5), rng.uniform(0, 0.25))
    if rng.chance(0.2):
        vein = rng.colour(saturation=(0.5, 1), value=(0.1, 0.55) if brightness(ink) > brightness(body) else (0.7, 1))
    ink_of_one = _ink(rng, body, coloured=0.9) if has_red_pips else ink
    return Material(
        body=body,
        ink=ink,
        ink_of_one=ink_of_one,
        ink_of_four=ink_of_one if rng.chance(0.6) else None,
        ink_of_emblem=ink if rng.chance(0.5) else _ink(rng, body, coloured=0.85),
        shape=rng.choice(SHAPES),
        markings=markings,
        vein=vein,
        marbling=rng.uniform_or_zero(marbled, 0.3, 1.2),
        gloss=rng.uniform(0, rng.choice([0.15, 0.5, 1])),
        shininess=rng.log_uniform(25, 300),
        pip_depth=rng.uniform_or_zero(0.75, 0.1, 1),
        pip_gloss=rng.uniform_or_zero(0.15, 0.1, 0.5),
        rim=rng.uniform_or_zero(0.25, 0.1, 0.5),
        reflectivity=rng.uniform(0.05, 0.55) * is_glossy,
        ripple=rng.uniform_or_zero(0.55, 0.15, 0.8) * is_glossy,
        ripple_distance=rng.uniform(0.06, 0.45),
        translucency=rng.uniform_or_zero(0.04, 0.1, 0.4),
    )


def _high_contrast_colours(rng: Rng) -> tuple[Colour, Colour]:
    body = rng.choices(
        [
            rng.colour((0.05, 0.2) if rng.chance(0.7) else (0, 1), (0, 0.28), (0.7, 1)),
            rng.colour((0.08, 0.18), (0.35, 1), (0.6, 1)),
            rng.colour((-0.03, 0.03), (0.6, 1), (0.45, 1)),
            rng.colour((0, 1), (0, 0.6), (0.04, 0.25)),
            rng.colour((0, 1), (0.3, 1), (0.25, 1)),
        ],
        [38, 12, 14, 10, 26],
    )[0]
    return body, _ink(rng, body, coloured=0.15)


def _ink(rng: Rng, body: Colour, coloured: float) -> Colour:
    while True:
        if rng.chance(coloured):
            ink = rng.colour(rng.choice([(-0.02, 0.02), (-0.02, 0.02), (0, 1), (0.58, 0.68)]), (0.5, 1), (0.3, 1))
        elif rng.chance(0.95 if brightness(body) > 0.62 else 0.3):
            ink = rng.colour((0, 1), (0, 0.5), (0.02, 0.25))
        else:
            ink = rng.colour((0.05, 0.2), (0, 0.25), (0.7, 1))
        if abs(brightness(ink) - brightness(body)) > 0.2:
            return ink


def _low_contrast_colours(rng: Rng) -> tuple[Colour, Colour]:
    """Body and pip colours that differ in hue more than in brightness, such as red on black or gold on red."""
    while True:
        if dark := rng.chance(0.5):
            body = rng.colour((0, 1), (0, 0.5), (0.06, 0.3))
            ink = rng.colour(rng.choice([(-0.06, 0.02), (-0.06, 0.02), (0.08, 0.16), (0, 1)]), (0.5, 0.95), (0.3, 0.8))
        else:
            body = rng.colour(rng.choice([(-0.03, 0.05), (0, 1)]), (0.6, 1), (0.25, 0.9))
            ink = rng.colour(rng.choice([(0.07, 0.15), (0.07, 0.15), (-0.06, 0.02), (0, 1)]), (0.45, 0.9), (0.4, 0.9))
        if max(abs(a - b) for a, b in zip(body, ink, strict=True)) > (0.15 if dark else 0.18):
            return body, ink
