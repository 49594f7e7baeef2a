"""What a visitor may send, on a public host as on a laptop."""

from typing import Any

import gradio as gr
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from ressdenet.pictures.decode import MAX_FILE_BYTES

from .routes import UPLOAD_ROUTE

MAX_MESSAGE_BYTES = 2**20
MORE_BYTES = {
    **dict.fromkeys(("upload", "picture", "example", "full-size"), MAX_FILE_BYTES),
    "teach": 9 * 2**20,
}  # by route
# The rest of Gradio's API serves files, follows URLs, skips the queue or copies a session to disk.
OPEN_ROUTES = {
    "app_id",
    "call",
    "cancel",
    "dev",
    "heartbeat",
    "info",
    "openapi.json",
    "queue",
    "reset",
    "startup-events",
}


class Gate:
    """Sends the page's requests to its own routes, closes those of Gradio's that it does without, and bounds sizes."""

    def __init__(self, app: ASGIApp) -> None:
        self.gradio = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope.get("path", "").removeprefix(scope.get("root_path", ""))
        _, is_api, rest = path.partition("/gradio_api/")
        if path.startswith("/page/") or path == UPLOAD_ROUTE:
            app = scope["app"].get_blocks().routes  # looked up each time, because `gradio app.py` replaces the page
        elif is_api and rest.split("/")[0] not in OPEN_ROUTES:
            app = PlainTextResponse("Not found.", 404)
        else:
            app = self.gradio
        limit = MAX_MESSAGE_BYTES + (0 if app is self.gradio else MORE_BYTES.get(path.rpartition("/")[2], 0))
        await RequestBodyLimitMiddleware(app, limit)(scope, receive, send)


class GuardedBlocks(gr.Blocks):
    """Gradio would download a URL that is sent as a file, to any input, before a handler could refuse it."""

    routes: ASGIApp

    async def preprocess_data(self, block_fn: Any, inputs: list[Any], *others: Any, **named: Any) -> Any:
        """Values pass as they came. Gradio's Python client fills in omitted ones; this does so for plain HTTP."""
        usual = [getattr(block, "value", None) for block in block_fn.inputs]
        return [*inputs[: len(usual)], *usual[len(inputs) :]]
