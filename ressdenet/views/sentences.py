"""A prediction in plain words."""

import math

import numpy as np

from ..prediction import Prediction
from .language import ENGLISH, Language

WORTH_NAMING = 0.05  # a runner-up below this probability is not mentioned


def percent(probability: float) -> str:
    """Never rounds to certainty, and never up across the "confident" threshold."""
    if probability > 0.99:
        return ">99%"
    return f"{math.floor(100 * probability)}%" if probability >= 0.01 else "<1%"


def describe(prediction: Prediction, t: Language = ENGLISH) -> dict[str, str]:
    """The result's texts, by the name of the element that shows each."""
    settings, card, mask = prediction.settings, prediction.card, prediction.mask
    threshold = f"{prediction.unfamiliar_above:.2f}"

    def nats(value: float) -> str:
        return t("{value} of {most} nats", value=f"{value:.2f}", most=f"{card.most_entropy:.2f}")

    if prediction.paths.shape[1] == 1:
        method = t("No SDE here: a “trajectory” is a sample.")
        scale = t("1 − top probability. Unfamiliar above {threshold}.", threshold=threshold)
    else:
        method = t("A neural SDE reads it along random paths.")
        method = method if settings.diffusion else t("No diffusion: the SDE has become an ODE.")
        scale = t("Sets the SDE’s noise. Unfamiliar above {threshold}.", threshold=threshold)
    return {
        "verdict": verdict(prediction, t),
        "sentence": _sentence(prediction, t),
        "method": method,
        "given-note": t("{width} × {height} pixels", width=card.shape[1], height=card.shape[0]),
        "damaged-note": t("{missing} of {all} missing", missing=(~mask).sum(), all=mask.size),
        "reconstruction-title": t("Repaired") if settings.repair else t("Not repaired"),
        "reconstruction-note": t("by the ConvCNP") if settings.repair else t("holes stay black"),
        "opinion-title": t("Without repair") if settings.repair else t("With repair"),
        "aleatoric": nats(prediction.aleatoric),
        "epistemic": nats(prediction.epistemic),
        "strangeness": f"{prediction.strangeness:.2f}",
        "strangeness-note": scale,
    }


def compare(other: Prediction, t: Language = ENGLISH) -> dict[str, str]:
    """What to say of the second pass, which has the repair switched the other way."""
    if other.card.architecture != "compact":
        reason = t("This classifier is given the same damage, with the repair switched the other way.")
    elif other.mask.all():
        reason = t("Unrepaired grain can look like the noise that the model was taught to distrust.")
    else:
        reason = t("Unrepaired holes can look like the noise that the model was taught to distrust.")
    return {"answer": f"{verdict(other, t)}\n{guess(other, t)}", "reason": reason}


def verdict(prediction: Prediction, t: Language) -> str:
    words = {"confident": t("Confident"), "ambiguous": t("Ambiguous"), "unfamiliar": t("Unfamiliar")}
    return words[prediction.verdict]


def guess(prediction: Prediction, t: Language, rank: int = 0) -> str:
    index = prediction.ranking[rank]
    name, share = t.class_name(prediction.card, index), percent(prediction.probabilities[index])
    return t("“{name}” ({share})", name=name, share=share)


def _sentence(prediction: Prediction, t: Language) -> str:
    first = guess(prediction, t)
    if not prediction.mask.any():
        return t("No pixel is left, so {guess} is a blind guess.", guess=first)
    if prediction.verdict == "confident":
        return t("The model says {guess}; {agreement}.", guess=first, agreement=_agreement(prediction, t))
    if prediction.verdict == "ambiguous":
        if prediction.probabilities[prediction.ranking[1]] >= WORTH_NAMING:
            first = t("{first} or {second}", first=first, second=guess(prediction, t, 1))
        return t("It could be {guess}: the evidence is too thin to be sure.", guess=first)
    if not prediction.settings.repair and not prediction.mask.all():
        return t(
            "With its holes, this looks unlike the training pictures: do not trust the guess, {guess}.", guess=first
        )
    return t("This looks unlike the training pictures: do not trust the guess, {guess}.", guess=first)


def _agreement(prediction: Prediction, t: Language) -> str:
    votes = prediction.trajectory_probabilities.argmax(1)
    agreeing = np.count_nonzero(votes == prediction.ranking[0])
    if len(votes) == 1:
        return t("only one trajectory was drawn")
    if agreeing == len(votes):
        return t("all {count} trajectories agree", count=agreeing)
    return t("{agreeing} of {count} trajectories agree", agreeing=agreeing, count=len(votes))
