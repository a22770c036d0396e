"""Surfaces that hide dice, or that have dice in them where there are none."""

import cmath

import cv2
import numpy as np

from vision.arrays import Colour, Floats
from vision.synthetic.die import Material
from vision.training.cloths import SIDE, SIGNS, X, Y, cut_pattern, paint_pattern, write
from vision.training.rng import Rng, scaled


def lattice(rng: Rng, bars: Floats, wash: Floats) -> None:
    """Thin bars, as of a rack, a sieve or a wicker mat, with rings and arcs across them."""
    across = rng.log_uniform(4, 30)
    down, share = across * rng.log_uniform(0.6, 1.7), rng.uniform(0.15, 0.5)
    bars += np.maximum(_stripes(X, across, share), _stripes(Y, down, share) * rng.chance(0.85))
    for _ in range(rng.choice([0, 3, 8, 20])):
        centre, radius = rng.pixel(SIDE), rng.log_uniform(12, 90)
        for _ in range(rng.randint(1, 4)):
            radius *= rng.uniform(1.05, 1.35)
            shade = (rng.choice([0, 1, 1, rng.random()]),)
            cv2.circle(rng.choice([bars, bars, wash]), centre, round(radius), shade, rng.randint(1, 8))
    wash *= 1 - bars


def _stripes(along: Floats, period: float, share: float) -> Floats:
    return np.clip(0.5 + period * share / 2 - np.abs(along % period - period / 2), 0, 1)


def brushwork(rng: Rng, light: Floats, dark: Floats) -> None:
    """Short strokes and dabs in patches, as in a painted landscape, on fur or on chipboard."""
    length, bearings = rng.log_uniform(1.5, 12), rng.noise(SIDE, rng.randint(4, 24)) * rng.uniform(0.3, 2)
    density, scatter = rng.noise(SIDE, rng.randint(4, 16)) + rng.uniform(-0.3, 2), rng.uniform(0.1, 1.2)
    for _ in range(int(rng.log_uniform(1200, 7000))):
        x, y = rng.pixel(SIDE)
        if density[y, x] > 0:
            step = cmath.rect(length * rng.uniform(0.3, 1.5), bearings[y, x] + rng.gauss(0, scatter))
            end = (x + round(step.real), y + round(step.imag))
            cv2.line(rng.choice([light, dark]), (x, y), end, (rng.uniform(0.2, 1),), rng.choice([1, 1, 2, 3]))
    for mask in (light, dark):
        mask[:] = cv2.GaussianBlur(mask, (0, 0), rng.log_uniform(0.4, 1.6))
        mask += rng.noise(SIDE, rng.randint(6, 40)) * rng.uniform(0, 0.25)


def swirls(rng: Rng, light: Floats, dark: Floats) -> None:
    """Blobs, veins and streaks of a pip's size, as on burl, cork, foliage or crumpled cloth."""
    bumps, stretch = int(rng.log_uniform(25, 130)), rng.log_uniform(1, 3.5)
    bend = [rng.noise(SIDE, rng.randint(6, 30)) * rng.uniform(1, 8) for _ in range(2)]
    for mask in (light, dark):
        field = cv2.remap(rng.noise(SIDE, int(bumps / stretch), bumps), X + bend[0], Y + bend[1], cv2.INTER_LINEAR)
        field = 1.2 - 2 * np.abs(field) if rng.chance(0.25) else field
        field += rng.noise(SIDE, rng.randint(5, 24)) * rng.uniform(0.2, 0.9)
        mask += (field - rng.uniform(-0.5, 1)) * rng.log_uniform(0.25, 1)


def keypad(rng: Rng, keys: Floats, ink: Floats) -> None:
    """Keys of about a die's size, with small signs and symbols anywhere on them."""
    width = round(rng.log_uniform(20, 70))
    height, gap = round(width * rng.uniform(0.9, 1.35)), max(2, round(width * rng.uniform(0.05, 0.18)))
    for top in range(0, SIDE, height):
        for left in range(-rng.randrange(width), SIDE, width):
            for inset, shade in ((gap // 2, rng.uniform(0.2, 0.7)), (gap, 1)):
                corners = (left + inset, top + inset), (left + width - inset, top + height - inset)
                cv2.rectangle(keys, *corners, (shade,), -1)
            for _ in range(rng.randint(1, 3)):
                x, y = left + round(width * rng.uniform(0.3, 0.7)), top + round(height * rng.uniform(0.25, 0.72))
                reach = max(2, round(width * rng.uniform(0.07, 0.16)))
                if rng.chance(0.2):
                    cv2.rectangle(ink, (x - reach, y - reach * 2 // 3), (x + reach, y + reach * 2 // 3), (0.7,), 1)
                text = "".join(rng.choices(rng.choice([SIGNS, "-_<>/,.'()[]^"]), k=rng.choice([1, 1, 2])))
                write(ink, text, (x, y), reach * 1.6, 1)
    if rng.chance(0.5):  # lit from behind
        ink += cv2.GaussianBlur((keys == 0) * np.clip(rng.noise(SIDE, 20) * 0.6 + 0.5, 0, 1), (0, 0), 1)
    keys *= 1 - np.minimum(ink, 1)


def glaring(rng: Rng, pattern: Floats, side: int) -> Floats:
    """A pattern painted from near black to burnt out, so that it has more contrast than any die."""
    dark, bright = rng.colour(value=(0, 0.2)), rng.colour(saturation=(0, 0.6), value=(0.85, 1))
    burnt: Colour = (bright[0] * 1.4, bright[1] * 1.4, bright[2] * 1.4)
    ground, figure = (dark, burnt) if rng.chance(0.7) else (burnt, dark)
    return paint_pattern(cut_pattern(rng, pattern, side), ground, figure, rng.household_colour()).clip(0, None)


def in_one_hue(rng: Rng, pattern: Floats, side: int, ground: Colour) -> Floats:
    lighter, darker = scaled(ground, rng.uniform(1.1, 2), rng.uniform(0, 0.2)), scaled(ground, rng.uniform(0.2, 0.9))
    return paint_pattern(cut_pattern(rng, pattern, side), ground, lighter, darker).clip(0, None)


def like_body(rng: Rng, material: Material) -> Colour:
    blue, green, red = (min(max(each + rng.gauss(0, 0.04), 0.02), 1) for each in material.body)
    return scaled((blue, green, red), rng.uniform(0.65, 1.1))


def polka_dots(rng: Rng, side: int, material: Material, size: float) -> Floats:
    """Dots of about the size, spacing and colour of these dice's pips, on a cloth of about their colour."""
    radius = material.markings.radius * size / 2 * rng.log_uniform(0.7, 1.7)
    period = max(size * rng.log_uniform(0.4, 1.5), 2.6 * radius)
    place = (X[:side, :side] + 1j * Y[:side, :side]) * np.complex64(rng.direction()) + rng.direction() * period
    across = (place.real + rng.choice([0, 0.5]) * period * (place.imag // period % 2)) % period - period / 2
    dots = np.clip(0.5 + radius - np.hypot(across, place.imag % period - period / 2), 0, 1).astype(np.float32)
    ground, ink = like_body(rng, material), material.ink if rng.chance(0.7) else rng.household_colour()
    return paint_pattern(np.dstack([dots, np.zeros_like(dots), np.ones_like(dots)]), ground, ink, ink)
