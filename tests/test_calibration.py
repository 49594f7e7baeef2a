import copy
from dataclasses import replace

import numpy as np
import pytest
import torch

from ressdenet.calibration import calibrate, fit_confident, fit_temperatures, fit_unfamiliar
from ressdenet.card import Calibration
from ressdenet.datasets import Dataset
from ressdenet.evaluation.answers import MISSING_RATES, answer_all
from ressdenet.networks.classifier import Samples
from ressdenet.pictures.prepare import prepare
from ressdenet.settings import Settings
from ressdenet.uncertainty import UNFAMILIAR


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
