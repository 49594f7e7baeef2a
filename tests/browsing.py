"""Reading the page in a browser."""

import base64
import io

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from app import charts
from ressdenet.views import sentences

expect.set_options(timeout=20_000)


def text(page, name):
    return page.locator(f"[data-text={name}]")


def panel(page, name):
    url = page.locator(f"[data-panel={name}]").evaluate("canvas => canvas.toDataURL()")
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(url.split(",")[1]))))


def type_missing(page, percent):
    page.fill("#missing input[type=number]", str(percent))


def expect_shown(page, prediction):
    """The page's words, pixels and histogram are those of the library's prediction."""
    for name in ("damaged-note", "verdict", "sentence"):
        expect(text(page, name)).to_have_text(sentences.describe(prediction)[name])
    expect(page.locator(".opinion")).not_to_have_attribute("data-verdict", "waiting")  # by then all is drawn
    np.testing.assert_array_equal(panel(page, "damaged")[..., 3] == 255, prediction.mask)
    channels = prediction.card.shape[2]
    np.testing.assert_allclose(panel(page, "reconstruction")[..., :channels], 255 * prediction.reconstruction, atol=1)
    labels = [label for trace in charts.histogram(prediction)["data"] for label in trace.get("text", [])]
    counts = page.locator("[data-chart=histogram] .textpoint").filter(has_not_text="class")
    assert sorted(counts.all_text_contents()) == sorted(label for label in labels if label.isdigit())


def wait_for(page, **parameters):
    """Until the frame that is drawn has these values in its link."""
    page.wait_for_function(
        """wanted => {
            const query = new URLSearchParams(document.body.dataset.query);
            const drawn = document.querySelector(".result").dataset.drawn === document.body.dataset.query;
            return drawn && Object.entries(wanted).every(([name, value]) => query.get(name) === String(value));
        }""",
        arg=parameters,
    )


def open_tab(page, name):
    page.get_by_role("navigation", name="Views").get_by_role("button", name=name).click()
