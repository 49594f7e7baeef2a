"""A prediction in plain words."""

import math

import numpy as np

from ressdenet import Prediction

WORTH_NAMING = 0.05  # a runner-up below this probability is not mentioned


def percent(probability: float) -> str:
    """Never rounds to certainty, and never up across the "confident" threshold."""
    if probability > 0.99:
        return ">99%"
    return f"{math.floor(100 * probability)}%" if probability >= 0.01 else "<1%"


def describe(prediction: Prediction) -> dict[str, str]:
    """The result view's texts, by the name of the element that shows each."""
    settings, card = prediction.settings, prediction.card
    damage = f"{(~prediction.mask).sum()} of {prediction.mask.size} missing"
    return {
        "verdict": prediction.verdict.capitalize(),
        "sentence": _sentence(prediction),
        "given-note": f"{card.shape[1]} × {card.shape[0]} pixels",
        "damaged-note": damage,
        "reconstruction-title": "Repaired" if settings.repair else "Not repaired",
        "reconstruction-note": "by the ConvCNP" if settings.repair else "holes stay black",
        "opinion-title": "Without repair" if settings.repair else "With repair",
        "aleatoric": f"{prediction.aleatoric:.2f} of {card.most_entropy:.2f} nats",
        "epistemic": f"{prediction.epistemic:.2f} of {card.most_entropy:.2f} nats",
        "strangeness": f"{prediction.strangeness:.2f}",
        "threshold": f"{prediction.unfamiliar_above:.2f}",
    }


def compare(other: Prediction) -> dict[str, str]:
    """What to say of the second pass, which has the repair switched the other way."""
    damage = "holes" if other.settings.missing_rate else "grain"
    return {
        "answer": f"{other.verdict.capitalize()}\n{_guess(other)}",
        "reason": f"Unrepaired {damage} can look like the noise that the model was taught to distrust.",
    }


def _guess(prediction: Prediction, rank: int = 0) -> str:
    index = prediction.ranking[rank]
    return f"“{prediction.card.classes[index]}” ({percent(prediction.probabilities[index])})"


def _sentence(prediction: Prediction) -> str:
    guess = _guess(prediction)
    if not prediction.mask.any():
        return f"No pixel is left, so {guess} is a blind guess."
    if prediction.verdict == "confident":
        return f"The model says {guess}; {_agreement(prediction)}."
    if prediction.verdict == "ambiguous":
        if prediction.probabilities[prediction.ranking[1]] >= WORTH_NAMING:
            guess += f" or {_guess(prediction, 1)}"
        return f"It could be {guess}: the evidence is too thin to be sure."
    if not prediction.settings.repair and not prediction.mask.all():
        return f"With its holes, this looks unlike the training pictures: do not trust the guess, {guess}."
    return f"This looks unlike the training pictures: do not trust the guess, {guess}."


def _agreement(prediction: Prediction) -> str:
    votes = prediction.trajectory_probabilities.argmax(1)
    agreeing = np.count_nonzero(votes == prediction.ranking[0])
    if len(votes) == 1:
        return "only one trajectory was drawn"
    return (
        f"all {agreeing} trajectories agree"
        if agreeing == len(votes)
        else f"{agreeing} of {len(votes)} trajectories agree"
    )
