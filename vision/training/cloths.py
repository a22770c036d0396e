"""Invents what dice lie on. A pattern is two masks, so that one pattern serves in any three colours."""

import cv2
import numpy as np

from vision.arrays import Floats
from vision.synthetic.markings import star_outline
from vision.training.chance import Chance, scaled

SIDE = 320
LETTERS = "abcdeghikmnopqrstuvwxyzABOQ0123456789  .:*"
Y, X = np.mgrid[:SIDE, :SIDE].astype(np.float32)


def invent_pattern(chance: Chance) -> Floats:
    kinds = {
        _plain: 3,
        _wood: 3,
        _grain: 2,
        _gingham: 5,
        _dots: 3,
        _lines: 1.5,
        _carpet: 2,
        _print: 2,
        _text: 1,
        _track: 4.5,
        _stone: 3,
        _flecks: 2,
    }
    first, second = np.zeros((2, SIDE, SIDE), np.float32)
    chance.choices(list(kinds), list(kinds.values()))[0](chance, first, second)
    first += chance.noise(SIDE, chance.randint(100, 300)) * chance.uniform(0, 0.04)
    return cv2.GaussianBlur(np.clip(np.dstack([first, second, np.ones_like(X)]), 0, 1), (3, 3), 0.55)


def lay_cloth(chance: Chance, pattern: Floats, side: int) -> Floats:
    place: Floats = cv2.getRotationMatrix2D((SIDE / 2, SIDE / 2), chance.uniform(0, 360), chance.uniform(0.85, 1.4))
    place[:, 2] -= (SIDE - side) / 2
    ground, figure, detail = (chance.household_colour() for _ in range(3))
    if chance.odds(0.35):
        figure = scaled(ground, chance.choice([chance.uniform(0.2, 0.7), chance.uniform(1.3, 2)]))
    elif chance.odds(0.4):
        pale, strong = chance.colour((0.05, 0.2), (0, 0.4), (0.7, 1)), chance.colour((0, 1), (0.4, 1), (0.2, 0.85))
        ground, figure = chance.sample([pale, strong], 2)
    mixing = np.column_stack([np.subtract(figure, ground), np.subtract(detail, ground), ground])
    return cv2.transform(cv2.warpAffine(pattern, place, (side, side), borderMode=cv2.BORDER_REFLECT), mixing)


def _plain(chance: Chance, first: Floats, _: Floats) -> None:
    first += 0.1 + chance.noise(SIDE, chance.randint(2, 8)) * chance.uniform(0, 0.1)


def _wood(chance: Chance, first: Floats, knots: Floats) -> None:
    first += 0.3 + chance.noise(SIDE, chance.randint(2, 10), chance.randint(15, 200)) * chance.uniform(0.04, 0.25)
    first += np.sin(Y / chance.uniform(2, 12) + chance.noise(SIDE, 4) * chance.uniform(1, 5)) * chance.uniform(0, 0.15)
    for _ in range(chance.randint(0, 3)):
        axes = (chance.randint(3, 22), chance.randint(2, 10))
        cv2.ellipse(knots, chance.pixel(SIDE), axes, 0, 0, 360, (chance.uniform(0.3, 0.9),), -1)
    knots[:] = cv2.GaussianBlur(knots, (0, 0), chance.uniform(1, 3))


def _grain(chance: Chance, first: Floats, specks: Floats) -> None:
    first += 0.3 + chance.noise(SIDE, chance.randint(40, 250)) * chance.uniform(0.05, 0.35)
    first += chance.noise(SIDE, chance.randint(5, 40)) * chance.uniform(0, 0.15)
    specks += chance.noise(SIDE, chance.randint(40, 150)) - chance.uniform(1.3, 3)


def _stone(chance: Chance, first: Floats, second: Floats) -> None:
    """Blotches of every size, as on marble, slate, leather or a worn table."""
    for mask in (first, second):
        roughness, strength = chance.uniform(0.6, 1), chance.uniform(0.05, 0.3)
        for octave in range(6):
            mask += chance.noise(SIDE, 5 * 2**octave) * strength * roughness**octave
    first += 0.3


def _flecks(chance: Chance, sheen: Floats, flecks: Floats) -> None:
    """Crumbs and fluff on a mat, with patches of light."""
    sheen += chance.noise(SIDE, chance.randint(4, 14)) * 0.4 * (1 + chance.noise(SIDE, chance.randint(90, 250)) * 0.4)
    for _ in range(int(chance.scale(30, 900))):
        (x, y), reach = chance.pixel(SIDE), chance.choice([0, 1, 2, 5])
        end = (x + chance.randint(-reach, reach), y + chance.randint(-reach, reach))
        cv2.line(flecks, (x, y), end, (chance.uniform(0.3, 1),), chance.choice([1, 1, 1, 2, 3]))


def _gingham(chance: Chance, first: Floats, _: Floats) -> None:
    period, share = (
        chance.choice([chance.scale(14, 150), chance.scale(40, 110)]),
        chance.choice([0.5, 0.5, chance.uniform(0.1, 0.5)]),
    )
    across, down = X / period % 1 < share, Y / period % 1 < share
    first += across ^ down if chance.odds(0.15) else (across * 0.5 + down * 0.5)


def _dots(chance: Chance, first: Floats, _: Floats) -> None:
    period = chance.scale(12, 90)
    radius = min(period * chance.uniform(0.08, 0.36), chance.uniform(3, 20))
    across = (X + chance.choice([0, 0.5]) * period * (Y // period % 2)) % period - period / 2
    power = chance.choice([2, 2, 4])
    first += np.clip(radius - (np.abs(across) ** power + np.abs(Y % period - period / 2) ** power) ** (1 / power), 0, 1)


def _lines(chance: Chance, first: Floats, _: Floats) -> None:
    period, share = chance.scale(6, 80), chance.scale(0.05, 0.6)
    first += (X / period % 1 < share) | ((Y / period % 1 < share) & chance.odds(0.6))


def _carpet(chance: Chance, first: Floats, second: Floats) -> None:
    for mask in (first, second):
        mask += (chance.noise(SIDE, chance.randint(6, 50)) - chance.uniform(0, 0.8)) * chance.uniform(1, 6)


def _print(chance: Chance, first: Floats, second: Floats) -> None:
    for _ in range(chance.randint(20, 220)):
        mask, (x, y), radius = chance.choice([first, second]), chance.pixel(SIDE), int(chance.scale(3, 45))
        shade, kind = (chance.choice([0, 1, chance.random()]),), chance.random()
        if kind < 0.5:
            axes = (radius, int(radius * chance.uniform(0.3, 1)))
            cv2.ellipse(mask, (x, y), axes, chance.uniform(0, 180), 0, 360, shade, chance.choice([-1, -1, 3]))
        elif kind < 0.7:
            outline = star_outline(x, y, radius, chance.randint(3, 8), chance.uniform(0.3, 0.9), chance.angle())
            cv2.fillPoly(mask, [outline], shade)
        else:
            end = (x + chance.randint(-90, 90), y + chance.randint(-90, 90))
            cv2.line(mask, (x, y), end, shade, chance.randint(1, 10))


def _write(mask: Floats, text: str, centre: tuple[int, int], height: float, weight: int) -> None:
    (width, tall), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, height / 22, weight)
    ink = np.zeros(mask.shape, np.uint8)
    corner = (centre[0] - width // 2, centre[1] + tall // 2)
    cv2.putText(ink, text, corner, cv2.FONT_HERSHEY_SIMPLEX, height / 22, (255,), weight)
    mask[cv2.dilate(ink, np.ones(((weight + 1) // 2,) * 2, np.uint8)) > 127] = 1


def _text(chance: Chance, first: Floats, _: Floats) -> None:
    pitch = chance.randint(12, 50)
    for y in range(0, SIDE, pitch):
        _write(first, "".join(chance.choices(LETTERS, k=50)), (SIDE // 2, y), pitch * 0.6, chance.randint(1, 3))


def _track(chance: Chance, fields: Floats, ink: Floats) -> None:
    """A game board: rows of numbered fields, star fields, and empty places for dice."""
    pitch, line, weight = chance.randint(26, 72), chance.randint(1, 3), chance.randint(1, 5)
    numbered_stars, height = chance.odds(0.75), pitch * chance.uniform(0.22, 0.5)
    for top in range(0, SIDE, pitch):
        row = chance.choices(["track", "bare", "places"], [5, 2, 2])[0]
        if row != "track":
            (fields if chance.odds(0.5) else ink)[top : top + pitch] = chance.uniform(0.5, 1)
        for left in range(0, SIDE, pitch):
            centre, starred = (left + pitch // 2, top + pitch // 2), chance.odds(0.35)
            if row == "places":
                for mask in (fields, ink):
                    cv2.rectangle(mask, (left + 3, top + 3), (left + pitch - 3, top + pitch - 3), (0,), line)
            if row != "track":
                continue
            if starred:
                fields[top : top + pitch, left : left + pitch] = 1
                cv2.fillPoly(fields, [star_outline(*centre, pitch * chance.uniform(0.38, 0.48))], (0,))
            if numbered_stars or not starred:
                _write(ink, str(chance.randint(1, chance.choice([9, 30]))), centre, height * (1 - starred / 5), weight)
            cv2.rectangle(ink, (left, top), (left + pitch, top + pitch), (1,), line)
    fields *= 1 - ink
