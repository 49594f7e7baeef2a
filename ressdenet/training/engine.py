"""How a device runs a training step: its precision, compilation and CUDA graphs."""

import gc
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from typing import ParamSpec, TypeVar

import torch
from torch import Tensor

from ..devices import describe_device, is_out_of_memory, pick_device
from ..errors import InputError, Say, TrainingError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

PRECISIONS = ("float32", "bfloat16", "float16")
COMPILE_FROM_STEPS = 2000  # a shorter stage would not win back the time
EAGER_STEPS = 3  # before a capture, as PyTorch's notes on CUDA graphs ask


@dataclass(frozen=True)
class Engine:
    device: torch.device
    precision: str = "float32"
    compiles: bool = False
    graphs: bool = False

    def __str__(self) -> str:
        speedups = [name for name, used in {"compiled": self.compiles, "with CUDA graphs": self.graphs}.items() if used]
        return ", ".join([describe_device(self.device), f"in {self.precision}", *speedups])

    def autocast(self) -> torch.autocast:
        mixed = self.precision != "float32"
        dtype = getattr(torch, self.precision) if mixed else None
        return torch.autocast(self.device.type, dtype, enabled=mixed, cache_enabled=False)  # graphs allow no cache

    def scaler(self) -> torch.GradScaler:
        return torch.GradScaler(self.device.type, enabled=self.precision == "float16")

    def compiled(self, function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        return torch.compile(function, dynamic=False) if self.compiles else function

    def replayed(self, step: Callable[[], Tensor]) -> Callable[[], Tensor]:
        return GraphedStep(step) if self.graphs else step


class GraphedStep:
    """Runs a step as it is a few times, then replays it as one CUDA graph. Each call is exactly one step."""

    def __init__(self, step: Callable[[], Tensor]) -> None:
        self.step, self.calls = step, 0
        self.side_stream = torch.cuda.Stream()  # type: ignore[no-untyped-call]
        self.graph = torch.cuda.CUDAGraph()

    def __call__(self) -> Tensor:
        self.calls += 1
        if self.calls <= EAGER_STEPS:
            torch.cuda.synchronize()
            with torch.cuda.stream(self.side_stream):
                self.result = self.step()
            torch.cuda.synchronize()
            return self.result
        if self.calls == EAGER_STEPS + 1:
            self._record()
        self.graph.replay()
        return self.result

    def _record(self) -> None:
        gc.collect()  # an earlier stage's graph that is freed during the recording would spoil it
        try:
            with torch.cuda.graph(self.graph):  # records the work without doing it
                self.result = self.step()
        except RuntimeError as error:
            if is_out_of_memory(error):
                raise
            raise TrainingError(
                f"A step could not be recorded as a CUDA graph ({textwrap.shorten(str(error), 160)}): "
                "run the command again with --no-graphs."
            ) from error


@dataclass(frozen=True)
class Hardware:
    """The user's wishes; None leaves the choice to the device."""

    device: str | None = None
    precision: str | None = None
    compile: bool | None = None
    graphs: bool = True

    def __post_init__(self) -> None:
        if self.precision not in (None, *PRECISIONS):
            raise InputError(f"--precision must be one of {', '.join(PRECISIONS)}, not {self.precision!r}.")


def make_engine(wishes: Hardware, steps: int, say: Say) -> Engine:
    device = pick_device(wishes.device)
    cuda = device.type == "cuda"
    half = "bfloat16" if cuda and torch.cuda.is_bf16_supported(including_emulation=False) else "float16"
    precision = wishes.precision or (half if cuda else "float32")
    compiles = cuda and steps >= COMPILE_FROM_STEPS if wishes.compile is None else wishes.compile
    torch.backends.cudnn.benchmark = True
    # PyTorch keeps float16's loss scaling out of graphs.
    graphs = cuda and wishes.graphs and precision != "float16"
    return Engine(device, precision, compiles and _can_compile(device, say), graphs)


def _can_compile(device: torch.device, say: Say) -> bool:
    """Only trying tells: it takes Triton, a C compiler and a recent card."""
    try:
        torch.compile(lambda x: x.sin() + 1)(torch.ones(8, device=device))
    except RuntimeError as error:
        say(f"Training without compilation, which does not work here: {textwrap.shorten(str(error), 160)}")
        return False
    return True
