"""A lecture hall on one server, over loopback: python -m benchmarks.lecture

The students are threads that send the page's requests. Each run has a new server, which has computed nothing yet.
"""

import base64
import io
import json
import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

import ressdenet
from ressdenet.files import ASSETS
from ressdenet.views import painting

from .harness import serving, summary
from .students import Site, Student

FOLLOWING, WITH_OWN_PICTURES = 200, 80
PERIOD, CHANGES = 3.0, 12
REST = 0.3  # after which the page asks for the pass without repair
LESSON, LESSONS_PICTURE = "1", ASSETS / "gallery" / "mnist-01.png"
CHECKED = 2  # of each student's frames, against the library

View = dict[str, Any]


class Change(NamedTuple):
    seconds: float
    view: View
    frame: Any
    card_seconds: float | None = None  # until the pass without repair has come too


def lessons_view(student: Student, number: int) -> View:
    return student.frame(lesson=LESSON)["view"]


def own_view(student: Student, number: int) -> View:
    """The student uploads a picture that nobody else has."""
    picture = Image.open(ASSETS / "gallery" / f"mnist-{number % 18:02}.png").resize((280, 280))
    picture.rotate(number // 18 * 4).save(file := io.BytesIO(), "PNG")
    prepared = json.loads(student.post_file("picture", file.getvalue()))["prepared"]["mnist"]
    return student.frame(model="mnist")["view"] | {"picture": "upload", "own": prepared, "seed": number + 1}


def take_part(site: Site, number: int, view: View, start: float, period: float = PERIOD) -> list[Change]:
    """One change at a random moment in each period. As in the page, the side card has a connection of its own."""
    chance, changes = random.Random(number), list[Change]()

    def side_card(turn: int, asked: float) -> float | None:
        time.sleep(max(0, asked + changes[turn].seconds + REST - time.perf_counter()))
        if turn < len(changes) - 1:
            return None  # the slider has moved on
        with closing(site.student()) as student:
            student.post("part/other-repair", **changes[turn].view)
        return time.perf_counter() - asked

    with ThreadPoolExecutor(1) as aside:
        cards = []
        for turn, percent in enumerate(chance.sample(range(1, 100), CHANGES)):
            time.sleep(max(0, start + period * (turn + chance.random()) - time.perf_counter()))
            sent, asked = view | {"missing": percent}, time.perf_counter()
            with closing(site.student()) as student:  # the server drops an idle connection, so each is new
                content = student.post("frame", **sent)
            changes.append(Change(time.perf_counter() - asked, sent, content))
            cards.append(aside.submit(side_card, turn, asked))
    return [change._replace(card_seconds=card.result()) for change, card in zip(changes, cards, strict=True)]


def check(changes: list[Change], model: ressdenet.Model) -> None:
    """Every frame must be for its own view, and a few are computed again."""
    for place, (_, view, content, _) in enumerate(changes):
        frame = json.loads(content)
        if any(frame["view"][name] != view[name] for name in ("picture", "missing", "seed", "lesson")):
            raise RuntimeError(f"A student got the frame of {frame['query']}")
        if place < CHECKED:
            own = view.get("own") and np.frombuffer(base64.b64decode(view["own"]["base64_pixels"]), np.uint8)
            picture = LESSONS_PICTURE if own is None else own.reshape(model.card.shape)
            expected = model.predict(picture, view["missing"] / 100, seed=view["seed"], trajectories=1)
            if base64.b64decode(frame["panels"]["damaged"]["rgba"]) != painting.paint(expected)["damaged"].tobytes():
                raise RuntimeError(f"A student got another's picture at {frame['query']}")


def main() -> None:
    model = ressdenet.load("mnist")
    print("| Students | One alone, uncached: median, ms | All: median | p95 | p95 over the one's median | Side card |")
    for title, count, view_for, trajectories in (
        ("following a lesson", FOLLOWING, lessons_view, 64),
        ("with their own pictures", WITH_OWN_PICTURES // 2, own_view, 64),
        ("with their own pictures", WITH_OWN_PICTURES, own_view, 64),
        ("with their own pictures, and 16 trajectories", WITH_OWN_PICTURES, own_view, 16),
    ):
        with serving([sys.executable, "app.py"]) as server, ThreadPoolExecutor(count) as threads:
            site = Site(server.url)
            with closing(site.student()) as student:
                views = [view_for(student, number) | {"trajectories": trajectories} for number in range(count)]
            alone = [
                change.seconds
                for seed in (1000, 1001)  # which no student has
                for change in take_part(site, seed, views[0] | {"seed": seed}, time.perf_counter(), period=0.6)
            ]
            start = time.perf_counter() + 1
            running = [threads.submit(take_part, site, number, view, start) for number, view in enumerate(views)]
            by_student = [each.result() for each in running]
        for changes in by_student:
            check(changes, model)
        one, (median, p95) = summary(alone)[0], summary([change.seconds for each in by_student for change in each])
        card = summary([change.card_seconds for each in by_student for change in each if change.card_seconds])[0]
        print(f"| {count} {title} | {one:.0f} | {median:.0f} | {p95:.0f} | {p95 / one:.1f} | {card:.0f} |", flush=True)
    print("No request failed, and each frame was its own student's.")


if __name__ == "__main__":
    main()
