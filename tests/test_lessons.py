"""Each lesson shows what its text says, with the shipped checkpoints."""

import numpy as np
import pytest
from scipy.ndimage import binary_dilation

from app.frames import compare
from app.frames.scene import Scene
from app.state.lessons import LESSONS
from ressdenet.paper.published import TITLES
from ressdenet.views.marks import counts


@pytest.fixture(scope="module")
def scenes(catalogue):
    return {lesson.title: Scene(catalogue, lesson.view) for lesson in LESSONS.values()}


def answer(prediction):
    return prediction.label, prediction.verdict


def test_pixels_vanish_and_the_digit_survives(scenes):
    p = scenes["Vanishing pixels"].predict()
    assert p.mask.mean() == pytest.approx(1 / 5, abs=0.03)
    assert answer(p) == ("2", "confident")
    assert set(p.trajectory_probabilities.argmax(1)) == {2}
    near_the_stroke = binary_dilation(p.image[..., 0] > 0.1, iterations=3)
    assert near_the_stroke[p.reconstruction_std[..., 0] > 0.1].mean() > 0.95


def test_repair_matters(scenes):
    scene = scenes["Why repair"]
    assert scene.predict().mask.mean() == pytest.approx(1 / 2, abs=0.04)
    assert scene.predict().verdict == "unfamiliar"
    assert answer(scene.predict(repair=True)) == ("2", "confident")
    assert "taught to distrust pixel noise" in LESSONS["2"].answer


def test_the_ambiguous_digit_makes_a_bump_until_it_gets_more_pixels(scenes):
    scene = scenes["An ambiguous digit"]
    p = scene.predict()
    assert (p.verdict, sorted(p.ranking[:2])) == ("ambiguous", [4, 9])
    assert counts(p, 4)[2:8].sum() == counts(p, 9)[2:8].sum() == 64
    assert p.aleatoric > 20 * p.epistemic
    ink = p.image[..., 0] > 0.5
    top = ink.any(1).argmax()
    assert (ink & p.mask)[top : top + 2, 14:].sum() == 0
    assert answer(scene.predict(missing_rate=0.7)) == ("9", "confident")
    past_its_point = scene.predict(missing_rate=0.9)  # docs/teaching.md warns of this
    assert (past_its_point.label, past_its_point.confidence > 0.8) == ("4", True)


def test_the_stranger_splits_the_sde_and_fools_the_plain_network(scenes):
    scene = scenes["A stranger"]
    p = scene.predict()
    assert "sneaker" in scene.t.word(scene.caption)
    assert (p.verdict, p.mask.all()) == ("unfamiliar", True)
    assert (p.trajectory_probabilities.max(1) > 0.9).mean() > 0.85
    assert p.epistemic > 10 * p.aleatoric
    entries = [compare.rival_entry(scene, number) for number in range(len(compare.rivals(scene)))]
    verdicts = {entry["title"]: entry["verdict"] for entry in entries}
    assert verdicts[TITLES["threshold"]] == "confident"


def test_noise_is_strange_only_without_repair(scenes):
    scene = scenes["Noise"]
    p = scene.predict()
    assert (*answer(p), p.mask.all()) == ("7", "confident", True)
    assert np.square(p.reconstruction - p.image).mean() < np.square(p.damaged - p.image).mean() / 5
    assert scene.predict(repair=False).verdict == "unfamiliar"


def test_the_rocket_is_a_sure_ship(scenes):
    scene = scenes["Sure and wrong"]
    p = scene.predict()
    assert "rocket" in scene.t.word(scene.caption)
    assert answer(p) == ("ship", "confident")
    assert p.strangeness < 0.05


def test_the_turned_nine_is_a_sure_six(scenes):
    scene = scenes["A turned digit"]
    assert (scene.predict(rotation=0).label, answer(scene.predict())) == ("9", ("6", "confident"))
    assert scene.predict(rotation=90).verdict == "unfamiliar"
