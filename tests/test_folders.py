"""Training on, and testing with, a user's own pictures."""

import json
import shutil
import unicodedata

import numpy as np
import pytest
from PIL import Image, ImageOps

from ressdenet import InputError
from ressdenet.cli import main
from ressdenet.datasets.folders import checksums
from ressdenet.pictures.prepare import prepare
from ressdenet.training.data import Source, load_training_data
from ressdenet.training.run import train
from tests.shapes import TINY


def write_pictures(folder, count, seed=0, mode="RGB"):
    folder.mkdir(parents=True, exist_ok=True)
    generator = np.random.default_rng(seed)
    for number in range(count):
        picture = Image.fromarray(generator.integers(0, 256, (*generator.integers(5, 90, 2), 3), np.uint8))
        picture.convert(mode).save(folder / f"{number}.{('JPG', 'png', 'webp', 'bmp')[number % 4]}")


@pytest.fixture
def root(tmp_path):
    for seed, name in enumerate(("cat", "dog")):
        write_pictures(tmp_path / "pets" / name, 20, seed)
    return tmp_path / "pets"


def load(root, said=None, **options):
    return load_training_data(Source(pictures=root, **options), print if said is None else said.append)


def test_pictures_are_prepared_as_for_a_prediction(root):
    data = load(root)
    assert (data.card.classes, data.card.shape) == (("cat", "dog"), (32, 32, 3))
    assert np.bincount(data.held_out.labels).tolist() == [3, 3]
    np.testing.assert_array_equal(data.everything.images[20], prepare(root / "dog" / "0.JPG", data.card))


def test_stray_files_change_nothing_and_only_the_users_own_are_named(root):
    clean, said = load(root), []
    for stray in (".DS_Store", "cat/.DS_Store", "cat/._0.JPG", "dog/Thumbs.db", "dog/notes.txt", "README.md"):
        (root / stray).write_bytes(b"\0\1")
    for stray in ("__MACOSX/cat", ".ipynb_checkpoints", "cat/@eaDir"):
        write_pictures(root / stray, 1)
    (root / "cat" / "cut.png").write_bytes((root / "cat" / "1.png").read_bytes()[:100])
    (root / "cat" / "loop").symlink_to(root / "cat")
    (root / "bird").mkdir()
    assert load(root, said).digest() == clean.digest()
    named = [line.split(": ")[0].removeprefix(f"Skipped {root}/") for line in said]
    assert named == ["cat/cut.png", "dog/notes.txt", "README.md", "bird"]


def test_subfolders_count_and_names_read_the_same_on_every_system(root):
    write_pictures(root / unicodedata.normalize("NFD", "éléphant") / "2026" / "May", 5, seed=9)
    data = load(root)
    assert data.card.classes == ("cat", "dog", "éléphant")
    assert np.bincount(data.everything.labels).tolist() == [20, 20, 5]


def test_a_copy_of_a_training_picture_is_not_held_out(root):
    for number, file in enumerate(sorted(root.glob("*/*"))[::2]):
        shutil.copy(file, file.with_stem(f"copy {number}"))
    data = load(root, held_out=20)
    assert len(data.held_out) + len(data.training_rows) == 60
    assert not set(checksums(data.held_out.images)) & set(checksums(data.everything.images[data.training_rows]))


def test_photographed_handwriting_becomes_grey_and_white_on_black(tmp_path, gallery):
    for number in range(6):
        (folder := tmp_path / f"class {number % 2}").mkdir(exist_ok=True)
        with Image.open(gallery / f"mnist-0{number}.png") as digit:
            ImageOps.colorize(digit.convert("L").resize((200, 200)), "ivory", "navy").save(folder / f"{number}.jpg")
    data = load(tmp_path, preparation="handwriting", size=28)
    assert data.card.shape == (28, 28, 1)
    assert (np.median(data.everything.images), data.everything.images.max()) == (0, 255)


@pytest.mark.parametrize(
    ("layout", "cause"),
    [
        ({}, "cannot be read"),
        ({".": 3}, "has no folders"),
        ({"cat": 3}, "at least two classes"),
        ({"cat": 0, "dog": 0}, "hold no pictures"),
        ({"cat": 1, "dog": 1}, "too few different images"),
        ({"train/cat": 3, "train/dog": 3, "Test/cat": 3}, "splits, not classes"),
    ],
)
def test_a_folder_that_cannot_train_names_the_cause(tmp_path, layout, cause):
    for seed, (folder, count) in enumerate(layout.items()):
        write_pictures(tmp_path / "root" / folder, count, seed)
    with pytest.raises(InputError, match=cause):
        load(tmp_path / "root")


def test_a_model_is_never_tested_on_pictures_that_it_trained_on(root, tmp_path, capsys):
    train(Source(pictures=root), out := tmp_path / "pets.safetensors", steps=2, **TINY)
    command = ["evaluate", "--model", str(out), "--seeds", "1", "--noise-levels", "--missing-rates", "--json"]
    assert main(command) == 1
    assert "--pictures" in capsys.readouterr().err

    write_pictures(root / "dog" / "new", 5, seed=7)
    write_pictures(tmp_path / "cars", 4, seed=8)
    assert main([*command, "--pictures", str(root), "--outliers", str(tmp_path / "cars")]) == 0
    printed = capsys.readouterr()
    scorecard = json.loads(printed.out)
    assert (scorecard["images"], scorecard["outliers"][0]["images"]) == (6 + 5, 4)
    assert "Left out 34 pictures" in printed.err
