"""Whether memory, files and speed stay level over 2,000 updates: python -m benchmarks.endurance"""

import statistics
import sys
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import CDPSession, Page

from .harness import Server, chromium, serving

UPDATES, ROW_EVERY, PICK_EVERY = 2000, 500, 50
WARM_UP = 200


def update(page: Page, number: int) -> float:
    """Moves the slider, and now and then picks another picture. Returns the seconds until the move is drawn."""
    if number % PICK_EVERY == 0:
        page.locator("#gallery button").nth(number // PICK_EVERY % 24).click()
    percent, start = 1 + number * 37 % 99, time.perf_counter()
    page.fill("#missing input[type=number]", str(percent))
    page.wait_for_function(
        "to => (new URLSearchParams(document.querySelector('.result').dataset.drawn).get('missing') ?? 70) == to",
        arg=percent,
    )
    return time.perf_counter() - start


def row(done: int, seconds: list[float], server: Server, browser: CDPSession) -> str:
    browser.send("HeapProfiler.collectGarbage")
    cells = (
        server.process.memory_info().rss / 10**6,
        len(list(Path(server.process.environ()["GRADIO_TEMP_DIR"]).rglob("*"))),
        browser.send("Runtime.getHeapUsage")["usedSize"] / 10**6,
        browser.send("Memory.getDOMCounters")["nodes"],
        1000 * statistics.median(seconds),
    )
    return f"| {done:,} | {' | '.join(f'{cell:g}' for cell in np.round(cells, 1))} |"


if __name__ == "__main__":
    with serving([sys.executable, "app.py"]) as running, chromium() as browser_process:
        tab = browser_process.new_page()
        tab.goto(running.url)
        tab.wait_for_selector("[data-chart=paths] svg")
        tools = tab.context.new_cdp_session(tab)
        print("| Updates | Server, MB | Temporary files | Browser's heap, MB | DOM nodes | An update, ms |")
        print(row(0, [update(tab, number) for number in range(-WARM_UP, 0)], running, tools), flush=True)
        for first in range(0, UPDATES, ROW_EVERY):
            times = [update(tab, number) for number in range(first, first + ROW_EVERY)]
            print(row(first + ROW_EVERY, times, running, tools), flush=True)
