"""The tab How it works: the playground. Places are shares of the square's sides, from its top left corner."""

from typing import Any

import numpy as np
import torch
from matplotlib.colors import to_rgb
from numpy.typing import ArrayLike

from ressdenet.playground.network import MOST_SPEED, PlaneSDE
from ressdenet.playground.points import CLASSES, REACH
from ressdenet.playground.training import ROUNDS, Training
from ressdenet.prediction import NOTABLE_NATS, Answer
from ressdenet.settings import Settings
from ressdenet.views import marks, sentences
from ressdenet.views.language import Language
from ressdenet.views.painting import as_rgba

from ..state.playgrounds import playground_of
from ..state.view_state import ViewState
from . import panels
from .answer import histogram
from .figures import rounded
from .scene import Scene

CLASS_COLOURS = dict(zip(CLASSES, ("#0077bb", "#d9a521", "#228833"), strict=True))
MAP_SIDE, MAP_OPACITY = 40, 0.22  # in cells; where g is 1
ARROWS_A_SIDE = 14


def needs_training(view: ViewState) -> bool:
    return view.tab == "how" and bool((training := playground_of(view).training) and training.rounds_done < view.rounds)


def train_a_round(view: ViewState) -> None:
    if training := playground_of(view).training:
        training.advance(view.rounds)


def draw(scene: Scene) -> dict[str, Any]:
    """Entries of the frame. Until the rounds that the view asks for are done, it shows the last one that is."""
    view, t, playground = scene.view, scene.t, playground_of(scene.view)
    places, labels = playground.points
    plane = {
        "points": [_as_shares(places[labels == label]) for label in range(len(CLASSES))],
        "colours": list(CLASS_COLOURS.values()),
        "outliers": _as_shares(playground.outliers),
        "probe": _as_shares((view.probe_x, view.probe_y)),
    }
    if (training := playground.training) is None:
        texts = {"verdict": t("No classes"), "sentence": t("Choose A or B, and click to add points of two classes.")}
        return {"how": plane, "verdict": "none", "texts": texts}

    rounds = min(view.rounds, training.rounds_done)
    network = training.network_after(rounds)
    probed = training.probe(network, (view.probe_x, view.probe_y), Settings(seed=view.seed))
    answer, colours = probed.answer, [CLASS_COLOURS[name] for name in training.card.classes]
    endings = answer.trajectory_probabilities.argmax(1)
    plane |= {
        **_learned(network, training),
        "trajectories": {colour: _as_shares(probed.trajectories[endings == n]) for n, colour in enumerate(colours)},
        "chart": histogram(answer, t, colours={index: colours[index] for index in sorted(answer.ranking[:2])}),
        "meters": marks.meters(answer),
    }
    texts = {
        "verdict": sentences.verdict(answer, t),
        "sentence": _sentence(answer, t),
        "method": t("The same solver and losses, in two dimensions."),
        "round": t("Round {round} of {rounds}", round=rounds, rounds=ROUNDS),
        "finding": _finding(view, t),
        **sentences.describe_uncertainty(answer, t),
    }
    return {"how": plane, "verdict": answer.verdict, "texts": texts, "isPartial": rounds < view.rounds}


def _learned(network: PlaneSDE, training: Training) -> dict[str, Any]:
    """g as a map, the drift as arrows, and the head's sectors."""
    g = network.encode(_grid(MAP_SIDE))[1].sigmoid().view(MAP_SIDE, MAP_SIDE).numpy()
    tint = np.full((*g.shape, 3), to_rgb(marks.COLOURS["unfamiliar"]), np.float32)
    tails = _grid(ARROWS_A_SIDE)
    heads = tails + network.drift(0, tails) / MOST_SPEED * 1.6 * REACH / ARROWS_A_SIDE
    towards = network.head.directions.T
    between = -towards if len(towards) > 2 else towards.flip(1) * torch.tensor([-1, 1])
    return {
        "map": panels.encode(as_rgba(tint, MAP_OPACITY * g)),
        "arrows": _as_shares(torch.stack([tails, heads], 1)),
        "borders": _as_shares(torch.stack([0 * between, 2 * REACH * between], 1)),
        "sectors": list(zip(training.card.classes, _as_shares(0.9 * REACH * towards), strict=True)),
    }


def _grid(side: int) -> torch.Tensor:
    """The centres of the cells, row by row from the top."""
    across = REACH * ((torch.arange(side) + 0.5) * 2 / side - 1)
    return torch.cartesian_prod(-across, across).flip(1)


def _as_shares(places: ArrayLike) -> list[Any]:
    return rounded(0.5 + np.asarray(places) / (2 * REACH, -2 * REACH))


def _sentence(answer: Answer, t: Language) -> str:
    if answer.verdict != "unfamiliar":
        return sentences.familiar_sentence(answer, t)
    if answer.epistemic > NOTABLE_NATS:
        return t("g finds this place strange and turns the noise up, so the trajectories disagree.")
    return t("g finds this place strange, but the trajectories agree on {guess}.", guess=sentences.guess(answer, t))


def _finding(view: ViewState, t: Language) -> str:
    """What to look for, with these switches."""
    if view.outliers == "none":
        return t(
            "With no outliers, g finds nothing strange. Drag the probe far from the points: the answer stays sure."
        )
    if not view.sde:
        return t("Without noise there is only one trajectory, so nothing can disagree. Only g still objects.")
    if not view.reward:
        return t("Without the reward, most strangers’ trajectories agree, however noisy they are.")
    if view.outliers == "far":
        return t("g knows only the strangers that it was shown. An empty place close to the points passes as familiar.")
    return t("Where classes overlap, each trajectory hesitates: aleatoric. Far away, they disagree: epistemic.")
