"""Every classifier: its published size, the one interface, and that it learns."""

import json
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import numpy as np
import pytest
import torch
import torch.nn.functional as F

import ressdenet
from app.frames import animate
from app.frames.answer import charts
from ressdenet.cli import main
from ressdenet.datasets import load_dataset
from ressdenet.model import ARCHITECTURES
from ressdenet.networks.layers import ConcatConv
from ressdenet.networks.paper_sdes import Basic24, Block, Bottleneck24, Plain24, SDENet
from ressdenet.training.data import Source
from ressdenet.training.run import train
from ressdenet.views.language import ENGLISH
from tests.shapes import SMALL, TINY

pytestmark = pytest.mark.slow


def count(network):
    return sum(weights.numel() for weights in network.parameters())


@pytest.mark.parametrize(("kind", "published"), [(SDENet, 322_507), (Basic24, 30_842_955)])
def test_the_published_parameter_counts(kind, published):
    with torch.device("meta"):
        assert count(kind(3, 10)) == published


def test_plain_is_basic_without_its_shortcuts():
    with torch.device("meta"):
        basic, plain = Basic24(3, 10), Plain24(3, 10)
    kept = {name: weights.shape for name, weights in basic.named_parameters() if "shortcut" not in name}
    assert kept == {name: weights.shape for name, weights in plain.named_parameters()}
    assert sum(isinstance(layer, ConcatConv) for layer in plain.drift.modules()) == 20  # 24 with the stem and the head


def test_a_bottleneck_block_has_table_1s_layers_and_an_identity_shortcut():
    with torch.device("meta"):
        last = Bottleneck24(3, 10).drift[-1]
    kernels = [tuple(weights.shape) for weights in last.parameters() if weights.ndim == 4]
    assert kernels == [(1024, 64, 1, 1), (1024, 1025, 3, 3), (1024, 1025, 3, 3), (64, 1024, 1, 1)]
    block, x = Bottleneck24(1, 2, 2, 16).drift[0], torch.rand(2, 16, 3, 3)
    assert isinstance(block, Block)
    torch.nn.init.zeros_(block.layers[-1].weight)
    torch.testing.assert_close(block.at(1.0, x), x)


def test_a_concat_conv_is_a_convolution_of_the_time_and_the_input():
    layer, x = ConcatConv(3, 5), torch.randn(2, 3, 4, 6)
    joined = torch.cat([torch.full((2, 1, 4, 6), 2.5), x], 1)
    torch.testing.assert_close(layer.at(2.5, x), F.conv2d(joined, layer.weight, layer.bias, padding=1))


def test_the_papers_sde_takes_steps_of_length_1_and_raises_sigma_after_training():
    network, times, g = SDENet(1, 2, state=16, sigmas=(20, 500)), [], torch.tensor([0.1])
    network.drift.register_forward_hook(lambda _, inputs, output: times.append(inputs[0]) or 0 * output)
    *_, end = network.solve(torch.zeros(1, 16, 3, 3), g, 100, torch.Generator().manual_seed(0))
    assert times == [0, 1, 2, 3, 4, 5]
    assert end.std().item() == pytest.approx(20 * 0.1 * 6**0.5, rel=0.03)
    assert network.eval().sigma(g) == 50


@pytest.fixture(scope="module")
def donor(shapes, tmp_path_factory):
    train(Source("shapes", shapes), path := tmp_path_factory.mktemp("donor") / "donor.safetensors", steps=2, **TINY)
    return path


@pytest.fixture(scope="module", params=sorted(set(ARCHITECTURES) - {"compact", "pretrained"}))
def trained(request, shapes, donor, tmp_path_factory):
    path = tmp_path_factory.mktemp("run") / "m.safetensors"
    train(Source("shapes", shapes), path, convcnp=donor, arch=request.param, classifier_steps=200, **SMALL)
    return path


@pytest.fixture(scope="module")
def ring(shapes):
    return load_dataset(shapes, "shapes", "test").images[-1]


def test_it_learns_and_evaluates(trained, shapes, capsys):
    options = ["--data", str(shapes), "--seeds", "1", "--missing-rates", "--noise-levels", "--json"]
    assert main(["evaluate", "--model", str(trained), *options]) == 0
    assert json.loads(capsys.readouterr().out)["conditions"][0]["accuracy"]["mean"] > 70  # guessing gives 25


def test_it_predicts_from_its_seed_alone_in_any_thread(trained, ring):
    model, state = ressdenet.load(trained), torch.get_rng_state()
    with ThreadPoolExecutor(4) as threads:
        first, *others = threads.map(lambda _: model.predict(ring, 0.2, trajectories=7, seed=3), range(4))
    assert torch.equal(state, torch.get_rng_state())
    assert first.trajectory_probabilities.shape == (7, 4)
    np.testing.assert_allclose(first.trajectory_probabilities.sum(1), 1, rtol=1e-5)
    for other in others:
        np.testing.assert_allclose(other.paths, first.paths, atol=1e-5)
    assert (np.ptp(first.trajectory_probabilities, axis=0).max() > 0) == (model.card.architecture != "threshold")


def test_the_page_and_the_exports_can_show_it(trained, ring, tmp_path):
    prediction = ressdenet.load(trained).predict(ring, trajectories=6, diffusion=2, solver_steps=3)
    drawn = json.loads(json.dumps([charts(prediction), animate.draw(Mock(t=ENGLISH), prediction)], allow_nan=False))
    assert sum(trace["y"].count(None) for trace in drawn[0]["paths"]["data"]) == 6
    ressdenet.export(prediction, tmp_path / "paths.csv")
    assert len((tmp_path / "paths.csv").read_bytes().splitlines()) == 1 + 6 * len(drawn[1]["steps"])


def test_it_keeps_the_convcnp_that_it_was_given_and_says_so(trained, donor):
    model, given = ressdenet.load(trained), ressdenet.load(donor)
    torch.testing.assert_close(model.convcnp.state_dict(), given.convcnp.state_dict(), rtol=0, atol=0)
    assert "The ConvCNP is that of donor" in model.card.training
    assert donor.parent.name.encode() not in trained.read_bytes()


def test_a_convcnp_for_other_colours_is_refused(shapes, tmp_path):
    with pytest.raises(ressdenet.InputError, match="repairs colour images, but these are grey"):
        train(Source("shapes", shapes), tmp_path / "m", convcnp="svhn", **TINY)
