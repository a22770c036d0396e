"""Draws small labelled scenes of dice, the only thing that the nets ever learn from."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Floats, Image
from vision.detect.inputs import FACES
from vision.synthetic.die import Appearance, Light, Pose, draw_die, shadow_masks, to_cv_points
from vision.training.camera import photograph
from vision.training.cloths import colour_pattern, random_pattern
from vision.training.clutter import add_clutter, cover_part
from vision.training.dice_sets import random_markings, random_material
from vision.training.layout import scatter
from vision.training.rng import Rng

SIDE = 192
X, Y, SIZE, ANGLE, FACE, HIDDEN, LEAN_X, LEAN_Y = range(8)  # the columns of a scene's labels


@dataclass(frozen=True)
class Scene:
    jpeg: bytes
    dice: Floats

    def picture(self) -> Image:
        return _decoded(self.jpeg)


def _decoded(jpeg: bytes) -> Image:
    picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
    assert picture is not None
    return picture


def draw_scenes(seed: str, count: int) -> list[Scene]:
    generator = SceneGenerator(Rng(seed), pool_size=count // 6 + 1)
    return [generator.scene() for _ in range(count)]


class SceneGenerator:
    """Draws random scenes. Patterns, markings and noise are slow to make, so it reuses a pool of each."""

    def __init__(self, rng: Rng, pool_size: int) -> None:
        self.rng = rng
        self.patterns = [random_pattern(rng) for _ in range(pool_size)]
        self.markings = [random_markings(rng) for _ in range(pool_size)]
        self.noise_maps = [np.dstack([rng.noise(64, rng.randint(4, n)) for n in (26, 12)]) for _ in range(pool_size)]
        self.grain = rng.numpy.standard_normal((2 * SIDE, 2 * SIDE, 3), np.float32)

    def scene(self) -> Scene:
        rng = self.rng
        # Dice far too large or small teach the locator to leave them to another level of the pyramid.
        size = rng.choices(
            [rng.log_uniform(18, 27), rng.log_uniform(22, 54), rng.log_uniform(75, 220), rng.log_uniform(8, 12)],
            [17, 75, 6, 2],
        )[0]
        poses = scatter(rng, 0 if rng.chance(0.16) else rng.randint(2, 14), size, SIDE)
        light = Light(rng.direction() * rng.log_uniform(0.1, 2), rng.uniform(0.3, 0.95), rng.uniform(0.3, 1.15))
        if rng.chance(0.25):  # under diffuse light, or overexposed, no edge shows between top and side
            light = Light(light.toward, rng.uniform(0.85, 1), rng.uniform(0.85, 1.1))
        picture = self._background()
        self._draw_shadows(picture, poses, light, size)
        ink = np.zeros((SIDE, SIDE), np.float32)
        faces = self._draw_dice(picture, ink, poses, light, detail=14 if size < 27 else 20 if size < 60 else 44)
        hidden = np.zeros((SIDE, SIDE), np.uint8)
        if poses and rng.chance(0.16):
            hidden = cover_part(rng, picture, rng.choice(poses).centre, min(size, 60))
        jpeg = photograph(rng, picture, size, self.grain)
        photo = _decoded(jpeg)
        labels = [_label(pose, face, hidden, ink, photo) for pose, face in zip(poses, faces, strict=True)]
        return Scene(jpeg, np.array(labels, np.float32).reshape(-1, 8))

    def _background(self) -> Floats:
        rng = self.rng
        picture = colour_pattern(rng, rng.choice(self.patterns), SIDE)
        if rng.chance(0.25):  # the edge of a tray, a mat or a bowl
            mask = np.zeros((SIDE, SIDE), np.uint8)
            if rng.chance(0.5):
                box = (rng.pixel(SIDE), (rng.uniform(50, 400), rng.uniform(50, 400)), rng.uniform(0, 90))
                cv2.fillPoly(mask, [cv2.boxPoints(box).astype(np.int32)], (1,))
            else:
                cv2.circle(mask, rng.pixel(SIDE), rng.randint(35, 180), (1,), rng.choice([-1, -1, 6, 20]))
            cv2.copyTo(colour_pattern(rng, rng.choice(self.patterns), SIDE), mask, picture)
        add_clutter(rng, picture)
        return picture

    def _draw_shadows(self, picture: Floats, poses: list[Pose], light: Light, size: float) -> None:
        rng, reach = self.rng, min(size, 60) / 2
        cast, contact = shadow_masks((SIDE // 2, SIDE // 2), poses, light, 0.5)
        lit = 1 - cv2.GaussianBlur(cast, (0, 0), reach * rng.log_uniform(0.03, 0.3)) * rng.uniform(0, 0.8)
        lit *= 1 - cv2.GaussianBlur(contact, (0, 0), reach * 0.12) * rng.uniform(0.1, 0.8)
        picture *= cv2.cvtColor(cv2.resize(lit, (SIDE, SIDE)), cv2.COLOR_GRAY2BGR)

    def _draw_dice(self, picture: Floats, ink: Floats, poses: list[Pose], light: Light, detail: int) -> list[str]:
        rng = self.rng
        one_set, glaring = rng.chance(0.55), rng.chance(0.25)
        material, tops = None, []
        for pose in poses:
            if material is None or not one_set:
                material = random_material(rng, rng.choice(self.markings))
            top, right, below = rng.sample(FACES, 3)
            glare = rng.uniform_or_zero(0.6 * glaring, 0.05, 0.45)
            appearance = Appearance((top, right, below), rng.randrange(4), glare, rng.choice(self.noise_maps))
            draw_die(picture, pose, material, appearance, light, detail, ink)
            tops.append(top)
        return tops


def _is_legible(pixels: Image, ink: Floats) -> bool:
    """True if the markings stand out from the body in the finished photo.

    Dice lost in darkness or glare would teach the nets to see dice in noise.
    """
    marks, body = pixels[ink > 0.6], pixels[ink < 0.1]
    if len(marks) < 2 or len(body) < 2:
        return False
    usual = np.median(body, axis=0)
    contrast = np.linalg.norm(marks.mean(0) - usual)
    return bool(contrast > 17 and contrast > np.quantile(np.linalg.norm(body - usual, axis=1), 0.3) * 1.3)


def _label(pose: Pose, face: str, hidden: Image, ink: Floats, photo: Image) -> list[float]:
    top = np.zeros_like(hidden)
    cv2.fillConvexPoly(top, to_cv_points(pose.corners(0.8)), (255,))
    share_hidden = cv2.countNonZero(cv2.bitwise_and(top, hidden)) / max(cv2.countNonZero(top), 1)
    if share_hidden < 0.06 and not _is_legible(photo[top > 0], ink[top > 0]):
        share_hidden = 1
    edges = pose.step(np.exp(1j * pose.angle) * np.array([1, 1j]))
    angle = float(np.angle(((edges / np.abs(edges)) ** 4).sum())) / 4
    size = pose.size * (1 - abs(pose.squash) ** 2) ** 0.5
    lean = complex(pose.step(pose.lean))
    return [pose.centre.real, pose.centre.imag, size, angle, FACES.index(face), share_hidden, lean.real, lean.imag]
