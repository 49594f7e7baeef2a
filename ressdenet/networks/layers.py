"""The parts that the paper's networks and its baselines share."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

MOST_GROUPS = 32


def norm(channels: int) -> nn.GroupNorm:
    """The paper's 32 groups. A narrower layer keeps two channels in each, or it would lose every channel's mean."""
    most = max(1, min(MOST_GROUPS, channels // 2))
    return nn.GroupNorm(max(groups for groups in range(1, most + 1) if channels % groups == 0), channels)


def norm_relu(channels: int) -> nn.Sequential:
    return nn.Sequential(norm(channels), nn.ReLU(inplace=True))


class ConcatConv(nn.Conv2d):
    """A 3 x 3 convolution whose first input channel is filled with t."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__(inputs + 1, outputs, 3, padding=1)

    def at(self, t: Tensor | float, x: Tensor) -> Tensor:
        """That channel is the same for every image, so it is convolved once and the batch is not copied."""
        of_time = F.conv2d(x.new_zeros(1, 1, *x.shape[2:]) + t, self.weight[:, :1], self.bias, padding=1)
        return F.conv2d(x, self.weight[:, 1:], padding=1).add_(of_time)


class Stem(nn.Sequential):
    def __init__(self, channels: int, state: int, activated: bool) -> None:
        super().__init__(
            nn.Conv2d(channels, state, 3),
            norm_relu(state),
            nn.Conv2d(state, state, 4, 2, 1),
            norm_relu(state),
            nn.Conv2d(state, state, 4, 2, 1),
            norm_relu(state) if activated else nn.Identity(),
        )

    def forward(self, images: Tensor) -> Tensor:
        return super().forward(images.contiguous(memory_format=torch.channels_last)).float()  # type: ignore[no-untyped-call]


class Head(nn.Module):
    def __init__(self, state: int, outputs: int, activated: bool = True) -> None:
        super().__init__()
        self.activation, self.linear = norm_relu(state) if activated else nn.Identity(), nn.Linear(state, outputs)

    def features(self, x: Tensor) -> Tensor:
        return self.activation(x).mean((2, 3))

    def forward(self, x: Tensor) -> Tensor:
        return self.linear(self.features(x)).float()
