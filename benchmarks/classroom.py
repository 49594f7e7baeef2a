"""Thirty students at their busiest, with nothing to share: python -m benchmarks.classroom"""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from itertools import count

import numpy as np
import psutil

from .harness import chromium, serving, summary
from .students import Site, Student

STUDENTS = 30
DRAG_SECONDS, ROUNDS = 8, 3
SEEDS = count(10**6)  # a new one for each frame, so that the server has kept none

Work = Callable[[Student, int], object]  # is given a number that it was not given before


def move(student: Student, percent: int) -> float:
    """Seconds until the frame came."""
    start = time.perf_counter()
    student.frame(missing=percent, seed=next(SEEDS))
    return time.perf_counter() - start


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
    move(student, 1 + number % 99)


def updates_a_second(site: Site) -> float:
    with busy(site, STUDENTS, drag) as answered:
        before = len(answered)
        time.sleep(DRAG_SECONDS)
        return (len(answered) - before) / DRAG_SECONDS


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
            median, p95 = summary([move(student, percent) for percent in range(10, 90)])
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
        with serving([sys.executable, "-m", "benchmarks.stock_page"]) as stock:
            all_dragging(ours, Site(stock.url))
        ends_on_the_last_value(server.url, ours)
        beside_slow_work(ours)
        all_downloading(ours, server.process)


if __name__ == "__main__":
    main()
