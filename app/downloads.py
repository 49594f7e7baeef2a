"""The view as a file. It travels in the event's answer, so the server keeps and serves no file."""

import base64
import json
from importlib.util import find_spec
from uuid import uuid4

from loky import ProcessPoolExecutor, get_reusable_executor

from ressdenet import InputError
from ressdenet.views.export import KINDS, as_bytes

from .scene import Scene

IDLE_SECONDS = 600


def download(scene: Scene, kind: object) -> str:
    if not (isinstance(kind, str) and kind in KINDS):
        raise InputError(f"The download must be one of {', '.join(KINDS)}.")
    if not scene.choice.pixels:
        raise InputError("There is no picture to save.")
    prediction = scene.predict()
    content = _artist().submit(as_bytes, prediction, kind, scene.setup.lang).result()
    name = f"ressdenet-{scene.setup.model}-{scene.setup.missing:g}-missing.{kind}"
    return json.dumps({"name": name, "content": base64.b64encode(content).decode(), "identity": uuid4().hex})


def start_artist() -> None:
    """It takes seconds to start, so it does while the visitor reads the menu."""
    _artist().submit(find_spec, "ressdenet.views.slide")  # which imports its package, and PyTorch with that


def _artist() -> ProcessPoolExecutor:
    """Another process: matplotlib holds the GIL, for which each of a prediction's many small steps would wait.

    loky's, because the standard library's would run app.py again, and stay broken after a crash.
    """
    return get_reusable_executor(max_workers=1, timeout=IDLE_SECONDS)
