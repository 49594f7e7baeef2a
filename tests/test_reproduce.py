"""The published recipe, and the command that rebuilds the paper's tables."""

import json
from dataclasses import replace

import numpy as np
import pytest
import torch

import ressdenet
from ressdenet.cli import main
from ressdenet.damage import damage
from ressdenet.evaluation.biharmonic import inpaint
from ressdenet.model import Model
from ressdenet.paper.published import TITLES
from ressdenet.training.batches import ClassifierBatches, DeviceData
from ressdenet.training.data import Source, load_training_data
from ressdenet.training.engine import Engine
from ressdenet.training.first_weights import FIRST_WEIGHTS
from ressdenet.training.from_scratch import first_card
from ressdenet.training.optimisers import make_optimiser
from ressdenet.training.presets import DEEP_ARCHITECTURES, make_recipe
from ressdenet.training.run import train
from ressdenet.training.stages import classifier_stage

pytestmark = pytest.mark.slow

CPU = Engine(torch.device("cpu"))


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """Random pixels under the public sets' names."""
    folder, random = tmp_path_factory.mktemp("data"), np.random.default_rng(0)
    for name, shape in {"mnist": (28, 28, 1), "svhn": (32, 32, 3), "cifar10": (32, 32, 3)}.items():
        for split, count in {"train": 300, "test": 10}.items():
            images = random.integers(0, 256, (count, *shape), np.uint8)
            np.savez(folder / f"{name}_{split}.npz", images=images, labels=np.arange(count) % 10)
    return folder


def paper_stage(data, name, **overrides):
    loaded = load_training_data(Source(name, data, held_out=44), print)  # which leaves two batches
    recipe = make_recipe("paper", loaded, {"arch": "sde-net", "state": 16} | overrides)
    model, on_device = Model(first_card("m", "paper", loaded, recipe)), DeviceData(loaded, CPU.device)
    return classifier_stage(model, on_device, recipe, CPU), ClassifierBatches(
        model.convcnp, on_device, recipe, CPU, True
    )


@pytest.mark.parametrize(
    ("name", "passes", "drift", "diffusion", "sigmas"),
    [
        ("mnist", 40, {0: 0.1, 10: 1e-2, 20: 1e-3, 30: 1e-4}, {0: 0.01, 15: 1e-3, 30: 1e-4}, (20, 500)),
        ("svhn", 60, {0: 0.1, 20: 1e-2, 40: 1e-3}, {0: 0.005, 10: 5e-4, 30: 5e-5}, (1, 50)),
    ],
)
def test_the_paper_preset_is_the_published_recipe(data, name, passes, drift, diffusion, sigmas):
    stage, _ = paper_stage(data, name)
    optimiser = make_optimiser(stage.network, stage.optimisation, CPU)
    assert (type(optimiser), stage.steps, stage.batch, stage.network.sigmas) == (
        torch.optim.SGD,
        2 * passes,
        128,
        sigmas,
    )
    of_g = set(stage.network.diffusion.parameters())
    for group in optimiser.param_groups:
        (published,) = {tuple((diffusion if weights in of_g else drift).items()) for weights in group["params"]}
        expected = [min(rate for first, rate in published if first <= step // 2) for step in range(stage.steps)]
        assert [group["rate"].at(step, stage.steps) for step in range(stage.steps)] == pytest.approx(expected)
        assert (group["momentum"], group["weight_decay"]) == (0.9, 5e-4)


def test_it_shows_clean_images_and_gaussian_outliers(data):
    _, batches = paper_stage(data, "mnist")
    real, outliers = batches.draw()[0].chunk(2)
    nearest = torch.cdist(real.flatten(1), batches.data.images.flatten(1) / 255, p=torch.inf).amin(1)
    assert nearest.max() < 1e-4
    assert (outliers - real).std().item() == pytest.approx(2, rel=0.02)


def test_its_outliers_noise_is_the_same_in_red_green_and_blue(data):
    real, outliers = paper_stage(data, "svhn")[1].draw()[0].chunk(2)
    red, green, blue = (outliers - real).unbind(1)
    torch.testing.assert_close((red, red), (green, blue))


def test_it_crops_and_flips_cifar10_alone(data):
    real = {name: paper_stage(data, name)[1].draw()[0][:128] for name in ("svhn", "cifar10")}
    black_rows = {name: (images.amax((1, 3)) < 1e-4).sum(1) for name, images in real.items()}
    assert set(black_rows["svhn"].tolist()) == {0}
    assert set(black_rows["cifar10"].tolist()) == {0, 1, 2, 3, 4}
    assert [paper_stage(data, name)[1].recipe.flip for name in real] == [False, True]


def test_it_starts_from_the_published_weights_and_tests_without_dropout(data, tmp_path):
    options = {"preset": "paper", "arch": "mc-dropout", "convcnp": "mnist", "classifier_rate": 0, "steps": 1}
    model = train(Source("mnist", data), tmp_path / "m", **options)
    layers = list(model.classifier.modules())
    for conv in (layer for layer in layers if isinstance(layer, torch.nn.Conv2d)):
        fan_out = conv.weight[:, 0].numel()
        assert conv.weight.std().item() == pytest.approx((2 / fan_out) ** 0.5, rel=0.1)
        assert conv.bias is None or not conv.bias.any()
    (linear,) = (layer for layer in layers if isinstance(layer, torch.nn.Linear))
    assert linear.weight.std().item() == pytest.approx(1e-3, rel=0.1)
    assert not np.ptp(model.predict(np.eye(28)).trajectory_probabilities, axis=0).any()


@pytest.mark.parametrize("arch", DEEP_ARCHITECTURES)
def test_the_short_recipe_is_the_same_for_every_24_layer_network(data, arch):
    loaded = load_training_data(Source("mnist", data), print)
    recipe = make_recipe("paper-short", loaded, {"arch": arch})
    assert replace(recipe, arch="basic24") == make_recipe("paper-short", loaded, {"arch": "basic24"})


@torch.no_grad()
def test_under_the_short_recipe_an_untrained_drift_keeps_the_picture_and_the_stem_ignores_brightness(data):
    loaded = load_training_data(Source("svhn", data), print)
    recipe = make_recipe("paper-short", loaded, {"arch": "basic24"})
    torch.manual_seed(0)
    network, images = Model(first_card("m", "paper-short", loaded, recipe)).classifier, torch.rand(16, 3, 32, 32)

    def likeness():
        start = network.stem(images)
        both = torch.stack([each - each.mean(0) for each in (start, network.drift(0.0, start))])
        return torch.corrcoef(both.flatten(1))[0, 1]

    assert abs(likeness()) < 0.1
    FIRST_WEIGHTS[recipe.first_weights](network)
    assert likeness() > 0.2
    torch.testing.assert_close(network.stem(images + 0.2), network.stem(images), atol=1e-3, rtol=0)


def test_each_of_its_losses_reaches_only_its_own_optimiser(data):
    stage, _ = paper_stage(data, "mnist", classifier_batch=4)
    names, parameters = zip(*stage.network.named_parameters(), strict=True)
    for loss, is_gs in zip(stage.losses(), (False, True), strict=True):
        slopes = torch.autograd.grad(loss, parameters, retain_graph=True, materialize_grads=True)
        assert {name.startswith("diffusion") for name, slope in zip(names, slopes, strict=True) if slope.any()} == {
            is_gs
        }


@pytest.mark.parametrize(("preset", "width"), [("quick", 16), ("paper-short", 16), ("full", 64), ("paper", 64)])
def test_only_the_short_presets_narrow_the_24_layer_networks(data, preset, width):
    assert make_recipe(preset, load_training_data(Source("mnist", data), print), {"arch": "basic24"}).width == width


def test_biharmonic_inpainting_restores_a_ramp_and_survives_both_extremes():
    ramp = torch.linspace(0, 1, 16).expand(3, 3, 16, 16)
    damaged = damage(ramp, torch.Generator().manual_seed(0), torch.tensor([0, 0.5, 1]).view(3, 1, 1, 1))
    whole, half, none = inpaint(damaged).mean
    assert torch.equal(whole, ramp[0])
    assert (half - ramp[0]).abs().mean() < 0.005
    assert not none.any()


def test_the_command_fills_its_cells_marks_the_rest_and_resumes(data, tmp_path, capsys):
    command = ["reproduce", "--out", str(tmp_path), "--data", str(data), "--datasets", "mnist", "--methods", "sde-net"]
    budget = ["--steps", "1", "--state", "16", "--limit", "4"]
    assert main([*command, *budget]) == 0
    scorecard = json.loads((tmp_path / "mnist-sde-net-scores.json").read_text())
    assert [row["repair"] for row in scorecard["conditions"]] == [True] * 6 + [False] * 5 + ["biharmonic"] * 5
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in capsys.readouterr().out.splitlines()]
    unrepaired = scorecard["conditions"][6]["accuracy"]["mean"]
    assert ["MNIST", "SDE-Net", "None", f"{unrepaired:.1f} (98.87)"] in [row[:4] for row in rows]
    assert [TITLES["threshold"], "not run (99.5)"] in [row[:2] for row in rows]
    assert ressdenet.load(tmp_path / "mnist-sde-net.safetensors").card.calibration.temperatures == (1,) * 6

    written = (tmp_path / "mnist-sde-net.safetensors").stat().st_mtime_ns
    assert main([*command, "threshold"]) == 0  # the folder remembers the budget
    assert (tmp_path / "mnist-sde-net.safetensors").stat().st_mtime_ns == written
    assert ressdenet.load(tmp_path / "mnist-threshold.safetensors").card.training_budgets == [(1, 128)]
    assert "not run (99.5) | not run (90.1)" not in (tmp_path / "tables.md").read_text()

    assert main([*command, "--steps", "2"]) == 1
    assert "was begun with --steps 1, not 2" in capsys.readouterr().err


def test_only_printing_leaves_the_budget_open(tmp_path, capsys):
    assert main(["reproduce", "--out", str(tmp_path), "--datasets"]) == 0
    assert "not run (99.5)" in capsys.readouterr().out
    assert not list(tmp_path.iterdir())
