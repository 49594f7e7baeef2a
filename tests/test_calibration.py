import copy
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import ressdenet
from ressdenet.calibration import calibrate
from ressdenet.calibration.thresholds import fit_confident, fit_temperatures, fit_unfamiliar
from ressdenet.card import Calibration, NoiseRule
from ressdenet.datasets import Dataset
from ressdenet.evaluation.answers import MISSING_RATES, answer_all
from ressdenet.files import CHECKPOINTS
from ressdenet.networks.classifier import Samples
from ressdenet.networks.sde import noise_level
from ressdenet.pictures.prepare import prepare
from ressdenet.prediction import NOTABLE_NATS
from ressdenet.settings import Settings
from ressdenet.uncertainty import UNFAMILIAR, summarise


def single_samples(logits, strangeness=None):
    return Samples(logits[:, None, None], torch.zeros(len(logits)) if strangeness is None else strangeness)


@pytest.fixture(scope="module")
def digits(mnist, gallery, gallery_index):
    entries = [entry for entry in gallery_index["mnist"] if not entry["stranger"]]
    images = np.stack([prepare(gallery / entry["file"], mnist.card) for entry in entries])
    return Dataset(images, np.array([int(entry["label"]) for entry in entries]))


def test_a_known_temperature_is_recovered_and_rates_lean_on_each_other():
    generator = torch.Generator().manual_seed(0)
    logits = 2 * torch.randn(5000, 4, generator=generator)
    labels = torch.multinomial(logits.softmax(1), 1, generator=generator)[:, 0]
    assert fit_temperatures({0: single_samples(1.7 * logits)}, labels) == pytest.approx([1.7], abs=0.08)
    hot, cold = fit_temperatures({0: single_samples(2 * logits), 0.9: single_samples(logits)}, labels)
    assert (hot, cold) == pytest.approx((1.75, 1.25), abs=0.12)


def test_a_few_lucky_images_do_not_sharpen_the_probabilities():
    all_right = single_samples(torch.tensor([[2.0, 0.0]] * 40))
    assert fit_temperatures({0: all_right}, torch.zeros(40, dtype=torch.long)) == (1.0,)


def test_unfamiliar_thresholds_are_quantiles_that_keep_above_the_floor_and_never_fall():
    by_rate = [torch.linspace(0, top, 101) for top in (0.04, 0.4, 0.2, 0.8)]
    assert fit_unfamiliar(by_rate, false_alarms=0.25, lowest=0.1) == pytest.approx((0.1, 0.3, 0.3, 0.6))


@pytest.mark.parametrize(
    ("share", "wrong", "threshold"),
    [(0.4, 0, 0.9), (0.8, 0, 0.85), (1.0, 0, 0.75), (1.0, 10, 0.76)],
    ids=["already met", "lowered", "lowered further", "stopped by errors"],
)
def test_the_confident_threshold_is_lowered_only_while_it_stays_reliable(share, wrong, threshold):
    sure = torch.tensor([0.99] * 50 + [0.855] * 35 + [0.755] * 15)
    labels = torch.tensor([0] * (100 - wrong) + [1] * wrong)
    group = single_samples(torch.stack([sure, 1 - sure], 1).log())
    assert fit_confident({0.0: group}, labels, Calibration(), share) == threshold


def test_a_calibrated_model_keeps_to_its_false_alarms(mnist, digits):
    model = copy.deepcopy(mnist)
    model.card = replace(model.card, calibration=calibrate(model, digits, 0.2, confident_share=0.9, lowest_threshold=0))
    answers = (answer_all(model, digits.images, Settings(rate, trajectories=10)) for rate in MISSING_RATES)
    assert 0.1 < max((answer.verdicts == UNFAMILIAR).float().mean() for answer in answers) <= 0.2 + 1 / len(digits)


def test_every_image_is_answered_in_order_across_batches(mnist, digits):
    answers = answer_all(mnist, digits.images, Settings(trajectories=64))
    assert answers.probabilities.argmax(1).tolist() == digits.labels.tolist()


@given(st.floats(-30, 30), st.floats(0, 1, width=32), st.floats(0.4, 1))
def test_the_noise_jumps_exactly_where_the_verdict_turns(logit, threshold, split_level):
    logits = torch.tensor([logit, logit + 0.5])
    calibration = Calibration(unfamiliar_above=(threshold,), noise_rule=NoiseRule(1, 0, split_level))
    levels = noise_level(logits, Settings().solver(calibration, [0, 0]))
    verdicts = summarise(single_samples(torch.zeros(2, 3), logits.sigmoid()), calibration, torch.zeros(2)).verdicts
    for level, verdict in zip(levels, verdicts, strict=True):
        assert split_level - 1e-6 <= level <= 1 if verdict == UNFAMILIAR else 0 <= level <= 0.2 + 1e-6
    assert levels[0] <= levels[1]


@pytest.mark.parametrize("rate", [0, 0.5, 0.9])
def test_a_bundled_models_trajectories_split_just_when_it_says_unfamiliar(model, gallery, gallery_index, rate):
    entries = gallery_index[model.card.name] + gallery_index["photos"]
    answers = model.predict_many([gallery / entry["file"] for entry in entries], missing_rate=rate)
    assert {(each.verdict == "unfamiliar", each.epistemic > NOTABLE_NATS) for each in answers} == {
        (True, True),
        (False, False),
    }


def test_the_papers_networks_keep_the_papers_rule(digits):
    model = ressdenet.load(CHECKPOINTS / "methods" / "mnist-sde-net.safetensors")
    assert calibrate(model, digits[:4], 0.1, 0.8).noise_rule is None
