"""A class opens the page at one moment, with nothing cached: python -m benchmarks.arrival"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from .classroom import STUDENTS
from .harness import chromium, serving
from .students import Site


def files_of_a_visit(url: str) -> list[str]:
    """As a real browser asks for them."""
    asked: list[str] = []
    with chromium() as browser:
        page = browser.new_page()
        page.on("request", lambda request: asked.append(request.url) if request.method == "GET" else None)
        page.goto(url)
        page.wait_for_selector(".js-plotly-plot")
    return [each.removeprefix(url) for each in asked if each.startswith(url) and "/gradio_api/" not in each]


def arrive(site: Site, files: list[str]) -> tuple[float, int]:
    """The seconds until a visitor has the files and a frame of their own, and the files' bytes."""
    start = time.perf_counter()
    with closing(site.student()) as student:
        size = sum(len(student.fetch(each)) for each in files)
        student.frame()
    return time.perf_counter() - start, size


def last_of_the_class(name: str, *command: str) -> float:
    with serving([sys.executable, *command]) as server, ThreadPoolExecutor(STUDENTS) as threads:
        site, files = Site(server.url), files_of_a_visit(server.url)
        alone, size = arrive(site, files)
        last, _ = max(threads.map(lambda _: arrive(site, files), range(STUDENTS)))
    print(f"| {name} | {len(files)} | {size / 1e6:.1f} | {alone:.2f} | {last:.2f} |", flush=True)
    return last


def main() -> None:
    print(f"| Page | Files | MB | Alone, s | The last of {STUDENTS}, s |")
    ours, stock = last_of_the_class("Ours", "app.py"), last_of_the_class("Stock", "-m", "benchmarks.stock_page")
    print(f"The stock page takes {stock / ours:.1f} times as long.")


if __name__ == "__main__":
    main()
