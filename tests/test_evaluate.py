"""`ressdenet evaluate`, and its measures against values worked out by hand."""

import html
import json
import shutil
import statistics
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from ressdenet.cli import main
from ressdenet.datasets import Dataset
from ressdenet.evaluation.answers import answer_all
from ressdenet.evaluation.by_class import ClassResult, cautions
from ressdenet.evaluation.detection import detection_measures
from ressdenet.evaluation.metrics import calibration_error, reliability
from ressdenet.evaluation.scorecard import Plan, evaluate
from ressdenet.evaluation.scorecard_file import scorecards_by_weights
from ressdenet.evaluation.sets import Sets
from ressdenet.evaluation.tables import markdown_table
from ressdenet.files import CHECKPOINTS
from ressdenet.pictures.prepare import prepare
from ressdenet.settings import Settings


@pytest.fixture(scope="module")
def data(tmp_path_factory, mnist, seven):
    """26 sevens, one more than a batch, and the last one mislabelled; and some colour outliers."""
    folder = tmp_path_factory.mktemp("data")
    np.savez(folder / "mnist_test.npz", images=[prepare(seven, mnist.card)] * 26, labels=[7] * 25 + [1])
    grain = np.random.default_rng(0).integers(0, 256, (7, 40, 32, 3), np.uint8)
    np.savez(folder / "_grain$x^$_test.npz", images=grain, labels=[0] * 7)
    return folder


def test_table_2s_measures():
    measures = detection_measures(familiar=np.array([4.0, 3, 1]), outliers=np.array([2.0, 0]))
    expected = {
        "tnr_at_tpr_95": 1 / 2,
        "auroc": 5 / 6,
        "detection_accuracy": (2 / 3 + 1) / 2,
        "aupr_in": (1 + 1 + 3 / 4) / 3,
        "aupr_out": (1 + 2 / 3) / 2,
    }
    assert measures == pytest.approx({name: 100 * share for name, share in expected.items()})


def test_the_true_negative_rate_is_read_where_95_percent_of_familiar_images_pass():
    assert detection_measures(np.arange(100.0), np.arange(10.0))["tnr_at_tpr_95"] == pytest.approx(50)


@given(*[st.lists(st.integers(0, 5), min_size=1, max_size=30)] * 2)
def test_auroc_is_the_chance_of_the_right_order_with_ties_as_half(familiar, outliers):
    chance = (np.sign(np.subtract.outer(familiar, outliers)).mean() + 1) / 2
    assert detection_measures(np.array(familiar), np.array(outliers))["auroc"] == pytest.approx(100 * chance)


def test_reliability_bins():
    probabilities, labels = torch.tensor([[1, 0], [1, 0], [0.96, 0.04], [0.45, 0.55]]), torch.tensor([0, 0, 1, 1])
    assert torch.stack(reliability(probabilities, labels)).flatten().tolist() == pytest.approx(
        [0.55, 2.96 / 3, 1, 2 / 3, 1 / 4, 3 / 4]
    )
    assert calibration_error(probabilities, labels) == pytest.approx((0.45 + 0.96) / 4)


def test_repair_measures_are_those_of_the_predictions_for_each_seed(mnist, seven):
    test = Dataset(prepare(seven, mnist.card)[None], np.array([7]))
    row = evaluate(mnist, test, {}, Plan(missing_rates=[0.8], noise_levels=[], seeds=3))["conditions"][1]
    by_seed = {"psnr": [], "coverage": []}
    for seed in range(3):
        answer = mnist.predict(seven, 0.8, seed=seed)
        error = np.abs(answer.reconstruction - answer.image).astype(float)
        by_seed["psnr"].append(10 * np.log10(1 / np.mean(error**2)))
        by_seed["coverage"].append(100 * np.mean((error < 1.96 * answer.reconstruction_std)[~answer.mask]))
    for name, values in by_seed.items():
        assert row[name] == pytest.approx({"mean": statistics.mean(values), "std": statistics.stdev(values)}, abs=1e-3)


def test_each_batch_gets_its_own_damage(mnist, seven):
    errors = answer_all(mnist, np.stack([prepare(seven, mnist.card)] * 9), Settings(0.5)).squared_error
    assert len(errors.unique()) == 9


def test_the_command_gives_tables_json_and_figures(data, tmp_path, capsys):
    options = ["--data", str(data), "--seeds", "2", "--missing-rates", "0.5", "--noise-levels", "0.2"]
    assert main(["evaluate", *options, "--out", str(tmp_path / "scores")]) == 0
    tables, files = capsys.readouterr().out, {file.name: file.read_bytes() for file in (tmp_path / "scores").iterdir()}
    assert files.pop("mnist-scores.md").decode() == tables
    scorecard = json.loads(files.pop("mnist-scores.json"), parse_constant=pytest.fail)
    assert {name: content[1:4] for name, content in files.items()} == {
        f"mnist-{name}.png": b"PNG" for name in ("damage", "reliability", "outliers")
    }

    rows = {(row["missing_rate"], row["noise"], row["repair"]): row for row in scorecard["conditions"]}
    assert list(rows) == [(0, 0, True), (0.5, 0, True), (0, 0.2, True), (0.5, 0, False), (0, 0.2, False)]
    assert rows[0, 0, True]["accuracy"] == pytest.approx({"mean": 100 * 25 / 26, "std": 0}, abs=1e-3)
    assert (rows[0, 0, True]["psnr"], rows[0.5, 0, False]["coverage"]) == (None, None)
    assert rows[0.5, 0, False]["unfamiliar"]["mean"] > rows[0.5, 0, True]["unfamiliar"]["mean"]
    (grain,) = scorecard["outliers"]
    assert (grain["images"], [score["auroc"]["mean"] for score in grain["scores"].values()]) == (7, [100] * 3)
    assert "| Accuracy | 96.15 ± 0.00 | 96.15 ± 0.00 |" in " ".join(tables.split())


def test_a_limit_takes_every_class_of_a_sorted_set(shapes, mnist):
    _, test = Sets(mnist.card, shapes, 8, print).test_set("shapes")
    assert test.labels.tolist() == [0, 0, 1, 1, 2, 2, 3, 3]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--limit 0", "limit must be at least 1"),
        ("--seeds 0", "number of seeds"),
        ("--missing-rates 70", "missing rate must be"),
        ("--outliers shoes", "shoes_test.npz"),
        ("--model cifar10 --dataset mnist", "a class that the model lacks: '1'"),
    ],
)
def test_a_bad_option_is_one_sentence(data, capsys, options, cause):
    assert main(["evaluate", "--data", str(data), *options.split()]) == 1
    assert cause in capsys.readouterr().err.splitlines()[-1]


QUICKLY = ["--seeds", "1", "--noise-levels", "--missing-rates"]


def test_labels_that_count_from_1_are_refused(mnist, gallery, gallery_index, tmp_path, capsys):
    digits = [entry for entry in gallery_index["mnist"] if not entry["stranger"]]
    images = [prepare(gallery / entry["file"], mnist.card) for entry in digits]
    np.savez(tmp_path / "mnist_test.npz", images=images, labels=[(int(entry["label"]) + 1) % 10 for entry in digits])
    assert main(["evaluate", "--data", str(tmp_path), *QUICKLY]) == 1
    assert "seem to count from 1" in capsys.readouterr().err


def test_two_checkpoints_of_one_name_both_keep_their_scores(data, tmp_path):
    for name in ("mnist-threshold", "mnist-mc-dropout", "mnist-mc-dropout"):
        model = shutil.copy(CHECKPOINTS / "methods" / f"{name}.safetensors", tmp_path / "my.safetensors")
        assert (
            main(
                ["evaluate", "--model", str(model), "--data", str(data), *QUICKLY, "--outliers", "--out", str(tmp_path)]
            )
            == 0
        )
    assert [len(files) for files in scorecards_by_weights(tmp_path).values()] == [1, 1]


def test_a_large_class_cannot_hide_poor_ones():
    results = [ClassResult("many", 200, 200), ClassResult("few", 3, 0), ClassResult("none", 0, 0)]
    assert [caution.worded({}) for caution in cautions(results)] == [
        "Fewer than 10 pictures tested “few”, “none”: too few to say how well the model knows them.",
        "This model is poor: on average it gets 50% of a class right.",
    ]


@pytest.mark.parametrize("name", ["<img src=x>", "[a](b)", "*a* _b_ `c`", "a|b", "a\\|b", "&lt;", "# my_name"])
def test_names_stay_text_in_markdown(name):
    shown = MarkdownIt().enable("table").render(markdown_table([["Class"], [name]]))
    assert f"<td>{html.escape(name, quote=False)}</td>" in shown


def test_a_folder_that_takes_no_files_is_found_before_any_data_is_read(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(Path, "touch", Mock(side_effect=PermissionError(13, "Permission denied")))
    assert main(["evaluate", "--model", "mnist", "--dataset", "absent", "--out", str(tmp_path)]) == 1
    assert f"The folder {tmp_path} cannot be written: Permission denied." in capsys.readouterr().err
