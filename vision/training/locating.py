"""Teaches the locator where dice lie, and collects its false alarms for the classifier to learn from."""

from collections.abc import Sequence

import cv2
import numpy as np
import torch
from torch import nn
from torch.nn import functional

from vision.arrays import Floats, Image
from vision.detect.inputs import HEATMAP, LOG_SIZE, OFFSET, ROTATION, STRIDE, TYPICAL_SIZE, locator_input
from vision.training import nets
from vision.training.chance import Chance
from vision.training.descent import Losses, descend, run
from vision.training.naming import Place, is_no_die
from vision.training.scenes import ANGLE, HIDDEN, SIDE, SIZE, Scene, X, Y

BATCH = 32
HALF = SIDE // 2  # the locator sees scenes at half their size
MOST_DICE = 14
_AXIS = torch.arange(HALF // STRIDE) * STRIDE + (STRIDE - 1) / 2
CELLS = torch.stack(torch.meshgrid(_AXIS, _AXIS, indexing="xy"), -1).view(-1, 2)


def train_locator(scenes: Sequence[Scene], steps: int, seed: str) -> nn.Module:
    chance, net = Chance(seed), nets.locator()

    def losses_at(_: int) -> Losses:
        pictures, labels = zip(*(_varied(chance, scene) for scene in chance.choices(scenes, k=BATCH)), strict=True)
        answers = _answers(net, pictures)
        return _losses(answers.flatten(2).transpose(1, 2), torch.from_numpy(np.stack(labels)))

    descend("locator", net, steps, losses_at)
    return net.eval()


def _answers(net: nn.Module, pictures: Sequence[Image]) -> torch.Tensor:
    return functional.pixel_shuffle(run(net, np.stack([locator_input(picture) for picture in pictures])), 2)


def _halved(scene: Scene) -> Image:
    return cv2.resize(scene.picture(), (HALF, HALF), interpolation=cv2.INTER_AREA)


def _varied(chance: Chance, scene: Scene) -> tuple[Image, Floats]:
    picture = _halved(scene)
    dice = np.zeros((MOST_DICE, scene.dice.shape[1]), np.float32)
    dice[:, [X, Y, SIZE]] = -999, -999, 1
    dice[: len(scene.dice)] = scene.dice
    dice[:, [X, Y]] -= 0.5
    dice[:, [X, Y, SIZE]] /= 2
    for axis, flip in ((X, 1), (Y, 0)):
        if chance.odds(0.5):
            picture = cv2.flip(picture, flip)
            dice[:, axis] = HALF - 1 - dice[:, axis]
            dice[:, ANGLE] *= -1
    if chance.odds(0.5):
        picture = cv2.transpose(picture)
        dice[:, [X, Y]] = dice[:, [Y, X]]
        dice[:, ANGLE] *= -1
    if chance.odds(0.3):
        picture = cv2.merge(chance.sample(cv2.split(picture), 3))
    return picture, dice


def _losses(answers: torch.Tensor, dice: torch.Tensor) -> Losses:
    distance, nearest = torch.cdist(CELLS.expand(len(dice), -1, -1), dice[..., [X, Y]]).min(-1)
    die = dice.gather(1, nearest[..., None].expand(-1, -1, dice.shape[-1]))
    size, centre = die[..., SIZE], die[..., [X, Y]]
    offset = centre - CELLS
    in_view = (centre.amin(-1) > size * 0.15) & (centre.amax(-1) < HALF - 1 - size * 0.15)
    findable = (size > 8.8) & (size < 30) & in_view & (die[..., HIDDEN] < 0.55)
    central = findable & ((offset.abs().amax(-1) <= STRIDE / 2) | (distance < 0.2 * size))
    near = (distance < (0.36 * size).clamp(min=4.2)) & (size > 6.2) & (size < 38)
    heat, wanted = answers[..., HEATMAP], central.float()
    errors = functional.binary_cross_entropy_with_logits(heat, wanted, reduction="none")
    errors = errors * (central | ~near) * (heat.sigmoid() - wanted).abs()
    placed = findable & near
    answer, angle = answers[placed], 4 * die[..., ANGLE][placed]
    return {
        "heat": 2 * errors.sum() / central.sum().clamp(min=1),
        "place": functional.smooth_l1_loss(answer[:, OFFSET], offset[placed] / STRIDE, beta=0.1),
        "size": 2 * functional.smooth_l1_loss(answer[:, LOG_SIZE], (size[placed] / TYPICAL_SIZE).log(), beta=0.05),
        "turn": 0.4 * functional.mse_loss(answer[:, ROTATION], torch.stack([angle.cos(), angle.sin()], 1)),
    }


def false_alarms(net: nn.Module, scenes: Sequence[Scene]) -> dict[int, list[Place]]:
    """By scene, the places that the locator takes for a die where there is none."""
    alarms: dict[int, list[Place]] = {}
    for start in range(0, len(scenes), BATCH):
        with torch.no_grad():
            answers = _answers(net, [_halved(scene) for scene in scenes[start : start + BATCH]])
        heat = answers[:, HEATMAP]
        peaks = (heat == functional.max_pool2d(heat, 3, 1, 1)) & (heat > -2.2)
        for index, row, column in peaks.nonzero().tolist():
            answer = answers[index, :, row, column].numpy()
            x, y = (np.array([column, row]) + 0.5 + answer[OFFSET]) * STRIDE * 2 - 0.5
            size, angle = 2 * TYPICAL_SIZE * np.exp(answer[LOG_SIZE]), np.arctan2(*answer[ROTATION][::-1]) / 4
            place = (float(x), float(y), float(size), float(angle))
            if is_no_die(scenes[start + index], place):
                alarms.setdefault(start + index, []).append(place)
    return alarms
