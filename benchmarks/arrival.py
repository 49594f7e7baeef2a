"""A lecture hall opens the page within ten seconds, with nothing cached: python -m benchmarks.arrival"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from .harness import chromium, serving
from .students import Site

STUDENTS, WITHIN_SECONDS = 200, 10
FIRST_PARTS = ("gallery", "other-repair")


def files_of_a_visit(url: str) -> list[str]:
    """As a real browser asks for them."""
    asked: list[str] = []
    with chromium() as browser:
        page = browser.new_page()
        page.on("request", lambda request: asked.append(request.url) if request.method == "GET" else None)
        page.goto(url)
        page.wait_for_selector(".js-plotly-plot")
    return [each.removeprefix(url) for each in asked if each.startswith(url) and "/gradio_api/" not in each]


def arrive(site: Site, files: list[str], at: float) -> tuple[float, int]:
    """When a visitor who comes `at` that time has the files and the first screen, and how many bytes those took."""
    time.sleep(max(0, at - time.perf_counter()))
    with closing(site.student()) as student:
        size = sum(len(student.fetch(each)) for each in files)
        if site.routes:
            routes = ("frame", *(f"part/{name}" for name in FIRST_PARTS))
            size += sum(len(student.fetch(site.routes + route, '{"link": ""}')) for route in routes)
        else:
            student.frame()
    return time.perf_counter(), size


def last_of_the_hall(name: str, *command: str) -> float:
    with serving([sys.executable, *command]) as server, ThreadPoolExecutor(STUDENTS) as threads:
        site, files = Site(server.url), files_of_a_visit(server.url)
        start = time.perf_counter()
        moments = [start + WITHIN_SECONDS * (number + 1) / STUDENTS for number in range(STUDENTS)]
        end, size = max(threads.map(lambda at: arrive(site, files, at), moments))
    print(f"| {name} | {len(files)} | {size / 1e6:.2f} | {end - start:.1f} |", flush=True)
    return end - start


def main() -> None:
    print(f"| Page | Files | MB | Seconds from the first arrival until all {STUDENTS} are served |")
    ours, stock = last_of_the_hall("Ours", "app.py"), last_of_the_hall("Stock", "-m", "benchmarks.stock_page")
    print(f"The stock page takes {stock / ours:.1f} times as long.")


if __name__ == "__main__":
    main()
