import math

import pytest
import torch

from ressdenet.networks.solver import euler_maruyama


def normal(*shape):
    return torch.randn(shape, generator=torch.Generator().manual_seed(0), dtype=torch.float64)


@pytest.mark.parametrize("duration", [0.5, 2.0])
def test_matches_the_ornstein_uhlenbeck_mean_and_variance(duration):
    pull, centre, sigma, start = 1.5, 0.5, 0.8, 2.0
    *_, end = euler_maruyama(
        lambda t, x: pull * (centre - x), sigma, torch.tensor([start]).double(), normal(400, 20_000), duration
    )
    decay = math.exp(-pull * duration)
    assert end.mean().item() == pytest.approx(centre + (start - centre) * decay, abs=0.01)
    assert end.var().item() == pytest.approx(sigma**2 / (2 * pull) * (1 - decay**2), rel=0.03)


def test_no_diffusion_gives_no_spread_and_the_drift_sees_each_steps_start():
    states = list(euler_maruyama(lambda t, x: torch.full_like(x, t), 0.0, torch.zeros(1), normal(4, 3)))
    assert [state.tolist() for state in states] == [[value] * 3 for value in (0, 1 / 16, 3 / 16, 6 / 16)]


def test_a_shared_start_costs_one_drift_and_changes_nothing():
    sizes = []

    def drift(t, x):
        sizes.append(len(x))
        return x.sin()

    *_, shared = euler_maruyama(drift, 0.5, torch.ones(1).double(), normal(3, 5))
    assert sizes == [1, 5, 5]
    *_, repeated = euler_maruyama(drift, 0.5, torch.ones(5).double(), normal(3, 5))
    torch.testing.assert_close(shared, repeated)
