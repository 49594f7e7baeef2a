"""Reading the page in a browser."""

import base64
import io

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from app.frames.answer import histogram
from ressdenet.views import sentences

expect.set_options(timeout=20_000)


def text(page, name):
    return page.locator(f"[data-text={name}]")


def panel(page, name):
    url = page.locator(f"[data-panel={name}]").evaluate("canvas => canvas.toDataURL()")
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(url.split(",")[1]))))


def type_missing(page, percent):
    page.fill("#missing input[type=number]", str(percent))


def settle(page):
    """Until the result is for the controls as they stand, with all its parts."""
    page.wait_for_selector(
        "body[data-status=current] .result[data-parts=whole] .other-repair:not([data-verdict=waiting])",
        state="attached",
        timeout=60_000,
    )


def draw(page, points):
    expect(page.locator("#pad canvas")).to_be_visible()
    box = page.locator("#pad canvas").bounding_box()
    first, *rest = [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in points]
    page.mouse.move(*first)
    page.mouse.down()
    for point in rest:
        page.mouse.move(*point, steps=5)
    page.mouse.up()


def shared_link(page):
    page.get_by_role("button", name="Share").click()
    expect(page.get_by_label("Link to this view")).not_to_be_empty()
    link = page.get_by_label("Link to this view").input_value()
    page.keyboard.press("Escape")
    return link


def expect_shown(page, prediction):
    """The page's words, pixels and histogram are those of the library's prediction."""
    for name in ("damaged-note", "verdict", "sentence"):
        expect(text(page, name)).to_have_text(sentences.describe(prediction)[name])
    settle(page)
    np.testing.assert_array_equal(panel(page, "damaged")[..., 3] == 255, prediction.mask)
    channels = prediction.card.shape[2]
    np.testing.assert_allclose(panel(page, "reconstruction")[..., :channels], 255 * prediction.reconstruction, atol=1)
    labels = [label for trace in histogram(prediction)["data"] for label in trace.get("text", [])]
    counts = page.locator("[data-chart=histogram] .textpoint").filter(has_not_text="class")
    assert sorted(counts.all_text_contents()) == sorted(label for label in labels if label.isdigit())


def wait_for(page, **parameters):
    """Until the frame that is drawn has these values in its link."""
    page.wait_for_function(
        """wanted => {
            const query = new URLSearchParams(document.querySelector(".result")?.dataset.drawn);
            const isCurrent = document.body.dataset.status === "current";
            return isCurrent && Object.keys(wanted).every((name) => `${query.get(name)}` === `${wanted[name]}`);
        }""",
        arg=parameters,
    )


def open_tab(page, name):
    page.get_by_role("navigation", name="Views").get_by_role("button", name=name).click()
