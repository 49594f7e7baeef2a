"""Training on, and testing with, a user's own pictures."""

import json
import re
import shutil
import sys
import unicodedata
import zipfile

import numpy as np
import pytest
from PIL import Image, ImageOps

import ressdenet
from app.state.loading import load_catalogue
from benchmarks.harness import REPOSITORY
from ressdenet import InputError
from ressdenet.cli import main
from ressdenet.datasets.copies import checksums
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
    named = [line.split(": ")[0].removeprefix(f"Skipped {root}/") for line in said if line.startswith("Skipped")]
    assert named == ["README.md", "cat/cut.png", "dog/notes.txt", "Skipped the class 'bird'"]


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
        ({"train": 3, "Test": 3}, "are splits, but hold no folder for each class"),
        ({"a/cat": 3, "a/dog": 3, "b/cat": 3, "b/dog": 3}, "none is named for training"),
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


def write_layout(root, counts):
    for seed, (folder, count) in enumerate(counts.items()):
        write_pictures(root / folder, count, seed)
    return root


def counted(classes):
    return {name: len(files) for name, files in classes.items()}


def split(training, test):
    return {f"{training}/cat": 5, f"{training}/dog": 4, f"{test}/cat": 2, f"{test}/dog": 1}


@pytest.mark.parametrize(
    "counts",
    [
        split("training_set", "test_set"),
        split("seg_train/seg_train", "seg_test/seg_test") | {"seg_pred/seg_pred": 3},
        split("archive/Training", "archive/Validation"),
        split("Übung", "Prüfung"),
        split("训练集", "测试集"),
        {"cat/train": 5, "dog/train": 4, "cat/test": 2, "dog/test": 1},
        split("train", "test") | {"train/cat": 3, "val/cat": 2},
    ],
    ids=lambda counts: " ".join(counts),
)
@pytest.mark.parametrize("zipped", [False, True])
def test_splits_are_found_by_their_structure(tmp_path, counts, zipped):
    root = write_layout(tmp_path / "root", counts)
    layout = Source(pictures=shutil.make_archive(root, "zip", root) if zipped else root).layout(print)
    assert (counted(layout.training), counted(layout.test)) == ({"cat": 5, "dog": 4}, {"cat": 2, "dog": 1})


@pytest.mark.parametrize(
    ("counts", "classes"),
    [
        ({"Cat": 1, "cat": 3, "cat ": 1, "dog": 2}, {"cat": 5, "dog": 2}),
        ({"A": 1, "a": 2}, {"A": 1, "a": 2}),
        ({"cat": 3, "dog": 2, "pets copy/cat": 3, "pets copy/dog": 2}, {"cat": 3, "dog": 2, "pets copy": 0}),
        ({"cat": 3, "dog": 2, "cat/backup/pets/cat": 3, "cat/backup/pets/dog": 2}, {"cat": 3, "dog": 2}),
        ({"train/steam": 1, "train/diesel": 2, "car": 2}, {"car": 2, "train": 3}),
        ({"cat/tabby": 1, "cat/black": 1, "dog/pug": 2, "dog/collie": 1}, {"cat": 2, "dog": 3}),
    ],
)
def test_each_class_is_counted_once(tmp_path, counts, classes):
    if sys.platform != "linux" and len({name.lower() for name in counts}) < len(counts):
        pytest.skip("needs folders whose names differ only in case")
    layout = Source(pictures=write_layout(tmp_path, counts)).layout(print)
    assert (counted(layout.training), layout.test) == (classes, {})


def test_a_link_to_a_class_is_no_class_and_the_counts_are_told(root):
    (root / "best cats").symlink_to(root / "cat")
    said = []
    assert load(root, said).card.classes == ("cat", "dog")
    assert said == [
        f"Skipped {root / 'best cats'}: It is a link to {root / 'cat'}.",
        "2 classes: 'cat' (20), 'dog' (20).",
    ]


def test_no_splits_keeps_the_top_folders_as_classes(tmp_path):
    assert load(write_layout(tmp_path, split("in", "out")), splits=False).card.classes == ("in", "out")


def test_a_zip_gives_what_its_folder_gives(root, tmp_path):
    with zipfile.ZipFile(tmp_path / "pets.zip", "w") as archive:
        for file in root.glob("*/*"):
            archive.write(file, file.relative_to(tmp_path))
        archive.writestr("__MACOSX/pets/cat/._0.JPG", "")
    assert load(tmp_path / "pets.zip").digest() == load(root).digest()
    (tmp_path / "cut.zip").write_bytes((tmp_path / "pets.zip").read_bytes()[:999])
    with pytest.raises(InputError, match="nor a whole zip"):
        load(tmp_path / "cut.zip")


def test_pictures_saved_again_as_jpeg_neither_calibrate_nor_test(gallery, tmp_path, capsys):
    for number, file in enumerate(sorted(gallery.glob("cifar10-*"))[:12]):
        for folder, name in (("train", "a.png"), ("train", "b.jpg"), ("test", "c.jpg")):
            if number < 10 or name == "a.png" or folder == "test":
                (path := tmp_path / "set" / folder / f"class {number % 2}").mkdir(parents=True, exist_ok=True)
                Image.open(file).convert("RGB").save(path / f"{number}{name}")
    write_pictures(tmp_path / "set" / "train" / "class 0", 12)
    data = load(tmp_path / "set", held_out=16)
    flat = data.everything.images.reshape(len(data.everything), -1).astype(float)
    for image in data.held_out.images:
        assert np.abs(flat[data.training_rows] - image.ravel()).mean(1).min() > 15

    train(Source(pictures=tmp_path / "set", held_out=16), out := tmp_path / "m.safetensors", steps=2, **TINY)
    assert main(["evaluate", "--model", str(out), "--seeds", "1", "--noise-levels", "--missing-rates"]) == 0
    assert int(re.search(r"Left out (\d+) pictures", capsys.readouterr().err)[1]) >= 6


def test_tiny_classes_are_reported_one_by_one(tmp_path):
    said, root = [], write_layout(tmp_path / "set", {"many": 60, "few": 3, "one": 1})
    train(Source(pictures=root), tmp_path / "m", steps=2, say=said.append, **TINY)
    assert any("'few' 0 of 0" in line for line in said)
    assert any("“few”" in line and "“one”: too few" in line for line in said)


def test_the_page_browses_the_test_split_and_a_space_gets_pictures_only_when_asked(tmp_path):
    root = write_layout(tmp_path / "set", split("train", "test") | {"train/cat": 20, "train/dog": 20})
    train(Source(pictures=root), out := str(tmp_path / "pets.safetensors"), steps=2, **TINY)
    assert load_catalogue([out]).test_sizes == {"pets": 3}
    evaluate = [
        "evaluate",
        "--model",
        out,
        "--seeds",
        "1",
        "--noise-levels",
        "--missing-rates",
        "--out",
        str(tmp_path / "s"),
    ]
    assert main([*evaluate, "--outliers", str(root / "test" / "cat")]) == 0

    old = str(REPOSITORY / "tests" / "checkpoints" / "version-2.safetensors")
    for name, options, galleries in (("plain", [], 0), ("with", ["--with-pictures"], 2)):
        space = tmp_path / name
        assert main(["space", str(space), "--model", out, old, "--scores", str(tmp_path / "s"), *options]) == 0
        sidecars = [np.load(path) for path in space.rglob("*.npz")]
        assert [(len(each["checksums"]), len(each["sketches"]), str(each["test_folder"])) for each in sidecars] == [
            (0, 0, "")
        ] * galleries
        published = [str(next(space.glob(f"checkpoints/{n}/*.safetensors"))) for n in (1, 2)]
        assert [
            (card.examples, card.trained_checksums) for card in (ressdenet.load(each).card for each in published)
        ] == [((), ())] * 2
        (scorecard,) = load_catalogue(published, space / "scores").offer("pets").scorecards
        assert scorecard["outliers"][0]["name"] == "cat"
