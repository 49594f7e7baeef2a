"""What the page's pictures, charts and sentences say of a prediction."""

import base64
from dataclasses import replace

import numpy as np
import pytest

from app.frames import answer, panels
from ressdenet.views import painting, sentences


@pytest.fixture(scope="module")
def split(mnist, seven):
    """Four trajectories: two end sure of 3, one leans to 5, one is sure of 8."""
    paths = np.zeros((4, 2, 10), np.float32)
    paths[:, 0] = 0.1
    paths[[0, 1, 2, 2, 3], 1, [3, 3, 5, 8, 8]] = [1, 1, 0.75, 0.25, 1]
    prediction = mnist.predict(seven, 0.5)
    return replace(prediction, paths=paths, probabilities=paths[:, 1].mean(0), label="3", verdict="ambiguous")


def test_the_histogram_counts_trajectories_for_the_two_leading_classes(split):
    leader, leader_labels, leader_title, runner_up, runner_up_labels, runner_up_title = answer.histogram(split)["data"]
    assert leader["y"] == [1, 0, 0, 0, 0, 0, 0, 0, 0, 1]
    assert (leader_labels["text"], leader_title["text"]) == (["2", "2"], ["class “3”"])
    assert runner_up["y"] == [1, 0, 0.5, 0, 0, 0, 0, 0, 0, 0.5]
    assert (runner_up_labels["text"], runner_up_title["text"]) == (["2", "1", "1"], ["class “8”"])


def test_a_class_has_one_colour_in_every_chart(split):
    bars = answer.classes(split)["data"][0]["marker"]["color"]
    leader, runner_up = (trace for trace in answer.histogram(split)["data"] if trace["type"] == "bar")
    assert [leader["marker"]["color"], runner_up["marker"]["color"]] == [bars[3], bars[8]]
    lines = {trace["line"]["color"]: trace["y"] for trace in answer.paths(split)["data"]}
    assert lines == {bars[3]: [0.1, 1, None] * 2, bars[8]: [0.1, 0, None], bars[5]: [0.1, 0, None]}


def test_class_names_stay_text_in_charts(split):
    marked_up = replace(split, card=replace(split.card, classes=tuple(f"<i>{n}" for n in range(10))))
    assert "<i>" not in str(answer.charts(marked_up))


def test_of_many_classes_the_likeliest_ten_get_a_bar_and_long_names_lose_their_middle(split):
    names = tuple(f"a very long name for class {number}" for number in range(30))
    mean = np.arange(30, dtype=np.float32) / 435
    many = replace(split, card=replace(split.card, classes=names), probabilities=mean, paths=np.tile(mean, (4, 2, 1)))
    chart = answer.classes(many)
    assert chart["layout"]["yaxis"]["ticktext"] == [f"a very …lass {number}" for number in range(20, 30)]
    assert chart["data"][0]["x"] == pytest.approx(mean[20:], abs=1e-3)
    assert chart["layout"]["xaxis"]["title"]["text"] == "top 10 of 30 classes"


def test_an_oblong_picture_is_not_stretched():
    panel = panels.encode(np.zeros((2, 4, 4), np.uint8))
    alpha = np.frombuffer(base64.b64decode(panel["rgba"]), np.uint8).reshape(panel["height"], panel["width"], 4)[..., 3]
    assert alpha.tolist() == [[255] * 4, [0] * 4, [0] * 4, [255] * 4]


def test_only_missing_pixels_are_transparent(split):
    painted = painting.paint(split)
    np.testing.assert_array_equal(painted["damaged"][..., 3] == 255, split.mask)
    assert painted["reconstruction"][..., 3].min() == 255


@pytest.mark.parametrize(
    ("changes", "sentence"),
    [
        ({}, "It could be “3” (50%) or “8” (31%): the evidence is too thin to be sure."),
        ({"verdict": "confident"}, "The model says “3” (50%); 2 of 4 trajectories agree."),
        ({"verdict": "unfamiliar"}, "This looks unlike the training pictures: do not trust the guess, “3” (50%)."),
        ({"mask": np.zeros((28, 28), bool)}, "No pixel is left, so “3” (50%) is a blind guess."),
    ],
)
def test_the_sentence(split, changes, sentence):
    assert sentences.describe(replace(split, **changes))["sentence"] == sentence


@pytest.mark.parametrize(
    ("probability", "text"), [(1.0, ">99%"), (0.9396, "94%"), (0.8996, "89.9%"), (0.9, "90%"), (0.004, "<1%")]
)
def test_percentages_round_but_never_to_certainty_or_up_to_the_threshold(probability, text):
    assert sentences.percent(probability, 0.9) == text


def test_a_meters_caption_follows_its_value(mnist, seven, gallery):
    sure, strange = (sentences.describe(mnist.predict(file)) for file in (seven, gallery / "fashion-00.png"))
    assert (sure["epistemic-note"][:4], sure["aleatoric-note"][:4]) == ("Low:", "Low:")
    assert "trajectories disagree" in strange["epistemic-note"]


@pytest.mark.parametrize(
    ("repair", "verdict", "blames_the_holes"),
    [(False, "unfamiliar", True), (False, "confident", False), (True, "unfamiliar", False)],
)
def test_holes_are_blamed_only_for_an_unrepaired_stranger(split, repair, verdict, blames_the_holes):
    other = replace(split, verdict=verdict, settings=replace(split.settings, repair=repair))
    assert ("Unrepaired holes" in sentences.describe_other_repair(other)["reason"]) == blames_the_holes
