"""The browser's code, compressed once. Gradio would compress it afresh for every visitor."""

import gzip
import hashlib
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import plotly
from gradio.route_utils import BUILD_PATH_LIB
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from ..state.catalogue import Catalogue
from ..ui.templates import PLOTLY_ROUTE, STATIC

PAGE_SCRIPTS = {path.name: path for path in STATIC.glob("*.js")}
TYPES = {".js": "text/javascript", ".css": "text/css"}
# Every address holds a version or a hash, so a browser need never ask again.
KEEP = {"cache-control": "public, max-age=31536000, immutable"}


def library_routes() -> list[Route]:
    """Plotly's and Gradio's."""
    files = {path.name: path for path in Path(BUILD_PATH_LIB).iterdir()}
    files[PLOTLY_ROUTE] = Path(plotly.__file__).parent / "package_data" / "plotly.min.js"

    async def send(request: Request) -> Response:
        return _send(request, files)

    return [Route(route, send) for route in (f"/{PLOTLY_ROUTE}", *(f"/assets/{{name}}{suffix}" for suffix in TYPES))]


async def page_script(request: Request) -> Response:
    return _send(request, PAGE_SCRIPTS)


def edition_of(catalogue: Catalogue) -> str:
    """It changes with the page's files and with the models on offer, and is in the address of each request."""
    digest = hashlib.sha256(ascii([model.card for model in catalogue.models.values()]).encode())
    digest.update(ascii(catalogue.test_sizes).encode())
    for path in sorted(STATIC.iterdir()):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


def _send(request: Request, files: Mapping[str, Path]) -> Response:
    path = files.get(request.scope["path"].rpartition("/")[2])
    if path is None:
        return PlainTextResponse("Not found.", 404)
    if "gzip" not in request.headers.get("accept-encoding", ""):
        return Response(path.read_bytes(), headers=KEEP, media_type=TYPES[path.suffix])
    headers = KEEP | {"content-encoding": "gzip", "vary": "accept-encoding"}
    return Response(_compressed(path), headers=headers, media_type=TYPES[path.suffix])


@cache
def _compressed(path: Path) -> bytes:
    return gzip.compress(path.read_bytes(), compresslevel=6)
