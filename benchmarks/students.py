"""Visitors without browsers: they send what the page sends, at little cost to the cores that are being measured."""

import json
import socket
from http.client import HTTPConnection
from typing import Any
from urllib.parse import urlsplit
from uuid import uuid4

import httpx

QUEUE = "/gradio_api/queue"
HEADERS = {"content-type": "application/json", "accept-encoding": "gzip, deflate"}  # no Brotli over a room's plain HTTP


class Protocol:
    """A page's events by name, and the opening value of each of their inputs."""

    def __init__(self, url: str) -> None:
        config, self.port = httpx.get(f"{url}/config", timeout=60).json(), urlsplit(url).port
        props = {each["id"]: each["props"] | each["props"].get("props", {}) for each in config["components"]}
        self.events = {
            event["api_name"]: (
                event["id"],
                [(props[n].get("relayed") or props[n].get("elem_id"), props[n].get("value")) for n in event["inputs"]],
            )
            for event in config["dependencies"]
        }


class Student:
    def __init__(self, protocol: Protocol) -> None:
        self.protocol, self.session = protocol, uuid4().hex
        self.connection = HTTPConnection("127.0.0.1", protocol.port, timeout=120)
        self.heartbeat = socket.create_connection(("127.0.0.1", protocol.port))
        self.heartbeat.sendall(f"GET /gradio_api/heartbeat/{self.session} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())

    def ask(self, event: str, **controls: Any) -> Any:
        """The event's first output. `controls` are named by their element."""
        index, inputs = self.protocol.events[event]
        if unknown := controls.keys() - dict(inputs):
            raise RuntimeError(f"{event} has no input {unknown}")
        data = [controls.get(name, opening) for name, opening in inputs]
        self.fetch(f"{QUEUE}/join", json.dumps({"data": data, "fn_index": index, "session_hash": self.session}))
        lines = self.fetch(f"{QUEUE}/data?session_hash={self.session}").splitlines()
        (outcome,) = (json.loads(line[5:]) for line in lines if line.startswith(b'data: {"msg":"process_completed"'))
        if not outcome["success"] or outcome["output"]["data"][:1] == [{"__type__": "update"}]:  # which is a refusal
            raise RuntimeError(f"{event} failed: {outcome['output']}")
        return outcome["output"]["data"][0]

    def fetch(self, route: str, body: str | None = None) -> bytes:
        self.connection.request("POST" if body else "GET", route, body, HEADERS)
        response = self.connection.getresponse()
        if response.status != 200:
            raise RuntimeError(f"{route} answered {response.status}")
        return response.read()

    def close(self) -> None:
        self.connection.close()
        self.heartbeat.close()
