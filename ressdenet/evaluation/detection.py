"""The paper's Table 2: how well a score tells familiar images, the positive class, from outliers."""

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import auc, average_precision_score, roc_curve

from .answers import Answers

Scores = NDArray[np.floating]  # (N,), higher for the more familiar


def familiarity(answers: Answers) -> dict[str, Scores]:
    """The paper's score comes first."""
    return {
        "largest_probability": answers.probabilities.amax(1).numpy(),
        "mutual_information": -answers.epistemic.numpy(),
        "strangeness": -answers.samples.strangeness.numpy(),
    }


def roc(familiar: Scores, outliers: Scores) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """False and true positive rates, at every threshold."""
    false_positives, true_positives, _ = roc_curve(*_pooled(familiar, outliers), drop_intermediate=False)
    return false_positives, true_positives


def detection_measures(familiar: Scores, outliers: Scores) -> dict[str, float]:
    """Each in percent."""
    is_familiar, scores = _pooled(familiar, outliers)
    false_positives, true_positives = roc(familiar, outliers)
    shares = {
        "tnr_at_tpr_95": 1 - false_positives[true_positives >= 0.95][0],
        "auroc": auc(false_positives, true_positives),
        "detection_accuracy": (true_positives + 1 - false_positives).max() / 2,
        "aupr_in": average_precision_score(is_familiar, scores),
        "aupr_out": average_precision_score(~is_familiar, -scores),
    }
    return {name: 100 * float(share) for name, share in shares.items()}


def _pooled(familiar: Scores, outliers: Scores) -> tuple[NDArray[np.bool_], Scores]:
    scores = np.concatenate([familiar, outliers])
    return np.arange(len(scores)) < len(familiar), scores
