import numpy as np
import pytest
import torch
import torch.nn.functional as F
from hypothesis import given
from hypothesis import strategies as st

from ressdenet.damage import Damaged, damage

seeds, shares = st.integers(0, 2**32 - 1), st.floats(0, 1)
GREY = torch.full((8, 3, 32, 32), 0.5)


def seeded(seed=0):
    return torch.Generator().manual_seed(seed)


@given(seeds, shares, shares)
def test_a_higher_rate_only_removes_pixels(seed, one_rate, another):
    fewer, more = (damage(GREY, seeded(seed), rate).mask for rate in sorted([one_rate, another], reverse=True))
    assert not (fewer & ~more).any()


@given(seeds, shares)
def test_the_asked_share_goes_missing_in_all_channels(seed, rate):
    damaged = damage(GREY, seeded(seed), rate)
    assert (~damaged.mask).float().mean().item() == pytest.approx(rate, abs=0.03)
    assert torch.equal(damaged.pixels, GREY * damaged.mask)


def test_noise_has_the_asked_deviation():
    assert damage(GREY, seeded(), noise=0.1).pixels.std().item() == pytest.approx(0.1, rel=0.02)


@given(seeds, st.floats(0, 0.3), st.booleans())
def test_hidden_pixel_values_cannot_change_a_result(model, seed, noise, repair):
    random = np.random.default_rng(seed)
    image, other = random.integers(0, 256, (2, *model.card.shape), np.uint8)
    settings = {"mask": random.random(image.shape[:2]) < 0.7, "noise": noise, "repair": repair, "seed": seed}
    first = model.predict(image, 0.3, trajectories=2, **settings)
    assert not (first.mask & ~settings["mask"]).any()
    second = model.predict(np.where(first.mask[..., None], image, other), 0.3, trajectories=2, **settings)
    for name in ("reconstruction", "reconstruction_std", "paths"):
        np.testing.assert_array_equal(getattr(first, name), getattr(second, name))


@pytest.mark.parametrize("shift", [(1, 0), (-3, 5)])
def test_the_convcnp_commutes_with_shifts(model, shift):
    patch = damage(torch.rand(1, model.card.shape[2], 12, 12, generator=seeded()), seeded(), 0.5)
    margin = (40, 44, 40, 40)  # past the network's reach, and not square

    def estimate(by):
        pixels, mask = (F.pad(part, margin).roll(by, (2, 3)) for part in (patch.pixels, patch.mask))
        with torch.inference_mode():
            return torch.cat(model.convcnp(Damaged(pixels, mask, patch.noise)))

    around_patch = (..., slice(34, 58), slice(34, 58))
    still, moved = estimate((0, 0)), estimate(shift)
    torch.testing.assert_close(still.roll(shift, (2, 3))[around_patch], moved[around_patch], atol=1e-4, rtol=0)
    assert not torch.allclose(still[around_patch], moved[around_patch], atol=0.01)


def test_repair_keeps_what_was_seen_and_restores_the_rest(mnist, seven):
    p = mnist.predict(seven, missing_rate=0.7)
    np.testing.assert_array_equal(p.reconstruction[p.mask], p.image[p.mask])
    assert (p.reconstruction_std[p.mask] == 0).all()
    assert (p.reconstruction_std[~p.mask] > 0).all()
    assert np.square(p.reconstruction - p.image).mean() < np.square(p.damaged - p.image).mean() / 5


def test_repair_removes_noise(mnist, seven):
    p = mnist.predict(seven, noise=0.3)
    assert np.square(p.reconstruction - p.image).mean() < np.square(p.damaged - p.image).mean() / 5


def test_without_repair_holes_are_black(mnist, seven):
    p = mnist.predict(seven, missing_rate=0.7, repair=False)
    np.testing.assert_array_equal(p.reconstruction, p.image * p.mask[..., None])
    assert not p.reconstruction_std.any()
