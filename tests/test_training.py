"""A run from data to a checkpoint."""

import json
import re

import numpy as np
import pytest
import torch
from PIL import Image

import ressdenet
from ressdenet.checkpoint import weights_hash
from ressdenet.cli import main
from ressdenet.datasets import load_dataset
from ressdenet.evaluation.answers import answer_all
from ressdenet.prediction import NOTABLE_NATS
from ressdenet.settings import Settings
from ressdenet.training.data import Source, load_training_data
from ressdenet.training.from_scratch import first_card
from ressdenet.training.presets import make_recipe
from ressdenet.training.run import train
from ressdenet.uncertainty import mutual_information
from tests.shapes import CLASSES, TINY, as_options

pytestmark = pytest.mark.slow


def command(data, out, *options):
    return ["train", "--dataset", "shapes", "--data", str(data), "--out", str(out), *as_options(TINY), *options]


@pytest.fixture(scope="module")
def trained(shapes, tmp_path_factory):
    out = tmp_path_factory.mktemp("run") / "new folder" / "shapes.safetensors"
    assert main(command(shapes, out, "--convcnp-steps", "150", "--classifier-steps", "500", "--scatter", "0.4")) == 0
    return out


def test_a_small_run_learns_to_repair_and_to_classify(trained, shapes, capsys):
    options = ["--data", str(shapes), "--seeds", "1", "--missing-rates", "0.6", "--noise-levels", "--json"]
    assert main(["evaluate", "--model", str(trained), *options]) == 0
    undamaged, repaired, unrepaired = json.loads(capsys.readouterr().out)["conditions"]
    assert undamaged["accuracy"]["mean"] > 90
    assert repaired["accuracy"]["mean"] > 80
    assert repaired["psnr"]["mean"] > unrepaired["psnr"]["mean"] + 3


def test_it_learns_what_is_unfamiliar(trained, shapes):
    model, test = ressdenet.load(trained), load_dataset(shapes, "shapes", "test")
    grain = np.random.default_rng(0).integers(0, 256, (16, 16, 1), np.uint8)
    stranger, ring = model.predict(grain), model.predict(test.images[-1], 0.3)
    assert (stranger.verdict, stranger.epistemic > NOTABLE_NATS > ring.epistemic) == ("unfamiliar", True)
    assert answer_all(model, test.images, Settings(trajectories=2)).samples.strangeness.mean() < 0.2
    assert ring.label == "ring"


def test_training_is_what_makes_a_strangers_trajectories_disagree(trained, shapes, tmp_path):
    """Both runs get the same noise, so only the reward for disagreement tells them apart."""
    options = {"convcnp": trained, "classifier_steps": 500, "scatter": 0, **TINY}
    grain = torch.rand(32, 1, 16, 16, generator=torch.Generator().manual_seed(0))

    @torch.no_grad()
    def disagreement(model):
        start, _ = (network := model.classifier).encode(grain)
        *_, ends = network.solve(start, torch.ones(32), 16, model.generator(0))
        return mutual_information(network.head(ends).view(32, 16, -1).softmax(-1)).mean()

    unrewarded = disagreement(train(Source("shapes", shapes), tmp_path / "m", **options))
    assert disagreement(ressdenet.load(trained)) > max(1.15 * unrewarded, NOTABLE_NATS)


def test_the_checkpoint_keeps_its_settings_but_no_picture_or_path(trained, shapes):
    card = ressdenet.load(trained).card
    assert (card.name, card.dataset, card.classes, card.shape) == ("shapes", "shapes", tuple(CLASSES), (16, 16, 1))
    assert {"scatter": 0.4, "classifier_steps": 500, **TINY}.items() <= card.recipe.items()
    assert (card.examples, card.trained_checksums) == ((), ())
    assert set(np.load(trained.with_name("shapes.pictures.npz"))["labels"]) == set(CLASSES)
    assert f"{card.recipe['held_out']} held-out" in card.calibration.method
    assert shapes.parent.name.encode() not in trained.read_bytes()


def test_only_the_checkpoint_its_sidecar_and_its_report_are_left(trained):
    assert sorted(file.name for file in trained.parent.iterdir()) == [
        "shapes.pictures.npz",
        "shapes.report.png",
        "shapes.safetensors",
    ]
    with Image.open(trained.parent / "shapes.report.png") as report:
        assert np.asarray(report.convert("L")).std() > 20


def test_steps_bounds_every_stage_and_the_command_says_what_it_does(shapes, tmp_path, capsys):
    assert main(command(shapes, tmp_path / "m", "--steps", "2", "--device", "cpu")) == 0
    recipe, said = ressdenet.load(tmp_path / "m").card.recipe, capsys.readouterr().err
    bounded = [recipe[name] for name in ("convcnp_steps", "classifier_steps", "outlier_pool", "calibration_images")]
    assert bounded == [2, 2, 16, 32]
    for words in (
        "Training on the CPU",
        "4 classes: 'across' (100), ",
        " grey images",
        "holds none of your pictures",
        "Augmentation: shifts of up to 1 px.",
        " left,",
        "loss",
    ):
        assert words in said


@pytest.mark.parametrize(
    ("shape", "size", "models"),
    [((9, 21, 3), None, (9, 21, 3)), ((100, 50, 1), None, (32, 16, 1)), ((4, 4, 3), 8, (8, 8, 3))],
)
def test_any_image_shape_and_label_numbers_will_do(tmp_path, shape, size, models):
    images = np.random.default_rng(0).integers(0, 256, (6, *shape), np.uint8)
    np.savez(tmp_path / "odd_train.npz", images=images, labels=[1, 1, 1, 900_000, 900_000, 7])
    model = train(Source("odd", tmp_path, size=size), tmp_path / "m", steps=2, **TINY)
    assert (model.card.classes, model.card.shape) == (("1", "7", "900000"), models)
    assert model.predict(Image.new("RGB", (40, 30), "red"), 0.5).probabilities.sum() == pytest.approx(1)


@pytest.mark.parametrize(
    ("count", "side", "batch", "steps"), [(300, 32, 64, 800), (60_000, 8, 512, 22_000), (3000, 64, 128, 3984)]
)
def test_the_full_preset_scales_to_few_or_large_images(tmp_path, count, side, batch, steps):
    np.savez(
        tmp_path / "mine_train.npz",
        images=np.random.default_rng(0).integers(0, 256, (count, side, side), np.uint8),
        labels=np.arange(count) % 2,
    )
    recipe = make_recipe("full", load_training_data(Source("mine", tmp_path), print), {})
    assert (recipe.classifier_batch, recipe.classifier_steps) == (batch, steps)


def test_the_full_preset_is_the_bundled_models_recipe(model, tmp_path):
    bundled = model.card
    images = np.zeros((20_000, *bundled.shape), np.uint8)
    np.savez(tmp_path / f"{bundled.name}_train.npz", images=images, labels=np.arange(20_000) % 10)
    data = load_training_data(Source(bundled.name, tmp_path), print)
    recipe = make_recipe("full", data, {})
    card = first_card("new", "full", data, recipe)
    for part in ("classes", "shape", "preparation", "classifier_options", "convcnp_options", "data_licence"):
        assert getattr(card, part) == getattr(bundled, part)
    assert f"ConvCNP took {recipe.convcnp_steps:,} steps of {recipe.convcnp_batch} images" in bundled.training
    assert f"classifier took {recipe.classifier_steps:,} steps of {recipe.classifier_batch} " in bundled.training
    aims = f"at most {recipe.false_alarms:.0%} of them,( and)? is at least {recipe.lowest_threshold}"
    assert re.search(aims, bundled.calibration.method)
    assert recipe.flip == (bundled.name == "cifar10")
    assert card.examples == ()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--steps 0", "--steps must be a whole number from 1"),
        ("--classifier-rate nan", "--classifier-rate must be a number from 0 to 1"),
        ("--state 20", "multiple of 8"),
        ("--sigmas 3", "two numbers"),
        ("--outliers cats", "--outliers must be one of noise, clouds"),
        ("--size 224", "--size must be a whole number from 8 to 64"),
        ("--held-out 400", "--held-out must be a whole number from 1 to 396"),
        ("--device cuda:99", "no device 'cuda:99'"),
        ("--dataset nothing", "use --pictures"),
    ],
)
def test_a_bad_option_is_one_sentence_and_leaves_nothing(shapes, tmp_path, capsys, options, cause):
    assert main(command(shapes, tmp_path / "m", *options.split())) == 1
    (said,) = (line for line in capsys.readouterr().err.splitlines() if not line.startswith("4 classes"))
    assert cause in said
    assert not list(tmp_path.iterdir())


def test_training_further_starts_from_the_checkpoint_and_keeps_its_convcnp(trained, shapes, tmp_path):
    before = ressdenet.load(trained)
    after = train(Source("shapes", shapes), tmp_path / "more.safetensors", start=trained, steps=3, say=str)
    assert weights_hash(after.convcnp) == weights_hash(before.convcnp) != weights_hash(after.classifier)
    assert weights_hash(after.classifier) != weights_hash(before.classifier)
    test = load_dataset(shapes, "shapes", "test")
    assert (answer_all(after, test.images, Settings()).probabilities.argmax(1).numpy() == test.labels).mean() > 0.9
    assert after.card.training.startswith(before.card.training)


@pytest.mark.parametrize(
    ("start", "options", "cause"),
    [
        ("mnist", {}, "mnist has the classes"),
        ("photos", {}, "cannot be trained further"),
        (None, {"width": 12}, "--from cannot change"),
        (None, {"written_share": 0.1}, "needs the classes 0 to 9"),
    ],
)
def test_what_cannot_be_trained_further_is_named(trained, shapes, tmp_path, start, options, cause):
    with pytest.raises(ressdenet.InputError, match=cause):
        train(Source("shapes", shapes), tmp_path / "more.safetensors", start=start or trained, steps=2, **options)


def test_moving_all_the_way_back_gives_the_first_weights(trained, shapes, tmp_path):
    back = train(Source("shapes", shapes), tmp_path / "back.safetensors", start=trained, steps=2, start_share=1)
    for ours, first in zip(back.parameters(), ressdenet.load(trained).parameters(), strict=True):
        np.testing.assert_array_equal(ours.detach(), first.detach())
