"""Each feature through each interface that has it, on small and large inputs: python -m benchmarks.features"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np
import torch
from gradio_client import Client, handle_file
from PIL import Image, ImageDraw
from playwright.sync_api import Page

import ressdenet
from ressdenet.files import ASSETS

from .harness import chromium, milliseconds, serving

SMALL_FILE = ASSETS / "gallery" / "mnist-00.png"
SIZES = (8, 1024)  # trajectories
MANY, BATCH = 1000, 4
CHOOSE = "(list, value) => { list.value = value; list.dispatchEvent(new Event('input', { bubbles: true })); }"
Work = Callable[[], object]


def write_photograph(path: Path) -> Path:
    """A 48-megapixel 7 on grainy paper."""
    picture = Image.effect_noise((2000, 1500), 6).point(lambda value: value + 80).resize((8000, 6000)).convert("RGB")
    ImageDraw.Draw(picture).line([(3000, 1500), (5000, 1500), (3700, 4500)], "navy", 120)
    picture.save(path)
    return path


def command(*options: object) -> None:
    words = [sys.executable, "-m", "ressdenet", "predict", "--overwrite", *map(str, options)]
    subprocess.run(words, check=True, capture_output=True)


def once(work: Work) -> float:
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def row(name: str, interface: str, times: list[float]) -> None:
    print(f"| {name} | {interface} | {' | '.join(f'{each:,.0f}' for each in times)} |", flush=True)


class Visitor:
    """Every action takes a new seed, so that the server has kept nothing for it."""

    def __init__(self, page: Page, url: str) -> None:
        self.page, self.url, self.seeds = page, url, count(1)
        page.set_default_timeout(120_000)

    def open(self, query: str) -> None:
        seed = next(self.seeds)
        self.page.goto(f"{self.url}/?seed={seed}&{query}")
        self.page.wait_for_selector(f".result[data-drawn*='seed={seed}']")

    def settle(self) -> None:
        self.page.wait_for_selector(".other-repair:not([data-verdict=waiting])", state="attached")

    def timed(self, trajectories: int, action: Callable[[], object], repeats: int = 3) -> float:
        times = []
        for _ in range(repeats):
            self.click("[data-field=tab][value=answer]")
            self.page.fill("#trajectories input", str(trajectories))
            self.page.fill("#seed input", str(seed := next(self.seeds)))
            self.page.wait_for_selector(f".result[data-drawn*='seed={seed}&'][data-open=answer]")
            self.settle()
            times.append(once(action))
        return float(np.median(times))

    def click(self, selector: str) -> None:
        self.page.eval_on_selector(selector, "button => button.click()")  # Playwright's own first waits for frames

    def wait(self, selector: str) -> None:
        self.page.wait_for_function("selector => document.querySelector(selector)", arg=selector)

    def slide(self) -> None:
        self.page.fill("#missing input[type=range]", str(percent := next(self.seeds) % 60 + 1))
        self.wait(f".result[data-drawn*='missing={percent}&']")

    def turn(self) -> None:
        self.page.fill("#rotation input[type=range]", str(degrees := next(self.seeds) % 170 + 1))
        self.wait(f".result[data-drawn*='rotation={degrees}&']")

    def share(self) -> None:
        self.click("[popovertarget=sharing]")
        self.wait(".code img[src*=svg]")
        self.page.evaluate("document.querySelector('.code img').src = 'data:,'; sharing.hidePopover()")

    def tab(self, name: str) -> None:
        self.click(f"[data-field=tab][value={name}]")
        self.wait(f".result[data-drawn*='tab={name}'][data-parts=whole]")

    def erase(self) -> None:
        name = "half" if self.page.locator("[data-pattern=block]").count() else "block"
        self.click(f"[data-field=pattern][value={name}]")
        self.wait(f".result[data-drawn*='pattern={name}']")

    def download(self, kind: str) -> None:
        with self.page.expect_download():
            self.click(f".download[value={kind}]")

    def upload(self, file: Path) -> None:
        with self.page.expect_response("**/frame"):
            self.page.set_input_files("#upload input", file)
        self.wait("body[data-status=current]")


def by_trajectories(visitor: Visitor, client: Client, model: ressdenet.Model, scratch: Path) -> None:
    def in_page(name: str, action: Work) -> None:
        row(name, "Page", [visitor.timed(size, action) for size in SIZES])

    def in_python(name: str, work: Callable[..., object]) -> None:
        row(name, "Python", [milliseconds(partial(work, trajectories=size), 3) for size in SIZES])

    def in_command(name: str, *options: object) -> None:
        row(name, "Command", [once(partial(command, SMALL_FILE, "--trajectories", size, *options)) for size in SIZES])

    def export(kind: str, trajectories: int) -> None:
        ressdenet.export(model.predict(SMALL_FILE, 0.7, trajectories=trajectories), scratch / f"out.{kind}")

    print("| MNIST model, ms | Through | 8 trajectories | 1,024 |")
    in_page("An answer", visitor.slide)
    ask = partial(client.predict, handle_file(SMALL_FILE), "mnist", 0.7, api_name="/predict")
    row("An answer", "HTTP", [milliseconds(partial(ask, trajectories=size), 5) for size in SIZES])
    in_python("An answer", partial(model.predict, SMALL_FILE, 0.7))
    in_command("An answer", "--missing-rate", 0.7)
    in_page("Sweep", partial(visitor.tab, "sweep"))
    in_python("Sweep", partial(model.sweep, SMALL_FILE))
    in_command("Sweep", "--sweep")
    for kind in ("png", "svg", "pdf", "csv"):
        in_page(kind.upper(), partial(visitor.download, kind))
        in_python(kind.upper(), partial(export, kind))
    in_command("PNG and CSV", "--figure", scratch / "out.png", "--csv", scratch / "out.csv")
    for name, tab in {"Animate": "animate", "Compare": "compare", "Results": "results"}.items():
        in_page(name, partial(visitor.tab, tab))
    in_page("A pattern", visitor.erase)
    in_page("A QR code", visitor.share)
    in_page("Turned and blurred", visitor.turn)
    shift = {"rotation": 30, "blur": 1}
    row("Turned and blurred", "HTTP", [milliseconds(partial(ask, trajectories=size, **shift), 5) for size in SIZES])
    in_python("Turned and blurred", partial(model.predict, SMALL_FILE, 0.7, rotation=30, blur=1))
    in_command("Turned and blurred", "--missing-rate", 0.7, "--rotation", 30, "--blur", 1)
    visitor.page.eval_on_selector("[data-field=over]", CHOOSE, "rotation")
    in_page("Sweep over rotation", partial(visitor.tab, "sweep"))
    in_python("Sweep over rotation", partial(model.sweep, SMALL_FILE, over="rotation"))
    in_command("Sweep over rotation", "--sweep-over", "rotation")
    in_python("plot", lambda trajectories: model.predict(SMALL_FILE, trajectories=trajectories).plot())
    batch, head = torch.rand(BATCH, 1, 28, 28), ressdenet.SDEHead(512, 10)
    in_python(f"model({BATCH} images), and backward", lambda trajectories: model(batch, trajectories).sum().backward())
    in_python(f"SDEHead({BATCH} vectors)", lambda trajectories: head(torch.rand(BATCH, 512), trajectories))


def by_files(visitor: Visitor, client: Client, model: ressdenet.Model, large_file: Path) -> None:
    interfaces: dict[str, Callable[[Path], object]] = {
        "HTTP": lambda file: client.predict(handle_file(file), "mnist", 0.7, api_name="/predict"),
        "Python": lambda file: model.predict(file, 0.7),
    }
    print(f"\n| MNIST model, 64 trajectories, ms | Through | 28-pixel PNG | 48-megapixel JPEG | {MANY:,} small files |")
    visitor.click("[data-tab-id=upload]")
    visitor.upload(SMALL_FILE)  # the tab opens empty, with nothing to wait for
    row("An answer", "Page", [visitor.timed(64, partial(visitor.upload, file)) for file in (SMALL_FILE, large_file)])
    for name, predict in interfaces.items():
        times = [milliseconds(partial(predict, file), 5) for file in (SMALL_FILE, large_file)]
        row("An answer", name, [*times, sum(once(partial(predict, SMALL_FILE)) for _ in range(MANY))])
    files = ([SMALL_FILE], [large_file], [SMALL_FILE] * MANY)
    row("An answer", "Command", [once(partial(command, *each, "--missing-rate", 0.7)) for each in files])


def main() -> None:
    with serving([sys.executable, "app.py"]) as server, chromium() as browser, tempfile.TemporaryDirectory() as scratch:
        visitor = Visitor(browser.new_page(viewport={"width": 1280, "height": 720}), server.url)
        client, model = Client(server.url, verbose=False, analytics_enabled=False), ressdenet.load("mnist")
        print(f"Opening a lesson's link: {milliseconds(partial(visitor.open, 'lesson=3'), 3):,.0f} ms")
        for fold in ("#sampling", "#erasing", "#shifting"):
            visitor.page.click(f"{fold} > button")
        visitor.page.fill("#blur input[type=number]", "1")
        print(f"The first download, which starts a process: {once(partial(visitor.download, 'png')):,.0f} ms")
        print(f"A sweep with 64 trajectories: {visitor.timed(64, partial(visitor.tab, 'sweep'), 5):,.0f} ms\n")
        by_trajectories(visitor, client, model, Path(scratch))
        by_files(visitor, client, model, write_photograph(Path(scratch) / "seven.jpg"))


if __name__ == "__main__":
    main()
