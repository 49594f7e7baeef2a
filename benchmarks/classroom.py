"""A class of 30 on one server, over loopback: python -m benchmarks.classroom"""

import random
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from itertools import count

import numpy as np
import psutil

from .harness import chromium, serving
from .students import Site, Student

STUDENTS, PERIOD, CHANGES = 30, 3.0, 12
REST = 0.3  # after which the page asks for the pass without repair
DRAG_SECONDS, ROUNDS = 8, 3
TILES = 24

Work = Callable[[Student, int], object]  # is given a number that it was not given before


def move(student: Student, number: int, percent: int) -> float:
    """Seconds until the frame came. It must show this student's picture, seed and value."""
    start = time.perf_counter()
    view = view_of(number, percent)
    frame = student.frame(**view)
    seconds = time.perf_counter() - start
    if not view.items() <= frame["view"].items():
        raise RuntimeError(f"Student {number} at {percent}% got {frame['query']}")
    return seconds


def view_of(number: int, percent: int) -> dict[str, object]:
    return {"picture": str(number % TILES), "missing": percent, "seed": number}


def follow_a_lesson(site: Site, number: int, period: float = PERIOD) -> list[float]:
    """One change at a random moment in each period."""
    chance, seconds = random.Random(number), []
    time.sleep(number * 0.03)
    with closing(site.student()) as student:
        start = time.perf_counter()
        for change, percent in enumerate(chance.sample(range(1, 100), CHANGES)):
            time.sleep(max(0, start + period * (change + chance.random()) - time.perf_counter()))
            student.connection.close()  # the server drops an idle one, which a browser would replace
            seconds.append(move(student, number, percent))
            time.sleep(REST)
            student.post("part/other-repair", **view_of(number, percent))
    return seconds


@contextmanager
def busy(site: Site, students: int, work: Work) -> Iterator[list[float]]:
    """Each repeats the work as fast as answers come, as a dragged slider does. The list gets every answer's time."""
    stop, answered, numbers = threading.Event(), [], count(1000)

    def repeat() -> None:
        with closing(site.student()) as student:
            while not stop.is_set():
                work(student, next(numbers))
                answered.append(time.perf_counter())

    with ThreadPoolExecutor(students) as threads:
        running = [threads.submit(repeat) for _ in range(students)]
        try:
            while len(answered) < students and not any(each.done() for each in running):
                time.sleep(0.05)
            yield answered
        finally:
            stop.set()
        for each in running:
            each.result()


def drag(student: Student, number: int) -> None:
    student.frame(missing=1 + number % 99)


def updates_a_second(site: Site) -> float:
    with busy(site, STUDENTS, drag) as answered:
        before = len(answered)
        time.sleep(DRAG_SECONDS)
        return (len(answered) - before) / DRAG_SECONDS


def summary(seconds: list[float]) -> tuple[float, float]:
    median, p95 = 1000 * np.quantile(seconds, (0.5, 0.95))
    return median, p95


def a_lesson(ours: Site) -> None:
    alone = summary(follow_a_lesson(ours, 0, period=1))[0]
    with ThreadPoolExecutor(STUDENTS) as threads:
        each = threads.map(lambda number: follow_a_lesson(ours, number), range(STUDENTS))
        median, p95 = summary([seconds for times in each for seconds in times])
    print(
        f"One student: median {alone:.0f} ms. {STUDENTS}, one change every {PERIOD:g} s: median {median:.0f} ms, ",
        end="",
    )
    print(
        f"p95 {p95:.0f} ms, {p95 / alone:.1f} times the one's median. Each frame was its own student's.\n", flush=True
    )


def all_dragging(ours: Site, stock: Site) -> None:
    fast, slow = np.mean([[updates_a_second(page) for page in (ours, stock)] for _ in range(ROUNDS)], 0)
    print(f"{STUDENTS} dragging: {fast:.1f} updates a second, and the stock page {slow:.1f}: {fast / slow:.1f} times.")


def ends_on_the_last_value(url: str, ours: Site) -> None:
    """It is the browser that holds the last value back, so one of the class has a real one."""
    with chromium() as browser:
        page = browser.new_page()
        page.goto(url)
        page.wait_for_selector(".result[data-drawn]")
        with busy(ours, STUDENTS - 1, drag):
            for last in (13, 57, 91):
                for percent in range(last - 12, last + 1):
                    page.fill("#missing input[type=range]", str(percent))
                page.wait_for_selector(f".result[data-drawn*='missing={last}&']")
    print("A browser among them ended on its last value, three times of three.\n", flush=True)


def beside_slow_work(ours: Site) -> None:
    others: dict[str, Work] = {
        "nothing": lambda student, number: time.sleep(0.1),
        "sweeps": lambda student, number: student.parts("sweep", tab="sweep", seed=number),
        "comparisons": lambda student, number: student.parts("compare", tab="compare", seed=number),
        "PDF downloads": lambda student, number: student.post("download/pdf", seed=number),
        "CSVs of 1,024": lambda student, number: student.post("download/csv", trajectories=1024, seed=number),
    }
    print("| While three others ask for | A slider's median, ms | p95 |")
    for name, work in others.items():
        with busy(ours, 3, work), closing(ours.student()) as student:
            median, p95 = summary([move(student, 0, percent) for percent in range(10, 90)])
        print(f"| {name} | {median:.0f} | {p95:.0f} |", flush=True)


def all_downloading(ours: Site, server: psutil.Process) -> None:
    def download(number: int) -> float:
        start = time.perf_counter()
        with closing(ours.student()) as student:
            student.post("download/png", seed=number)
        return time.perf_counter() - start

    for name, seeds in (("their own slides", range(STUDENTS)), ("one lesson's slide", [STUDENTS] * STUDENTS)):
        with ThreadPoolExecutor(STUDENTS) as threads:
            last = max(threads.map(download, seeds))
        sizes = [f"{child.memory_info().rss / 1e6:.0f} MB" for child in server.children(recursive=True)]
        print(f"{STUDENTS} download {name} at once: the last after {last:.1f} s. Drawing processes: {sizes}")


def main() -> None:
    with serving([sys.executable, "app.py"]) as server:
        ours = Site(server.url)
        a_lesson(ours)
        with serving([sys.executable, "-m", "benchmarks.stock_page"]) as stock:
            all_dragging(ours, Site(stock.url))
        ends_on_the_last_value(server.url, ours)
        beside_slow_work(ours)
        all_downloading(ours, server.process)


if __name__ == "__main__":
    main()
