"""The end of every run: what it says of the model, and the files that it writes."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from ..checkpoint import save, weights_hash
from ..datasets.folders import Pictures
from ..datasets.sidecar import Sidecar, sidecar_path, write_sidecar
from ..errors import InputError, Say
from ..evaluation.by_class import by_class, cautions
from ..evaluation.metrics import accuracy
from ..files import write_whole
from ..model import Model
from .data import MOST_CLASSES_NAMED, known_as
from .report import Curves, draw_report


@dataclass(frozen=True)
class Outcome:
    model: Model
    sidecar: Sidecar
    curves: Mapping[str, Curves]
    answered: Pictures  # by a network that did not train on them
    answered_as: str  # such as "held-out images"
    probabilities: Mapping[float, Tensor]  # of `answered`, by missing rate from 0


def tell_accuracy(outcome: Outcome, say: Say) -> None:
    labels = torch.from_numpy(outcome.answered.labels)
    by_rate = ", ".join(
        f"{accuracy(answers, labels):.1%} at {rate:g}" for rate, answers in outcome.probabilities.items()
    )
    say(f"Accuracy on {len(labels):,} {outcome.answered_as}, by missing rate: {by_rate}.")
    results = by_class(outcome.probabilities[0], labels, outcome.model.card.classes)
    weakest = sorted(results, key=lambda each: each.right / max(1, each.images))[:MOST_CLASSES_NAMED]
    say("Right, undamaged: " + ", ".join(f"{each.name!r} {each.right:,} of {each.images:,}" for each in weakest) + ".")
    for caution in cautions(results):
        say(caution.worded({}))


def write_files(outcome: Outcome, out: Path, overwrite: bool, say: Say) -> None:
    """The checkpoint is last, so that it never lacks the others."""
    model, title = outcome.model, f"the {len(outcome.answered):,} {outcome.answered_as} that also calibrated the model"
    check_free(out, overwrite)
    write_whole(report_path(out), draw_report(model, outcome.curves, outcome.answered, outcome.probabilities, title))
    if outcome.sidecar.knows_training_pictures:
        write_sidecar(outcome.sidecar, out, model.card, weights_hash(model))
    save(model, out)
    if not known_as(model.card):
        say(
            f"The checkpoint holds none of your pictures. {sidecar_path(out).name} and {report_path(out).name} "
            "beside it do, so share those only if you mean to."
        )
    if outcome.sidecar.test_folder:
        say("The test split was not used. `ressdenet evaluate` and the page find it through the .pictures.npz.")


def report_path(out: Path) -> Path:
    return out.with_name(f"{out.name.removesuffix('.safetensors')}.report.png")


def check_free(out: Path, overwrite: bool) -> None:
    if os.path.isdir(out):  # noqa: PTH112, because Path's tests raise on a name that is too long
        raise InputError(f"{out} is a folder: --out names the checkpoint, such as {out / 'model.safetensors'}.")
    if os.path.lexists(out) and not overwrite:
        raise InputError(f"{out} already exists: choose another --out, or add --overwrite.")
