import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import safetensors.torch
import torch
from safetensors import safe_open

import ressdenet
from ressdenet.card import NoiseRule
from ressdenet.files import CHECKPOINTS

MNIST = CHECKPOINTS / "mnist.safetensors"


def with_header(path, **changes):
    with safe_open(MNIST, "pt") as file:
        safetensors.torch.save_file(safetensors.torch.load_file(MNIST), path, file.metadata() | changes)


def with_card(path, **changes):
    with safe_open(MNIST, "pt") as file:
        with_header(path, card=json.dumps(json.loads(file.metadata()["card"]) | changes))


def with_weights(path, prefix, value):
    weights = safetensors.torch.load_file(MNIST)
    for name in (name for name in weights if name.startswith(prefix)):
        weights[name] = torch.full_like(weights[name], value)
    with safe_open(MNIST, "pt") as file:
        safetensors.torch.save_file(weights, path, file.metadata())


def test_shipped_checkpoints_are_small_and_say_where_they_came_from(model):
    card = model.card
    assert (CHECKPOINTS / f"{card.name}.safetensors").stat().st_size < 10_000_000
    assert all([card.data_credit, card.data_licence, card.training])
    assert "2,000 held-out" in card.calibration.method


def test_a_saved_model_opens_whole(model, seven, tmp_path):
    ressdenet.save(model, tmp_path / "copy.safetensors")
    copy = ressdenet.load(tmp_path / "copy.safetensors")
    assert copy.card == model.card
    np.testing.assert_array_equal(copy.predict(seven, 0.8).paths, model.predict(seven, 0.8).paths)
    assert [file.name for file in tmp_path.iterdir()] == ["copy.safetensors"]


@pytest.mark.parametrize("version", [1, 2, 3])
def test_every_released_format_opens_whole(version):
    """Each file was written by the first release with its format, and these are the answers that it gave."""
    path = Path(__file__).parent / "checkpoints" / f"version-{version}.safetensors"
    model = ressdenet.load(path)
    card, answer = model.card, model.predict(np.arange(768).reshape(16, 16, 3).astype(np.uint8), 0.5)
    expected = [0.19045, 0.48188, 0.32767, 0.53539] if version < 3 else [0.17475, 0.50124, 0.32401, 0.9175]
    assert [*answer.probabilities, answer.strangeness] == pytest.approx(expected, abs=1e-4)
    assert answer.reconstruction.mean() == pytest.approx(0.37700, abs=1e-4)
    assert card.calibration.noise_rule == (None if version < 3 else NoiseRule(1.5, 2.0, 0.7))
    assert (card.classes, card.dataset, card.calibration.temperatures) == (("ant", "bee", "cow"), "tiny", (1.2, 1.1))
    with safe_open(path, "pt") as file:
        assert file.metadata()["format_version"] == str(version)
        assert json.loads(file.metadata()["card"])["training"] == card.training
    if version >= 2:
        assert (card.recipe, card.trained_checksums) == ({"seed": 7, "dilations": (1, 2)}, (1, 2))
        assert [(each.label, each.pixels(card.shape).mean()) for each in card.examples] == [("bee", 9)]


def test_a_loaded_model_outlives_its_file(seven, tmp_path):
    path = shutil.copy(MNIST, tmp_path / "model.safetensors")
    model = ressdenet.load(path)
    path.write_bytes(bytes(path.stat().st_size))
    assert model.predict(seven).label == "7"


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (lambda path: None, "no checkpoint"),
        (lambda path: path.write_bytes(MNIST.read_bytes()[:-1000]), "cut off"),
        (lambda path: path.write_text("version https://git-lfs.github.com/spec/v1\noid sha256:0\n"), "git lfs pull"),
        (lambda path: torch.save({"weight": torch.ones(1)}, path), "not a safetensors file"),
        (lambda path: safetensors.torch.save_file({"weight": torch.ones(1)}, path), "not a ResSDE-Net checkpoint"),
        (lambda path: with_header(path, format_version="4"), "upgrade"),
        (lambda path: with_header(path, card="{}"), "damaged"),
        (lambda path: with_weights(path, "", 0), "is all zeros"),
        (lambda path: with_weights(path, "classifier.head.linear", 0), "classifier.head.linear.weight is all zeros"),
        (lambda path: with_weights(path, "convcnp.out.bias", torch.nan), "convcnp.out.bias holds NaN"),
        (lambda path: with_card(path, classes=[*"012345678", "3"]), "2 of its classes have the name '3'"),
        (lambda path: with_card(path, classes=list(range(10))), "not a list of two or more names"),
        (lambda path: with_card(path, preparation="x-ray"), "the preparation 'x-ray'"),
    ],
)
def test_a_bad_checkpoint_names_its_cause(tmp_path, write, cause):
    write(path := tmp_path / "model.safetensors")
    with pytest.raises(ressdenet.CheckpointError, match=cause):
        ressdenet.load(path)
