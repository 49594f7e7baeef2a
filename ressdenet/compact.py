"""Our residual SDE classifier: a deep encoder that runs once, then an SDE over a small state."""

from collections.abc import Iterator, Sequence

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from .classifier import Classifier, Samples
from .solver import euler_maruyama


def conv_norm_relu(inputs: int, outputs: int, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False), nn.BatchNorm2d(outputs), nn.ReLU())


def as_one_batch(states: Tensor) -> Tensor:
    """(N, trajectories, C, H, W) as (N * trajectories, C, H, W), in the layout that convolves fastest."""
    return states.flatten(0, 1).contiguous(memory_format=torch.channels_last)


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

    def forward(self, t: float, states: Tensor) -> Tensor:
        x = as_one_batch(states)
        return self.velocity(x.new_full((), t), x).view(states.shape)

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


class CompactResSDENet(Classifier):
    """dx = drift(t, x) dt + sigma dW on t in [0, 1]. Sigma spans `sigmas` geometrically as g runs from 0 to 1."""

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
        """The state at t = 0, and the logit of g."""
        start = self.encoder(((images - 0.5) * 4).contiguous(memory_format=torch.channels_last)).float()
        return start, self.diffusion(start)

    def solve(
        self, start: Tensor, strangeness: Tensor, samples: int, generator: torch.Generator | None
    ) -> Iterator[Tensor]:
        """The states after each step, (N * samples, C, H, W)."""
        low, high = self.sigmas
        sigma = low ** (1 - strangeness.detach()) * high ** strangeness.detach()

        # Drawn trajectory by trajectory, so that asking for more keeps the earlier ones; channels last, like the state.
        count, channels, height, width = start.shape
        shape = (count, samples, self.steps, height, width, channels)
        noise = torch.randn(shape, generator=generator, device=start.device).permute(2, 0, 1, 5, 3, 4)
        return map(as_one_batch, euler_maruyama(self.drift, sigma.view(-1, 1, 1, 1, 1), start[:, None], noise))

    def forward(self, images: Tensor, samples: int, generator: torch.Generator) -> Samples:
        start, g_logit = self.encode(images)
        strangeness = g_logit.sigmoid()
        logits = [self.head(start)[:, None].expand(-1, samples, -1)]
        for states in self.solve(start, strangeness, samples, generator):
            logits.append(self.head(states).unflatten(0, (-1, samples)))
        return Samples(torch.stack(logits, 2), strangeness)
