"""Repair a damaged picture, classify it with a neural SDE, and say how sure the answer is."""

from .checkpoint import BUNDLED_MODELS, load, save
from .errors import CheckpointError, InputError
from .model import Model
from .patterns import pattern_mask
from .prediction import Prediction
from .views.export import export

__all__ = [
    "BUNDLED_MODELS",
    "CheckpointError",
    "InputError",
    "Model",
    "Prediction",
    "export",
    "load",
    "pattern_mask",
    "save",
]
