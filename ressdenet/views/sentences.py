"""A prediction in plain words."""

import math

import numpy as np

from ..prediction import NOTABLE_NATS, Answer, Prediction
from .language import ENGLISH, Language
from .marks import short_name

LONGEST_NAME_IN_A_SENTENCE = 32
WORTH_NAMING = 0.05  # a runner-up below this probability is not mentioned


def percent(probability: float, confident_from: float) -> str:
    """The nearest whole percent, but never certainty, and never up to the "confident" threshold from below it."""
    if probability > 0.99:
        return ">99%"
    if probability < 0.01:
        return "<1%"
    if probability < confident_from <= round(100 * probability) / 100:
        return f"{math.floor(1000 * probability) / 10}%"
    return f"{probability:.0%}"


def describe(prediction: Prediction, t: Language = ENGLISH) -> dict[str, str]:
    """The result's texts, by the name of the element that shows each."""
    settings, card, mask = prediction.settings, prediction.card, prediction.mask
    threshold = f"{prediction.unfamiliar_above:.2f}"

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
        "damaged-note": t("{missing} missing", missing=f"{(~mask).sum():,}"),
        "reconstruction-title": t("Repaired") if settings.repair else t("Not repaired"),
        "reconstruction-note": t("by the ConvCNP") if settings.repair else t("holes stay black"),
        "deviation-note": "" if settings.repair else t("None: without repair, no pixel is estimated."),
        "other-repair-title": t("Without repair") if settings.repair else t("With repair"),
        **describe_uncertainty(prediction, t),
        "strangeness-note": scale,
    }


def describe_uncertainty(prediction: Answer, t: Language) -> dict[str, str]:
    def nats(value: float) -> str:
        return t("{value} of {most} nats", value=f"{value:.2f}", most=f"{prediction.card.most_entropy:.2f}")

    return {
        "aleatoric": nats(prediction.aleatoric),
        "aleatoric-note": (
            t("Thin evidence: each trajectory hesitates.")
            if prediction.aleatoric >= NOTABLE_NATS
            else t("Low: each trajectory is sure of its answer.")
        ),
        "epistemic": nats(prediction.epistemic),
        "epistemic-note": (
            t("Lack of knowledge: trajectories disagree.")
            if prediction.epistemic >= NOTABLE_NATS
            else t("Low: the trajectories say much the same.")
        ),
        "strangeness": f"{prediction.strangeness:.2f}",
    }


def describe_other_repair(other: Prediction, t: Language = ENGLISH) -> dict[str, str]:
    """What to say of the same damage with the repair switched the other way."""
    if other.card.architecture != "compact" or other.settings.repair or other.verdict != "unfamiliar":
        reason = t("The classifier is given the same damage, with the repair switched the other way.")
    elif other.mask.all():
        reason = t("Unrepaired grain can look like the noise that the model was taught to distrust.")
    else:
        reason = t("Unrepaired holes can look like the noise that the model was taught to distrust.")
    return {"answer": f"{verdict(other, t)}\n{guess(other, t)}", "reason": reason}


def verdict(prediction: Answer, t: Language) -> str:
    words = {"confident": t("Confident"), "ambiguous": t("Ambiguous"), "unfamiliar": t("Unfamiliar")}
    return words[prediction.verdict]


def guess(prediction: Answer, t: Language, rank: int = 0) -> str:
    index = prediction.ranking[rank]
    name = short_name(prediction, index, t, LONGEST_NAME_IN_A_SENTENCE)
    share = percent(prediction.probabilities[index], prediction.card.calibration.confident_from)
    return t("“{name}” ({share})", name=name, share=share)


def _sentence(prediction: Prediction, t: Language) -> str:
    first = guess(prediction, t)
    if not prediction.mask.any():
        return t("No pixel is left, so {guess} is a blind guess.", guess=first)
    if prediction.verdict == "unfamiliar":
        if not prediction.settings.repair and not prediction.mask.all():
            return t(
                "With its holes, this looks unlike the training pictures: do not trust the guess, {guess}.", guess=first
            )
        return t("This looks unlike the training pictures: do not trust the guess, {guess}.", guess=first)
    return familiar_sentence(prediction, t)


def familiar_sentence(prediction: Answer, t: Language) -> str:
    first = guess(prediction, t)
    if prediction.verdict == "confident":
        return t("The model says {guess}; {agreement}.", guess=first, agreement=_agreement(prediction, t))
    if prediction.probabilities[prediction.ranking[1]] >= WORTH_NAMING:
        first = t("{first} or {second}", first=first, second=guess(prediction, t, 1))
    return t("It could be {guess}: the evidence is too thin to be sure.", guess=first)


def _agreement(prediction: Answer, t: Language) -> str:
    votes = prediction.trajectory_probabilities.argmax(1)
    agreeing = np.count_nonzero(votes == prediction.ranking[0])
    if len(votes) == 1:
        return t("only one trajectory was drawn")
    if agreeing == len(votes):
        return t("all {count} trajectories agree", count=agreeing)
    return t("{agreeing} of {count} trajectories agree", agreeing=agreeing, count=len(votes))
