"""Lessons, tools, links, downloads, languages and the keyboard, in Chromium."""

import re
import sys

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import ressdenet
from app.state.lessons import LESSONS
from app.state.view_state import TABS
from benchmarks.harness import serving
from tests.browsing import expect_shown, open_tab, panel, settle, shared_link, text, type_missing, wait_for

NAMES = r"ResSDE-Net|SDE-Net|ConvCNP|Dropout|English|LeCun|Cortes|Burges|Fashion|p-SGLD|dx|dt"


def tab_to(page, locator):
    for _ in range(120):
        page.keyboard.press("Tab")
        if locator.evaluate("element => element === document.activeElement"):
            return
    pytest.fail(f"Tab never reaches {locator}")


def test_each_lesson_is_one_click_that_undoes_what_was_tried_before(open_page, models, gallery, gallery_index):
    page = open_page(query="model=svhn&seed=9&diffusion=0&steps=2&pattern=half&trajectories=3&tab=how")
    wait_for(page, tab="how")
    page.get_by_role("button", name="Lessons").click()
    for number, lesson in LESSONS.items():
        view = lesson.view
        page.get_by_role("navigation", name="Lessons").get_by_role("button", name=lesson.title).click()
        wait_for(page, lesson=number, model=view.model)
        if is_of_a_picture := view.tab == "answer" and view.model in models:
            file = gallery / gallery_index[view.model][int(view.picture)]["file"]
            expect_shown(page, models[view.model].predict(file, view.missing / 100, view.noise, repair=view.repair))
        expect(page.get_by_text(lesson.question)).to_be_visible()
        expect(page.get_by_text(lesson.answer)).to_be_hidden()
        page.locator(".lesson:visible summary").click()
        expect(page.get_by_text(lesson.answer)).to_be_visible()
        expect(page.locator(".meters:visible" if is_of_a_picture else ".classify")).to_be_in_viewport(ratio=1)
        if view.rotation:
            expect(page.locator("#rotation input[type=number]")).to_have_value("180")
    expect(page.get_by_role("button", name="Teach it…")).to_be_visible()
    page.get_by_role("button", name="Lessons").click()
    expect(page.locator(".lesson:visible")).to_have_count(0)


def test_on_a_phone_a_lesson_shows_its_picture_at_once(open_page):
    page = open_page(390, 800, query="lesson=3", is_mobile=True, has_touch=True)
    expect(text(page, "verdict")).to_have_text("Ambiguous")
    expect(page.locator("[data-panel=damaged]")).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_patterns_and_the_brush_erase_and_the_repair_follows(page, mnist, gallery):
    two = gallery / "mnist-01.png"
    type_missing(page, 0)
    page.get_by_text("Erase a pattern").click()
    page.get_by_role("button", name="Block").click()
    expect_shown(page, mnist.predict(two, mask=ressdenet.pattern_mask("block", (28, 28))))
    expect(page.locator(".other-repair h3")).to_have_text("Without repair")

    page.get_by_role("button", name="Brush").click()
    box = page.locator("[data-panel=damaged]").bounding_box()
    page.mouse.move(box["x"] + 0.2 * box["width"], box["y"] + 0.25 * box["height"])
    page.mouse.down()
    page.mouse.move(box["x"] + 0.8 * box["width"], box["y"] + 0.25 * box["height"], steps=6)
    settle(page)  # before the button is released
    page.mouse.up()
    mask = panel(page, "damaged")[..., 3] == 255
    assert (mask[7, 6:22].any(), mask[11:].all(), mask[:, :3].all()) == (False, True, True)
    expect_shown(page, mnist.predict(two, mask=mask))
    page.locator("#erasing").get_by_role("button", name="Clear").click()
    expect_shown(page, mnist.predict(two))


def test_the_brush_erases_under_the_pointer_on_a_turned_picture(open_page):
    page = open_page(query="missing=0&rotation=90&pattern=brush")
    page.locator("[data-panel=damaged]").click(position={"x": 25, "y": 25})
    expect(text(page, "damaged-note")).not_to_have_text("0 missing")
    gone = np.argwhere(panel(page, "damaged")[..., 3] == 0)
    assert gone.max() < 9


def test_playing_pausing_and_stepping(open_page):
    page = open_page(query="picture=18&missing=0&steps=4")
    wait_for(page, steps=4)
    open_tab(page, "Animate")
    clock, counts = (
        page.locator(".clock"),
        page.locator("[data-chart=building] .textpoint").filter(has_not_text="class"),
    )
    expect(clock).to_contain_text("Step 4 of 4")  # it plays as it opens
    expect(counts).not_to_have_text(["64", "64"])
    maps = set()
    for step in (3, 2, 1, 0):
        page.get_by_role("button", name="Step back").click()
        expect(clock).to_contain_text(f"Step {step} of 4")
        maps.add(page.get_by_label("Map of the classes").evaluate("canvas => canvas.toDataURL()"))
    assert len(maps) == 4
    expect(counts).to_have_text(["64", "64"])
    page.get_by_role("button", name="Step forward").click()
    page.locator(".toggle:visible").evaluate("button => { button.click(); button.click(); }")
    page.wait_for_timeout(1500)
    expect(clock).to_contain_text("Step 1 of 4")
    page.get_by_role("button", name="Play").click()
    expect(clock).to_contain_text("Step 4 of 4")


def test_charts_in_tabs_that_were_hidden_draw_at_full_size(open_page):
    page = open_page(query="tab=how")
    wait_for(page, tab="how")
    page.set_viewport_size({"width": 1500, "height": 900})
    for tab, chart in {"Sweep": "sweep", "Results": "detection", "Animate": "building", "Answer": "paths"}.items():
        open_tab(page, tab)
        expect(page.locator(f"[data-chart={chart}]")).to_be_visible()
        box = page.locator(f"[data-chart={chart}]").bounding_box()
        assert min(box["width"], box["height"]) > 200
        page.wait_for_function(
            """name => {
                const chart = document.querySelector(`[data-chart=${name}]`), drawn = chart.querySelector("svg");
                return drawn && ["clientWidth", "clientHeight"].every((side) => chart[side] - drawn[side] < 2);
            }""",
            arg=chart,
        )


def test_the_threshold_moves_and_the_comparison_follows_the_picture(page):
    open_tab(page, "Results")
    flagged = page.locator("[data-result=familiar], [data-result=strangers]")
    expect(flagged).to_have_text([re.compile(r"^0\.\d%"), "100.0%"])
    page.get_by_role("spinbutton", name="Flag above").fill("0")
    expect(flagged).to_have_text(["100.0%", "100.0%"])
    page.get_by_role("slider", name="Flag above").press("End")
    expect(flagged).to_have_text(["0.0%", "0.0%"])

    open_tab(page, "Compare")
    expect(page.locator(".rivals .answer")).to_have_text([re.compile("“2”")] * 10)
    page.locator("#gallery button").first.click()
    expect(page.locator(".rivals .answer")).to_have_text([re.compile("“7”")] * 10)


def test_a_link_restores_the_view_on_a_server_started_afresh(open_page, server, models, gallery):
    page = open_page(query="lesson=6")
    wait_for(page, lesson=6)
    page.locator("#gallery button").nth(3).click()
    type_missing(page, 33.5)
    page.get_by_text("Trajectories, seed and solver").click()
    page.get_by_label("Seed", exact=True).fill("77")
    page.fill("#diffusion input[type=number]", "2.5")
    page.fill("#steps input[type=number]", "9")
    wait_for(page, picture=3, missing=33.5, seed=77, diffusion=2.5, steps=9)
    expect(page).to_have_url(link := shared_link(page))

    with serving([sys.executable, "app.py"]) as restarted:
        again = open_page(url=restarted.url, query=link.removeprefix(f"{server.url}/?"))
        expect_shown(
            again, models["cifar10"].predict(gallery / "cifar10-04.png", 0.335, seed=77, diffusion=2.5, solver_steps=9)
        )
        expect(again.get_by_text(LESSONS["6"].question)).to_be_visible()
        expect(again.locator("#missing input[type=number]")).to_have_value("33.5")
        assert shared_link(again) == link.replace(server.url, restarted.url)


def test_a_bad_link_falls_back_with_a_notice(open_page, mnist, seven):
    page = open_page(query="picture=0&missing=<img src=x>&model=nothing")
    expect(page.locator(".notice")).to_contain_text("model, missing cannot be used")
    expect_shown(page, mnist.predict(seven, 0.7))


def test_downloads_are_the_librarys_files(open_page, mnist, gallery, tmp_path):
    page, expected = open_page(query="picture=9&missing=88"), mnist.predict(gallery / "mnist-09.png", 0.88)
    expect_shown(page, expected)
    page.get_by_role("button", name="Share").click()
    for kind in ("png", "svg", "pdf", "csv", "csv"):
        with page.expect_download(timeout=90_000) as download:
            page.get_by_role("button", name=kind.upper()).click()
        assert re.fullmatch(rf"ressdenet-mnist-9-88-missing-\w{{6}}\.{kind}", download.value.suggested_filename)
        download.value.save_as(tmp_path / f"page.{kind}")
        ressdenet.export(expected, tmp_path / f"library.{kind}")
        sizes = [(tmp_path / f"{source}.{kind}").stat().st_size for source in ("page", "library")]
        assert sizes[0] == pytest.approx(sizes[1], rel=0.01)
    ours, theirs = (np.asarray(Image.open(tmp_path / f"{source}.png")) for source in ("page", "library"))
    assert (ours != theirs).mean() < 1e-3  # the number of threads changes the last digits
    ours, theirs = (np.loadtxt(tmp_path / f"{name}.csv", delimiter=",", skiprows=1) for name in ("page", "library"))
    np.testing.assert_allclose(ours, theirs, atol=1e-4)


def test_downloads_asked_for_at_once_all_arrive(page):
    names = []
    page.on("download", lambda download: names.append(download.suggested_filename[-3:]))
    page.locator(".download").evaluate_all(
        "async buttons => { for (const each of buttons) await new Promise((go) => setTimeout(go, 50, each.click())); }"
    )
    while len(names) < 4:
        page.wait_for_event("download", timeout=60_000)
    assert sorted(names) == ["csv", "pdf", "png", "svg"]


def test_chinese_leaves_no_english_and_switching_keeps_an_upload(open_page, seven):
    page = open_page(locale="zh-CN", query="lesson=2")
    expect(text(page, "verdict")).to_have_text("陌生")
    for fold in ("#shifting", "#erasing", "#sampling"):
        page.locator(f"{fold} > button").click()
    for tab, source in zip(TABS, ("图库", "手绘", "测试集", "图库", "图库", "图库"), strict=True):
        page.get_by_role("tab", name=source).click()
        page.locator(f"[data-field=tab][value={tab}]").click()
        page.wait_for_selector(f"body[data-status=current] .result[data-open={tab}][data-parts=whole]")
        assert re.findall(r"[A-Za-z]*[a-z]{2}\w*", re.sub(NAMES, "", page.locator(".contain").inner_text())) == []
    page.locator("[data-field=tab][value=answer]").click()
    type_missing(page, 500)
    expect(page.locator(".notice")).to_contain_text("0 到 100")
    page.locator(".notice").click()
    type_missing(page, 10)
    page.get_by_role("tab", name="上传").click()
    page.set_input_files("#upload input[type=file]", seven)
    expect(text(page, "caption")).to_have_text("你的图片 · mnist-00.png")
    page.get_by_role("button", name="English").click()
    expect(text(page, "caption")).to_have_text("Your picture · mnist-00.png")
    expect(page.locator(".contain")).not_to_contain_text(re.compile("[轨像图]"), use_inner_text=True)


def test_the_keyboard_reaches_every_kind_of_control(page):
    def press(locator, *keys):
        tab_to(page, locator)
        for key in keys:
            page.keyboard.press(key)

    press(page.get_by_role("button", name="Lessons"), "Enter")
    press(page.get_by_role("button", name="Vanishing pixels"), "Enter")
    wait_for(page, lesson=1)
    press(page.get_by_role("radio", name="MNIST"), "ArrowRight", "ArrowDown", "ArrowLeft")
    wait_for(page, model="svhn")
    settle(page)
    press(page.locator("#gallery button").nth(2), "Enter")
    press(page.locator("#missing input[type=number]"), "4", "2", "Enter")
    press(page.locator("#noise input[type=range]"), "ArrowRight")
    press(page.get_by_label("Repair", exact=True), " ")
    wait_for(page, picture=2, missing=42, noise=0.01, repair="off")
    press(page.locator("#erasing > button"), "Enter")
    press(page.get_by_role("button", name="Brush"), " ")
    press(page.locator(".panels .surface"), " ", "ArrowRight", "ArrowDown")
    wait_for(page, pattern="brush")
    assert not panel(page, "damaged")[16, 16:18, 3].any()
    press(page.get_by_role("button", name="How it works"), "Enter")
    expect(page.locator(".equation")).to_be_visible()


def test_drawing_by_keyboard(page):
    type_missing(page, 0)
    page.get_by_role("tab", name="Gallery").focus()
    tab_to(page, page.get_by_role("tab", name="Draw"))
    page.keyboard.press("Enter")
    expect(page.locator("#pad .surface")).to_be_visible()
    tab_to(page, page.locator("#pad .surface"))
    for key in ["ArrowUp"] * 7 + [" "] + ["ArrowDown"] * 14:
        page.keyboard.press(key)
    expect(text(page, "caption")).to_have_text("Your drawing")
    expect(text(page, "sentence")).to_contain_text("says “1”")
