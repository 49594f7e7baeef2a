"""SDE-Net (Kong, Sun and Zhang, 2020), and the three 24-layer networks of the paper's Table 1."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import partial

from torch import Tensor, nn

from .layers import ConcatConv, Head, Stem, norm, norm_relu
from .sde import SDEClassifier

WIDTHS = 5  # that the blocks of a 24-layer network take, one after the other


class Timed(nn.ModuleList):
    """Layers in sequence, of which the ConcatConvs and the blocks that hold them are told the time."""

    def forward(self, t: Tensor | float, x: Tensor) -> Tensor:
        for layer in self:
            x = layer.at(t, x) if isinstance(layer, ConcatConv | Block) else layer(x)
        return x


class Drift(Timed):
    def forward(self, t: Tensor | float, x: Tensor) -> Tensor:
        return self.velocity(x.new_zeros(()) + t, x)

    def velocity(self, t: Tensor, x: Tensor) -> Tensor:
        """Time is a tensor, so that one compilation serves every step."""
        return Timed.forward(self, t, x)


class Block(nn.Module):
    def __init__(self, layers: list[nn.Module], shortcut: nn.Module | None) -> None:
        super().__init__()
        self.layers, self.shortcut = Timed(layers), shortcut

    def at(self, t: Tensor | float, x: Tensor) -> Tensor:
        branch = self.layers(t, x)
        return (branch if self.shortcut is None else branch.add_(self.shortcut(x))).relu_()


def basic_blocks(state: int, width: int, shortcuts: bool = True) -> list[Block]:
    return [
        Block(
            [ConcatConv(inputs, outputs), norm_relu(outputs), ConcatConv(outputs, outputs), norm(outputs)],
            nn.Sequential(nn.Conv2d(inputs, outputs, 1, bias=False), norm(outputs)) if shortcuts else None,
        )
        for inputs, outputs in ((state, width), (width, state))
    ]


def bottleneck_blocks(state: int, width: int) -> list[Block]:
    into, back = nn.Conv2d(state, width, 1, bias=False), nn.Conv2d(width, state, 1, bias=False)
    middle = [layer for _ in range(2) for layer in (ConcatConv(width, width), norm_relu(width))]
    return [Block([into, norm_relu(width), *middle, back, norm(state)], nn.Identity())]


class Diffusion(nn.Module):
    """The logit of g, at t = 0."""

    def __init__(self, layers: Timed, head: Head) -> None:
        super().__init__()
        self.layers, self.head = layers, head

    def forward(self, start: Tensor) -> Tensor:
        return self.head(self.layers(0.0, start))[:, 0]


class PaperSDE(SDEClassifier):
    """Steps of length 1, with the noise sigma * g. Sigma is `sigmas[0]` in training, and `sigmas[1]` afterwards."""

    def __init__(
        self,
        channels: int,
        classes: int,
        width: int = 64,
        state: int = 64,
        sigmas: Sequence[float] = (1, 50),
        steps: int = 6,
        widening: int = 2,
    ) -> None:
        super().__init__()
        self.sigmas, self.steps, self.duration = sigmas, steps, float(steps)
        self.stem, self.drift, self.diffusion = self.parts(
            channels, [width * widening**n for n in range(WIDTHS)], state
        )
        self.head = Head(state, classes)

    @abstractmethod
    def parts(self, channels: int, widths: list[int], state: int) -> tuple[Stem, Drift, Diffusion]: ...

    def encode(self, images: Tensor) -> tuple[Tensor, Tensor]:
        start = self.stem(images)
        # PyTorch 2.11 crashes on the CPU if a channels-last GroupNorm's input wants no gradient while its weights do.
        return start, self.diffusion(start.detach().requires_grad_(self.training))

    def sigma(self, level: Tensor) -> Tensor:
        return self.sigmas[0 if self.training else 1] * level


class SDENet(PaperSDE):
    def parts(self, channels: int, widths: list[int], state: int) -> tuple[Stem, Drift, Diffusion]:
        def convolutions(count: int) -> list[nn.Module]:
            return [layer for _ in range(count) for layer in (norm_relu(state), ConcatConv(state, state))]

        diffusion = Diffusion(Timed(convolutions(2 if channels == 1 else 3)), Head(state, 1))  # MNIST's, or SVHN's
        return Stem(channels, state, activated=False), Drift([*convolutions(2), norm(state)]), diffusion


class Basic24(PaperSDE):
    blocks = staticmethod(basic_blocks)

    def parts(self, channels: int, widths: list[int], state: int) -> tuple[Stem, Drift, Diffusion]:
        f, g = ([block for width in widths for block in self.blocks(state, width)] for _ in range(2))
        return Stem(channels, state, activated=True), Drift(f), Diffusion(Timed(g), Head(state, 1, activated=False))


class Bottleneck24(Basic24):
    blocks = staticmethod(bottleneck_blocks)  # type: ignore[assignment]


class Plain24(Basic24):
    blocks = staticmethod(partial(basic_blocks, shortcuts=False))
