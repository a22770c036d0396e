"""Random surfaces for dice to lie on. A pattern is two masks, so that one pattern serves in any three colours."""

from collections.abc import Callable

import cv2
import numpy as np

from vision.arrays import Colour, Floats
from vision.synthetic.markings import star_outline
from vision.training.rng import Rng, scaled

SIDE = 320
LETTERS = "abcdeghikmnopqrstuvwxyzABOQ0123456789  .:*"
SIGNS = "QWERTYUIOPASDFGHJKLZXCVBNM0123456789=+-#%&@:;"
Y, X = np.mgrid[:SIDE, :SIDE].astype(np.float32)


def random_pattern(rng: Rng) -> Floats:
    kinds = {
        _plain: 6,
        _wood: 3,
        _grain: 2,
        _gingham: 3.5,
        _dots: 3,
        _fabric: 3,
        _keyboard: 2,
        _grille: 1,
        _leaves: 3,
        _lines: 1.5,
        _carpet: 2,
        _print: 2,
        _text: 1,
        _track: 5,
        _stone: 3,
        _flecks: 2,
    }
    return make_pattern(rng, rng.choices(list(kinds), list(kinds.values()))[0])


def make_pattern(rng: Rng, draw: Callable[[Rng, Floats, Floats], None]) -> Floats:
    first, second = np.zeros((2, SIDE, SIDE), np.float32)
    draw(rng, first, second)
    first += rng.noise(SIDE, rng.randint(100, 300)) * rng.uniform(0, 0.04)
    return cv2.GaussianBlur(np.clip(np.dstack([first, second, np.ones_like(X)]), 0, 1), (3, 3), 0.55)


def colour_pattern(rng: Rng, pattern: Floats, side: int) -> Floats:
    """Rotate, scale and crop a pattern at random, and paint it in three random colours."""
    part = cut_pattern(rng, pattern, side)
    ground, figure, detail = (rng.household_colour() for _ in range(3))
    if rng.chance(0.35):
        figure = scaled(ground, rng.choice([rng.uniform(0.2, 0.7), rng.uniform(1.3, 2)]))
    elif rng.chance(0.4):
        pale, strong = rng.colour((0.05, 0.2), (0, 0.4), (0.7, 1)), rng.colour((0, 1), (0.4, 1), (0.2, 0.85))
        ground, figure = rng.sample([pale, strong], 2)
    return paint_pattern(part, ground, figure, detail)


def cut_pattern(rng: Rng, pattern: Floats, side: int) -> Floats:
    place: Floats = cv2.getRotationMatrix2D((SIDE / 2, SIDE / 2), rng.uniform(0, 360), rng.uniform(0.85, 1.4))
    place[:, 2] -= (SIDE - side) / 2
    return cv2.warpAffine(pattern, place, (side, side), borderMode=cv2.BORDER_REFLECT)


def paint_pattern(pattern: Floats, ground: Colour, figure: Colour, detail: Colour) -> Floats:
    return cv2.transform(pattern, np.column_stack([np.subtract(figure, ground), np.subtract(detail, ground), ground]))


def plain_cloth(rng: Rng, side: int) -> Floats:
    colour = rng.colour(saturation=(0, 0.12), value=(0.45, 0.95)) if rng.chance(0.6) else rng.household_colour()
    return (1 + rng.noise(side, 3) * 0.04)[..., None] * np.array(colour, np.float32)


def make_dusty(rng: Rng, picture: Floats) -> None:
    """Darken a cloth, and strew pale specks on it."""
    specks = np.zeros(picture.shape[:2], np.float32)
    for _ in range(int(rng.log_uniform(6, 250))):
        cv2.circle(specks, rng.pixel(len(picture)), rng.choice([0, 0, 1, 1, 2]), (rng.log_uniform(0.1, 1),), -1)
    picture *= rng.uniform(0.06, 0.35)
    picture += cv2.GaussianBlur(specks, (0, 0), rng.uniform(0.5, 1.3))[..., None]


def _plain(rng: Rng, first: Floats, _: Floats) -> None:
    first += 0.1 + rng.noise(SIDE, rng.randint(2, 8)) * rng.uniform(0, 0.1)


def _wood(rng: Rng, first: Floats, knots: Floats) -> None:
    first += 0.3 + rng.noise(SIDE, rng.randint(2, 10), rng.randint(15, 200)) * rng.uniform(0.04, 0.25)
    first += np.sin(Y / rng.uniform(2, 12) + rng.noise(SIDE, 4) * rng.uniform(1, 5)) * rng.uniform(0, 0.15)
    for _ in range(rng.randint(0, 3)):
        axes = (rng.randint(3, 22), rng.randint(2, 10))
        cv2.ellipse(knots, rng.pixel(SIDE), axes, 0, 0, 360, (rng.uniform(0.3, 0.9),), -1)
    knots[:] = cv2.GaussianBlur(knots, (0, 0), rng.uniform(1, 3))


def _grain(rng: Rng, first: Floats, specks: Floats) -> None:
    first += 0.3 + rng.noise(SIDE, rng.randint(40, 250)) * rng.uniform(0.05, 0.35)
    first += rng.noise(SIDE, rng.randint(5, 40)) * rng.uniform(0, 0.15)
    specks += rng.noise(SIDE, rng.randint(40, 150)) - rng.uniform(1.3, 3)


def _stone(rng: Rng, first: Floats, second: Floats) -> None:
    """Blotches of every size, as on marble, slate, leather or a worn table."""
    for mask in (first, second):
        roughness, strength = rng.uniform(0.6, 1), rng.uniform(0.05, 0.3)
        for octave in range(6):
            mask += rng.noise(SIDE, 5 * 2**octave) * strength * roughness**octave
    first += 0.3


def _flecks(rng: Rng, sheen: Floats, flecks: Floats) -> None:
    """Crumbs and fluff on a mat, with patches of light."""
    sheen += rng.noise(SIDE, rng.randint(4, 14)) * 0.4 * (1 + rng.noise(SIDE, rng.randint(90, 250)) * 0.4)
    for _ in range(int(rng.log_uniform(30, 900))):
        (x, y), reach = rng.pixel(SIDE), rng.choice([0, 1, 2, 5])
        end = (x + rng.randint(-reach, reach), y + rng.randint(-reach, reach))
        cv2.line(flecks, (x, y), end, (rng.uniform(0.3, 1),), rng.choice([1, 1, 1, 2, 3]))


def _gingham(rng: Rng, first: Floats, _: Floats) -> None:
    period, share = (
        rng.choice([rng.log_uniform(14, 150), rng.log_uniform(40, 110)]),
        rng.choice([0.5, 0.5, rng.uniform(0.1, 0.5)]),
    )
    across, down = X / period % 1 < share, Y / period % 1 < share
    first += across ^ down if rng.chance(0.15) else (across * 0.5 + down * 0.5)


def _dots(rng: Rng, first: Floats, _: Floats) -> None:
    period = rng.log_uniform(12, 90)
    radius = min(period * rng.uniform(0.08, 0.36), rng.uniform(3, 20))
    across = (X + rng.choice([0, 0.5]) * period * (Y // period % 2)) % period - period / 2
    power = rng.choice([2, 2, 4])
    first += np.clip(radius - (np.abs(across) ** power + np.abs(Y % period - period / 2) ** power) ** (1 / power), 0, 1)


def _fabric(rng: Rng, first: Floats, second: Floats) -> None:
    """One small motif of spots, rings and strokes, repeated as in a weave or a print."""
    width, height = (int(rng.log_uniform(8, 80)) for _ in range(2))
    height = rng.choice([width, width, height])
    tile = np.zeros((2, height * 2, width * 2), np.float32)
    for _ in range(rng.randint(1, 6)):
        mask, centre = rng.choice([tile[0], tile[0], tile[1]]), (rng.randrange(width * 2), rng.randrange(height * 2))
        radius = int(min(width, height) * rng.log_uniform(0.12, 0.6)) + 1
        axes = (radius, round(radius * rng.choice([1, rng.uniform(0.2, 1)])))
        cv2.ellipse(mask, centre, axes, rng.choice([0, 45, 90]), 0, 360, (1,), rng.choice([-1, -1, -1, 3]))
    for mask, motif in zip((first, second), tile, strict=True):
        small = cv2.resize(np.maximum(motif, motif[:, ::-1]), (width, height), interpolation=cv2.INTER_AREA)
        mask += np.tile(small, (SIDE // height + 1, SIDE // width + 1))[:SIDE, :SIDE]
    first *= 1 + rng.noise(SIDE, rng.randint(20, 120)) * rng.uniform(0, 0.25)


def _keyboard(rng: Rng, keys: Floats, ink: Floats) -> None:
    """Keys or tiles, with letters and signs on them."""
    pitch = round(rng.log_uniform(26, 130))
    gap, is_backlit, weight = rng.randint(1, pitch // 7), rng.chance(0.3), rng.randint(1, 1 + pitch // 40)
    height, staggered = pitch * rng.uniform(0.14, 0.36), rng.chance(0.7)
    for top in range(0, SIDE, pitch):
        for left in range(-rng.randrange(pitch) * staggered, SIDE, pitch):
            for inset, shade in ((gap, rng.uniform(0.3, 0.8)), (gap + pitch // 12, 1)):
                corners = (left + inset, top + inset // 2), (left + pitch - inset, top + pitch - inset)
                cv2.rectangle(keys, *corners, (shade,), -1)
            for down in rng.choice([(0.5,), (0.3,), (0.28, 0.65)]):
                text = "".join(rng.choices(SIGNS, k=rng.choice([1, 1, 2, 3])))
                write(ink, text, (left + pitch // 2, top + int(pitch * down)), height, weight)
    if is_backlit:
        ink += (keys == 0) * np.clip(rng.noise(SIDE, 14) * 0.6 + 0.4, 0, 1)
    keys *= 1 - np.minimum(ink, 1)


def _grille(rng: Rng, bars: Floats, shade: Floats) -> None:
    """A basket, a drain or a crate: rounded holes between bars, and rings round them."""
    across, down = rng.log_uniform(9, 45), rng.log_uniform(9, 45)
    holes = np.abs(X / across % 1 * 2 - 1) ** 4 + np.abs(Y / down % 1 * 2 - 1) ** 4
    bars += holes > rng.uniform(0.1, 0.6)
    for _ in range(rng.randint(0, 4)):
        cv2.circle(bars, (SIDE // 2, SIDE // 2), rng.randint(30, 150), (rng.choice([0, 1]),), rng.randint(3, 14))
    shade += rng.noise(SIDE, rng.randint(4, 20)) * 0.3


def _leaves(rng: Rng, first: Floats, second: Floats) -> None:
    """Discs and slabs of every size, one upon another. This has the statistics of photographs in general."""
    shades = np.zeros((SIDE, SIDE, 2), np.float32)
    for radius in sorted((2 / rng.uniform(0.0005, 1) ** 0.55 for _ in range(rng.randint(100, 1500))), reverse=True):
        shade, centre = (rng.random(), rng.random() ** 3), rng.pixel(SIDE)
        if rng.chance(0.6):
            cv2.circle(shades, centre, round(radius), shade, -1)
        else:
            slab = cv2.boxPoints((centre, (radius * rng.uniform(1, 5), radius * 1.5), rng.uniform(0, 180)))
            cv2.fillPoly(shades, [slab.astype(np.int32)], shade)
    first[:], second[:] = cv2.split(cv2.GaussianBlur(shades, (0, 0), rng.log_uniform(0.4, 2.5)))


def _lines(rng: Rng, first: Floats, _: Floats) -> None:
    period, share = rng.log_uniform(6, 80), rng.log_uniform(0.05, 0.6)
    first += (X / period % 1 < share) | ((Y / period % 1 < share) & rng.chance(0.6))


def _carpet(rng: Rng, first: Floats, second: Floats) -> None:
    for mask in (first, second):
        mask += (rng.noise(SIDE, rng.randint(6, 50)) - rng.uniform(0, 0.8)) * rng.uniform(1, 6)


def _print(rng: Rng, first: Floats, second: Floats) -> None:
    for _ in range(rng.randint(20, 220)):
        mask, (x, y), radius = rng.choice([first, second]), rng.pixel(SIDE), int(rng.log_uniform(3, 45))
        shade, kind = (rng.choice([0, 1, rng.random()]),), rng.random()
        if kind < 0.5:
            axes = (radius, int(radius * rng.uniform(0.3, 1)))
            cv2.ellipse(mask, (x, y), axes, rng.uniform(0, 180), 0, 360, shade, rng.choice([-1, -1, 3]))
        elif kind < 0.7:
            outline = star_outline(x, y, radius, rng.randint(3, 8), rng.uniform(0.3, 0.9), rng.angle())
            cv2.fillPoly(mask, [outline], shade)
        else:
            end = (x + rng.randint(-90, 90), y + rng.randint(-90, 90))
            cv2.line(mask, (x, y), end, shade, rng.randint(1, 10))


def write(mask: Floats, text: str, centre: tuple[int, int], height: float, weight: int) -> None:
    (width, tall), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, height / 22, weight)
    ink = np.zeros(mask.shape, np.uint8)
    corner = (centre[0] - width // 2, centre[1] + tall // 2)
    cv2.putText(ink, text, corner, cv2.FONT_HERSHEY_SIMPLEX, height / 22, (255,), weight)
    mask[cv2.dilate(ink, np.ones(((weight + 1) // 2,) * 2, np.uint8)) > 127] = 1


def _text(rng: Rng, first: Floats, _: Floats) -> None:
    pitch = rng.randint(12, 50)
    for y in range(0, SIDE, pitch):
        write(first, "".join(rng.choices(LETTERS, k=50)), (SIDE // 2, y), pitch * 0.6, rng.randint(1, 3))


def _track(rng: Rng, fields: Floats, ink: Floats) -> None:
    """A game board: rows of numbered fields, star fields, and empty places for dice."""
    pitch, line, weight = rng.randint(24, 80), rng.randint(1, 5), rng.randint(1, 5)
    numbered_stars, height = rng.chance(0.8), pitch * rng.uniform(0.22, 0.6)
    for top in range(0, SIDE, pitch):
        row = rng.choices(["track", "bare", "places"], [5, 2, 2])[0]
        if row != "track":
            (fields if rng.chance(0.5) else ink)[top : top + pitch] = rng.uniform(0.5, 1)
        for left in range(0, SIDE, pitch):
            centre, starred = (left + pitch // 2, top + pitch // 2), rng.chance(0.35)
            if row == "places":
                for mask in (fields, ink):
                    cv2.rectangle(mask, (left + 3, top + 3), (left + pitch - 3, top + pitch - 3), (0,), line)
            if row != "track":
                continue
            if starred:
                fields[top : top + pitch, left : left + pitch] = 1
                cv2.fillPoly(fields, [star_outline(*centre, pitch * rng.uniform(0.38, 0.48))], (0,))
            if numbered_stars or not starred:
                write(ink, str(rng.randint(1, rng.choice([9, 30]))), centre, height * (1 - starred / 5), weight)
            cv2.rectangle(ink, (left, top), (left + pitch, top + pitch), (1,), line)
    fields *= 1 - ink
