"""Files on their way in. They never have a name on disk, so none can outlive the server, however it ends."""

import asyncio
import secrets
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import BinaryIO

from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import Request

from ressdenet import InputError
from ressdenet.pictures.decode import MAX_FILE_BYTES

MAX_TOTAL_BYTES = 256 * 2**20
LEAST_BYTES = 2**16  # what an upload counts for at least, which bounds their number too
LIFE_SECONDS = 600


@dataclass(frozen=True)
class Waiting:
    file: BinaryIO
    size: int


class Uploads:
    """The page's pictures are read at once. Those of /predict wait here until the call that names them."""

    def __init__(self) -> None:
        self._waiting: dict[str, Waiting] = {}  # the oldest first
        self._arriving_bytes = 0
        self._lock = threading.RLock()

    @asynccontextmanager
    async def room_for(self, request: Request) -> AsyncIterator[None]:
        """Files that nobody has asked for give way, the oldest first, so that they cannot shut others out."""
        size = max(LEAST_BYTES, int(request.headers.get("content-length", MAX_FILE_BYTES)))
        with self._lock:
            if self._arriving_bytes + size > MAX_TOTAL_BYTES:
                raise HTTPException(503, "The server is receiving too many files: try again.")
            self._arriving_bytes += size
            while self._arriving_bytes + sum(each.size for each in self._waiting.values()) > MAX_TOTAL_BYTES:
                self._discard(next(iter(self._waiting)))
        try:
            async with asyncio.timeout(LIFE_SECONDS):
                yield
        except TimeoutError as error:
            raise HTTPException(408) from error
        finally:
            with self._lock:
                self._arriving_bytes -= size

    async def receive(self, request: Request) -> list[str]:
        """Gradio's upload protocol: a form goes in, and a name for each of its files comes out."""
        async with self.room_for(request):
            form = await request.form(max_files=1)
            return [self._keep(each) for _, each in form.multi_items() if isinstance(each, UploadFile)]

    def take(self, name: object) -> bytes:
        """The content, once."""
        with self._lock:
            waiting = self._waiting.pop(name, None) if isinstance(name, str) else None
        if waiting is None:
            raise InputError("The picture must be uploaded, afresh for each call: it cannot be a path or a URL.")
        with waiting.file:
            return waiting.file.read()

    def _keep(self, upload: UploadFile) -> str:
        name = secrets.token_hex(16)
        with self._lock:
            self._waiting[name] = Waiting(upload.file, max(LEAST_BYTES, upload.size or 0))
        asyncio.get_running_loop().call_later(LIFE_SECONDS, self._discard, name)
        return name

    def _discard(self, name: str) -> None:
        with self._lock:
            if waiting := self._waiting.pop(name, None):
                waiting.file.close()
