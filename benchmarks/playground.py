"""The playground's training and its probe, in the page: python -m benchmarks.playground"""

import random
import statistics
import sys
from pathlib import Path

from playwright.sync_api import Page

from app.state.view_state import MOST_ADDED

from .harness import chromium, serving
from .page import slider_times

PRESS = (Path(__file__).parent / "probe.js").read_text(encoding="utf-8")
MOVES = 40
CHANCE = random.Random(0)


def opened(page: Page, address: str) -> None:
    page.goto(address)
    page.wait_for_selector("body[data-status=current] .result[data-drawn]")


def press(page: Page, times: int) -> list[float]:
    return page.evaluate(PRESS, [(CHANCE.uniform(0.1, 0.9), CHANCE.uniform(0.1, 0.9)) for _ in range(times)])


def main() -> None:
    with serving([sys.executable, "app.py"]) as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        print("| Points | From one more until the last round is painted, s |")
        for preset, count in (("empty", 6), ("islands", MOST_ADDED - 3)):
            added = "".join(f"{'ABC'[number % 3]}{CHANCE.randrange(2**16):04x}" for number in range(count))
            opened(page, f"{server.url}/?tab=how&tool=A&points={preset}&added={added}")
            print(f"| {preset} and {count} more | {statistics.median(press(page, 3)) / 1000:.1f} |", flush=True)

        opened(page, f"{server.url}/?tab=how")
        probe = statistics.median(press(page, MOVES))
        opened(page, f"{server.url}/?model=mnist")
        slider = statistics.median(slider_times(page, False, CHANCE.sample(range(1, 70), MOVES)))
        print(f"The probe is painted in {probe:.0f} ms and the slider in {slider:.0f}: {probe / slider:.2f} times.")


if __name__ == "__main__":
    main()
