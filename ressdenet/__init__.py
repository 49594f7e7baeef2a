"""Repair a damaged picture, classify it with a neural SDE, and say how sure the answer is."""

from .checkpoint import BUNDLED_MODELS, load, save
from .errors import CheckpointError, InputError
from .model import Model
from .prediction import Prediction

__all__ = ["BUNDLED_MODELS", "CheckpointError", "InputError", "Model", "Prediction", "load", "save"]
