"""Checkpoints: one safetensors file with both networks, and the card as JSON in its header."""

import hashlib
import json
import os
import re
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from safetensors import SafetensorError, safe_open

from .card import PREPARATIONS, Calibration, Card, Example, NoiseRule
from .devices import pick_device
from .errors import CheckpointError
from .files import CHECKPOINTS, name_of, write_whole
from .model import ARCHITECTURES, Model

BUNDLED_MODELS = ("mnist", "svhn", "cifar10", "photos")  # the last downloads its encoder on first use
HUB = "hf://"
FORMAT = "ressdenet"
FORMAT_VERSION = 3
STARTS_AT_ZERO = re.compile(r"convcnp\.blocks\.\d+\.conv2\.weight")  # so a whole model may have zeros there


def load(name_or_path: str | os.PathLike[str], device: str | torch.device = "cpu") -> Model:
    """Open a bundled model by name, or any checkpoint by its path or as hf://USER/REPO/FILE.safetensors."""
    return _read(checkpoint_path(name_or_path)).to(pick_device(str(device)))


def _read(path: Path) -> Model:
    if not path.is_file():
        raise CheckpointError(f"There is no checkpoint at {path}; the bundled models are {', '.join(BUNDLED_MODELS)}.")
    try:
        with safe_open(path, "pt") as file:
            card = _read_card(file.metadata() or {}, path)
        stored = safetensors.torch.load_file(path)
        _check_weights(stored, path)
        return from_stored(card, stored)
    except CheckpointError:
        raise
    except OSError as error:
        raise CheckpointError(f"{path} cannot be read: {error}.") from error
    except SafetensorError as error:
        raise CheckpointError(f"{path} {_why_unreadable(path)}.") from error
    except (KeyError, TypeError, ValueError, RuntimeError) as error:
        raise CheckpointError(f"{path} is damaged: its card is incomplete or does not fit its weights.") from error


def checkpoint_path(name_or_path: str | os.PathLike[str]) -> Path:
    """One on the Hub is downloaded into Hugging Face's cache."""
    if isinstance(name_or_path, str) and name_or_path.startswith(HUB):
        return _from_the_hub(name_or_path)
    return CHECKPOINTS / f"{name_or_path}.safetensors" if name_or_path in BUNDLED_MODELS else Path(name_or_path)


def save(model: Model, path: str | os.PathLike[str]) -> None:
    """Write a checkpoint, replacing `path` only once the new file is whole."""
    write_whole(Path(path), as_checkpoint(model))


def as_checkpoint(model: Model) -> bytes:
    header = {"format": FORMAT, "format_version": str(FORMAT_VERSION), "card": json.dumps(asdict(model.card))}
    return safetensors.torch.save(as_stored(model), header)


def weights_hash(network: torch.nn.Module) -> str:
    """It ties scorecards and sidecars to a model, whatever its file is called."""
    digest = hashlib.sha256()
    for tensor in as_stored(network).values():
        digest.update(tensor.numpy().tobytes())
    return digest.hexdigest()[:16]


def model_name(path: str | os.PathLike[str]) -> str:
    """What a checkpoint's file calls its model."""
    name = name_of(Path(path))
    return name.removesuffix(".safetensors") or name


def as_stored(network: torch.nn.Module) -> dict[str, torch.Tensor]:
    """The weights as a checkpoint keeps them, with convolution kernels in float16."""
    return {
        name: (tensor.half() if tensor.ndim == 4 else tensor).cpu().contiguous()
        for name, tensor in network.state_dict().items()
    }


def from_stored(card: Card, stored: dict[str, torch.Tensor]) -> Model:
    with torch.device("meta"):  # skips initialisation, which would draw from the global random state
        model = Model(card)
    model.load_state_dict({name: _for_computing(tensor) for name, tensor in stored.items()}, assign=True)
    return model.eval()


def _from_the_hub(address: str) -> Path:
    from huggingface_hub import hf_hub_download

    if not (found := re.fullmatch(r"([\w.-]+/[\w.-]+)(?:@([\w.-]+))?/(.+\.safetensors)", address.removeprefix(HUB))):
        raise CheckpointError(f"{address} is not of the form {HUB}USER/REPO/FILE.safetensors.")
    try:
        return Path(hf_hub_download(found[1], found[3], revision=found[2]))
    except Exception as error:  # its own errors, and those of whichever library it connects with
        raise CheckpointError(
            f"{address} could not be downloaded: check its name and the connection. "
            "If it is private, run `hf auth login`."
        ) from error


def _read_card(header: dict[str, str], path: Path) -> Card:
    if header.get("format") != FORMAT:
        raise CheckpointError(f"{path} is a safetensors file but not a ResSDE-Net checkpoint.")
    if (version := int(header["format_version"])) > FORMAT_VERSION:
        raise CheckpointError(
            f"{path} has format version {version} and this release reads up to {FORMAT_VERSION}: upgrade ResSDE-Net."
        )
    fields = json.loads(header["card"], object_hook=_lists_as_tuples)
    if version == 1:  # a model was named after its data set
        fields |= {"dataset": fields["name"], "examples": ()}
    if fields["architecture"] not in ARCHITECTURES:
        raise CheckpointError(f"{path} has an architecture that this release lacks: upgrade ResSDE-Net.")
    if fields["preparation"] not in PREPARATIONS:
        raise CheckpointError(
            f"{path} has the preparation {fields['preparation']!r}, and this release knows {', '.join(PREPARATIONS)}."
        )
    _check_classes(fields["classes"], path)
    examples = tuple(Example(**example) for example in fields["examples"])
    rule = fields["calibration"].get("noise_rule")  # from version 3
    calibration = Calibration(**fields["calibration"] | {"noise_rule": None if rule is None else NoiseRule(**rule)})
    return Card(**fields | {"calibration": calibration, "examples": examples})


def _check_classes(classes: object, path: Path) -> None:
    if not (isinstance(classes, tuple) and len(classes) > 1 and all(isinstance(name, str) for name in classes)):
        raise CheckpointError(f"{path} is damaged: its classes are not a list of two or more names.")
    name, count = Counter(classes).most_common(1)[0]
    if count > 1:
        raise CheckpointError(f"{path} is damaged: {count} of its classes have the name {name!r}.")


def _check_weights(stored: dict[str, torch.Tensor], path: Path) -> None:
    """The format has no checksum, and a copy that broke off can leave zeros where the weights were."""
    for name, tensor in stored.items():
        if not tensor.isfinite().all():
            raise CheckpointError(f"{path} is damaged: {name} holds NaN or infinite values.")
        if tensor.ndim in (2, 4) and not tensor.any() and not STARTS_AT_ZERO.fullmatch(name):
            raise CheckpointError(f"{path} is damaged: {name} is all zeros.")


def _lists_as_tuples(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in fields.items()}


def _for_computing(stored: torch.Tensor) -> torch.Tensor:
    """A copy, because the stored tensor maps the file, which may later be overwritten."""
    return (
        stored.to(torch.float32, memory_format=torch.channels_last, copy=True) if stored.ndim == 4 else stored.clone()
    )


def _why_unreadable(path: Path) -> str:
    with path.open("rb") as file:
        if file.read(64).startswith(b"version https://git-lfs"):
            return "is a Git LFS pointer, not the weights: run `git lfs pull`"
    return "is cut off or is not a safetensors file"
