"""How often a scene has each difficulty.

With all of them at once, many dice can hardly be read, and the nets become unsure of everything. A real photo has one
or two, so most scenes with hard dice are taken with a good camera.
"""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Mix:
    harshness: float  # scales blur, noise, bad exposure and compression
    sizes: tuple[float, ...]  # weights, for `scenes.SIZES`
    leans: tuple[float, ...]  # for `layout.LEANS`
    materials: tuple[float, ...]  # for `dice_sets.KINDS`
    plain_cloth: float  # the chance of paper or felt, beside that among the patterns
    dusty_cloth: float  # the chance of a dark cloth with specks, any two of which look like a black die
    flat_light: float = 0.22  # the chance of diffuse light or overexposure, where no edge shows between top and side


ROUGH = Mix(1, (8, 18, 68, 5, 1), (24, 24, 22, 16, 10, 4), (56, 24, 10, 6, 4, 0, 0), 0, 0.06)
FAIR = Mix(0.7, (8, 18, 68, 5, 1), (26, 28, 22, 13, 8, 3), (56, 16, 13, 6, 4, 5, 0), 0.05, 0.08)
CLEAN = Mix(0.3, (17, 29, 50, 4, 0), (26, 28, 22, 13, 8, 3), (48, 7, 20, 6, 4, 15, 0), 0.3, 0.06)
MIXES = (CLEAN, FAIR, ROUGH, CLEAN, FAIR)

SMALL = Mix(0.3, (22, 70, 8, 0, 0), (30, 34, 26, 8, 2, 0), (25, 3, 17, 7, 3, 45, 0), 0.7, 0.02, 0.5)
SLANTED = Mix(0.5, (6, 34, 58, 2, 0), (4, 22, 44, 20, 8, 2), (58, 16, 12, 5, 3, 6, 0), 0.15, 0.04, 0.6)
HARD_MIXES = (CLEAN, FAIR, SMALL, CLEAN, SLANTED, ROUGH)

SEE_THROUGH = replace(FAIR, harshness=0.5, materials=(30, 8, 8, 12, 10, 6, 26), dusty_cloth=0.15)
LAST_MIXES = (CLEAN, SEE_THROUGH, SMALL, FAIR, SLANTED, SEE_THROUGH, CLEAN, ROUGH)
