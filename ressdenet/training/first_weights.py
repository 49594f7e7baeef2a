"""How a classifier's weights start."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from ..networks.classifier import Classifier
from ..networks.paper_sdes import Basic24, Block

PUBLISHED_LINEAR_DEVIATION = 1e-3
LARGER, BRANCH_GAIN, SHORTCUT_WEIGHT = 4, 0.3, 2


def as_published(network: Classifier) -> None:
    for layer in network.modules():
        if isinstance(layer, nn.Conv2d):
            nn.init.kaiming_normal_(layer.weight, mode="fan_out")
        elif isinstance(layer, nn.Linear):
            nn.init.normal_(layer.weight, std=PUBLISHED_LINEAR_DEVIATION)
        if isinstance(layer, nn.Conv2d | nn.Linear) and layer.bias is not None:
            nn.init.zeros_(layer.bias)


@torch.no_grad()
def near_identity(network: Classifier) -> None:
    """A 24-layer network starts as a shallow one. Ten random blocks in a row would scramble the picture."""
    if not isinstance(network, Basic24):
        return
    for layer in network.modules():
        if isinstance(layer, nn.Conv2d):
            layer.weight *= LARGER  # a norm follows, so this only makes each of Adam's steps count for less
    for block in network.modules():
        if isinstance(block, Block):
            block.layers[-1].get_parameter("weight").fill_(BRANCH_GAIN)
            if isinstance(block.shortcut, nn.Sequential):
                _copy_channels(block.shortcut.get_parameter("0.weight"))
    _ignore_brightness(*network.stem[0].parameters())
    network.get_parameter("head.linear.weight").mul_(LARGER)


def _copy_channels(kernels: Tensor) -> None:
    """Channel n goes to channel n. The wider side wraps around the narrower."""
    outputs, inputs = kernels.shape[:2]
    narrower = min(outputs, inputs)
    is_copied = torch.arange(outputs)[:, None] % narrower == torch.arange(inputs) % narrower
    kernels.copy_(SHORTCUT_WEIGHT * is_copied[..., None, None])


def _ignore_brightness(kernels: Tensor, biases: Tensor) -> None:
    """Pixels are not centred, so the brightness would drown a faint picture's edges."""
    kernels.normal_()
    kernels -= kernels.mean((1, 2, 3), keepdim=True)
    biases.zero_()


FIRST_WEIGHTS: dict[str, Callable[[Classifier], None]] = {
    "pytorch": lambda network: None,
    "published": as_published,
    "near-identity": near_identity,
}
