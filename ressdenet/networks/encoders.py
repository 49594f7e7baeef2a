"""Frozen, pretrained image encoders from timm. A checkpoint names one, and does not hold it."""

import re
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ..errors import InputError

USUAL_ENCODER = "vit_small_patch14_dinov2.lvd142m"
USUAL_REVISION = "4610ca143709d58a633b6397a74412c2c3842454"  # the one that the bundled `photos` model has
WEIGHTS_FILE = "model.safetensors"  # the only file that is ever fetched; it holds no code


@dataclass(frozen=True)
class EncoderName:
    """Only a plain name can pass: timm would take one such as "hf-hub:USER/REPO" as a place to load from."""

    name: str
    revision: str  # a commit of its repository on Hugging Face
    side: int  # of the pictures that it is given

    def __post_init__(self) -> None:
        if not (re.fullmatch(r"\w[\w.-]*", self.name) and re.fullmatch(r"[0-9a-f]{40}", self.revision)):
            raise ValueError("an encoder needs one of timm's names, and a commit's hash")

    @property
    def repository(self) -> str:
        return _configuration(self.name).hf_hub_id


class Encoder(nn.Module):
    """(N, C, H, W) images in [0, 1] to (N, features), each of length 1."""

    mean: Tensor
    std: Tensor

    def __init__(self, which: EncoderName) -> None:
        import timm  # not at the top: it takes seconds to import, and the other models do without it

        super().__init__()
        settings = _configuration(which.name)
        size: dict[str, Any] = {"img_size": which.side} if settings.fixed_input_size else {}
        local = {"file": str(_download(which.name, which.revision)), "custom_load": False}
        self.register_buffer("mean", torch.tensor(settings.mean).view(-1, 1, 1))
        self.register_buffer("std", torch.tensor(settings.std).view(-1, 1, 1))
        try:
            with torch.random.fork_rng(devices=[]):  # timm draws first weights before it loads the trained ones
                self.network = timm.create_model(which.name, True, pretrained_cfg_overlay=local, num_classes=0, **size)
            self.eval().requires_grad_(False)
            self.features: int = self(torch.zeros(1, 3, which.side, which.side)).shape[1]
        except (AssertionError, RuntimeError, TypeError, ValueError) as error:
            raise InputError(
                "The encoder {name} cannot read pictures of {side} pixels.", name=which.name, side=which.side
            ) from error
        for layer in self.modules():
            if type(layer) is nn.Linear and torch.backends.mkldnn.is_available():  # type: ignore[no-untyped-call]
                layer.__class__ = OneDNNLinear

    def forward(self, images: Tensor) -> Tensor:
        return F.normalize(self.network((images - self.mean) / self.std).float())


class OneDNNLinear(nn.Linear):
    """On some processors, oneDNN multiplies matrices nearly twice as fast as PyTorch's usual library."""

    def forward(self, x: Tensor) -> Tensor:
        if x.is_cpu and not x.requires_grad:
            return F.linear(x.contiguous().to_mkldnn(), self.weight, self.bias).to_dense()
        return super().forward(x)


_loaded: dict[tuple[EncoderName, torch.device], Encoder] = {}
_LOADING = threading.Lock()
CPU = torch.device("cpu")


def load_encoder(which: EncoderName, device: torch.device = CPU) -> Encoder:
    """All models share one copy."""
    if not is_loaded(which, device):
        with _LOADING, torch.inference_mode(False):
            if not is_loaded(which, device):
                _loaded[which, device] = Encoder(which).to(device)
    return _loaded[which, device]


def is_loaded(which: EncoderName, device: torch.device = CPU) -> bool:
    return (which, device) in _loaded


def name_encoder(name: str, side: int) -> EncoderName:
    """At its newest revision, unless it is the usual encoder."""
    return EncoderName(name, USUAL_REVISION if name == USUAL_ENCODER else _download(name, "main").parent.name, side)


def _configuration(name: str) -> Any:
    from timm.models import get_pretrained_cfg

    try:
        settings = get_pretrained_cfg(name)
    except RuntimeError:  # a known network with an unknown tag
        settings = None
    if not (settings and (settings.hf_hub_id or "").startswith("timm/")):
        raise InputError("timm has no pretrained encoder called {name!r}.", name=name)
    return settings


def _download(name: str, revision: str) -> Path:
    """With a progress bar. A revision that is in Hugging Face's cache needs no network."""
    from huggingface_hub import hf_hub_download

    repository = _configuration(name).hf_hub_id
    try:
        return Path(hf_hub_download(repository, WEIGHTS_FILE, revision=revision))
    except Exception as error:  # its own errors, and those of whichever library it connects with
        raise InputError(
            "The encoder {name} could not be downloaded from Hugging Face: connect to the internet, and try again.",
            name=repository,
        ) from error
