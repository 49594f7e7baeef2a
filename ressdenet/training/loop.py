"""The one training loop."""

import signal
import sys
import threading
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Never

import torch
from torch import Tensor, nn
from tqdm import tqdm

from ..checkpoint import as_stored
from ..errors import TrainingError
from .engine import Engine
from .optimisers import make_optimiser
from .progress import Progress
from .stages import TITLES, Stage

GPU_STEPS_PER_LOOK = 25  # looking at the loss makes the host wait
SHOWN_STEPS = 50  # the bar's loss is their mean


def seed_for(seed: int, *purpose: object) -> None:
    """Every step seeds itself, so a resumed run draws what an unbroken one would."""
    torch.manual_seed(zlib.crc32(repr((seed, *purpose)).encode()))


def make_step(stage: Stage, optimiser: torch.optim.Optimizer, scaler: torch.GradScaler) -> Callable[[], Tensor]:
    def step() -> Tensor:
        optimiser.zero_grad()
        losses = stage.losses()
        torch.autograd.backward(scaler.scale(losses.sum()))
        scaler.unscale_(optimiser)
        if most := stage.optimisation.most_gradient:
            nn.utils.clip_grad_norm_(stage.network.parameters(), most)
        scaler.step(optimiser)
        scaler.update()
        return losses.detach()

    return step


def fit(stage: Stage, engine: Engine, progress: Progress, seed: int, save_every: float) -> None:
    """Take the stage from where `progress` has it to its end, saving every so many seconds and when interrupted."""
    optimiser, scaler = make_optimiser(stage.network, stage.optimisation, engine), engine.scaler()
    history = torch.zeros(stage.steps, len(stage.parts), device=engine.device)
    first = seen = progress.restore_stage(stage.name, history, optimiser, scaler)
    step = engine.replayed(make_step(stage, optimiser, scaler))
    steps_per_look = 1 if engine.device.type == "cpu" else GPU_STEPS_PER_LOOK
    saved_at = time.monotonic()

    with _bar(stage, first) as bar, _deferred_interrupts() as interrupted:
        for done in range(first + 1, stage.steps + 1):
            seed_for(seed, stage.name, done)
            for group in optimiser.param_groups:
                group["lr"].fill_(group["rate"].at(done - 1, stage.steps))
            history[done - 1] = step()
            stage.after_step(done)
            if done % steps_per_look and done < stage.steps:
                continue

            if not history[seen:done].isfinite().all():
                raise _not_finite("loss is", stage, done, engine, progress)
            bar.set_postfix_str(f"loss {history[max(0, done - SHOWN_STEPS) : done].sum(1).mean():.3f}", refresh=False)
            bar.update((done - seen) * stage.batch)
            seen = done
            stopping = interrupted.is_set()
            if stopping or done == stage.steps or time.monotonic() - saved_at >= save_every:
                if not all(weights.isfinite().all() for weights in as_stored(stage.network).values()):
                    raise _not_finite("weights are", stage, done, engine, progress)
                progress.save_stage(stage.name, history[:done], optimiser, scaler)
                saved_at = time.monotonic()
            if stopping:
                raise KeyboardInterrupt
        if interrupted.is_set():  # during the last save
            raise KeyboardInterrupt
    optimiser.zero_grad()  # the gradients would keep a graph's memory from the next stage


def _not_finite(subject: str, stage: Stage, step: int, engine: Engine, progress: Progress) -> TrainingError:
    other_cure = "" if engine.precision == "float32" else " or with --precision float32"
    return TrainingError(
        f"The {TITLES[stage.name]}'s {subject} not finite by step {step:,}. "
        f"The state from step {progress.steps_done(stage.name):,} is kept: "
        f"run the command again with a --{stage.name}-rate below {stage.optimisation.rate.peak:g}{other_cure}."
    )


def _bar(stage: Stage, first: int) -> "tqdm[Never]":
    return tqdm(
        desc=TITLES[stage.name],
        initial=first * stage.batch,
        total=stage.steps * stage.batch,
        unit=" images",
        bar_format="{desc:<10} {percentage:3.0f}% |{bar}| {elapsed}, {remaining} left, {rate_noinv_fmt}{postfix}",
        mininterval=0.5 if sys.stderr.isatty() else 10,
        dynamic_ncols=True,
    )


@contextmanager
def _deferred_interrupts() -> Iterator[threading.Event]:
    """Ctrl-C or a polite kill sets the event, so that the step can end and be saved. A second one stops at once."""
    event = threading.Event()

    def defer(*_: object) -> None:
        if event.is_set():
            raise KeyboardInterrupt
        event.set()

    signals = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    earlier = {number: signal.signal(number, defer) for number in signals}
    try:
        yield event
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
