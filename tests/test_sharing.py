"""What a class shares: computed frames, and the ways in."""

import asyncio
import json
import re
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from unittest.mock import AsyncMock, Mock
from urllib.parse import unquote

import httpx
import pytest
import segno
from playwright.sync_api import expect
from starlette.testclient import TestClient

from app.frames.own_picture import prepare_own
from app.hosting import queues
from app.hosting.invitations import Invitations
from app.hosting.queues import Queue
from app.hosting.routes import Routes
from app.hosting.uploads import Uploads
from app.state.lessons import LESSONS
from app.state.links import as_query
from app.state.view_state import ViewState
from benchmarks.harness import serving
from benchmarks.students import Site
from ressdenet import InputError, Model
from tests.browsing import shared_link, text


@pytest.fixture
def ask(catalogue, monkeypatch):
    """Posts a view, and says how many predictions that has cost."""
    client = TestClient(Routes(catalogue, Uploads(), Invitations(), "e").as_app())
    run, calls = Model.run, Mock()
    monkeypatch.setattr(Model, "run", lambda *given, **named: (calls(), run(*given, **named))[1])

    def asked(route, headers=None, **view):
        before = calls.call_count
        return client.post(f"/page/e/{route}", json=view, headers=headers).json(), calls.call_count - before

    return asked


@pytest.mark.parametrize("route", ["frame", "part/other-repair"])
def test_a_lessons_frames_are_computed_once_but_an_own_picture_every_time(ask, catalogue, seven, route):
    first, cost = ask(route, lesson="1", missing=40)
    assert (cost, ask(route, {"accept-encoding": "identity"}, lesson="1", missing=40.0)) == (1, (first, 0))
    for change in ({"seed": 1}, {"lang": "zh"}, {"rotation": 40}, {"picture": "0"}):
        other, cost = ask(route, lesson="1", missing=40, **change)
        assert (other != first, cost) == (True, 1)
    own = prepare_own(seven.read_bytes(), catalogue, None, False)["prepared"]["mnist"]
    assert [ask(route, picture="upload", own=own)[1] for _ in range(2)] == [1, 1]


def in_a_loop(steps):
    """In a thread of its own, because Playwright may have an event loop in this one."""
    request = Mock(is_disconnected=AsyncMock(return_value=False))
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, asyncio.wait_for(steps(request), 60)).result()


def test_those_who_ask_at_once_wait_for_one_answer_and_not_for_a_turn():
    async def steps(request):
        queue, work, release = Queue(threads=1), Mock(return_value=b"frame"), Event()
        first = asyncio.create_task(queue.share(request, "key", work))
        slow = asyncio.create_task(queue.run(request, lambda: release.wait(30)))
        answers = await asyncio.gather(first, queue.share(request, "key", work))
        release.set()
        return answers, work.call_count, await slow

    assert in_a_loop(steps) == ([b"frame"] * 2, 1, True)


@pytest.mark.parametrize(("patience", "order"), [(30, ["frame", "card"]), (0.01, ["card", "frame"])])
def test_the_side_card_gives_way_to_frames_but_not_for_ever(monkeypatch, patience, order):
    monkeypatch.setattr(queues, "MOST_SECONDS_GIVING_WAY", patience)

    async def steps(request):
        frames, done, card_done = Queue(threads=1), [], Event()
        await asyncio.gather(
            frames.run(request, lambda: (card_done.wait(1 if patience > 1 else 30), done.append("frame"))),
            Queue(threads=1, gives_way_to=frames).run(request, lambda: (done.append("card"), card_done.set())),
        )
        return done

    assert in_a_loop(steps) == order


def test_one_visitors_notice_or_unfinished_training_reaches_no_other(ask):
    assert [len(ask("frame", missing=typed)[0]["notices"]) for typed in (150, 100, 150)] == [1, 0, 1]
    view = {"tab": "how", "points": "islands", "reward": False, "outliers": "far", "rounds": 2}
    assert [ask("frame", **view)[0]["isPartial"] for _ in range(3)] == [True, False, False]


@pytest.mark.parametrize(
    ("address", "asked", "given"),
    [
        ("http://10.0.0.5:7860", "http://localhost:7860/?lesson=3", "http://10.0.0.5:7860/?lesson=3"),
        ("http://10.0.0.5:7860", "http://192.168.1.2:7860/?lesson=3", "http://192.168.1.2:7860/?lesson=3"),
        ("", "https://example.org/demo/?a=1&b=2", "https://example.org/demo/?a=1&b=2"),
    ],
)
def test_the_code_and_the_snippet_hold_a_link_that_others_can_open(address, asked, given):
    invitation = Invitations(address).to(asked)
    assert (invitation["link"], invitation["isLocal"]) == (given, False)
    assert unquote(invitation["code"]) == unquote(segno.make_qr(given).svg_data_uri(light="white", omitsize=True))
    assert f'src="{given.replace("&", "&amp;")}"' in invitation["embed"]


def test_the_longest_view_fits_a_code():
    view = ViewState("mnist", erased="f" * 256, pattern="brush", added="Affff" * 200, missing=1 / 3, noise=0.1 / 3)
    assert Invitations().to(f"https://example.org/?{as_query(view)}")["code"]


@pytest.mark.parametrize(
    "link", [None, {}, "javascript:alert(1)", "http://[", "http://a/" + "x" * 3000, "http://\ud800"]
)
def test_what_is_no_link_is_refused(link):
    with pytest.raises(InputError):
        Invitations().to(link)


def test_the_snippet_embeds_the_view(open_page):
    page = open_page(query="lesson=4")
    link = shared_link(page)
    page.get_by_role("button", name="Share").click()
    expect(page.get_by_text("Only this computer can open it")).to_be_visible()
    expect(code := page.get_by_alt_text("QR code")).to_be_visible()
    code.click()
    assert code.bounding_box()["width"] > 550
    code.click()
    snippet = page.get_by_label("Embed it in a course page").input_value()
    page.goto(link.partition("?")[0] + "config")
    page.set_content(snippet)
    expect(text(page.frame_locator("iframe"), "verdict")).to_have_text("Unfamiliar")
    expect(page.frame_locator("iframe").get_by_text(LESSONS["4"].question)).to_be_visible()


@pytest.mark.slow
def test_share_asks_gradio_for_a_tunnel_and_keeps_every_rule(tmp_path):
    """A stand-in for Gradio's tunnel names a public address. The requests come as its proxy would pass them on."""
    start = (
        "import runpy, sys, gradio.networking as n; "
        "n.setup_tunnel = lambda **given: print('to', given['local_host']) or 'https://class.example'; "
        f"sys.stdout = open({str(tmp_path / 'said')!r}, 'w', encoding='utf-8'); "
        "runpy.run_path('app.py', run_name='__main__')"
    )
    with serving([sys.executable, "-c", start, "--share"]) as server:
        deadline = time.monotonic() + 60
        while "\x1b[7m" not in (said := (tmp_path / "said").read_text(encoding="utf-8")):  # the QR code
            assert time.monotonic() < deadline
            time.sleep(0.1)
        assert ("to 127.0.0.1" in said, "public URL: https://class.example" in said) == (True, True)

        forwarded = {"host": "class.example", "x-forwarded-host": "class.example", "x-forwarded-proto": "https"}
        with httpx.Client(base_url=server.url, headers=forwarded, timeout=60) as visitor:
            routes = Site(server.url).routes
            assert re.search(r'"root": ?"https://class\.example"', visitor.get("/config").text)
            assert visitor.post(f"{routes}frame", json={"lesson": "4"}).json()["verdict"] == "unfamiliar"
            invitation = visitor.post(f"{routes}invitation", content=json.dumps(f"{server.url}/?lesson=4"))
            assert invitation.json()["link"] == "https://class.example/?lesson=4"
            assert visitor.get("/gradio_api/file=app.py").status_code == 404
            assert visitor.post(f"{routes}frame", content=bytes(2**20 + 1)).status_code == 413
