"""A folder that Hugging Face Spaces can run as it is."""

import json
import re
import shutil
import sys
import tempfile
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from ..checkpoint import BUNDLED_MODELS, load, model_name
from ..errors import InputError, WriteError
from ..files import OPTIONS_FILE, PACKAGE, ROOT, make_folder

ZEROGPU_PYTHON, ZEROGPU_TORCH = "3.12", "2.11.0"  # the newest that it offers
PACKAGES_LEFT_OUT = {"torchvision", "scikit-learn", "scikit-image", "tqdm", "filelock", "psutil"}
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
---

# ResSDE-Net

Take pixels away from a picture. A ConvCNP repairs it, a residual neural SDE classifies it, and a histogram over the
SDE's trajectories shows how sure it is. After Wang, Yao and Tan (2023), doi:10.13700/j.bh.1001-5965.2021.0604.

The code is under the MIT licence. The page credits each gallery picture. The models trained on MNIST (LeCun, Cortes and
Burges), CIFAR-10 (Krizhevsky) and SVHN (Netzer et al.), which is for non-commercial use only.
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


def write_space(folder: Path, zerogpu: bool = False, checkpoints: Sequence[str] = ()) -> None:
    """It never replaces anything."""
    own = [each for each in dict.fromkeys(checkpoints) if each not in BUNDLED_MODELS]
    for checkpoint in own:
        load(checkpoint)
    try:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise InputError(f"{folder} is in use: name a new or empty folder.")
        with tempfile.TemporaryDirectory() as scratch:  # or a folder inside the checkout would be copied into itself
            _fill(Path(scratch), zerogpu, checkpoints, own)
            make_folder(folder)
            for entry in Path(scratch).iterdir():
                shutil.move(entry, folder)
    except OSError as error:
        raise WriteError(f"{folder} cannot be written: {error.strerror or error}.") from error


def _fill(folder: Path, zerogpu: bool, checkpoints: Sequence[str], own: list[str]) -> None:
    _copy(PACKAGE, folder / "ressdenet")
    for name in ("app", "assets/gallery", "assets/scores", "checkpoints/methods"):
        _copy(ROOT / name, folder / name)
    # By name, because people keep their own checkpoints there too.
    for name in ("app.py", "LICENSE", *(f"checkpoints/{model}.safetensors" for model in BUNDLED_MODELS)):
        shutil.copyfile(ROOT / name, folder / name)

    copies = {path: f"checkpoints/{n}/{model_name(path)}.safetensors" for n, path in enumerate(own, 1)}
    for path, copy in copies.items():
        make_folder((folder / copy).parent)
        shutil.copyfile(path, folder / copy)
    options = ["--model", *(copies.get(each, each) for each in checkpoints)] if checkpoints else []

    python = ZEROGPU_PYTHON if zerogpu else f"{sys.version_info.major}.{sys.version_info.minor}"
    texts = {
        OPTIONS_FILE.name: json.dumps(options),
        "README.md": README.format(
            gradio=version("gradio"), python=python, start="zerogpu.py" if zerogpu else "app.py"
        ),
        "requirements.txt": _pinned_requirements(zerogpu),
        **({"zerogpu.py": ZEROGPU_START} if zerogpu else {}),
    }
    for name, text in texts.items():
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
        pins["torch"] = ZEROGPU_TORCH
    return "".join(f"{name}=={pin}\n" for name, pin in pins.items()) + ("spaces\n" if zerogpu else "")
