"""Rotation and blur, through each interface."""

import json

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect
from scipy.ndimage import gaussian_filter

from ressdenet import InputError
from ressdenet.cli import main
from ressdenet.damage import shifted
from ressdenet.settings import SWEEPS


@pytest.mark.parametrize("quarters", [1, 2, -1, 4])
def test_quarter_turns_are_anticlockwise_and_take_the_mask_along(mnist, seven, quarters):
    mask = np.random.default_rng(0).random((28, 28)) > 0.3
    p = mnist.predict(seven, rotation=90 * quarters, mask=mask)
    np.testing.assert_array_equal(p.mask, np.rot90(mask, quarters))
    np.testing.assert_allclose(p.damaged, np.rot90(p.image * mask[..., None], quarters), atol=1e-4)


def test_an_oblong_picture_turns_without_stretching():
    image = torch.zeros(1, 1, 11, 21)
    image[..., 5, 14] = 1
    assert shifted(image, None, 90, 0)[0][0, 0, 1, 10] == pytest.approx(1, abs=1e-4)


def test_blur_is_a_gaussian_of_that_deviation():
    image = np.random.default_rng(0).random((32, 32), np.float32)
    ours = shifted(torch.from_numpy(image)[None, None], None, 0, 1.5)[0][0, 0]
    np.testing.assert_allclose(ours[8:-8, 8:-8], gaussian_filter(image, 1.5)[8:-8, 8:-8], atol=1e-3)


@given(st.floats(-360, 360), st.floats(0, 32))
def test_hidden_values_cannot_matter_and_a_flat_colour_stays_flat(rotation, blur):
    mask = torch.rand(1, 1, 16, 16, generator=torch.Generator().manual_seed(0)) > 0.7
    moved, observed = shifted(torch.where(mask, 0.25, 1.0), mask, rotation, blur)
    torch.testing.assert_close(moved[observed], torch.full_like(moved[observed], 0.25), atol=1e-3, rtol=0)


@pytest.mark.parametrize("over", SWEEPS)
def test_each_point_of_a_sweep_is_a_prediction(mnist, seven, over):
    swept = mnist.sweep(seven, over=over, trajectories=2)
    assert [getattr(each.settings, over) for each in swept] == list(SWEEPS[over])
    alone = mnist.predict(seven, trajectories=2, **{over: SWEEPS[over][3]})
    assert swept[3].to_dict() == alone.to_dict()


@pytest.mark.parametrize("options", [{"over": "seed"}, {"over": "blur", "blur": 1}, {"rotation": 400}, {"blur": -1}])
def test_a_sweep_refuses_what_it_cannot_do(mnist, seven, options):
    with pytest.raises(InputError):
        mnist.sweep(seven, **options)


def test_the_command_turns_blurs_and_sweeps(mnist, seven, capsys):
    assert main(["predict", str(seven), "--rotation", "-30", "--blur", "1", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == {
        "file": str(seven),
        **mnist.predict(seven, rotation=-30, blur=1).to_dict(),
    }
    assert main(["predict", "--sweep-over", "rotation", str(seven), "--missing-rate", "0.3"]) == 0
    assert "at 15 degrees: 7" in capsys.readouterr().out
    assert main(["predict", str(seven), "--sweep-over", "blur", "--blur", "2"]) == 1


def test_the_turned_digits_lesson_brings_its_slider_into_view(open_page):
    expect(open_page(query="lesson=7").locator("#rotation input[type=range]")).to_be_in_viewport(ratio=1)
