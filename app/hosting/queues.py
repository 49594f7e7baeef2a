"""Work waits here for a thread. Each kind has its own queue, so that nothing slow stands in front of a slider."""

import asyncio
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar
from weakref import WeakValueDictionary

from cachetools import LRUCache
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

Result = TypeVar("Result")

MOST_WAITING = 512  # a browser asks for two parts at once
MOST_SECONDS_GIVING_WAY = 0.5
BYTES_KEPT = 32 * 2**20
LEAST_BYTES = 2**12  # what a kept answer counts for at least, because its key takes room too


class Queue:
    """Only the event loop's thread may use it."""

    def __init__(self, threads: int, gives_way_to: "Queue | None" = None) -> None:
        self._threads, self._turns, self._waiting = threads, asyncio.Semaphore(threads), 0
        self._gives_way_to, self._has_a_free_thread = gives_way_to, asyncio.Event()
        self._has_a_free_thread.set()
        self._kept: LRUCache[Hashable, bytes] = LRUCache(BYTES_KEPT, lambda answer: max(LEAST_BYTES, len(answer)))
        self._being_made: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()

    async def run(self, request: Request, work: Callable[[], Result]) -> Result:
        with self._place():
            return await self._in_turn(request, work)

    async def share(self, request: Request, key: Hashable | None, work: Callable[[], bytes]) -> bytes:
        """A class that follows a lesson asks for the same things. The first to ask queues, and the rest wait for that.

        What has no key is one visitor's alone, and is never kept.
        """
        if key is None:
            return await self.run(request, work)
        if key in self._kept:
            return self._kept[key]
        with self._place():
            async with self._being_made.setdefault(key, asyncio.Lock()):
                if key in self._kept:
                    return self._kept[key]
                answer = await self._in_turn(request, work)
                if len(answer) < BYTES_KEPT:
                    self._kept[key] = answer
                return answer

    async def _in_turn(self, request: Request, work: Callable[[], Result]) -> Result:
        """The request's body must have been read. A browser that has given up loses its turn."""
        async with self._turns:
            if self._gives_way_to:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._gives_way_to._has_a_free_thread.wait(), MOST_SECONDS_GIVING_WAY)
            if await request.is_disconnected():
                raise ClientDisconnect
            return await run_in_threadpool(work)

    @contextmanager
    def _place(self) -> Iterator[None]:
        if self._waiting >= MOST_WAITING:
            raise HTTPException(503, "The server is busy.")
        self._count(1)
        try:
            yield
        finally:
            self._count(-1)

    def _count(self, change: int) -> None:
        self._waiting += change
        (self._has_a_free_thread.set if self._waiting < self._threads else self._has_a_free_thread.clear)()
