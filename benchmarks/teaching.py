"""Photos, teaching and repair at full size, in the page: python -m benchmarks.teaching DIR

DIR has a folder of at least 50 photographs for each of five classes.
"""

import argparse
import sys
from contextlib import closing
from functools import partial
from itertools import count
from pathlib import Path

from PIL import Image
from playwright.sync_api import FilePayload, Page

from .classroom import move
from .features import once
from .harness import chromium, milliseconds, serving, summary
from .picture_forms import encoded
from .students import Site, Student

ANSWERED = ".result[data-verdict]:not([data-verdict=none])"


def frames(student: Student) -> None:
    seeds = count(1)
    small, large = (
        milliseconds(partial(lambda name: student.frame(model=name, seed=next(seeds)), name), 40)
        for name in ("cifar10", "photos")
    )
    print(f"A frame: Photos {large:.0f} ms and CIFAR-10 {small:.0f} ms, {large / small:.1f} times.")


def fill_in(page: Page, folders: list[Path], each: int) -> None:
    page.locator("#model").get_by_text("Your classes").click()
    for number, folder in enumerate(folders):
        if number >= 2:
            page.get_by_role("button", name="Add a class").click()
        section = page.locator(".class").nth(number)
        section.get_by_label("Name of the class").fill(folder.name)
        section.locator("[type=file]").set_input_files(sorted(folder.iterdir())[:each])
        section.locator("img").nth(each - 1).wait_for()


def teach(page: Page, meanwhile: Student | None = None) -> None:
    page.get_by_role("button", name="Teach", exact=True).click()
    if meanwhile:
        print("Another's slider meanwhile: median {:.0f} ms, p95 {:.0f} ms.".format(*slider(meanwhile)))
    page.get_by_role("button", name="Try it").wait_for()


def slider(student: Student) -> tuple[float, float]:
    student.connection.close()  # the server drops an idle one
    return summary([move(student, percent) for percent in range(10, 90)])


def full_size(page: Page) -> None:
    page.get_by_role("button", name="Full size…").click()
    page.wait_for_selector("#upload dialog[data-state=ready]")
    page.keyboard.press("Escape")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folders = sorted(parser.parse_args().folder.iterdir())
    with serving([sys.executable, "app.py"]) as server, chromium() as browser:

        def opened(query: str) -> Page:
            (page := browser.new_page()).set_default_timeout(300_000)
            page.goto(f"{server.url}/?{query}")
            page.wait_for_selector(ANSWERED)
            return page

        print(f"The first answer of Photos, with its encoder on disk: {once(partial(opened, 'model=photos')):,.0f} ms.")
        with closing(Site(server.url).student()) as student:
            frames(student)
            print("A slider alone: median {:.0f} ms, p95 {:.0f} ms.".format(*slider(student)))
            for classes, each, meanwhile in ((3, 10, None), (5, 50, student)):
                fill_in(page := opened(""), folders[:classes], each)
                print(f"Teaching {classes} classes of {each}: {once(partial(teach, page, meanwhile)) / 1000:.1f} s.")

        (page := opened("")).get_by_role("tab", name="Upload").click()
        for side in (160, 1000):
            picture = Image.open(min(folders[0].iterdir())).resize((side, side))
            file: FilePayload = {"name": f"{side}.png", "mimeType": "image/png", "buffer": encoded(picture)}
            page.set_input_files("#upload input", file)
            page.locator("[data-text=caption]").filter(has_text=file["name"]).wait_for()
            print(f"Repair at {side} x {side} pixels: {once(partial(full_size, page)) / 1000:.1f} s.")
        print(f"The server holds {server.process.memory_info().rss / 1e6:,.0f} MB.")


if __name__ == "__main__":
    main()
