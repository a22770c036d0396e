"""Invents sets of dice: shape, markings, emblem, colours and finish."""

import cv2
import numpy as np

from vision.arrays import Colour, Floats, Image
from vision.synthetic.cube import Shape
from vision.synthetic.die import Material
from vision.synthetic.markings import Markings, star_outline
from vision.training.chance import Chance, brightness, scaled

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


def invent_markings(chance: Chance) -> Markings:
    spread = chance.uniform(0.42, 0.6) if chance.odds(0.75) else chance.uniform(0.33, 0.45)
    radius = min(chance.uniform(0.105, 0.24), spread * 0.49)
    return Markings(
        radius=radius,
        spread=spread,
        one=1 + chance.sometimes(0.3, 0, 1.3),
        six=(chance.uniform(0.75, 1.05), max(chance.uniform(1, 1.16), radius * 2.1 / spread)),
        emblem=_emblem(chance),
        emblem_reach=chance.uniform(0.48, 0.88),
    )


def _emblem(chance: Chance) -> Floats:
    mask = np.zeros((128, 128), np.uint8)
    while mask.mean() < 30:
        chance.choices([_star, _skull, _crest], [13, 2, 5])[0](chance, mask)
    return mask.astype(np.float32) / 255


def _star(chance: Chance, mask: Image) -> None:
    points = 5 if chance.odds(0.85) else chance.randint(4, 8)
    outline = star_outline(
        64, chance.uniform(64, 69), 60, points, chance.uniform(0.36, 0.55), chance.sometimes(0.4, 0, 6)
    )
    if chance.odds(0.88):
        cv2.fillPoly(mask, [outline], (255,))
    else:
        cv2.polylines(mask, [outline], True, (255,), chance.randint(7, 12))


def _skull(chance: Chance, mask: Image) -> None:
    """Any solid head or shield with holes in it."""
    cv2.ellipse(mask, (64, 52), (chance.randint(34, 52), chance.randint(34, 48)), 0, 0, 360, (255,), -1)
    cv2.rectangle(mask, (chance.randint(30, 48), 70), (64, chance.randint(104, 124)), (255,), -1)
    for radius in (chance.randint(8, 15), *(chance.randint(2, 7) for _ in range(chance.randint(1, 4)))):
        cv2.circle(mask, (chance.randint(38, 54 if radius > 7 else 64), chance.randint(45, 100)), radius, (0,), -1)
    mask[:, 64:] = mask[:, 63::-1]


def _crest(chance: Chance, mask: Image) -> None:
    """A tangle of strokes, standing for any logo."""

    def point() -> tuple[int, int]:
        return chance.randint(10, 118), chance.randint(10, 118)

    if chance.odds(0.5):
        cv2.fillPoly(mask, [star_outline(64, 64, 60, chance.randint(3, 7), chance.uniform(0.2, 0.7))], (255,))
    for _ in range(chance.randint(3, 8)):
        cv2.line(mask, (chance.randint(40, 88), chance.randint(30, 98)), point(), (255,), chance.randint(4, 14))
    if chance.odds(0.5):
        cv2.circle(mask, (64, chance.randint(55, 72)), chance.randint(18, 50), (255,), chance.randint(5, 14))
    for _ in range(chance.randint(1, 10)):
        cv2.line(mask, point(), point(), (0,), chance.randint(2, 6))
    if chance.odds(0.75):
        mask[:, 64:] = mask[:, 63::-1]


def invent_material(chance: Chance, markings: Markings) -> Material:
    subtle = chance.odds(0.2)
    body, ink = _subtle_colours(chance) if subtle else _clear_colours(chance)
    glossy = chance.odds(0.6 if subtle else 0.45 if brightness(body) < 0.4 else 0.12)
    vein = scaled(body, chance.uniform(0.3, 1.5), chance.uniform(0, 0.25))
    if chance.odds(0.2):
        vein = chance.colour(saturation=(0.5, 1), value=(0.1, 0.55) if brightness(ink) > brightness(body) else (0.7, 1))
    return Material(
        body=body,
        ink=ink,
        ink_of_one=ink if chance.odds(0.85) else _ink(chance, body, coloured=0.9),
        ink_of_emblem=ink if chance.odds(0.5) else _ink(chance, body, coloured=0.85),
        shape=chance.choice(SHAPES),
        markings=markings,
        vein=vein,
        marbling=chance.sometimes(0.4 if subtle else 0.15, 0.3, 1.2),
        gloss=chance.uniform(0, chance.choice([0.15, 0.5, 1])),
        polish=chance.scale(25, 300),
        hollow=chance.sometimes(0.75, 0.1, 1),
        rim=chance.sometimes(0.25, 0.1, 0.5),
        mirror=chance.uniform(0.05, 0.55) * glossy,
        ripple=chance.sometimes(0.5, 0.15, 0.75) * glossy,
        ripple_at=chance.uniform(0.08, 0.42),
        clarity=chance.sometimes(0.1, 0.3, 1),
    )


def _clear_colours(chance: Chance) -> tuple[Colour, Colour]:
    body = chance.choices(
        [
            chance.colour((0.05, 0.2) if chance.odds(0.7) else (0, 1), (0, 0.28), (0.7, 1)),
            chance.colour((0.08, 0.18), (0.35, 1), (0.6, 1)),
            chance.colour((-0.03, 0.03), (0.6, 1), (0.45, 1)),
            chance.colour((0, 1), (0, 0.6), (0.04, 0.25)),
            chance.colour((0, 1), (0.3, 1), (0.25, 1)),
        ],
        [28, 24, 12, 8, 28],
    )[0]
    return body, _ink(chance, body, coloured=0.15)


def _ink(chance: Chance, body: Colour, coloured: float) -> Colour:
    while True:
        if chance.odds(coloured):
            ink = chance.colour(chance.choice([(-0.02, 0.02), (-0.02, 0.02), (0, 1), (0.58, 0.68)]), (0.5, 1), (0.3, 1))
        elif chance.odds(0.95 if brightness(body) > 0.62 else 0.3):
            ink = chance.colour((0, 1), (0, 0.5), (0.02, 0.25))
        else:
            ink = chance.colour((0.05, 0.2), (0, 0.25), (0.7, 1))
        if abs(brightness(ink) - brightness(body)) > 0.2:
            return ink


def _subtle_colours(chance: Chance) -> tuple[Colour, Colour]:
    """Pips that differ from the body in hue more than in brightness, such as red on black or gold on green."""
    while True:
        dark = chance.odds(0.6)
        body = chance.colour((0, 1), (0, 0.5), (0.06, 0.3)) if dark else chance.colour((0, 1), (0.6, 1), (0.25, 0.8))
        ink = chance.colour(
            chance.choice([(-0.06, 0.02), (-0.06, 0.02), (0.08, 0.16), (0, 1)]), (0.5, 0.95), (0.3, 0.8)
        )
        if max(abs(a - b) for a, b in zip(body, ink, strict=True)) > (0.17 if dark else 0.25):
            return body, ink
