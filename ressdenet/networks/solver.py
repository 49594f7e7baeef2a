"""The Euler-Maruyama solver that every SDE here shares."""

from collections.abc import Callable, Iterator

from torch import Tensor


def euler_maruyama(
    drift: Callable[[float, Tensor], Tensor], sigma: Tensor | float, start: Tensor, noise: Tensor, duration: float = 1.0
) -> Iterator[Tensor]:
    """Solve dx = drift(t, x) dt + sigma dW from t = 0, yielding the state after each step.

    `noise` is standard normal, shaped (steps, *state). `start` need only broadcast to the state's shape,
    so trajectories that share a start also share the work of their first drift.
    """
    dt = duration / len(noise)
    state, scale = start, sigma * dt**0.5
    for step, draw in enumerate(noise):
        state = scale * draw + state.add(drift(step * dt, state), alpha=dt)
        yield state
