"""What the page's scripts ask of the server. Each request holds all that its answer needs.

Gradio's own events would keep a session for each visitor, and reload the page after a lost connection.
"""

import gzip
import json
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any
from urllib.parse import quote

from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from ressdenet import InputError
from ressdenet.phrases import Phrase
from ressdenet.views.language import Language

from ..frames.frame import draw_frame
from ..frames.full_size import repair_own
from ..frames.own_picture import prepare_own
from ..frames.parts import draw_part
from ..frames.scene import Scene
from ..frames.teach import as_example, read_examples
from ..state.catalogue import TEACHING_MODEL, Catalogue
from ..state.reading import preferred_language, read_view
from ..state.view_state import TAUGHT
from .assets import page_script
from .downloads import DRAWING_PROCESS, download
from .encoders import EncoderLoading
from .queues import Queue
from .teaching import Teaching
from .uploads import Uploads

Handler = Callable[[Request], Awaitable[Response]]

UPLOAD_ROUTE = "/gradio_api/upload"
REFUSED, OTHER_EDITION = 422, 409


class Routes:
    def __init__(self, catalogue: Catalogue, uploads: Uploads, edition: str) -> None:
        self.catalogue, self.uploads, self.edition = catalogue, uploads, edition
        self.frames, self.pictures = Queue(threads=2), Queue(threads=2)
        self.quick_parts, self.slow_parts, self.downloads = Queue(threads=1), Queue(threads=1), Queue(threads=1)
        self.repairs = Queue(threads=1)
        self.teaching_model = catalogue.models[TEACHING_MODEL]
        self.teaching, self.encoders = Teaching(self.teaching_model), EncoderLoading()

    def as_app(self) -> Starlette:
        posted = {
            "frame": self.frame,
            "part/{name}": self.part,
            "picture": self.picture,
            "full-size": self.full_size,
            "example": self.example,
            "teach": self.teach,
            "download/{kind}": self.download,
            "expect-download": self.expect_download,
        }
        routes = [
            *(
                Route(f"/page/{{edition}}/{path}", self._checked(each), methods=["POST"])
                for path, each in posted.items()
            ),
            Route("/page/{edition}/{name}.js", self._checked(page_script)),
            Route(UPLOAD_ROUTE, self.upload, methods=["POST"]),
        ]
        return Starlette(routes=routes, exception_handlers={ClientDisconnect: lambda *_: Response(status_code=400)})

    async def frame(self, request: Request) -> Response:
        scene, notices = await self._scene(request)
        return await self.frames.run(request, lambda: _compressed(request, draw_frame(scene, notices)))

    async def part(self, request: Request) -> Response:
        (scene, _), name = await self._scene(request), request.path_params["name"]
        queue = self.slow_parts if name.startswith(("sweep", "compare")) else self.quick_parts
        return await queue.run(request, lambda: _as_json(draw_part(scene, name)))

    async def picture(self, request: Request) -> Response:
        crop, preview = _from_json(request.query_params.get("crop", "null")), "preview" in request.query_params
        async with self.uploads.room_for(request):
            work = partial(prepare_own, await request.body(), self.catalogue, crop, preview)
            return _as_json(await self.pictures.run(request, work))

    async def full_size(self, request: Request) -> Response:
        sent, crop = (_from_json(request.query_params.get(name, "null")) for name in ("view", "crop"))
        scene = Scene(self.catalogue, read_view(sent, self.catalogue, _language(request))[0])
        async with self.uploads.room_for(request):
            return _as_json(await self.repairs.run(request, partial(repair_own, await request.body(), crop, scene)))

    async def example(self, request: Request) -> Response:
        async with self.uploads.room_for(request):
            work = partial(as_example, await request.body(), self.teaching_model)
            return _as_json(await self.pictures.run(request, work))

    async def teach(self, request: Request) -> Response:
        async with self.uploads.room_for(request):
            await self.pictures.run(request, partial(self._start_teaching, await request.body()))
        return _as_json({})

    def _start_teaching(self, body: bytes) -> None:
        sent = _from_json(body)
        if not isinstance(sent, dict):
            raise InputError("The request is damaged: reload the page.")
        examples = read_examples(sent.get("classes"), self.teaching_model)
        self.teaching.start(sent.get("secret"), examples, sent.get("replaces"))

    async def download(self, request: Request) -> Response:
        scene, _ = await self._scene(request)
        name, content = await self.downloads.run(request, partial(download, scene, request.path_params["kind"]))
        return Response(content, headers={"content-disposition": f"attachment; filename*=UTF-8''{quote(name)}"})

    async def expect_download(self, request: Request) -> Response:
        """The process takes a second to start, so it does while the visitor reads the menu."""
        await self.downloads.run(request, DRAWING_PROCESS.start)
        return _as_json({})

    async def upload(self, request: Request) -> Response:
        return JSONResponse(await self.uploads.receive(request))

    async def _scene(self, request: Request) -> tuple[Scene, list[Phrase]]:
        sent = _from_json(await request.body())
        taught, untaught = self.teaching.look_up(sent.get("taught") if isinstance(sent, dict) else None)
        catalogue = self.catalogue.with_taught(taught)
        view, notices = read_view(sent, catalogue, _language(request))
        wait = self.encoders.wait_for(catalogue.offer(view.model).model)
        if view.model == TAUGHT:
            return Scene(catalogue, view, (wait if view.taught else None) or untaught), notices
        return Scene(self.catalogue, view, wait), notices

    def _checked(self, handler: Handler) -> Handler:
        """A page from before the server's models or scripts changed is told so, and reloads."""

        async def answer(request: Request) -> Response:
            if request.path_params["edition"] != self.edition:
                return Response(status_code=OTHER_EDITION)
            try:
                return await handler(request)
            except InputError as error:
                return _as_json({"refusal": Language(_language(request)).word(error.phrase)}, REFUSED)

        return answer


def _language(request: Request) -> str:
    return preferred_language(request.headers.get("accept-language", ""))


def _from_json(content: str | bytes) -> Any:
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError("The request is damaged: reload the page.") from error


def _as_json(content: object, status: int = 200) -> Response:
    """In ASCII, because a file's name may hold half a character, which UTF-8 cannot."""
    return Response(json.dumps(content, separators=(",", ":")), status, media_type="application/json")


def _compressed(request: Request, content: object) -> Response:
    """Quickly, and in the worker's thread. Gradio would do it slowly, in the thread that serves every request."""
    response = _as_json(content)
    if "gzip" not in request.headers.get("accept-encoding", ""):
        return response
    return Response(
        gzip.compress(response.body, 1), headers={"content-encoding": "gzip"}, media_type=response.media_type
    )
