"""The view as a file. It is the answer to a request, so the server writes nothing to disk."""

import re
from functools import lru_cache

from ressdenet import InputError
from ressdenet.checkpoint import as_checkpoint, weights_hash
from ressdenet.views.drawing_process import DrawingProcess
from ressdenet.views.export import KINDS

from ..frames.parts import key_of
from ..frames.scene import Scene
from ..state.view_state import TAUGHT, checked_choice

FILES_KEPT = 16

DRAWING_PROCESS = DrawingProcess()


def download(scene: Scene, kind: str) -> tuple[str, bytes]:
    """The file's name and content. A class that saves one lesson's slide shares the work; nothing private is kept."""
    if scene.wait:
        raise InputError("The model is not ready.")
    if kind == "safetensors" and scene.view.model == TAUGHT:
        return f"ressdenet-taught-{weights_hash(scene.model)[:6]}.safetensors", as_checkpoint(scene.model)
    checked_choice("download", kind, KINDS)
    view = scene.view.for_predicting()
    content = (_draw if view.is_private else _draw_once)(Scene(scene.catalogue, view), kind)
    name = f"ressdenet-{view.model}-{view.picture}-{view.missing:g}-missing-{key_of(view)[:6]}.{kind}"
    return re.sub(r"[^\w.-]+", "_", name), content


def _draw(scene: Scene, kind: str) -> bytes:
    return DRAWING_PROCESS.as_bytes(scene.predict(), kind, scene.view.lang)


_draw_once = lru_cache(FILES_KEPT)(_draw)
