"""The main job in Firefox. Playwright drives only its own build, so this uses Mozilla's Marionette."""

import os
import shutil

import pytest
from marionette_driver import By, Wait
from marionette_driver.marionette import Marionette

from ressdenet.views import sentences

pytestmark = pytest.mark.slow


@pytest.fixture
def firefox(tmp_path):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs `firefox` or `firefox-esr` on PATH")
    driver = Marionette(bin=program, headless=True, port=0, workspace=str(tmp_path), gecko_log=str(tmp_path / "log"))
    driver.start_session()
    driver.timeout.implicit = 30
    driver.set_window_rect(width=1280, height=850)
    yield driver
    driver.cleanup()


def test_picking_sliding_uploading_drawing_and_reloading(firefox, server, mnist, gallery, seven):
    def find(selector):
        return firefox.find_element(By.CSS_SELECTOR, selector)

    def expect_text(name, wanted):
        Wait(firefox, 30).until(lambda _: wanted in find(f"body[data-status=current] [data-text={name}]").text)

    def expect_shown(prediction):
        for name in ("damaged-note", "sentence"):
            expect_text(name, sentences.describe(prediction)[name])

    firefox.navigate(f"{server.url}/?lesson=3&lang=en")
    expect_shown(mnist.predict(gallery / "mnist-09.png", 0.88))
    assert find("[data-chart=histogram] .textpoint").is_displayed()
    find("#gallery [value='18']").click()
    find("#missing input[type=range]").send_keys("\ue011", "\ue014")  # Home, then the right arrow
    expect_shown(mnist.predict(gallery / "fashion-00.png", 0.01))

    find("[data-tab-id=upload]").click()
    find("#upload input").send_keys(str(seven))
    expect_shown(mnist.predict(seven, 0.01))

    find("[data-tab-id=drawing]").click()
    pad, pen = (
        find(".pad:not(.until-mounted) canvas"),
        firefox.actions.sequence("pointer", "pen", {"pointerType": "mouse"}),
    )
    pen.pointer_move(0, -60, origin=pad).pointer_down().pointer_move(-4, 60, 100, origin=pad).pointer_up().perform()
    expect_text("sentence", "says “1”")
    firefox.refresh()
    expect_text("caption", "Your drawing")
    expect_text("sentence", "says “1”")
