"""Visitors without browsers: they send what a page sends, at little cost to the cores that are being measured."""

import gzip
import json
import re
from http.client import HTTPConnection
from typing import Any
from urllib.parse import urlsplit
from uuid import uuid4

import httpx

HEADERS = {"content-type": "application/json", "accept-encoding": "gzip, deflate"}  # no Brotli over a room's plain HTTP


class Site:
    """What a visitor learns from loading the page."""

    def __init__(self, url: str) -> None:
        self.url, self.port = url, urlsplit(url).port
        found = re.search(r"page/\w+/", httpx.get(f"{url}/config", timeout=60).text)
        self.routes = f"/{found[0]}" if found else None  # the stock page has none

    def student(self) -> "Student":
        return Student(self) if self.routes else StockStudent(self)


class Student:
    def __init__(self, site: Site) -> None:
        self.site, self.connection = site, HTTPConnection("127.0.0.1", site.port, timeout=120)

    def frame(self, **view: Any) -> Any:
        return json.loads(self.post("frame", **view))

    def parts(self, prefix: str, **view: Any) -> list[Any]:
        names = [name for name in self.frame(**view)["parts"] if name.startswith(prefix)]
        return [json.loads(self.post(f"part/{name}", **view)) for name in names]

    def post(self, route: str, **view: Any) -> bytes:
        return self.post_file(route, json.dumps(view).encode())

    def post_file(self, route: str, file: bytes) -> bytes:
        content = self.fetch(f"{self.site.routes}{route}", file)
        return gzip.decompress(content) if content.startswith(b"\x1f\x8b") else content

    def fetch(self, route: str, body: str | bytes | None = None) -> bytes:
        """As it came over the wire."""
        self.connection.request("POST" if body else "GET", route, body, HEADERS)
        response = self.connection.getresponse()
        if response.status != 200:
            raise RuntimeError(f"{route} answered {response.status}")
        return response.read()

    def close(self) -> None:
        self.connection.close()


class StockStudent(Student):
    """It asks through Gradio's queue."""

    def __init__(self, site: Site) -> None:
        super().__init__(site)
        self.session = uuid4().hex

    def frame(self, **view: Any) -> Any:
        event = {"data": ["mnist", view.get("missing", 70)], "fn_index": 0, "session_hash": self.session}
        self.fetch("/gradio_api/queue/join", json.dumps(event))
        lines = self.fetch(f"/gradio_api/queue/data?session_hash={self.session}").splitlines()
        (outcome,) = (json.loads(line[5:]) for line in lines if line.startswith(b'data: {"msg":"process_completed"'))
        if not outcome["success"]:
            raise RuntimeError(f"The stock page failed: {outcome['output']}")
        return outcome["output"]["data"]
