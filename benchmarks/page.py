"""Start-up, memory, and slider-to-pixels against a stock Gradio page: python -m benchmarks.page"""

import random
import statistics
import sys
import time
from pathlib import Path

from playwright.sync_api import Page

from .harness import chromium, serving

MOVE_SLIDER = (Path(__file__).parent / "slider.js").read_text(encoding="utf-8")
ROUNDS, MOVES = 3, 20


def slider_times(page: Page, stock: bool, percents: list[int]) -> list[float]:
    page.bring_to_front()
    page.wait_for_timeout(800)  # the other page's second pass must be over
    return page.evaluate(MOVE_SLIDER, {"stock": stock, "percents": percents})


def main() -> None:
    with chromium() as browser:
        ours, stock = (browser.new_page(viewport={"width": 1280, "height": 720}) for _ in range(2))
        start = time.perf_counter()
        with serving([sys.executable, "app.py"]) as server:
            listening = time.perf_counter() - start
            ours.goto(f"{server.url}/?picture=0", wait_until="commit")  # the stock page's
            ours.wait_for_selector("[data-chart=paths] svg")
            print(f"Serving after {listening:.1f} s; first page drawn after {time.perf_counter() - start:.1f} s\n")

            with serving([sys.executable, "-m", "benchmarks.stock_page"]) as stock_server:
                stock.goto(stock_server.url)
                stock.wait_for_selector(".js-plotly-plot")
                print("| Model | Ours, median ms | Stock, median ms | Ratio |")
                percents = random.Random(0).sample([p for p in range(1, 100) if p != 70], ROUNDS * MOVES)
                for title in ("MNIST", "SVHN", "CIFAR-10"):
                    times: dict[Page, list[float]] = {ours: [], stock: []}
                    for first in range(0, len(percents), MOVES):  # in turns, so that drift hits both alike
                        for page in times:
                            page.click(f"#model >> text={title}")
                            times[page] += slider_times(page, page is stock, percents[first : first + MOVES])
                    fast, slow = (statistics.median(times[page]) for page in (ours, stock))
                    print(f"| {title} | {fast:.0f} | {slow:.0f} | {slow / fast:.1f} |", flush=True)
            print(f"\nResident memory with all three models used: {server.process.memory_info().rss / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
