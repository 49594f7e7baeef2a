"""Plotly's and Gradio's browser code, compressed once. Gradio would compress it afresh for every visitor."""

import gzip
from functools import cache
from importlib.metadata import version
from pathlib import Path

import plotly
from gradio.route_utils import BUILD_PATH_LIB
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

PLOTLY_ROUTE = f"plotly-{version('plotly')}.min.js"
TYPES = {".js": "text/javascript", ".css": "text/css"}
# Every name holds a version or a hash, so a browser need never ask again.
KEEP = {"cache-control": "public, max-age=31536000, immutable"}


def script_routes() -> list[Route]:
    files = {path.name: path for path in Path(BUILD_PATH_LIB).iterdir()}
    files[PLOTLY_ROUTE] = Path(plotly.__file__).parent / "package_data" / "plotly.min.js"

    async def send(request: Request) -> Response:
        path = files.get(request.scope["path"].rpartition("/")[2])
        if path is None:
            return PlainTextResponse("Not found.", 404)
        if "gzip" not in request.headers.get("accept-encoding", ""):
            return Response(path.read_bytes(), headers=KEEP, media_type=TYPES[path.suffix])
        headers = KEEP | {"content-encoding": "gzip", "vary": "accept-encoding"}
        return Response(_compressed(path), headers=headers, media_type=TYPES[path.suffix])

    return [Route(route, send) for route in (f"/{PLOTLY_ROUTE}", *(f"/assets/{{name}}{suffix}" for suffix in TYPES))]


@cache
def _compressed(path: Path) -> bytes:
    return gzip.compress(path.read_bytes(), compresslevel=6)
