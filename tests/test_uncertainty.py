import math

import pytest
import torch

from ressdenet.card import Calibration, NoiseRule
from ressdenet.evaluation.metrics import accuracy, calibration_error, negative_log_likelihood
from ressdenet.networks.classifier import Samples
from ressdenet.prediction import VERDICTS
from ressdenet.uncertainty import summarise


@pytest.mark.parametrize(
    ("trajectories", "strangeness", "missing", "aleatoric", "epistemic", "verdict"),
    [
        ([[1, 0], [1, 0]], 0.0, 0.5, 0, 0, "confident"),
        ([[0.5, 0.5], [0.5, 0.5]], 0.0, 0.5, math.log(2), 0, "ambiguous"),
        ([[1, 0], [0, 1]], 0.9, 0.5, 0, math.log(2), "unfamiliar"),
        ([[1, 0], [1, 0]], 0.9, 0.5, 0, 0, "unfamiliar"),
        ([[1, 0], [1, 0]], 0.0, 1.0, 0, 0, "ambiguous"),
    ],
)
def test_summary(trajectories, strangeness, missing, aleatoric, epistemic, verdict):
    samples = Samples(torch.tensor(trajectories).log()[None, :, None], torch.tensor([strangeness]))
    summary = summarise(samples, Calibration(), torch.tensor([missing]))
    assert (summary.aleatoric.item(), summary.epistemic.item()) == pytest.approx((aleatoric, epistemic), abs=1e-6)
    assert VERDICTS[summary.verdicts.item()] == verdict


def test_the_calibration_follows_the_missing_share():
    calibration = Calibration(missing_rates=(0, 0.8), temperatures=(1, 3), unfamiliar_above=(0.1, 0.3))
    samples = Samples(torch.tensor([1.0, 0]).expand(3, 1, 1, 2), torch.full((3,), 0.25))
    summary = summarise(samples, calibration, torch.tensor([0, 0.4, 0.9]))
    torch.testing.assert_close(summary.probabilities[:, 0], torch.tensor([1, 1 / 2, 1 / 3]).sigmoid())
    assert summary.unfamiliar_above.tolist() == pytest.approx([0.1, 0.2, 0.3])
    assert [VERDICTS[verdict] for verdict in summary.verdicts] == ["unfamiliar", "unfamiliar", "ambiguous"]


def test_under_a_noise_rule_only_a_familiar_answer_is_softened():
    calibration = Calibration(temperatures=(2,), noise_rule=NoiseRule(1, 0, 1))
    samples = Samples(torch.tensor([1.0, 0]).expand(2, 1, 1, 2), torch.tensor([0.4, 0.6]))
    summary = summarise(samples, calibration, torch.zeros(2))
    torch.testing.assert_close(summary.probabilities[:, 0], torch.tensor([1 / 2, 1]).sigmoid())


PROBABILITIES, LABELS = torch.tensor([[0.9, 0.1], [0.9, 0.1], [0.3, 0.7], [0.0, 1.0]]), torch.tensor([0, 1, 1, 1])


def test_accuracy():
    assert accuracy(PROBABILITIES, LABELS) == 0.75


def test_calibration_error_nets_gaps_within_a_bin_only():
    assert calibration_error(PROBABILITIES, LABELS) == pytest.approx((abs(1.8 - 1) + abs(0.7 - 1) + 0) / 4)


def test_negative_log_likelihood_is_finite_at_zero():
    assert negative_log_likelihood(PROBABILITIES, LABELS) == pytest.approx(-math.log(0.9 * 0.1 * 0.7) / 4)
    assert math.isfinite(negative_log_likelihood(PROBABILITIES, 1 - LABELS))
