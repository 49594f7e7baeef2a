"""What a visitor may send, on a public host as on a laptop."""

from typing import Any

import gradio as gr
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from ressdenet.pictures import MAX_FILE_BYTES

from .uploads import is_upload

MAX_MESSAGE_BYTES = 2**20  # a drawing is the largest
# The rest of Gradio's API serves files, follows URLs, skips the queue or copies a session to disk.
OPEN_ROUTES = {
    *("app_id", "call", "cancel", "dev", "heartbeat", "info", "openapi.json"),
    *("queue", "reset", "startup-events", "upload", "upload_progress"),
}


class Gate:
    """Closes the routes that the page does not use, and bounds every request's size."""

    def __init__(self, app: ASGIApp) -> None:
        self.for_uploads = RequestBodyLimitMiddleware(app, MAX_FILE_BYTES + MAX_MESSAGE_BYTES)
        self.for_the_rest = RequestBodyLimitMiddleware(app, MAX_MESSAGE_BYTES)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        _, is_api, rest = scope.get("path", "").partition("/gradio_api/")
        route = rest.split("/")[0]
        if is_api and route not in OPEN_ROUTES:
            await PlainTextResponse("Not found.", 404)(scope, receive, send)
        else:
            await (self.for_uploads if route == "upload" else self.for_the_rest)(scope, receive, send)


class GuardedBlocks(gr.Blocks):
    """Gradio would download a URL that is sent as a file, to any input, before a handler could refuse it."""

    async def preprocess_data(self, block_fn: Any, inputs: list[Any], *others: Any, **named: Any) -> Any:
        # Gradio's Python client fills in omitted arguments; this does so for plain HTTP.
        inputs = [*inputs, *(getattr(block, "value", None) for block in block_fn.inputs[len(inputs) :])]
        checked = [_checked(block, value) for block, value in zip(block_fn.inputs, inputs, strict=False)]
        return await super().preprocess_data(block_fn, checked, *others, **named)


def _checked(block: object, value: Any) -> Any:
    if value is None or not isinstance(block, gr.File):
        if not _holds_an_object(value):
            return value
    elif isinstance(value, dict) and is_upload(value.get("path")):
        name = str(value.get("orig_name") or "")
        return {"path": value["path"], "orig_name": name, "meta": {"_type": "gradio.FileData"}}
    raise gr.Error("Only a picture can be a file, and it must be uploaded: not a path or a URL.", print_exception=False)


def _holds_an_object(value: Any) -> bool:
    return isinstance(value, dict) or (isinstance(value, list) and any(map(_holds_an_object, value)))
