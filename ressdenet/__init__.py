"""Repair a damaged picture, classify it with a neural SDE, and say how sure the answer is."""

from importlib import import_module
from typing import TYPE_CHECKING

from .errors import CheckpointError, InputError
from .patterns import pattern_mask
from .prediction import Prediction
from .views.export import export

__version__ = "0.5.0"

# These need PyTorch, so they load on first use: a process that only draws slides does without it.
_MODULES = {
    "BUNDLED_MODELS": ".checkpoint",
    "Classifier": ".networks.classifier",
    "Model": ".model",
    "Repaired": ".repairing",
    "SDEHead": ".training.head",
    "repair": ".repairing",
    "Samples": ".networks.classifier",
    "load": ".checkpoint",
    "save": ".checkpoint",
}

if TYPE_CHECKING:
    from .checkpoint import BUNDLED_MODELS, load, save
    from .model import Model
    from .networks.classifier import Classifier, Samples
    from .repairing import Repaired, repair
    from .training.head import SDEHead
else:

    def __getattr__(name: str) -> object:
        if name == "model":  # as in ressdenet.model.ARCHITECTURES
            return import_module(".model", __name__)
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_MODULES[name], __name__), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__all__ = [
    "BUNDLED_MODELS",
    "CheckpointError",
    "Classifier",
    "InputError",
    "Model",
    "Prediction",
    "Repaired",
    "SDEHead",
    "Samples",
    "export",
    "load",
    "pattern_mask",
    "repair",
    "save",
]
