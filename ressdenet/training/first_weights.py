"""How a classifier's weights start."""

from collections.abc import Callable

from torch import nn

from ..networks.classifier import Classifier
from ..networks.paper_sdes import PaperSDE

PUBLISHED_LINEAR_DEVIATION = 1e-3
SMALL_GAIN = 0.02


def as_published(network: Classifier) -> None:
    for layer in network.modules():
        if isinstance(layer, nn.Conv2d):
            nn.init.kaiming_normal_(layer.weight, mode="fan_out")
        elif isinstance(layer, nn.Linear):
            nn.init.normal_(layer.weight, std=PUBLISHED_LINEAR_DEVIATION)
        if isinstance(layer, nn.Conv2d | nn.Linear) and layer.bias is not None:
            nn.init.zeros_(layer.bias)


def with_small_drift(network: Classifier) -> None:
    """An untrained drift of the usual size swamps the state, so that the head can hardly see the picture."""
    if isinstance(network, PaperSDE):
        *_, last_block = network.drift.children()
        for layer in last_block.modules():
            if isinstance(layer, nn.GroupNorm):
                nn.init.constant_(layer.weight, SMALL_GAIN)


FIRST_WEIGHTS: dict[str, Callable[[Classifier], None]] = {
    "pytorch": lambda network: None,
    "published": as_published,
    "small-drift": with_small_drift,
}
