"""Teaches the classifier to name a face, to refuse what is no die's top, and to say how to centre on one."""

import cmath
import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from vision.arrays import Floats, Image
from vision.detect.inputs import CLASSES, COVERED, LEAN, LOG_SCALE, SHIFT, classifier_input, cut_patch
from vision.synthetic.die import QUARTER
from vision.training import nets
from vision.training.chance import Chance
from vision.training.descent import Losses, descend, run
from vision.training.scenes import HIDDEN, SIDE, SIZE, Scene, X, Y

Place = tuple[float, float, float, float]  # x, y, size, angle
Example = tuple[Image, list[float]]  # the label: class, share hidden, then SHIFT, LOG_GROWTH and LEAN
Alarms = dict[int, list[Place]]

BATCH = 128
NO_DIE = [0.0] * 7
ALARMS_FROM = 0.4  # the locator trains meanwhile, and is ready when this share of the steps is done


def train_classifier(
    scenes: Sequence[Scene], steps: int, seed: str, wait_for_alarms: Callable[[], Alarms]
) -> nn.Module:
    chance, net = Chance(seed), nets.classifier()
    alarms: list[tuple[int, list[Place]]] = []

    def losses_at(step: int) -> Losses:
        if step == int(steps * ALARMS_FROM):
            alarms.extend(wait_for_alarms().items())
        examples: list[Example] = []
        for index, places in chance.choices(alarms, k=16) if alarms else ():
            examples += _examples(chance, scenes[index], places)
        while len(examples) < BATCH:
            examples += _examples(chance, chance.choice(scenes), [])
        patches, labels = zip(*examples[:BATCH], strict=True)
        pictures, wanted = _varied(chance, np.stack(patches), np.array(labels, np.float32))
        return _losses(run(net, classifier_input(pictures)).flatten(1), torch.from_numpy(wanted))

    descend("classifier", net, steps, losses_at)
    return net.eval()


def is_no_die(scene: Scene, place: Place) -> bool:
    x, y, size, _ = place
    dice = scene.dice
    on_top = np.hypot(dice[:, X] - x, dice[:, Y] - y) < 0.3 * dice[:, SIZE]
    return not (on_top & (np.abs(np.log(size / dice[:, SIZE])) < 0.47)).any()


def _examples(chance: Chance, scene: Scene, alarms: list[Place]) -> Iterator[Example]:
    picture, dice = scene.picture(), scene.dice.tolist()
    for x, y, size, angle in chance.sample(alarms, min(len(alarms), 2)):
        x, y, size = x + chance.gauss(0, 0.6), y + chance.gauss(0, 0.6), size * chance.scale(0.93, 1.07)
        yield cut_patch(picture, x, y, size, angle + chance.randrange(4) * QUARTER), NO_DIE
    whole = [
        die
        for die in dice
        if 17 < die[SIZE] < 64
        and die[HIDDEN] < 0.55
        and all(0.4 < at / die[SIZE] < SIDE / die[SIZE] - 0.4 for at in die[:2])
    ]
    for die in chance.sample(whole, min(len(whole), 2 if alarms else 4)):
        yield _roughly_centred(chance, picture, die)
    for among in () if alarms else (dice, []) if chance.odds(0.5) else (dice,):
        if is_no_die(scene, place := _near_miss(chance, among)):
            yield cut_patch(picture, *place), NO_DIE


def _roughly_centred(chance: Chance, picture: Image, die: list[float]) -> Example:
    x, y, size, angle, face, hidden, lean_x, lean_y = die
    miss = chance.direction() * min(abs(chance.gauss(0, chance.choice([0.04, 0.1]))), 0.22) * size
    growth = max(-0.3, min(chance.gauss(0, 0.11), 0.3))
    angle += chance.gauss(0, 0.08) + chance.randrange(4) * QUARTER if chance.odds(0.8) else chance.angle()
    seen_size, upright = size / math.exp(growth), cmath.exp(-1j * angle)
    shift, lean = -miss * upright / seen_size, complex(lean_x, lean_y) * upright
    patch = cut_patch(picture, x + miss.real, y + miss.imag, seen_size, angle)
    return patch, [face + 1, hidden, shift.real, shift.imag, growth, lean.real, lean.imag]


def _near_miss(chance: Chance, dice: list[list[float]]) -> Place:
    """Between two dice, on a side face, on one pip, round a block of dice, or anywhere."""
    if not dice or chance.odds(0.2):
        return chance.uniform(15, SIDE - 15), chance.uniform(15, SIDE - 15), chance.scale(20, 56), chance.angle()
    x, y, size, angle, _, _, lean_x, lean_y = chance.choice(dice)
    kind, step = chance.random(), chance.direction() * chance.uniform(0.3, 0.8) * size
    if kind < 0.25 and (lean := complex(lean_x, lean_y)):
        step = (lean / abs(lean) + lean) * size / 2 * cmath.exp(1j * chance.uniform(-0.6, 0.6))
    if kind > 0.75 or size > 64:
        step, size = step * chance.random(), size * chance.choice([chance.uniform(0.3, 0.6), chance.uniform(1.65, 2.4)])
    size = max(16, min(size * chance.scale(0.75, 1.25), 72))
    return x + step.real, y + step.imag, size, angle + chance.sometimes(0.4, 0, math.tau)


def _varied(chance: Chance, patches: Image, labels: Floats) -> tuple[Image, Floats]:
    patches[::2] = patches[::2, :, ::-1]
    labels[::2, [2, 5]] *= -1
    patches[::3] = patches[::3][..., chance.sample(range(3), 3)]
    return patches, labels


def _losses(answers: torch.Tensor, labels: torch.Tensor) -> Losses:
    kind, hidden = labels[:, 0].long(), labels[:, 1]
    is_die, in_full_view = kind > 0, hidden < 0.06
    chances = answers[:, CLASSES].log_softmax(1)
    naming = functional.cross_entropy(answers[:, CLASSES], kind, reduction="none", label_smoothing=0.001)
    # A half-covered die need only be known for a die; its face is anyone's guess.
    errors = torch.where(in_full_view, naming, -chances[:, 1:].logsumexp(1))
    clear_case = is_die & ((hidden < 0.01) | (hidden > 0.12))
    answer, label = answers[is_die & (hidden < 0.4)], labels[is_die & (hidden < 0.4)]
    errors = 2 * torch.log1p(errors / 2)  # so that the few dice that nobody could read do not steer the learning
    return {
        "face": errors.mean(),
        "covered": functional.binary_cross_entropy_with_logits(
            answers[clear_case, COVERED], (hidden[clear_case] > 0.1).float()
        ),
        "place": 2 * functional.smooth_l1_loss(answer[:, SHIFT], label[:, 2:4], beta=0.05),
        "size": functional.smooth_l1_loss(answer[:, LOG_SCALE], label[:, 4], beta=0.05),
        "lean": 0.3 * functional.smooth_l1_loss(answer[:, LEAN], label[:, 5:7], beta=0.1),
    }
