"""Visitors' taught models, each known by its browser's secret. Any may be forgotten, and is then taught again."""

import queue
import re
import threading
import time
import traceback
from collections import OrderedDict
from contextlib import suppress
from dataclasses import dataclass, field

from ressdenet import InputError, Model
from ressdenet.phrases import Phrase

from ..frames.scene import Wait
from ..frames.teach import Examples, teach
from ..state.catalogue import Offer

MOST_MODELS = 64  # the longest unused is forgotten first
MOST_WAITING = 32
IDLE_SECONDS = 1800
ABANDONED_SECONDS = 120  # a browser that waits keeps asking, though from a hidden tab only once a minute
SWEEP_SECONDS = 60


@dataclass
class Job:
    examples: Examples | None  # until its turn comes
    progress: float = 0
    offer: Offer | None = None
    failure: Phrase | None = None
    used_at: float = field(default_factory=time.monotonic)


class Abandoned(Exception):
    pass


class Teaching:
    """One thread teaches, so that the other cores stay free for sliders."""

    def __init__(self, like: Model) -> None:
        self._like, self._lock = like, threading.Lock()
        self._jobs: OrderedDict[str, Job] = OrderedDict()  # the longest unused first
        self._waiting: queue.Queue[tuple[str, Job]] = queue.Queue(MOST_WAITING)
        threading.Thread(target=self._work, daemon=True).start()

    def start(self, secret: object, examples: Examples, replaces: object = None) -> None:
        """`replaces` is the secret of the same visitor's earlier model."""
        if not (isinstance(secret, str) and re.fullmatch("[0-9a-f]{32}", secret)):
            raise InputError("The request is damaged: reload the page.")
        with self._lock:
            if secret in self._jobs:
                return
            try:
                self._waiting.put_nowait((secret, job := Job(examples)))
            except queue.Full:
                raise InputError("Too many others are teaching just now: try again in a minute.") from None
            self._jobs.pop(str(replaces), None)
            self._jobs[secret] = job
            if len(self._jobs) > MOST_MODELS:
                self._jobs.popitem(last=False)

    def look_up(self, secret: object) -> tuple[Offer | None, Wait | None]:
        """The model, or else why there is none."""
        if not secret:
            return None, Wait(
                Phrase("Not taught"), Phrase("Name your classes and add pictures, under “Teach it”."), False
            )
        with self._lock:
            if job := self._jobs.get(str(secret)):
                self._jobs.move_to_end(str(secret))
                job.used_at = time.monotonic()
        if job is None:
            return None, Wait(Phrase("Learning"), Phrase("Sending your pictures…"), progress=0, needs_pictures=True)
        if job.failure:
            return None, Wait(Phrase("Not taught"), job.failure, ask_again=False)
        if job.offer:
            return job.offer, None
        reason = Phrase("Waiting for others who are teaching…" if job.examples else "Looking at your pictures…")
        return None, Wait(Phrase("Learning"), reason, progress=job.progress)

    def _work(self) -> None:
        while True:
            with suppress(queue.Empty):
                self._teach(*self._waiting.get(timeout=SWEEP_SECONDS))
            with self._lock:
                while self._jobs and time.monotonic() - next(iter(self._jobs.values())).used_at > IDLE_SECONDS:
                    self._jobs.popitem(last=False)

    def _teach(self, secret: str, job: Job) -> None:
        def advance(share: float) -> None:
            if secret not in self._jobs or time.monotonic() - job.used_at > ABANDONED_SECONDS:
                raise Abandoned
            job.progress += share

        examples, job.examples = job.examples, None
        assert examples
        try:
            advance(0)
            job.offer = teach(examples, self._like, advance)
        except Abandoned:
            with self._lock:
                self._jobs.pop(secret, None)
        except InputError as error:
            job.failure = error.phrase
        except Exception:  # the thread must live on for the next visitor
            traceback.print_exc()
            job.failure = Phrase("Teaching failed. Try again with other pictures.")
