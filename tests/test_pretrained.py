"""Own classes on a pretrained encoder, and the bundled `photos` model."""

import json
import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from PIL import Image, ImageOps

import ressdenet
from ressdenet.calibration.noise_rule import rule_for_pretrained
from ressdenet.cli import main
from ressdenet.networks.encoders import load_encoder
from ressdenet.training import on_features
from ressdenet.training.choosing import choose_architecture
from ressdenet.training.data import Source
from ressdenet.training.run import train
from tests.snapshots import write_snapshots


@pytest.fixture(scope="module")
def trained(photos, tmp_path_factory):
    root, said = tmp_path_factory.mktemp("snapshots"), []
    write_snapshots(root / "set" / "train", 10)
    write_snapshots(root / "set" / "test", 4, seed=1)
    train(Source(pictures=root / "set"), root / "things.safetensors", say=said.append)
    return root / "things.safetensors", said


def test_a_folder_of_photographs_learns_on_the_encoder_and_says_why(trained, capsys):
    path, said = trained
    assert any("The architecture is pretrained, because the pictures are photographs" in line for line in said)
    assert path.stat().st_size < 1e6
    assert (
        main(
            [
                "evaluate",
                "--model",
                str(path),
                "--seeds",
                "1",
                "--missing-rates",
                "0.7",
                "--noise-levels",
                "--only-repaired",
                "--json",
            ]
        )
        == 0
    )
    scorecard = json.loads(capsys.readouterr().out)
    assert [row["accuracy"]["mean"] > 90 for row in scorecard["conditions"]] == [True, True]


def test_a_strangers_trajectories_disagree_and_a_familiar_pictures_do_not(trained, gallery):
    model = ressdenet.load(trained[0])
    stranger, familiar = (
        model.predict(gallery / "rocket-01.png"),
        model.predict(trained[0].parent / "set/train/dog/0.jpg"),
    )
    assert (stranger.verdict, familiar.verdict, familiar.label) == ("unfamiliar", "confident", "dog")
    assert familiar.epistemic < 0.05 < 0.15 < stranger.epistemic


def test_photos_gets_less_than_the_most_noise_because_less_splits_it(photos, gallery):
    pixels = [photos.prepare(file, None, None, 0).pixels for file in sorted(gallery.glob("cifar10-*.png"))]
    start, _ = photos.classifier.encode(photos.as_batch(np.stack(pixels)))
    fitted = rule_for_pretrained(photos.classifier, start, photos.generator(0)).split_level
    assert 0.6 < fitted < 1
    assert photos.card.calibration.noise_rule.split_level == pytest.approx(fitted, abs=0.1)


def test_no_centre_is_made_of_fewer_than_three_pictures():
    """One picture lies far from the rest of its class, and another class has only two."""
    features = F.normalize(
        torch.eye(13)[:, None].repeat(1, 4, 1) + 5 * (torch.arange(13) < 10)[:, None, None] * torch.eye(13)[0], dim=-1
    )
    centres = on_features._centres(features, torch.tensor([0] * 11 + [1] * 2), torch.arange(13), 3)
    assert ((centres > 0).sum(1) >= 3).all()
    assert not centres[:, 11:].any()


def test_copies_share_a_fold_and_every_class_is_dealt_out():
    labels, originals = torch.tensor([0] * 7 + [1] * 3), torch.tensor([0, 1, 2, 3, 4, 0, 1, 7, 8, 9])
    folds = on_features._folds(labels, originals).tolist()
    assert (folds[5:7], len(set(folds[:7])), len(set(folds[7:]))) == (folds[:2], 5, 3)


@pytest.mark.parametrize(
    ("kind", "options", "arch", "preparation"),
    [
        ("photographs", [], "pretrained", None),
        ("photographs", ["seed"], "pretrained", None),
        ("photographs", ["flip"], "compact", None),
        ("small", [], "compact", None),
        ("writing", [], "compact", "handwriting"),
    ],
)
def test_the_architecture_follows_the_pictures(tmp_path, gallery, kind, options, arch, preparation):
    for number, file in enumerate(file for files in write_snapshots(tmp_path, 2).values() for file in files):
        if kind == "small":
            Image.open(file).resize((48, 48)).save(file)
        if kind == "writing":
            ImageOps.invert(Image.open(gallery / f"mnist-0{number}.png")).resize((300, 300)).save(file)
    source = Source(pictures=tmp_path)
    choice = choose_architecture(source, source.layout(print), options)
    assert (choice.arch, choice.preparation) == (arch, preparation)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--arch pretrained --flip", "--flip is not for --arch pretrained"),
        ("--arch pretrained --preset quick", "--preset is not for --arch pretrained"),
        ("--arch compact --encoder resnet18", "only for --arch pretrained"),
        ("--encoder no_such_net", "no pretrained encoder called 'no_such_net'"),
        ("--encoder hf-hub:someone/net", "no pretrained encoder called"),
    ],
)
@pytest.mark.slow
def test_a_bad_option_names_its_cause(tmp_path, capsys, options, cause):
    write_snapshots(tmp_path / "set", 3)
    assert main(["train", "--pictures", str(tmp_path / "set"), "--out", str(tmp_path / "m"), *options.split()]) == 1
    assert cause in capsys.readouterr().err.splitlines()[-1]


@pytest.mark.parametrize(
    "changes", [{"encoder": "hf-hub:someone/net"}, {"encoder": "local-dir:/x"}, {"revision": "../main"}]
)
def test_a_checkpoint_cannot_name_a_place_to_load_from(tmp_path, changes):
    model = ressdenet.load("photos")
    model.card = replace(model.card, classifier_options=model.card.classifier_options | changes)
    ressdenet.save(model, tmp_path / "m")
    with pytest.raises(ressdenet.CheckpointError, match="damaged"):
        ressdenet.load(tmp_path / "m")


@pytest.mark.slow
def test_offline_one_sentence_says_what_to_do(tmp_path, seven):
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    command = [sys.executable, "-m", "ressdenet", "predict", "--model", "photos", seven]
    (line,) = subprocess.run(command, env=offline, capture_output=True, text=True).stderr.splitlines()
    assert line.endswith("could not be downloaded from Hugging Face: connect to the internet, and try again.")


def test_another_encoder_is_named_with_its_revision(photos, tmp_path):
    files = write_snapshots(tmp_path / "set", 4)
    train(Source(pictures=tmp_path / "set"), tmp_path / "m", encoder="resnet18.a1_in1k", say=lambda line: None)
    model = ressdenet.load(tmp_path / "m")
    assert (model.card.classifier_options["features"], len(model.card.classifier_options["revision"])) == (512, 40)
    assert model.predict(files["parrot"][0]).label == "parrot"


def test_the_quicker_layers_give_the_usual_features(photos):
    encoder, images = load_encoder(photos.classifier.encoder_name), torch.rand(2, 3, 112, 112)
    torch.testing.assert_close(encoder(images), encoder(images.clone().requires_grad_()).detach(), atol=1e-4, rtol=0)


def test_photos_reads_its_gallery_and_doubts_the_strangers(photos, gallery, gallery_index):
    answers = [(entry, photos.predict(gallery / entry["file"], 0.5)) for entry in gallery_index["photos"]]
    assert sum(answer.label != entry["label"] for entry, answer in answers if not entry["stranger"]) <= 1
    assert sum(answer.verdict != "confident" for entry, answer in answers if entry["stranger"]) >= 4
    assert all(np.array(Image.open(gallery / entry["file"])).shape == photos.card.shape for entry, _ in answers)
