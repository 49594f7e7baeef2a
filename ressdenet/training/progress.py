"""A run's unfinished state, kept beside the checkpoint so that the same command resumes."""

import io
import pickle
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import torch
from filelock import FileLock, Timeout
from torch import Tensor, nn

from ..errors import InputError, WriteError
from ..files import make_folder, write_whole
from .recipe import option_for

LAYOUT = 1
# For each stage, the settings that take its memory. They and its rate may change until it has finished.
MEMORY_SETTINGS = {"convcnp": ("convcnp_batch",), "classifier": ("classifier_batch", "outlier_pool")}
MAY_CHANGE = {name: stage for stage, names in MEMORY_SETTINGS.items() for name in (*names, f"{stage}_rate")}
START_AGAIN = "add --restart to discard it, or choose another --out"


@contextmanager
def sole_writer(out: Path) -> Iterator[None]:
    """The system drops the lock when its process dies, however it dies."""
    make_folder(out.parent)
    lock = FileLock(f"{out}.lock")
    try:
        lock.acquire(timeout=0)
    except Timeout as error:
        raise InputError(f"Another run is writing {out}.") from error
    except OSError as error:
        raise WriteError(f"{out} cannot be written: {error.strerror}.") from error
    try:
        yield
    finally:
        with suppress(OSError):  # Windows keeps an open file, and filelock removes it there
            Path(lock.lock_file).unlink()
        lock.release()


class Progress:
    """`saved` is always what the file holds."""

    def __init__(self, out: Path, model: nn.Module, settings: dict[str, Any], data_digest: str) -> None:
        self.path, self.model = Path(f"{out}.unfinished"), model
        self.saved: dict[str, Any] = {
            "layout": LAYOUT,
            "settings": settings,
            "data": data_digest,
            "losses": {},  # by stage, (steps done, parts)
            "optimiser": {},  # of the last stage in `losses`
            "scaler": {},
            "notes": [],
        }

    @property
    def losses(self) -> dict[str, Tensor]:
        return self.saved["losses"]

    def steps_done(self, stage: str) -> int:
        return len(self.losses.get(stage, ()))

    def resume(self) -> None:
        """Take up the file's state, which must come from the same data and settings."""
        try:
            found = torch.load(self.path, map_location="cpu", weights_only=True)
            layout = found["layout"]
        except (OSError, RuntimeError, EOFError, LookupError, ValueError, pickle.UnpicklingError) as error:
            raise InputError(f"The unfinished run in {self.path} cannot be read: {START_AGAIN}.") from error
        if layout != LAYOUT:
            raise InputError(f"The unfinished run in {self.path} is from another release: {START_AGAIN}.")
        if found["data"] != self.saved["data"]:
            raise InputError(f"The unfinished run in {self.path} used other data: restore that, {START_AGAIN}.")
        settings = self.saved["settings"]
        for name, old in found["settings"].items():
            if old == settings[name]:
                continue
            stage = MAY_CHANGE.get(name)
            if stage is None or (done := len(found["losses"].get(stage, ()))) == settings[f"{stage}_steps"]:
                raise InputError(
                    f"The unfinished run in {self.path} has {option_for(name)} {old}, not {settings[name]}: "
                    f"repeat its command to resume, {START_AGAIN}."
                )
            if done:
                found["notes"].append(f"Its {name} was {old:g} up to step {done:,}.")
        self.model.load_state_dict(found.pop("weights"))
        self.saved = found | {"settings": settings}

    def restore_stage(
        self, stage: str, history: Tensor, optimiser: torch.optim.Optimizer, scaler: torch.GradScaler
    ) -> int:
        """Returns the steps done. The optimiser keeps its own options, because the device may have changed."""
        if done := self.steps_done(stage):
            history[:done] = self.losses[stage]
            optimiser.load_state_dict(optimiser.state_dict() | {"state": self.saved["optimiser"]})
            if self.saved["scaler"]:
                scaler.load_state_dict(self.saved["scaler"])
        return done

    def save_stage(
        self, stage: str, history: Tensor, optimiser: torch.optim.Optimizer, scaler: torch.GradScaler
    ) -> None:
        state = self.saved | {
            "losses": self.losses | {stage: history.cpu().clone()},
            "optimiser": optimiser.state_dict()["state"],
            "scaler": scaler.state_dict(),
        }
        # Not safetensors, which would drop the memory layout that a fused optimiser relies on.
        torch.save(state | {"weights": self.model.state_dict()}, content := io.BytesIO())
        write_whole(self.path, content.getvalue())
        self.saved = state | {"optimiser": {}}
