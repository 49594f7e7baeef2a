"""Work waits here for a thread. Each kind has its own queue, so that nothing slow stands in front of a slider."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

Result = TypeVar("Result")

MOST_WAITING = 256


class Queue:
    def __init__(self, threads: int) -> None:
        self._turn, self._waiting = asyncio.Semaphore(threads), 0

    async def run(self, request: Request, work: Callable[[], Result]) -> Result:
        """The request's body must have been read. Work for a browser that has given up is skipped."""
        if self._waiting >= MOST_WAITING:
            raise HTTPException(503, "The server is busy.")
        self._waiting += 1
        try:
            async with self._turn:
                if await request.is_disconnected():
                    raise ClientDisconnect
                return await run_in_threadpool(work)
        finally:
            self._waiting -= 1
