"""What a visitor can and cannot do by sending requests straight to the server."""

import asyncio
import itertools
import json
import math
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import cache, partial
from http.client import HTTPConnection
from unittest.mock import AsyncMock, Mock

import httpx
import pytest
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route
from starlette.testclient import TestClient

from app.hosting import uploads
from app.hosting.queues import MOST_WAITING, Queue
from app.state.view_state import CONTROL_TYPES
from benchmarks.harness import serving
from benchmarks.students import Site
from ressdenet import InputError

pytestmark = pytest.mark.slow

# app.py, with every look-up of a host and every connection recorded, and stopped unless it is to the server itself.
WATCHED = """
import os, runpy, sys
def watch(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.connect"):
        host = arguments[1][0] if event == "socket.connect" else arguments[0]
        if host not in ("127.0.0.1", "localhost"):
            print(host, file=open(os.environ["CONTACTS"], "a"), flush=True)
            raise OSError("no outside host")
sys.addaudithook(watch)
runpy.run_path("app.py", run_name="__main__")
"""
DEFAULTS = {"model": "mnist", "rate": 0, "noise": 0, "mask": None, "repair": True, "trajectories": 4, "seed": 0}
ELSEWHERE = "http://pictures.invalid"  # a name that can never exist


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    contacts = tmp_path_factory.mktemp("watch") / "contacts"
    contacts.write_text("")
    with (
        serving([sys.executable, "-c", WATCHED], CONTACTS=str(contacts)) as server,
        httpx.Client(base_url=f"{server.url}/gradio_api/", timeout=60, headers={"connection": "close"}) as client,
    ):
        yield client
    assert contacts.read_text() == ""


@pytest.fixture
def uploaded(api, seven):
    return as_file(api.post("upload", files={"files": ("seven.png", seven.read_bytes())}).json()[0])


def as_file(path):
    return {"path": str(path), "meta": {"_type": "gradio.FileData"}}


def post(api, route, body):
    """Not httpx's own JSON, which will not send NaN."""
    return api.post(route, content=json.dumps(body), headers={"content-type": "application/json"})


def predict(api, *values):
    return api.get(f"call/predict/{post(api, 'call/predict', {'data': values}).json()['event_id']}").text


@cache
def page_route(api, name):
    return api.base_url.join(Site(str(api.base_url.join("/")).rstrip("/")).routes + name)


@pytest.mark.parametrize("later", [[], ["mnist", 0.5]])
def test_later_arguments_may_be_left_out_and_an_upload_is_read_once(api, uploaded, later):
    assert '"label": "7"' in predict(api, uploaded, *later)
    assert "afresh for each call" in predict(api, uploaded, *later)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"rate": math.nan}, "missing rate must be"),
        ({"rate": None}, "missing rate must be"),
        ({"noise": math.inf}, "noise level must be"),
        ({"mask": [[math.nan] * 28] * 28}, "mask must hold only"),
        ({"mask": [[1, 0]]}, "mask must have the shape"),
        ({"trajectories": 10**6}, "trajectories must be"),
        ({"trajectories": math.nan}, "trajectories must be"),
        ({"seed": -1}, "seed must be"),
        ({"model": "checkpoints/mnist.safetensors"}, "model must be one of"),
        ({"model": f"{ELSEWHERE}/mnist"}, "model must be one of"),
        ({"mask": [[as_file(f"{ELSEWHERE}/7.png")]]}, "mask must hold only"),
    ],
)
def test_a_bad_setting_names_its_cause(api, uploaded, changes, cause):
    assert cause in predict(api, uploaded, *(DEFAULTS | changes).values())


@pytest.mark.parametrize("route", ["frame", "part/other-repair", "part/gallery", "download/csv", "teach"])
def test_no_odd_value_for_any_field_breaks_a_route(api, route):
    odd_values = (None, [[]], {}, {"base64_pixels": "é"}, "<hr>", "\ud800", -1.5, math.nan, True, 10**400)
    for name, odd in itertools.product([*CONTROL_TYPES, "link", "own", "taught"], odd_values):
        view = {"trajectories": 1, "tab": "results", **({"picture": "upload"} if name == "own" else {}), name: odd}
        assert post(api, page_route(api, route), view).status_code in (200, 422), view
    for body in (b"", b"[]", b"[" * 100_000, b"\xff"):
        assert "reload the page" in api.post(page_route(api, route), content=body).json()["refusal"]


def test_a_refusal_is_in_the_visitors_language(api):
    refused = api.post(page_route(api, "picture"), content=b"", headers={"accept-language": "zh"})
    assert refused.json() == {"refusal": "文件是空的。"}


def test_only_an_upload_can_be_the_picture(api, seven):
    for picture in (as_file(seven), str(seven), {"path": [str(seven)]}, as_file(f"{ELSEWHERE}/7.png"), as_file("/\0")):
        assert "must be uploaded" in predict(api, picture)


def test_no_route_serves_a_picture_follows_a_url_or_skips_the_queue(api, uploaded):
    path = uploaded["path"]
    for route in (
        f"file={path}",
        f"file/{path}",
        f"file={ELSEWHERE}",
        f"proxy={ELSEWHERE}",
        "deep_link?session_hash=a",
    ):
        assert api.get(f"./{route}").status_code == 404
    for route in ("run/predict", "api/predict", "component_server", "call/train"):
        assert not post(api, route, {"data": [uploaded]}).is_success


@pytest.mark.parametrize(("route", "megabytes"), [("call/predict", 2), ("upload", 32)])
def test_a_large_request_is_refused_before_it_is_sent(api, route, megabytes):
    with closing(HTTPConnection(api.base_url.host, api.base_url.port, timeout=60)) as connection:
        headers = {"content-length": megabytes * 2**20, "content-type": "multipart/form-data; boundary=x"}
        connection.request("POST", f"/gradio_api/{route}", headers=headers)
        assert connection.getresponse().status == 413


def test_a_queue_is_bounded_and_skips_work_that_nobody_waits_for():
    async def crowd():
        queue, done = Queue(threads=1), []
        requests = [Mock(is_disconnected=AsyncMock(return_value=n == 1)) for n in range(MOST_WAITING + 1)]
        outcomes = [queue.run(request, partial(done.append, n)) for n, request in enumerate(requests)]
        return await asyncio.gather(*outcomes, return_exceptions=True), done

    with ThreadPoolExecutor(1) as thread:  # Playwright may have a loop running in this one
        outcomes, done = thread.submit(asyncio.run, crowd()).result()
    assert outcomes[-1].status_code == 503
    assert done == [0, *range(2, MOST_WAITING)]


@pytest.fixture
def store(monkeypatch):
    """With room for a megabyte, and a function that uploads so many bytes to it."""
    monkeypatch.setattr(uploads, "MAX_TOTAL_BYTES", 10**6)
    waiting = uploads.Uploads()

    async def receive(request):
        return JSONResponse(await waiting.receive(request))

    with TestClient(Starlette(routes=[Route("/", receive, methods=["POST"])])) as client:
        yield waiting, lambda size: client.post("/", files={"files": bytes(size)})


def test_unread_uploads_give_way_at_the_cap(store):
    waiting, upload = store
    oldest, older, newest = (upload(400_000).json()[0] for _ in range(3))
    assert [len(waiting.take(name)) for name in (older, newest)] == [400_000] * 2
    with pytest.raises(InputError):
        waiting.take(oldest)
    assert upload(1_100_000).status_code == 503


def test_an_unread_upload_expires(store, monkeypatch):
    waiting, upload = store
    monkeypatch.setattr(uploads, "LIFE_SECONDS", 0.5)
    (name,) = upload(10).json()
    time.sleep(1.5)
    with pytest.raises(InputError):
        waiting.take(name)
