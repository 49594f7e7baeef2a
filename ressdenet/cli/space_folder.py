"""A folder that Hugging Face Spaces can run as it is."""

import json
import re
import shutil
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path

from ..checkpoint import BUNDLED_MODELS, load, model_name, save, weights_hash
from ..datasets.sidecar import Sidecar, read_sidecar, write_sidecar
from ..errors import InputError, Say, WriteError
from ..evaluation.scorecard_file import scorecards_by_weights
from ..files import OPTIONS_FILE, PACKAGE, ROOT, make_folder
from ..model import Model
from ..networks.encoders import WEIGHTS_FILE
from ..networks.pretrained import PretrainedResSDENet

ZEROGPU_PYTHON, ZEROGPU_PINS = "3.12", {"torch": "2.11.0", "torchvision": "0.26.0"}  # which it offers
PACKAGES_LEFT_OUT = {"scikit-learn", "scikit-image", "psutil"}
CLUTTER = ("__pycache__", ".*")

README = """\
---
title: ResSDE-Net
emoji: 🎲
colorFrom: blue
colorTo: gray
sdk: gradio
sdk_version: "{gradio}"
python_version: "{python}"
app_file: {start}
license: mit
short_description: A neural network that knows when it does not know
preload_from_hub:
{encoders}
---

# ResSDE-Net

Take pixels away from a picture. A ConvCNP repairs it, a residual neural SDE classifies it, and a histogram over the
SDE's trajectories shows how sure it is. After Wang, Yao and Tan (2023), doi:10.13700/j.bh.1001-5965.2021.0604.

The code is under the MIT licence. The page credits each gallery picture. The models trained on MNIST (LeCun, Cortes and
Burges), CIFAR-10 (Krizhevsky) and SVHN (Netzer et al.), which is for non-commercial use only. The Photos model
uses DINOv2 (Oquab et al., Apache 2.0).
"""
ZEROGPU_START = '''\
"""Start app.py on ZeroGPU."""

import runpy
from pathlib import Path

import spaces  # before torch


@spaces.GPU
def never_called() -> None:
    """ZeroGPU starts only with one such function. The page runs on the CPU, and uses nobody's GPU quota."""


runpy.run_path(str(Path(__file__).with_name("app.py")), run_name="__main__")
'''


@dataclass(frozen=True)
class Contents:
    """What a Space publishes beside the bundled models."""

    checkpoints: Sequence[str] = ()
    scores: Path | None = None  # a folder from `ressdenet evaluate --out`
    with_pictures: bool = False  # whether the checkpoints' galleries show their owner's pictures


def write_space(folder: Path, zerogpu: bool, contents: Contents, say: Say) -> None:
    """It never replaces anything."""
    own = {path: load(path) for path in contents.checkpoints if path not in BUNDLED_MODELS}
    try:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise InputError(f"{folder} is in use: name a new or empty folder.")
        with tempfile.TemporaryDirectory() as scratch:  # or a folder inside the checkout would be copied into itself
            _copy_the_page(Path(scratch))
            options = _add_own(Path(scratch), own, contents, say)
            _add_texts(Path(scratch), zerogpu, options, [*map(load, BUNDLED_MODELS), *own.values()])
            make_folder(folder)
            for entry in Path(scratch).iterdir():
                shutil.move(entry, folder)
    except OSError as error:
        raise WriteError(f"{folder} cannot be written: {error.strerror or error}.") from error


def _copy_the_page(folder: Path) -> None:
    _copy(PACKAGE, folder / "ressdenet")
    for name in ("app", "assets/gallery", "assets/scores", "checkpoints/methods"):
        _copy(ROOT / name, folder / name)
    # By name, because people keep their own checkpoints there too.
    for name in ("app.py", "LICENSE", *(f"checkpoints/{model}.safetensors" for model in BUNDLED_MODELS)):
        shutil.copyfile(ROOT / name, folder / name)


def _add_own(folder: Path, own: dict[str, Model], contents: Contents, say: Say) -> list[str]:
    """Returns app.py's options. An older checkpoint holds pictures and checksums, so each is written afresh."""
    copies = {path: f"checkpoints/{n}/{model_name(path)}.safetensors" for n, path in enumerate(own, 1)}
    scorecards = scorecards_by_weights(contents.scores) if contents.scores else {}
    for number, (path, model) in enumerate(own.items(), 1):
        copy, weights = folder / copies[path], weights_hash(model)
        kept = read_sidecar(Path(path), model.card, weights)
        model.card = replace(model.card, examples=(), trained_checksums=())
        make_folder(copy.parent)
        save(model, copy)
        if kept.examples and contents.with_pictures:
            write_sidecar(Sidecar(kept.examples, kept.examples_trained_on), copy, model.card, weights)
            say(f"The Space will show {len(kept.examples)} of the pictures of {path} to everyone.")
        elif kept.examples:
            say(f"The pictures of {path} are left out. --with-pictures would publish {len(kept.examples)} of them.")
        for place, scores in enumerate(scorecards.get(weights, ()), 1):
            make_folder(folder / "scores")
            shutil.copyfile(scores, folder / "scores" / f"{number}-{place}-scores.json")

    if contents.scores and not (folder / "scores").exists():
        raise InputError(
            f"{contents.scores} has no scores of a --model's weights: run `ressdenet evaluate --out` again."
        )
    models = ["--model", *(copies.get(each, each) for each in contents.checkpoints)] if contents.checkpoints else []
    return [*models, *(["--scores", "scores"] if contents.scores else [])]


def _add_texts(folder: Path, zerogpu: bool, options: list[str], models: list[Model]) -> None:
    encoders = {each.classifier.encoder_name for each in models if isinstance(each.classifier, PretrainedResSDENet)}
    readme = README.format(
        gradio=version("gradio"),
        python=ZEROGPU_PYTHON if zerogpu else f"{sys.version_info.major}.{sys.version_info.minor}",
        start="zerogpu.py" if zerogpu else "app.py",
        encoders="\n".join(sorted({f"  - {each.repository} {WEIGHTS_FILE} {each.revision}" for each in encoders})),
    )
    texts = {
        OPTIONS_FILE.name: json.dumps(options),
        "README.md": readme,
        "requirements.txt": _pinned_requirements(zerogpu),
    }
    for name, text in (texts | ({"zerogpu.py": ZEROGPU_START} if zerogpu else {})).items():
        (folder / name).write_text(text, encoding="utf-8", newline="\n")


def _copy(source: Path, target: Path) -> None:
    """Less the clutter, and less ROOT, which a wheel keeps inside the package."""

    def left_out(folder: str, names: list[str]) -> set[str]:
        return shutil.ignore_patterns(*CLUTTER)(folder, names) | {name for name in names if Path(folder, name) == ROOT}

    shutil.copytree(source, target, ignore=left_out)


def _pinned_requirements(zerogpu: bool) -> str:
    """At the versions installed here, less a build's label such as +cpu. ZeroGPU brings its own `spaces`."""
    names = re.findall(r"^[\w-]+", (ROOT / "requirements.txt").read_text(encoding="utf-8"), re.MULTILINE)
    pins = {name: version(name).partition("+")[0] for name in names if name not in PACKAGES_LEFT_OUT}
    if zerogpu:
        pins |= ZEROGPU_PINS
    return "".join(f"{name}=={pin}\n" for name, pin in pins.items()) + ("spaces\n" if zerogpu else "")
