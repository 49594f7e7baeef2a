"""The view as a file. It is the answer to a request, so the server writes nothing to disk."""

import re
from functools import lru_cache

from ressdenet.views.drawing_process import DrawingProcess
from ressdenet.views.export import KINDS

from ..frames.parts import key_of
from ..frames.scene import Scene
from ..state.view_state import checked_choice

FILES_KEPT = 16

DRAWING_PROCESS = DrawingProcess()


def download(scene: Scene, kind: str) -> tuple[str, bytes]:
    """The file's name and content. A class that saves one lesson's slide shares the work; own pictures are not kept."""
    checked_choice("download", kind, KINDS)
    view = scene.view.for_predicting()
    content = (_draw if view.own else _draw_once)(Scene(scene.catalogue, view), kind)
    name = f"ressdenet-{view.model}-{view.picture}-{view.missing:g}-missing-{key_of(view)[:6]}.{kind}"
    return re.sub(r"[^\w.-]+", "_", name), content


def _draw(scene: Scene, kind: str) -> bytes:
    return DRAWING_PROCESS.as_bytes(scene.predict(), kind, scene.view.lang)


_draw_once = lru_cache(FILES_KEPT)(_draw)
