"""Scenes for the later rounds of training: the usual ones, and among them the dice and cloths that mislead most."""

from dataclasses import replace

import numpy as np

from vision.arrays import Floats
from vision.detect.inputs import FACES
from vision.synthetic.cube import Shape
from vision.synthetic.die import Material
from vision.synthetic.markings import Markings
from vision.training import hard_cloths
from vision.training.cloths import SIGNS, colour_pattern, make_pattern, write
from vision.training.clutter import add_clutter
from vision.training.legibility import Sample, markings_are_plain
from vision.training.mixes import Mix
from vision.training.rng import Rng, brightness, scaled
from vision.training.scenes import SIDE, Faces, SceneGenerator

RAZOR_EDGED = Shape(0.02, 2)


class HardSceneGenerator(SceneGenerator):
    smoothing = 0.33

    def __init__(self, rng: Rng, mix: Mix, pool_size: int) -> None:
        super().__init__(rng, mix, pool_size)
        self.markings = [_varied(rng, markings) for markings in self.markings]
        self.lattices, self.textures, self.keypads = (
            [make_pattern(rng, draw) for draw in kinds for _ in range(pool_size // 10 + 1)]
            for kinds in ([hard_cloths.lattice], [hard_cloths.brushwork, hard_cloths.swirls], [hard_cloths.keypad])
        )
        self._camouflaged: Material | None = None  # the dice that the scene's cloth is made to match

    def _background(self, size: float) -> Floats:
        rng = self.rng
        self._camouflaged = None
        if rng.chance(self.mix.plain_cloth) or rng.chance(0.55):
            return super()._background(size)
        picture = rng.choices([self._matching_cloth, self._busy_cloth], [1, 3])[0](size)
        add_clutter(rng, picture)
        return picture

    def _matching_cloth(self, size: float) -> Floats:
        rng = self.rng
        self._camouflaged = material = self._material()
        if size < 60 and rng.chance(0.55):
            return hard_cloths.polka_dots(rng, SIDE, material, size)
        return hard_cloths.in_one_hue(rng, rng.choice(self.patterns), SIDE, hard_cloths.like_body(rng, material))

    def _busy_cloth(self, _: float) -> Floats:
        rng = self.rng
        pool = rng.choices([self.lattices, self.textures, self.keypads, self.patterns], [3, 6, 2, 1])[0]
        if pool is self.patterns or (pool is self.lattices and rng.chance(0.7)):
            return hard_cloths.glaring(rng, rng.choice(pool), SIDE)
        if pool is self.textures and rng.chance(0.7):
            return hard_cloths.in_one_hue(rng, rng.choice(pool), SIDE, rng.household_colour())
        return colour_pattern(rng, rng.choice(pool), SIDE)

    def _is_legible(self, face: Sample) -> bool:
        return markings_are_plain(face)

    def _detail(self, size: float) -> int:
        return super()._detail(size * 1.5 if size < 27 else size)

    def _faces(self) -> Faces:
        if self.rng.chance(0.7):
            return super()._faces()
        top = self.rng.choice(FACES)
        right, below = self.rng.sample([face for face in "456" if face != top], 2)  # their pips crowd the top's edge
        return top, right, below

    def _material(self) -> Material:
        if self._camouflaged:
            return self._camouflaged
        rng, material = self.rng, super()._material()
        if rng.chance(0.08):
            material = replace(material, shape=RAZOR_EDGED, pip_depth=min(material.pip_depth, rng.choice([0, 2])))
        if rng.chance(0.12):  # pearly, which hides the edges
            vein = scaled(material.body, rng.uniform(0.4, 1.4), rng.uniform(0, 0.25))
            material = replace(material, vein=vein, marbling=rng.uniform(0.4, 1.2), gloss=material.gloss / 4)
        if material.translucency > 0.3 and rng.chance(0.4):
            pale = rng.colour(saturation=(0.25, 0.8), value=(0.7, 0.95))
            material = replace(material, body=pale, vein=pale)
        if material.reflectivity and brightness(material.body) < 0.45:
            material = _polished(rng, material)
        return material


def _varied(rng: Rng, markings: Markings) -> Markings:
    if rng.chance(0.25):  # small dice have pips as large as will fit
        markings = replace(markings, radius=min(rng.uniform(0.19, 0.26), markings.spread * 0.49))
    if rng.chance(0.75):  # a narrow 6 is rare, and looks like a 4 beside two pips of a side
        markings = replace(markings, six_spread=(rng.uniform(0.9, 1.08), markings.six_spread[1]))
    if rng.chance(0.06):
        lettering = np.zeros((96, 96), np.float32)
        write(lettering, "".join(rng.choices(SIGNS, k=rng.randint(2, 4))), (48, 48), rng.uniform(12, 24), 2)
        markings = replace(markings, lettering=np.ascontiguousarray(lettering.T))
    return markings


def _polished(rng: Rng, material: Material) -> Material:
    """Its sides mirror the table, and a lamp may draw burnt-out rings or arcs round its pips."""
    material = replace(material, side_sheen=rng.uniform_or_zero(0.6, 0.03, 0.25))
    if material.ripple and rng.chance(0.6):
        return replace(material, ripple=rng.uniform(0.5, 1.6), ripple_share=rng.uniform(-0.8, 0.8))
    return material
