"""How well a cheat could tell a die's face from the veiled picture, beside one that is only shrunk to a die a pixel.

The cheat knows the table and where the hand lies, has been shown the answer for half of the throws, and need only tell
all ones from all fives: the lightest face of star dice from the darkest. 50% is guessing.
"""

import itertools
import random
from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from tests.support.film.sensor_noise import with_noise
from vision.arrays import Floats, Image
from vision.synthetic.table import IVORY, YELLOW, Table, draw_table, throw
from vision.veil import veiled

WIDTH, HEIGHT, THROWS, FRAMES, NOISE = 768, 432, 80, 4, 4
BLACK = (0.08, 0.08, 0.08)
SETS = (("felt", YELLOW), ("wood", IVORY), ("wood", BLACK))
DICE_ACROSS = (50, 20)  # how many dice would fill the picture's width


def seen(table: Table, show: Callable[[Image], Image], frames: int, seed: int) -> Floats:
    """What the cheat learns from the mean of so many noisy frames: the spread of each colour round the hand."""
    noisy = with_noise(enumerate([draw_table(table)] * frames), NOISE, seed)
    mean = cv2.resize(np.mean([show(frame) for _, frame in noisy], axis=0), (WIDTH, HEIGHT))
    reach = round(table.die_size * (1 if len(table.dice) == 1 else 2.5))
    middle = sum(die.place for die in table.dice) / len(table.dice)
    x, y = round(middle.real), round(middle.imag)
    part = mean[max(0, y - reach) : y + reach, x - reach : x + reach].reshape(-1, 3)
    return np.concatenate([part.mean(axis=0), *np.percentile(part, (2, 25, 75, 98), axis=0)])


def right_guesses(
    table: Table, colour: tuple[float, ...], dice: int, show: Callable[[Image], Image], frames: int
) -> float:
    """The share of the unseen throws that a linear fit to the others gets right."""
    chance, rows = random.Random(0), []
    for number in range(THROWS):
        hand = throw(chance, "15"[number % 2] * dice, table.middle, table.die_size, colour)
        rows.append(seen(replace(table, dice=tuple(hand)), show, frames, number))
    data, truth, half = np.array(rows), np.resize([-1, 1], THROWS), THROWS // 2
    data -= data[:half].mean(axis=0)
    known = data[:half]
    weights = np.linalg.solve(known.T @ known + np.eye(data.shape[1]), known.T @ truth[:half])
    return float(np.mean((data[half:] @ weights > 0) == (truth[half:] > 0)))


def main() -> None:
    cv2.setNumThreads(1)
    print("dice across: mean and worst share of right guesses, for one die and for five on each of three tables")
    for across in DICE_ACROSS:

        def shrunk(frame: Image, across: int = across) -> Image:
            return cv2.resize(frame, (across, round(across * HEIGHT / WIDTH)), interpolation=cv2.INTER_AREA)

        for name, show, frames in (("shrunk", shrunk, 1), ("veiled", veiled, 1), (f"{FRAMES} veiled", veiled, FRAMES)):
            shares = [
                right_guesses(
                    Table(surface=surface, width=WIDTH, height=HEIGHT, die_size=WIDTH / across),
                    colour,
                    dice,
                    show,
                    frames,
                )
                for (surface, colour), dice in itertools.product(SETS, (1, 5))
            ]
            print(f"{across}, {name}: {np.mean(shares):.0%}, {max(shares):.0%}", flush=True)


if __name__ == "__main__":
    main()
