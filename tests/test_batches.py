"""Augmentation, random damage, outliers and the losses."""

import math

import pytest
import torch
import torch.nn.functional as F
from hypothesis import given
from hypothesis import strategies as st

from ressdenet.damage import Damaged
from ressdenet.training.augment import TONES
from ressdenet.training.batches import augmented
from ressdenet.training.draws import as_floats
from ressdenet.training.methods import disagreement
from ressdenet.training.optimisers import Rate
from ressdenet.training.outliers import KINDS, make_pool
from ressdenet.training.random_damage import random_damage
from ressdenet.training.recipe import Recipe
from ressdenet.training.stages import beta_nll

shapes = st.tuples(st.integers(8, 23), st.integers(8, 23), st.sampled_from([1, 3]))


def some_images(count, shape):
    torch.manual_seed(0)
    return torch.randint(256, (count, *shape), dtype=torch.uint8)


@given(shapes)
def test_by_default_an_image_is_only_shifted(shape):
    """A mirror image, a turn or another colour could be another class."""
    images, (height, width, _) = some_images(20, shape), shape
    padded = F.pad(as_floats(images), (2, 2, 2, 2), "replicate")
    shifts = torch.stack([padded[..., y : y + height, x : x + width] for y in range(5) for x in range(5)])
    nearest = (shifts - augmented(images, Recipe())).abs().amax((2, 3, 4)).min(0)
    assert nearest.values.max() < 1e-4
    assert len(nearest.indices.unique()) > 5


def test_flips_come_only_when_asked_for():
    images = some_images(200, (8, 8, 3))
    changed = augmented(images, Recipe(shift=0, flip=True))
    same, mirrored = (
        (changed - x).abs().amax((1, 2, 3)) < 1e-4 for x in (as_floats(images), as_floats(images).flip(3))
    )
    assert (same ^ mirrored).all()
    assert 70 < mirrored.sum() < 130


@given(shapes, st.sampled_from(sorted(TONES)), st.sampled_from(["border", "reflection"]))
def test_augmented_images_keep_their_shape_and_range(shape, tone, padding):
    images = some_images(16, shape)
    changed = augmented(images, Recipe(warp_share=0.5, flip=True, tone=tone, padding=padding))
    assert changed.shape == as_floats(images).shape
    assert 0 <= changed.min() <= changed.max() <= 1 + 1e-6


@given(shapes)
def test_every_kind_of_outlier_is_finite_and_unlike_its_source(shape):
    real = as_floats(some_images(3, shape))
    for kind in KINDS.values():
        made = kind(real)
        assert made.shape == real.shape
        assert made.isfinite().all()
        assert (made - real).abs().mean() > 0.05


@pytest.mark.parametrize("count", [1, 6, 1100])
def test_the_pool_is_bytes_with_the_kinds_in_proportion(count):
    black = torch.zeros(2000, 8, 8, 1, dtype=torch.uint8)
    pool = make_pool(lambda wanted: black[:wanted], count, ["negative", "negative", "jigsaw"])
    assert (pool.shape, pool.dtype) == ((count, 8, 8, 1), torch.uint8)
    assert (pool == 255).all((1, 2, 3)).sum() == pytest.approx(2 * count / 3, abs=2)


def test_random_damage_spans_the_pages_controls():
    images = as_floats(some_images(4000, (12, 20, 1)))
    damaged = random_damage(images, clean_share=0.25)
    assert damaged.missing_share.histc(10, 0, 1).min() > 100
    assert 0.1 < damaged.exact.all((1, 2, 3)).float().mean() < 0.25
    assert 0.29 < damaged.noise.max() <= 0.3
    assert torch.equal(damaged.pixels[damaged.exact], images[damaged.exact])


def test_the_repair_loss_shows_the_nll_and_descends_beta_nll_on_unknown_pixels():
    truth, mask = torch.full((1, 1, 1, 2), 0.7), torch.tensor([[[[False, True]]]])
    mean, std = torch.full_like(truth, 0.5, requires_grad=True), torch.full_like(truth, 0.1)
    (loss := beta_nll(truth, Damaged(truth * mask, mask, torch.zeros(1, 1, 1, 1)), mean, std)).backward()
    assert loss.item() == pytest.approx((0.5 * 2**2 + math.log(0.1)) / 2, abs=1e-5)
    assert mean.grad.flatten().tolist() == pytest.approx([10 * -0.2 / 0.1 / 2, 0])


def test_disagreement_is_mutual_information_with_a_finite_slope():
    logits = torch.tensor([[[500.0, 0], [500, 0]], [[0, 500], [500, 0]]], requires_grad=True)
    (split_then_agreed := disagreement(logits)).sum().backward()
    assert split_then_agreed.tolist() == pytest.approx([math.log(2), 0], abs=1e-5)
    assert logits.grad.isfinite().all()


def test_the_rate_warms_up_and_then_falls_to_nothing():
    rates = [Rate(2.0).at(step, 1000) for step in (0, 39, 500, 999)]
    assert rates == pytest.approx([0.05, 2, 1, 0], abs=0.01)
