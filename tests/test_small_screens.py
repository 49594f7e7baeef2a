"""Phones and embedded frames, in Chromium's emulation."""

import pytest
from playwright.sync_api import expect

from app.state.view_state import TABS
from tests.browsing import settle

SIZES = {"upright": (390, 844), "on its side": (844, 390), "embedded": (800, 600)}
SMALL_TEXT = """() => {
    const walker = document.createTreeWalker(document.querySelector(".contain"), NodeFilter.SHOW_TEXT), found = [];
    while (walker.nextNode()) {
        const { data, parentElement: holder } = walker.currentNode;
        const size = parseFloat(getComputedStyle(holder).fontSize);
        if (data.trim() && holder.checkVisibility() && size < 12) found.push(data);
    }
    return found;
}"""
SMALL_TARGETS = """() => [...document.querySelectorAll(".contain :is(button, select, summary, input)")]
    .map((each) => (each.matches("[type=checkbox], [type=radio], [type=file]") && each.closest("label")) || each)
    .filter((target) => target.checkVisibility() && !target.closest("[aria-hidden=true]"))
    .filter((target) => Math.min(target.offsetWidth, target.offsetHeight) < 40)
    .map((target) => target.outerHTML.slice(0, 120))"""


@pytest.fixture(params=SIZES.values(), ids=SIZES)
def small_page(request, open_page):
    settle(page := open_page(*request.param, query="", has_touch=True))
    return page


def test_slider_repair_verdict_and_histogram_are_in_view_together(small_page):
    for each in ("#missing [type=range]", "[data-panel=reconstruction]", ".verdict", "[data-chart=histogram]"):
        expect(small_page.locator(each)).to_be_in_viewport(ratio=1)
    steps = [each.bounding_box() for each in small_page.locator(".step").all()]
    assert steps == sorted(steps, key=lambda box: (round(box["x"] / 100), box["y"]))


def test_text_can_be_read_and_targets_can_be_hit(small_page, seven):
    def check():
        assert (small_page.evaluate(SMALL_TEXT), small_page.evaluate(SMALL_TARGETS)) == ([], [])
        assert small_page.evaluate("document.documentElement.scrollWidth") <= small_page.viewport_size["width"]

    for folded in (".lessons-toggle", ".unfold", "#controls .label-wrap"):
        for button in small_page.locator(folded).all():
            button.click()
    check()
    small_page.get_by_role("tab", name="Upload").click()
    small_page.set_input_files("#upload input[type=file]", seven)
    expect(small_page.locator(".crop img")).to_be_visible()
    assert small_page.locator(".crop img").bounding_box()["width"] > 200
    for tab in TABS:
        small_page.locator(f"[data-field=tab][value={tab}]").click()
        small_page.wait_for_selector(f"body[data-status=current] [data-open={tab}][data-parts=whole]", state="attached")
        check()
    small_page.get_by_role("button", name="Share").click()
    check()


@pytest.mark.parametrize("size", [(1200, 600), (1280, 720)])
def test_no_text_is_too_small_on_a_laptop_either(open_page, size):
    settle(page := open_page(*size, query="model=mnist&tab=compare"))
    assert page.evaluate(SMALL_TEXT) == []
