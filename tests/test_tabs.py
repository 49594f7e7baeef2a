"""What Python computes for the erasers, the solver's controls and the tabs of step 4."""

import json
import shutil
from collections import Counter

import numpy as np
import pytest

import ressdenet
from app.frames import animate, results
from app.frames.compare import METHODS, method_files
from app.frames.frame import draw_frame
from app.frames.parts import part_keys, part_named
from app.frames.scene import Scene
from app.state.loading import load_catalogue
from app.state.scorecards import BUNDLED_SCORES, scorecards_of
from app.state.view_state import ViewState
from ressdenet.files import CHECKPOINTS


@pytest.fixture(scope="module")
def scene(catalogue):
    def make(picture="9", model="mnist", **controls):
        return Scene(catalogue, ViewState(model, picture, **controls))

    return make


def draw_part(scene, name):
    return part_named(scene, name).drawn(scene.catalogue)


def parts(scene, prefix):
    return [draw_part(scene, name) for name in part_keys(scene) if name.startswith(prefix)]


def test_no_diffusion_is_an_ode_and_more_spreads_the_trajectories(scene):
    spreads = [scene(missing=88, diffusion=scale).predict().trajectory_probabilities[:, 4].std() for scale in (0, 1, 4)]
    assert spreads[0] < 1e-6 < spreads[1] < spreads[2] / 2


def test_more_steps_converge_on_the_odes_solution(scene):
    answers = {steps: scene(missing=88, diffusion=0, trajectories=1, steps=steps).predict() for steps in (2, 16, 64)}
    assert answers[16].paths.shape == (1, 17, 10)
    coarse, fine = (abs(answers[steps].probabilities - answers[64].probabilities).max() for steps in (2, 16))
    assert fine < coarse / 3


@pytest.mark.parametrize(
    ("pattern", "gone", "kept", "share"),
    [("block", (14, 14), (2, 14), 0.18), ("half", (14, 0), (13, 0), 0.5), ("lines", (2, 5), (4, 5), 0.5)],
)
def test_patterns(scene, pattern, gone, kept, share):
    mask = scene(missing=0, pattern=pattern).predict().mask
    assert (mask[gone], mask[kept], 1 - mask.mean()) == (False, True, pytest.approx(share, abs=0.01))


@pytest.mark.parametrize(("model", "side"), [("mnist", 28), ("svhn", 32)])
def test_the_brush_erases_the_same_place_at_any_size_and_only_while_it_is_chosen(scene, model, side):
    top_right = "000000ff" * 16 + "00000000" * 16
    expected = np.ones((side, side), bool)
    expected[: side // 2, side * 3 // 4 :] = False
    np.testing.assert_array_equal(
        scene(model=model, missing=0, pattern="brush", erased=top_right).predict().mask, expected
    )
    assert not scene(model=model, missing=0, erased=top_right).is_damaged


def test_a_sure_trajectory_ends_at_its_class_on_the_map(scene):
    prediction = (boot := scene("18", missing=0)).predict()
    play = animate.draw(boot, prediction)
    places = np.array([each["place"] for each in play["classes"]])
    ends = np.array([line[-1] for lines in play["lines"].values() for line in lines])
    nearest = np.linalg.norm(ends[:, None] - places, axis=2).argmin(1)
    is_at_a_class = np.linalg.norm(ends - places[nearest], axis=1) < 0.01 * np.linalg.norm(places[0])
    leading, is_sure = prediction.trajectory_probabilities.argmax(1), prediction.trajectory_probabilities.max(1) > 0.999
    assert is_sure.sum() > 16
    assert Counter(leading[is_sure]) <= Counter(nearest[is_at_a_class]) <= Counter(leading)
    assert play["steps"][0]["histogram"]["data"][1]["text"][0] == "64"  # all start as one


@pytest.mark.parametrize(
    ("over", "level", "ends"),
    [("missing", 90, (0, 100)), ("noise", 0.2, (0, 0.3)), ("rotation", 45, (-180, 180)), ("blur", 2, (0, 5))],
)
def test_each_point_of_the_sweep_is_the_sliders_answer_there(scene, over, level, ends):
    settings = {"seed": 4, "noise": 0.1, "trajectories": 70, "steps": 2, "tab": "sweep", "over": over}
    points = {point["level"]: point for point in parts(scene(**settings), "sweep")}
    assert (min(points), max(points)) == ends
    there = scene(**settings | {over: level})
    p = there.predict()
    assert points[level] == draw_frame(there)["sweep"]["point"]
    assert points[level]["heights"] == [p.confidence, p.aleatoric, p.epistemic]


def test_a_part_is_the_same_only_for_views_that_give_the_same_answer(scene):
    few = {"tab": "sweep", "trajectories": 2}
    first = part_named(scene(**few), "sweep-50")
    assert part_named(scene(**few, missing=5, lesson="2", probe_x=0), "sweep-50") == first
    for other in (scene("3", **few), scene(**few, seed=1), scene(**few, pattern="half"), scene(**few, rotation=20)):
        assert draw_part(other, "sweep-50") != draw_part(scene(**few), "sweep-50")
        assert part_keys(other)["sweep-50"] != part_keys(scene(**few))["sweep-50"]


def test_the_reliability_diagram_is_of_the_nearest_measured_rate(scene):
    rows = json.loads((BUNDLED_SCORES / "accuracy" / "mnist-scores.json").read_text())["conditions"]
    for missing, row in ((3, rows[0]), (100, rows[-1])):
        _, ours = results.draw(scene(missing=missing))["reliability"]["chart"]["data"]
        assert ours["y"] == pytest.approx(row["reliability"]["accuracy"], abs=1e-3)
        assert ours["x"] == pytest.approx(row["reliability"]["confidence"], abs=1e-3)


def test_every_method_sees_the_same_repaired_picture(scene):
    shown = scene(missing=60, noise=0.1, seed=7, trajectories=2)
    for path in method_files("mnist"):
        theirs = shown.predict(ressdenet.load(path))
        np.testing.assert_allclose(theirs.reconstruction, shown.predict().reconstruction, atol=1e-5)


@pytest.mark.parametrize(("model", "methods"), [("mnist", 10), ("svhn", 10), ("cifar10", 4)])
def test_each_compared_method_shows_its_accuracy_and_budget(scene, model, methods):
    shown = scene(model=model, trajectories=10, tab="compare")
    ours, *others = entries = [draw_frame(shown)["compare"]["entry"], *parts(shown, "compare")]
    assert len(entries) >= methods
    assert "000 × 512" in ours["budget"]
    assert all(entry["accuracy"].endswith("%") and entry["budget"].endswith("00 × 128 images") for entry in others)
    assert {sum(entry["counts"]) for entry in entries} <= {1, 5, 10}


def test_the_shipped_methods_are_small_and_were_measured_at_98_percent_on_mnist():
    assert sum(path.stat().st_size for path in [*CHECKPOINTS.glob("*.safetensors"), *METHODS.iterdir()]) < 60e6
    for path in method_files("mnist"):
        (scorecard,) = scorecards_of(ressdenet.load(path))
        assert scorecard["images"] == 10_000
        assert scorecard["conditions"][0]["accuracy"]["mean"] >= 98


@pytest.mark.parametrize(("dataset", "least"), [("svhn", 90), ("cifar10", 68)])
def test_the_papers_own_network_was_measured_to_work(dataset, least):
    (scorecard,) = scorecards_of(ressdenet.load(METHODS / f"{dataset}-basic24.safetensors"))
    assert scorecard["conditions"][0]["accuracy"]["mean"] >= least


def test_the_results_are_the_files_figures(model, scene):
    name = model.card.name
    shown = results.draw(scene(model=name))
    accuracy = json.loads((BUNDLED_SCORES / "accuracy" / f"{name}-scores.json").read_text())
    unrepaired, papers, ours, _ = shown["accuracy"]["chart"]["data"]
    assert ours["y"] == pytest.approx([row["accuracy"]["mean"] for row in accuracy["conditions"]], abs=1e-3)
    assert unrepaired["y"][-1] < papers["y"][-1] < ours["y"][-1]
    for row in accuracy["outliers"]:
        at_zero, at_usual, at_one = (
            results.draw(scene(model=name, strangers=row["name"], threshold=each))["detection"]["strangers"]
            for each in (0, None, 1)
        )
        assert (at_zero, at_one) == ("100.0%", "0.0%")
        assert float(at_usual[:-1]) == pytest.approx(row["unfamiliar"]["mean"], abs=0.6)


@pytest.fixture
def two_of_one_name(tmp_path):
    """Two checkpoints called my.safetensors, and a folder with scores of the first."""
    paths = []
    for name in ("mnist-bbp", "mnist-threshold"):
        (tmp_path / name).mkdir()
        paths.append(str(shutil.copy(METHODS / f"{name}.safetensors", tmp_path / name / "my.safetensors")))
    return paths, tmp_path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_checkpoint_gets_the_scores_of_its_weights_however_they_were_saved(two_of_one_name, encoding):
    paths, folder = two_of_one_name
    text = (BUNDLED_SCORES / "methods" / "mnist-bbp-scores.json").read_text()
    (folder / "my-scores.json").write_text(text, encoding)
    offered = load_catalogue(paths, folder)
    assert [len(offered.offer(name).scorecards) for name in ("my", "my-2")] == [1, 0]
    assert "were not measured" in results.draw(Scene(offered, ViewState("my-2")))["absent"]


@pytest.mark.parametrize("content", ["", "[]", '{"images": 3}', None])
def test_bad_scores_stop_the_start_with_their_cause(two_of_one_name, content):
    paths, folder = two_of_one_name
    if content is None:
        shutil.copy(BUNDLED_SCORES / "accuracy" / "svhn-scores.json", folder / "my-scores.json")
    else:
        (folder / "my-scores.json").write_text(content)
    with pytest.raises(ressdenet.InputError, match="has no scores of" if content is None else "not a whole file"):
        load_catalogue(paths, folder)


def test_compare_says_who_is_left_out_and_why(two_of_one_name):
    shown = Scene(load_catalogue(two_of_one_name[0][:1]), ViewState("cifar10", tab="compare"))
    assert draw_frame(shown)["compare"]["leftOut"] == (
        "Photos is left out, because it reads pictures of another size or colour. "
        "my is left out, because it knows other classes or other data."
    )
