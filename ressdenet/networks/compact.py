"""Our residual SDE classifier: a deep encoder that runs once, then an SDE over a small state."""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from .sde import SDEClassifier, geometric_sigma


def conv_norm_relu(inputs: int, outputs: int, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False), nn.BatchNorm2d(outputs), nn.ReLU())


class Residual(nn.Sequential):
    def __init__(self, width: int) -> None:
        super().__init__(conv_norm_relu(width, width), conv_norm_relu(width, width))

    def forward(self, x: Tensor) -> Tensor:
        return x + self[1](self[0](x))


class TimeBlock(nn.Module):
    """The branch of a pre-activation residual block; time enters as a learned bias.

    The caller adds it to the state, which so stays float32 under mixed precision.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm1, self.norm2 = nn.GroupNorm(8, width), nn.GroupNorm(8, width)
        self.conv1, self.conv2 = nn.Conv2d(width, width, 3, padding=1), nn.Conv2d(width, width, 3, padding=1)
        self.time = nn.Parameter(torch.zeros(width, 1, 1))

    def forward(self, t: Tensor, x: Tensor) -> Tensor:
        hidden = self.conv1(self.norm1(x).relu_()).add_(t * self.time)
        return self.conv2(self.norm2(hidden).relu_())


class Drift(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.block1, self.block2 = TimeBlock(width), TimeBlock(width)

    def forward(self, t: float, x: Tensor) -> Tensor:
        return self.velocity(x.new_full((), t), x)

    def velocity(self, t: Tensor, x: Tensor) -> Tensor:
        """What two residual blocks add to x. Time is a tensor, so that one compilation serves every step."""
        first = self.block1(t, x)
        return self.block2(t, x + first).add_(first)


class Readout(nn.Module):
    def __init__(self, width: int, outputs: int) -> None:
        super().__init__()
        self.norm, self.linear = nn.GroupNorm(8, width), nn.Linear(width, outputs)

    def forward(self, x: Tensor) -> Tensor:
        return self.linear(F.relu(self.norm(x)).mean((2, 3))).float()


class Diffusion(nn.Module):
    """The logit of g, the chance that the input is unlike the training data."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.block, self.readout = TimeBlock(width), Readout(width, 1)

    def forward(self, x: Tensor) -> Tensor:
        return self.readout(x + self.block(x.new_zeros(()), x))[:, 0]


class CompactResSDENet(SDEClassifier):
    """dx = drift(t, x) dt + sigma dW on t in [0, 1]. Sigma spans `sigmas` geometrically as the noise level rises."""

    def __init__(
        self,
        channels: int,
        classes: int,
        width: int = 64,
        state: int = 64,
        sigmas: Sequence[float] = (1, 30),
        steps: int = 6,
    ) -> None:
        super().__init__()
        self.sigmas, self.steps = sigmas, steps
        self.encoder = nn.Sequential(
            conv_norm_relu(channels, width),
            Residual(width),
            conv_norm_relu(width, 2 * width, stride=2),
            Residual(2 * width),
            conv_norm_relu(2 * width, 4 * width, stride=2),
            Residual(4 * width),
            conv_norm_relu(4 * width, 4 * width, stride=2),
            nn.Conv2d(4 * width, state, 1, bias=False),
            nn.BatchNorm2d(state, affine=False),
        )
        self.drift, self.diffusion, self.head = Drift(state), Diffusion(state), Readout(state, classes)

    def encode(self, images: Tensor) -> tuple[Tensor, Tensor]:
        start = self.encoder(((images - 0.5) * 4).contiguous(memory_format=torch.channels_last)).float()
        return start, self.diffusion(start)

    def sigma(self, level: Tensor) -> Tensor:
        return geometric_sigma(self.sigmas, level)
