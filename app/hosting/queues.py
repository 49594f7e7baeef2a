"""Work waits here for a thread. Each kind has its own queue, so that nothing slow stands in front of a slider."""

import asyncio
from collections.abc import AsyncIterator, Callable, Hashable
from contextlib import asynccontextmanager
from typing import TypeVar

from cachetools import LRUCache
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

Result = TypeVar("Result")

MOST_WAITING = 512  # a browser asks for two parts at once
BYTES_KEPT = 32 * 2**20
LEAST_BYTES = 2**12  # what a kept answer counts for at least, because its key takes room too


class Queue:
    """Only the event loop's thread may use it."""

    def __init__(self, threads: int) -> None:
        self._turns, self._waiting = asyncio.Semaphore(threads), 0
        self._kept: LRUCache[Hashable, bytes] = LRUCache(BYTES_KEPT, lambda answer: max(LEAST_BYTES, len(answer)))

    async def run(self, request: Request, work: Callable[[], Result]) -> Result:
        async with self._turn(request):
            return await run_in_threadpool(work)

    async def share(self, request: Request, key: Hashable | None, work: Callable[[], bytes]) -> bytes:
        """A class that follows a lesson asks for the same things: they are made once, and then wait for nothing.

        What has no key is one visitor's alone, and is never kept.
        """
        if key not in self._kept:
            async with self._turn(request):
                if key not in self._kept:
                    answer = await run_in_threadpool(work)
                    if key is not None and len(answer) < BYTES_KEPT:
                        self._kept[key] = answer
                    return answer
        return self._kept[key]

    @asynccontextmanager
    async def _turn(self, request: Request) -> AsyncIterator[None]:
        """The request's body must have been read. A browser that has given up loses its turn."""
        if self._waiting >= MOST_WAITING:
            raise HTTPException(503, "The server is busy.")
        self._waiting += 1
        try:
            async with self._turns:
                if await request.is_disconnected():
                    raise ClientDisconnect
                yield
        finally:
            self._waiting -= 1
