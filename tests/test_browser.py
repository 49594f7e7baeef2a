"""The page in Chromium, used as a person would."""

import sys

import numpy as np
import pytest
from PIL import Image, ImageOps
from playwright.sync_api import expect

import ressdenet
from benchmarks.harness import serving
from ressdenet.training.data import Source
from ressdenet.training.run import train
from ressdenet.views import sentences
from tests.browsing import draw, expect_shown, text, type_missing, wait_for
from tests.shapes import TINY


def test_it_opens_on_a_finished_example_that_fits_the_screen(page, mnist, gallery):
    expect_shown(page, mnist.predict(gallery / "mnist-01.png", 0.7))
    expect(page.locator(".other-repair")).to_contain_text("taught to distrust")
    for selector in ("#sampling", "[data-tab=answer] .meters", "[data-chart=paths]"):
        expect(page.locator(selector)).to_be_in_viewport(ratio=1)
    assert page.evaluate("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]") == [1280, 720]


def test_picking_a_stranger(page, mnist, gallery):
    tile = page.locator("#gallery").get_by_role("button", name="ankle boot")
    tile.click()
    expect_shown(page, mnist.predict(gallery / "fashion-00.png", 0.7))
    expect(text(page, "verdict")).to_have_text("Unfamiliar")
    expect(tile).to_have_attribute("aria-pressed", "true")
    expect(page.locator("#gallery [aria-pressed=true]")).to_have_count(1)


def test_switching_the_model(page, models, gallery):
    page.locator("#model").get_by_text("CIFAR-10").click()
    expect_shown(page, models["cifar10"].predict(gallery / "cifar10-00.png", 0.7))
    page.locator("#gallery").get_by_role("button", name="ship").first.click()
    expect_shown(page, models["cifar10"].predict(gallery / "cifar10-01.png", 0.7))


def test_dragging_redraws_live_without_flicker_and_ends_on_the_last_value(page, mnist, gallery):
    page.evaluate("""() => {
        const result = document.querySelector(".result");
        window.seen = { keys: new Set(), looks: new Set() };
        (function look() {
            const given = result.querySelector("canvas").getContext("2d").getImageData(0, 0, 1, 1).data[3];
            const opaque = [...document.querySelectorAll("#result, #result .html-container")]
                .every((box) => getComputedStyle(box).opacity === "1");
            const bars = result.querySelectorAll("[data-chart=histogram] .barlayer .point").length;
            seen.keys.add(result.dataset.drawn);
            seen.looks.add([result.isConnected, given, opaque, bars, result.querySelector(".meters").offsetTop].join());
            requestAnimationFrame(look);
        })();
    }""")
    slider = page.locator("#missing input[type=range]")
    box = slider.bounding_box()
    y = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + 0.7 * box["width"], y)
    page.mouse.down()
    page.mouse.move(box["x"] + 0.1 * box["width"], y, steps=10)
    page.wait_for_function("seen.keys.size > 1")  # before the button is released
    page.mouse.move(box["x"] + 0.9 * box["width"], y, steps=40)
    page.mouse.up()

    rate = int(slider.input_value()) / 100
    assert rate > 0.85
    expect_shown(page, mnist.predict(gallery / "mnist-01.png", rate))
    unrepaired = mnist.predict(gallery / "mnist-01.png", rate, repair=False)
    expect(page.locator(".other-repair .answer")).to_have_text(sentences.describe_other_repair(unrepaired)["answer"])
    assert page.evaluate("seen.looks.size") == 1


def test_updated_charts_look_as_if_drawn_afresh(page):
    """Most frames update only the traces, which must leave nothing of the frame before."""
    drawn_and_fresh = """async (chart) => {
        const describe = (mark) => {
            const { stroke, fill } = getComputedStyle(mark);
            const place = ["d", "x", "y"].map((name) => mark.getAttribute(name));
            return String([mark.textContent, stroke, mark.closest(".errorbar") ? "" : fill, place]);
        };
        const marks = (root) =>
            [...root.querySelectorAll(".trace :is(path, text), .infolayer text")].map(describe).sort();
        const drawn = marks(chart);
        const fresh = chart.parentNode.appendChild(document.createElement("div"));
        fresh.className = "chart";
        fresh.style.position = "fixed";
        await Plotly.newPlot(fresh, structuredClone(chart.data), structuredClone(chart.layout), { staticPlot: true });
        const expected = marks(fresh);
        fresh.remove();
        return [drawn, expected];
    }"""
    page.locator("#gallery button").nth(8).click()
    expect(text(page, "caption")).to_contain_text("“5”")
    for percent in (88, 87, 10, 20, 85, 86, 96, 97, 100, 30):
        type_missing(page, percent)
        wait_for(page, missing=percent)
        for chart in page.locator(".charts [data-chart]").all():
            drawn, fresh = chart.evaluate(drawn_and_fresh)
            assert drawn == fresh != []


def test_every_control_reaches_the_model(page, mnist, gallery):
    type_missing(page, 35)
    page.fill("#noise input[type=number]", "0.2")
    page.get_by_label("Repair", exact=True).uncheck()
    page.get_by_text("Trajectories, seed and solver").click()
    page.get_by_label("Trajectories", exact=True).fill("20")
    page.get_by_label("Seed").fill("123456")
    wait_for(page, trajectories=20, seed=123456)
    expect_shown(page, mnist.predict(gallery / "mnist-01.png", 0.35, 0.2, repair=False, trajectories=20, seed=123456))
    expect(page.locator(".other-repair")).to_contain_text("With repair")

    page.get_by_role("button", name="New random draw").click()
    expect(page.get_by_label("Seed")).not_to_have_value("123456")
    wait_for(page, seed=page.get_by_label("Seed").input_value())


def test_both_ends_of_the_slider_and_a_value_beyond(page):
    type_missing(page, 0)
    expect(page.locator(".other-repair")).to_contain_text("repair makes no difference")
    type_missing(page, 150)
    expect(page.locator(".notice")).to_contain_text("the range is 0 to 100")
    expect(page.locator("#missing input[type=number]")).to_have_value("100")
    expect(text(page, "sentence")).to_contain_text("No pixel is left")


def test_uploading_a_good_file_then_a_bad_one(page, models, seven, tmp_path):
    ImageOps.invert(Image.open(seven)).resize((400, 400)).save(good := tmp_path / "seven.jpg")
    (bad := tmp_path / "notes.png").write_text("not a picture")
    page.get_by_role("tab", name="Upload").click()
    page.set_input_files("#upload input[type=file]", good)
    expect_shown(page, models["mnist"].predict(good, 0.7))
    expect(text(page, "sentence")).to_contain_text("“7”")

    page.set_input_files("#upload input[type=file]", bad)
    expect(page.locator(".notice")).to_contain_text("not a PNG")
    page.locator("#model").get_by_text("SVHN").click()
    expect_shown(page, models["svhn"].predict(good, 0.7))
    expect(text(page, "caption")).to_contain_text("seven.jpg")


def test_cropping_by_mouse_and_by_keyboard(page, models, gallery, tmp_path):
    ship, plane = (Image.open(gallery / f"cifar10-0{number}.png").resize((200, 200)) for number in (1, 4))
    Image.fromarray(np.hstack([ship, plane])).save(both := tmp_path / "<img src=x> 船.PNG")
    page.locator("#model").get_by_text("CIFAR-10").click()
    page.get_by_role("tab", name="Upload").click()
    page.set_input_files("#upload input[type=file]", both)
    expect_shown(page, models["cifar10"].predict(both, 0.7))

    (sheet := page.locator(".crop .sheet")).hover()
    box = sheet.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] - 1)
    page.mouse.down()
    page.mouse.move(box["x"] - 10, box["y"] - 10, steps=3)
    page.mouse.up()
    expect(text(page, "caption")).to_have_text(f"Your picture, cropped · {both.name}")
    expect(text(page, "sentence")).to_contain_text("“ship”")
    for _ in range(11):
        sheet.press("ArrowRight")
    expect(text(page, "sentence")).to_contain_text("“airplane”")
    page.get_by_role("button", name="Reset", exact=True).click()
    expect(text(page, "caption")).to_have_text(f"Your picture · {both.name}")
    expect_shown(page, models["cifar10"].predict(both, 0.7))


@pytest.mark.parametrize(("size", "cause"), [(0, "is empty"), (31 * 2**20, "larger than 30 MB")])
def test_a_refused_file_leaves_the_page_working(page, mnist, gallery, seven, tmp_path, size, cause):
    (bad := tmp_path / "photo.jpg").write_bytes(bytes(size))
    page.get_by_role("tab", name="Upload").click()
    page.set_input_files("#upload input[type=file]", bad)
    expect(page.locator(".notice")).to_contain_text(cause)
    expect(text(page, "verdict")).to_have_text("No picture")
    page.get_by_role("tab", name="Gallery").click()
    type_missing(page, 40)
    expect_shown(page, mnist.predict(gallery / "mnist-01.png", 0.4))
    page.get_by_role("tab", name="Upload").click()
    page.set_input_files("#upload input[type=file]", seven)
    expect_shown(page, mnist.predict(seven, 0.4))


def test_drawing_by_touch_for_the_svhn_model(open_page):
    page = open_page(390, 800, is_mobile=True, has_touch=True)
    page.locator(".card:has(#model) .unfold").tap()
    page.locator("#model").get_by_text("SVHN").tap()
    page.get_by_role("tab", name="Draw").tap()
    expect(page.locator("#pad canvas")).to_be_visible()
    box, screen = page.locator("#pad canvas").bounding_box(), page.context.new_cdp_session(page)
    for _ in range(2):
        for kind, x, y in [("Start", 0.3, 0.2), ("Move", 0.7, 0.2), ("Move", 0.45, 0.8), ("End", 0.45, 0.8)]:
            finger = {"x": box["x"] + x * box["width"], "y": box["y"] + y * box["height"]}
            screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": [finger]})
            page.wait_for_timeout(50)  # or the browser would merge the moves
        expect(text(page, "caption")).to_have_text("Your drawing")
        expect(text(page, "sentence")).to_contain_text("“7”")
        page.get_by_role("button", name="Clear").tap()
        expect(text(page, "sentence")).to_have_text("Draw a digit on the pad.")


def test_pasting_twice_from_the_gallery_tab(open_page, mnist, gallery):
    page = open_page(permissions=["clipboard-read", "clipboard-write"])
    copy = """bytes => navigator.clipboard.write([
        new ClipboardItem({ "image/png": new Blob([new Uint8Array(bytes)], { type: "image/png" }) }),
    ])"""
    for file in (gallery / "mnist-00.png", gallery / "mnist-03.png"):
        page.evaluate(copy, list(file.read_bytes()))
        page.keyboard.press("ControlOrMeta+V")
        expect_shown(page, mnist.predict(file, 0.7))
        expect(text(page, "caption")).to_contain_text("Your picture")


def test_drawing_and_clearing_twice(page):
    type_missing(page, 20)
    page.get_by_role("tab", name="Draw").click()
    for points, digit in [([(0.3, 0.2), (0.7, 0.2), (0.45, 0.8)], "7"), ([(0.25, 0.1), (0.22, 0.6)], "1")]:
        draw(page, points)
        expect(text(page, "caption")).to_have_text("Your drawing")
        expect(text(page, "sentence")).to_contain_text(f"says “{digit}”")
        page.get_by_role("button", name="Clear").click()
        expect(text(page, "sentence")).to_have_text("Draw a digit on the pad.")
        expect(page.locator("[data-chart=histogram]")).to_be_hidden()


def test_browsing_the_test_set(page):
    page.get_by_role("tab", name="Test set").click()
    page.locator("#test-set button").nth(5).click()
    expect(text(page, "caption")).to_have_text("“7” · MNIST test image 5")
    page.fill("#test-page input[type=number]", "2")
    expect(page.locator("#test-set button")).to_have_count(1)
    expect(text(page, "caption")).to_have_text("“0” · MNIST test image 24")
    expect(text(page, "sentence")).to_contain_text("says “0”")
    page.locator("#model").get_by_text("SVHN").click()
    expect(page.locator("#test-set .no-tiles")).to_be_visible()


def test_visitors_do_not_share_a_picture(open_page, mnist, gallery):
    one, other = open_page(), open_page()
    one.locator("#gallery").get_by_role("button", name="ankle boot").click()
    expect(text(one, "verdict")).to_have_text("Unfamiliar")
    type_missing(other, 10)
    expect_shown(other, mnist.predict(gallery / "mnist-01.png", 0.1))


def test_a_phone_in_dark_mode(open_page):
    page = open_page(390, 800, color_scheme="dark", is_mobile=True, has_touch=True)
    page.locator("#gallery").get_by_role("button", name="ankle boot").tap()
    expect(text(page, "verdict")).to_have_text("Unfamiliar")
    expect(text(page, "sentence")).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    expect(page.locator(".chart .xtick text").first).to_have_css("fill", "rgb(241, 245, 249)")


def test_a_trained_checkpoint_shows_beside_the_bundled_ones(open_page, shapes, tmp_path):
    names = ["<img src=x onerror=throw(1)>", "青蛙", "a & b", "ring"]
    with np.load(shapes / "shapes_train.npz") as arrays:
        np.savez(tmp_path / "mine_train.npz", images=arrays["images"], labels=arrays["labels"], classes=names)
    train(Source("mine", tmp_path), path := tmp_path / "mnist.safetensors", steps=2, **TINY)
    own = ressdenet.load(path)
    with serving([sys.executable, "app.py", "--model", str(path)]) as server:
        page = open_page(url=server.url, query="")
        assert page.locator("#model label").all_inner_texts() == [
            "MNIST",
            "SVHN",
            "CIFAR-10",
            "Photos",
            "mnist-2",
            "Your classes",
        ]
        expect(text(page, "caption")).to_have_text(f"“{names[0]}” · not trained on")
        page.locator("#gallery button").nth(1).click()
        expect(text(page, "caption")).to_have_text("“青蛙” · not trained on")
        expect_shown(page, own.predict(np.load(tmp_path / "mnist.pictures.npz")["examples"][1], 0.7))
        assert page.locator("[data-chart=classes] .ytick").all_text_contents() == ["<img sr…row(1)>", *names[1:]]
        page.get_by_text("MNIST", exact=True).click()
        expect(text(page, "sentence")).to_contain_text("“7”")
