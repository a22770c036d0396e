"""The training loop. Muon, which orthogonalises each step, gets much further than Adam in the same CPU time."""

import time
from collections.abc import Callable

import numpy as np
import torch
from torch import nn

from vision.arrays import Floats

Losses = dict[str, torch.Tensor]
WARM_UP_STEPS = 100
MUON_RATE, ADAM_RATE, MOMENTUM, DECAY = 0.015, 0.004, 0.93, 0.012


def forward(net: nn.Module, pictures: Floats) -> torch.Tensor:
    """Run the net on count x rows x columns x BGR pictures, all but its last layer in bfloat16 if the CPU has it."""
    with torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported()):
        features = net[:-1](torch.from_numpy(pictures).permute(0, 3, 1, 2))
    return net[-1](features.float())


def fit(name: str, net: nn.Module, steps: int, rate: float, losses_at: Callable[[int], Losses]) -> None:
    """Train the net on the sum of `losses_at(step)`, with Muon for the hidden convolutions and AdamW for the rest.

    `rate` scales both learning rates.
    """
    net.to(memory_format=torch.channels_last).train()
    hidden = [weights for weights in net.parameters() if weights.ndim > 1][1:-1]
    others = [weights for weights in net.parameters() if not any(weights is each for each in hidden)]
    adam = torch.optim.AdamW(others, ADAM_RATE, betas=(0.9, 0.99), weight_decay=0.01, fused=False, foreach=True)
    momenta = [torch.zeros_like(weights) for weights in hidden]
    started, recent = time.monotonic(), []
    for step in range(steps):
        rate_factor = rate * min((step + 1) / WARM_UP_STEPS, 1, (1 - step / steps) / 0.75)
        losses = losses_at(step)
        net.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        adam.param_groups[0]["lr"] = ADAM_RATE * rate_factor
        adam.step()
        with torch.no_grad():
            for weights, momentum in zip(hidden, momenta, strict=True):
                momentum.mul_(MOMENTUM).add_(weights.grad)
                direction = _orthogonalise((weights.grad + MOMENTUM * momentum).flatten(1)).view(weights.shape)
                weights.mul_(1 - MUON_RATE * rate_factor * DECAY).sub_(direction, alpha=MUON_RATE * rate_factor)
        recent.append([loss.item() for loss in losses.values()])
        if (step + 1) % max(steps // 25, 1) == 0:
            means = ", ".join(f"{key} {mean:.4f}" for key, mean in zip(losses, np.mean(recent, 0), strict=True))
            print(f"{name}: step {step + 1} of {steps}, {time.monotonic() - started:.0f} s, {means}", flush=True)
            recent = []


def _orthogonalise(matrix: torch.Tensor) -> torch.Tensor:
    """Newton-Schulz iteration, with the coefficients that Muon's authors published."""
    matrix = matrix / (matrix.norm() + 1e-8)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), matrix, beta=3.4445)
    return matrix
