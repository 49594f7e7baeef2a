"""What the page's scripts ask of the server. Each request holds all that its answer needs.

Gradio's own events would keep a session for each visitor, and reload the page after a lost connection.
"""

import gzip
import json
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any
from urllib.parse import quote

from joblib import cpu_count
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from ressdenet import InputError
from ressdenet.phrases import Phrase
from ressdenet.views.language import Language

from ..frames import how
from ..frames.frame import draw_frame
from ..frames.full_size import repair_own
from ..frames.own_picture import prepare_own
from ..frames.parts import part_named
from ..frames.scene import Scene
from ..frames.teach import as_example, read_examples
from ..state.catalogue import TEACHING_MODEL, Catalogue
from ..state.reading import preferred_language, read_view
from ..state.view_state import TAUGHT
from .assets import page_script
from .downloads import DRAWING_PROCESS, download
from .encoders import EncoderLoading
from .invitations import Invitations
from .queues import Queue
from .teaching import Teaching
from .uploads import Uploads

Handler = Callable[[Request], Awaitable[Response]]

UPLOAD_ROUTE = "/gradio_api/upload"
REFUSED, OTHER_EDITION = 422, 409


class Routes:
    def __init__(self, catalogue: Catalogue, uploads: Uploads, invitations: Invitations, edition: str) -> None:
        self.catalogue, self.uploads, self.invitations, self.edition = catalogue, uploads, invitations, edition
        cores = cpu_count()  # within a container's quota
        self.frames, self.pictures = Queue(threads=max(2, cores)), Queue(threads=max(2, cores))
        half = max(1, cores // 2)
        slow, side_card = Queue(threads=half), Queue(threads=half, gives_way_to=self.frames)  # nobody asked for that
        self.tiles, self.parts = Queue(threads=1), {"sweep": slow, "compare": slow, "other": side_card}
        self.downloads, self.repairs, self.playgrounds = Queue(threads=1), Queue(threads=1), Queue(threads=1)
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
            "invitation": self.invitation,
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
        view = scene.view
        if how.needs_training(view):  # a round for each request, so visitors take turns and none trains in vain
            await self.playgrounds.run(request, partial(how.train_a_round, view))
        is_passing = bool(notices or scene.wait or view.added or how.needs_training(view))
        key = None if view.is_private or is_passing else view
        return _from_zipped(request, await self.frames.share(request, key, lambda: _zipped(draw_frame(scene, notices))))

    async def part(self, request: Request) -> Response:
        (scene, _), name = await self._scene(request), request.path_params["name"]
        part = part_named(scene, name)
        queue = self.parts.get(name.partition("-")[0], self.tiles)
        key = None if part.view.is_private else part
        return _from_zipped(request, await queue.share(request, key, lambda: _zipped(part.drawn(scene.catalogue))))

    async def invitation(self, request: Request) -> Response:
        return _as_json(
            await self.pictures.run(request, partial(self.invitations.to, _from_json(await request.body())))
        )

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


def _zipped(content: object) -> bytes:
    """Quickly, and in the worker's thread. Gradio would do it slowly, in the thread that serves every request."""
    return gzip.compress(_as_json(content).body, 1)


def _from_zipped(request: Request, zipped: bytes) -> Response:
    if "gzip" not in request.headers.get("accept-encoding", ""):
        return Response(gzip.decompress(zipped), media_type="application/json")
    return Response(zipped, headers={"content-encoding": "gzip"}, media_type="application/json")
