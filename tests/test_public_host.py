"""What a visitor can and cannot do by sending requests straight to the server."""

import itertools
import json
import math
import os
import shutil
import sys
import time
from contextlib import closing
from functools import cache
from http.client import HTTPConnection
from pathlib import Path

import httpx
import pytest

from app import uploads
from app.own_picture import from_crop
from benchmarks.harness import serving
from benchmarks.students import Protocol
from ressdenet import InputError
from ressdenet.views.language import ENGLISH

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


@pytest.fixture(scope="module")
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
def page_events(api):
    return {event["api_name"]: event["id"] for event in api.get(api.base_url.join("/config")).json()["dependencies"]}


def redraw(api, session, missing_percent, trajectories=64):
    values = ["mnist", None, missing_percent, 0, True, trajectories]
    return post(api, "queue/join", {"data": values, "fn_index": page_events(api)["redraw"], "session_hash": session})


def test_later_arguments_may_be_left_out(api, uploaded):
    for values in ([uploaded], [uploaded, "mnist", 0.5]):
        assert '"label": "7"' in predict(api, *values)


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
        ({"mask": [[as_file(f"{ELSEWHERE}/7.png")]]}, "not a path or a URL"),
    ],
)
def test_a_bad_setting_names_its_cause(api, uploaded, changes, cause):
    assert cause in predict(api, uploaded, *(DEFAULTS | changes).values())


def test_the_pages_own_event_checks_its_settings_too(api):
    redraw(api, "a", math.nan)
    assert "must be a number from 0 to 100, not nan" in api.get("queue/data", params={"session_hash": "a"}).text


@pytest.mark.parametrize("event", ["redraw", "opinion", "detail", "deliver", "start_lesson", "take_tile", "reword"])
def test_no_odd_value_for_any_control_breaks_an_event(api, event):
    index, inputs = Protocol(str(api.base_url.join("/")).rstrip("/")).events[event]
    usual = [{"trajectories": 1, "download": "csv"}.get(name, value) for name, value in inputs]
    for place, odd in itertools.product(range(len(usual)), (None, [[]], "<hr>", -1.5)):
        values = [*usual[:place], odd, *usual[place + 1 :]]
        post(api, "queue/join", {"data": values, "fn_index": index, "session_hash": "odd"})
        answer = api.get("queue/data", params={"session_hash": "odd"}).text
        assert '"success":true' in answer
        assert "<hr>" not in answer


def test_only_an_upload_can_be_the_picture(api, uploaded, seven, tmp_path):
    private, folder = shutil.copy(seven, tmp_path / "private.png"), Path(uploaded["path"]).parent
    others_upload = shutil.copy(seven, folder.parent.parent / "of another Gradio app.png")
    for picture in (
        as_file(private),
        str(private),
        {"path": str(private)},
        as_file(folder / os.path.relpath(private, folder)),
        as_file(others_upload),
        as_file(f"{ELSEWHERE}/7.png"),
        as_file(f"{ELSEWHERE}/{'../' * 40}{uploaded['path']}"),
        as_file("/\0"),
    ):
        assert "it must be uploaded" in predict(api, picture)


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


def test_the_queue_is_bounded(api):
    assert any(redraw(api, "flood", 50, trajectories=1024).status_code == 503 for _ in range(1000))


def test_old_uploads_are_swept_with_their_folders_and_nothing_else_is(tmp_path, monkeypatch, models, seven):
    monkeypatch.setenv("GRADIO_TEMP_DIR", str(tmp_path))
    folder = uploads.use_own_folder()
    assert uploads.use_own_folder() == folder
    for name in ("old", "new"):
        (folder / name).mkdir(parents=True)
        shutil.copy(seven, folder / name / "7.png")
    for old in (folder / "old", shutil.copy(seven, folder / "broken off"), shutil.copy(seven, tmp_path / "not ours")):
        os.utime(old, (0, time.time() - 700))
    uploads.sweep(folder, older_than=600)
    assert sorted(entry.name for entry in tmp_path.rglob("*")) == ["7.png", "new", "not ours", folder.name]
    cropped = from_crop({"path": str(folder / "new" / "7.png")}, "0,0,1,0.9", models)
    assert cropped.caption(ENGLISH).endswith("cropped · 7.png")
    with pytest.raises(InputError, match="upload it again"):
        from_crop({"path": str(folder / "old" / "7.png")}, "0,0,1,0.9", models)
