"""Training, evaluating and predicting on a real GPU: `pytest -m gpu`."""

import json
import signal
from dataclasses import replace
from itertools import count

import numpy as np
import pytest
import torch

import ressdenet
from ressdenet.cli import main
from ressdenet.datasets import load_dataset
from ressdenet.devices import pick_device
from ressdenet.evaluation.answers import answer_all
from ressdenet.model import Model
from ressdenet.settings import Settings
from ressdenet.training import stages
from ressdenet.training.batches import DeviceData
from ressdenet.training.data import Source, load_training_data
from ressdenet.training.engine import EAGER_STEPS, Engine
from ressdenet.training.from_scratch import first_card
from ressdenet.training.loop import make_step, seed_for
from ressdenet.training.methods import METHODS
from ressdenet.training.optimisers import make_optimiser
from ressdenet.training.presets import make_recipe
from ressdenet.training.run import train
from tests.shapes import SMALL, TINY

pytestmark = [pytest.mark.gpu, pytest.mark.slow]

STEPS = {"convcnp_steps": 150, "classifier_steps": 500}  # after fewer, the accuracy depends on a device's rounding


@pytest.fixture(scope="module", autouse=True)
def device(request):
    if request.config.getoption("--gpu-stand-in"):
        return torch.device("cpu")
    if (found := pick_device()).type == "cpu":
        pytest.skip("needs a GPU")
    return found


@pytest.fixture(scope="module")
def trained(shapes, device, tmp_path_factory):
    """With the precision and the graphs that a user gets."""
    out = tmp_path_factory.mktemp("gpu") / "shapes.safetensors"
    train(Source("shapes", shapes), out, device=device.type, **TINY, **STEPS)
    return out


def accuracy(model, shapes):
    test = load_dataset(shapes, "shapes", "test")
    return (answer_all(model, test.images, Settings()).probabilities.argmax(1).numpy() == test.labels).mean()


def losses_of_steps(shapes, name, arch, engine):
    data = load_training_data(Source("shapes", shapes), print)
    settings = {key: value for key, value in TINY.items() if key != "preset"}
    recipe = make_recipe("quick", data, settings | {"arch": arch})
    seed_for(0, "weights")
    model = Model(first_card("m", "quick", data, recipe)).to(engine.device, memory_format=torch.channels_last)
    stage = stages.STAGES[name](model, DeviceData(data, engine.device), recipe, engine)
    optimiser = make_optimiser(stage.network, stage.optimisation, engine)
    step, losses = engine.replayed(make_step(stage, optimiser, engine.scaler())), []
    for number in range(EAGER_STEPS + 7):
        seed_for(0, number)
        for group in optimiser.param_groups:
            group["lr"].fill_(1e-4 * number)  # a graph must follow a rate that changes
        losses.append(step().cpu().clone())
    return torch.stack(losses)


@pytest.mark.parametrize(
    ("name", "arch"), [("convcnp", "compact"), ("classifier", "compact"), ("classifier", "sde-net")]
)
@pytest.mark.parametrize("speedups", [["graphs"], ["compiles"], ["graphs", "compiles"]], ids="+".join)
def test_faster_steps_give_the_losses_of_eager_ones(shapes, device, name, arch, speedups):
    if device.type == "mps" or ("graphs" in speedups and device.type != "cuda"):
        pytest.skip("needs CUDA")
    eager = losses_of_steps(shapes, name, arch, Engine(device))
    faster = losses_of_steps(shapes, name, arch, Engine(device, **dict.fromkeys(speedups, True)))
    assert len(faster[:, 0].unique()) == len(faster)  # every step drew a new batch
    torch.testing.assert_close(faster, eager, rtol=0.03, atol=0.02)


@pytest.mark.parametrize("arch", METHODS)
def test_each_architecture_learns(shapes, device, trained, tmp_path, arch):
    options = {"convcnp": trained, "arch": arch, "classifier_steps": 200, "device": device.type}
    model = train(Source("shapes", shapes), tmp_path / "m.safetensors", **options, **SMALL)
    assert model.device.type == device.type
    assert accuracy(model, shapes) > 0.7  # guessing gives 0.25


def test_a_stopped_run_resumes_with_a_smaller_batch(shapes, device, tmp_path, monkeypatch):
    make_stage, calls, said = stages.STAGES["classifier"], count(1), []

    def after_step(_):
        if next(calls) == 100:
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setitem(stages.STAGES, "classifier", lambda *given: replace(make_stage(*given), after_step=after_step))
    options = {"device": device.type, "say": said.append, **TINY, **STEPS}
    with pytest.raises(KeyboardInterrupt):
        train(Source("shapes", shapes), tmp_path / "m", **options)
    model = train(Source("shapes", shapes), tmp_path / "m", **options | {"classifier_batch": 24})
    assert "Resuming: ConvCNP at step 150, Classifier at step 100" in said
    assert accuracy(model, shapes) > 0.9


def test_evaluate_agrees_with_the_cpu(trained, shapes, device, capsys):
    def accuracies(on):
        options = ["--data", str(shapes), "--missing-rates", "0.5", "--noise-levels", "--only-repaired", "--json"]
        assert main(["evaluate", "--model", str(trained), "--device", on, *options]) == 0
        return [row["accuracy"]["mean"] for row in json.loads(capsys.readouterr().out)["conditions"]]

    ours = accuracies(device.type)
    assert ours[0] > 90
    assert ours == pytest.approx(accuracies("cpu"), abs=5)


@pytest.mark.parametrize("name", ["mnist", "svhn", "cifar10"])
def test_predict_agrees_with_the_cpu(name, device):
    """Each device draws other random numbers, so the mask is given and the noise is off."""
    on_cpu, on_device = ressdenet.load(name), ressdenet.load(name, device)
    height, width, channels = on_cpu.card.shape
    image = np.zeros((height, width, channels), np.uint8)
    image[5:-5, 13:16] = 255
    options = {"mask": np.random.default_rng(0).random((height, width)) > 0.5, "diffusion": 0}
    expected, got = on_cpu.predict(image, **options), on_device.predict(image, **options)
    np.testing.assert_allclose(got.reconstruction, expected.reconstruction, atol=0.01)
    np.testing.assert_allclose(got.probabilities, expected.probabilities, atol=0.03)
    grain = on_device.predict(np.random.default_rng(0).integers(0, 256, image.shape, np.uint8), 0.3)
    assert (grain.verdict, grain.epistemic > 0.15) == ("unfamiliar", True)
