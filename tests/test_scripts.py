"""The browser code that every visitor fetches."""

import gzip
import re
from pathlib import Path
from unittest.mock import Mock

import httpx
import plotly.offline
import pytest
from gradio.route_utils import BUILD_PATH_LIB
from starlette.applications import Starlette
from starlette.testclient import TestClient

from app.hosting import assets

GRADIOS = sorted(path for path in Path(BUILD_PATH_LIB).iterdir() if path.suffix in assets.TYPES)


@pytest.mark.parametrize(("accepted", "used"), [("gzip, deflate", "gzip"), ("gzip, br", "gzip"), ("identity", None)])
def test_scripts_and_styles_arrive_whole_and_may_be_kept(server, accepted, used):
    script, style = (next(path for path in GRADIOS if path.suffix == suffix) for suffix in (".js", ".css"))
    for route, content, kind in (
        (assets.PLOTLY_ROUTE, plotly.offline.get_plotlyjs().encode(), "text/javascript"),
        (f"assets/{script.name}", script.read_bytes(), "text/javascript"),
        (f"assets/{style.name}", style.read_bytes(), "text/css"),
    ):
        response = httpx.get(f"{server.url}/{route}", headers={"accept-encoding": accepted}, timeout=60)
        assert response.content == content
        assert response.headers.get("content-encoding") == used
        assert response.headers["content-type"].startswith(kind)
        assert "immutable" in response.headers["cache-control"]


def test_a_class_costs_one_compression(monkeypatch):
    monkeypatch.setattr(gzip, "compress", compress := Mock(wraps=gzip.compress))
    assets._compressed.cache_clear()
    client = TestClient(Starlette(routes=assets.library_routes()))
    assert all(client.get(f"/assets/{GRADIOS[0].name}").is_success for _ in range(3))
    assert compress.call_count == 1


def test_no_browser_keeps_a_file_whose_name_would_survive_an_upgrade():
    assert GRADIOS
    assert [path.name for path in GRADIOS if not re.search(r"-[\w-]{8,}$", path.stem)] == []


def test_an_unknown_script_is_not_found(server):
    response = httpx.get(f"{server.url}/assets/unknown.js")
    assert response.status_code == 404
    assert "cache-control" not in response.headers
