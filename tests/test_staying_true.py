"""The answer on screen belongs to the picture and the settings on screen, whatever happens on the way."""

import re
import shutil
import sys
from urllib.parse import urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.harness import serving
from ressdenet.files import CHECKPOINTS
from tests.browsing import draw, expect_shown, open_tab, panel, settle, shared_link, text, type_missing, wait_for

SEVEN = [(0.3, 0.2), (0.7, 0.2), (0.45, 0.8)]
BOXES = {"missing": "#missing input[type=number]", "steps": "#steps input[type=number]"}
BOXES |= {"trajectories": "#trajectories input", "seed": "#seed input"}


def source(page, name):
    page.get_by_role("tab", name=name).click()


def give_a_seven(page, how, file):
    source(page, how)
    draw(page, SEVEN) if how == "Draw" else page.set_input_files("#upload input", file)


def retype(page, name, keys):
    box = page.locator(BOXES[name])
    box.press("ControlOrMeta+A")
    box.press_sequentially(keys, delay=60)
    return box


def test_the_view_and_an_upload_outlive_the_server(open_page, models, gallery, seven, tmp_path):
    plane = gallery / "cifar10-04.png"
    with serving([sys.executable, "app.py"]) as first:
        page, with_upload = open_page(url=first.url, query="model=cifar10&picture=3"), open_page(url=first.url)
        give_a_seven(with_upload, "Upload", seven)
        expect_shown(with_upload, models["mnist"].predict(seven, 0.7))
    type_missing(page, 20)
    expect(page.locator(".out-of-date .lost")).to_be_visible()

    port = urlsplit(first.url).port
    with serving([sys.executable, "app.py"], port=port):
        expect_shown(page, expected := models["cifar10"].predict(plane, 0.2))
        page.get_by_role("button", name="Share").click()
        with page.expect_download(timeout=90_000) as download:
            page.get_by_role("button", name="CSV").click()
        sheet = np.loadtxt(download.value.path(), delimiter=",", skiprows=1, encoding="utf-8")
        np.testing.assert_allclose(sheet[:, 3:], expected.paths.reshape(-1, 10), atol=1e-4)

    # With other models on offer, the page reloads, and still keeps the picture.
    added = shutil.copy(CHECKPOINTS / "svhn.safetensors", tmp_path / "added.safetensors")
    with serving([sys.executable, "app.py", "--model", str(added)], port=port):
        type_missing(with_upload, 30)
        expect(with_upload.locator("#model")).to_contain_text("added")
        expect(text(with_upload, "damaged-note")).to_have_text(re.compile(r"^2\d\d missing"))
        expect(text(with_upload, "caption")).to_have_text(f"Your picture · {seven.name}")
        expect(text(with_upload, "sentence")).to_contain_text("“7”")


@pytest.mark.parametrize("how", ["Draw", "Upload"])
def test_an_own_picture_stays_through_a_lost_network_a_reload_and_the_lessons(page, seven, how):
    def expect_the_same_picture(percent):
        wait_for(page, missing=percent)
        settle(page)
        np.testing.assert_array_equal(panel(page, "given"), given)
        expect(page.get_by_role("tab", name=how)).to_have_attribute("aria-selected", "true")
        expect(page.locator(BOXES["missing"])).to_have_value(str(percent))

    give_a_seven(page, how, seven)
    expect(text(page, "sentence")).to_contain_text("“7”")
    given = panel(page, "given")
    page.context.set_offline(True)
    type_missing(page, 40)
    expect(page.locator(".out-of-date .lost")).to_be_visible()
    page.context.set_offline(False)
    expect_the_same_picture(40)

    type_missing(page, 41)
    page.reload()  # before the address bar has the new value
    expect_the_same_picture(41)
    if how == "Draw":
        ink = "canvas => canvas.getContext('2d').getImageData(140, 56, 1, 1).data[0]"
        assert page.locator("#pad canvas").evaluate(ink) == 0
    else:
        expect(page.locator("#upload .drop")).to_contain_text("Choose a picture")
        expect(page.locator(".crop img")).to_be_visible()

    for _ in range(2):
        page.get_by_role("button", name="Lessons").click()
        expect_the_same_picture(41)
    assert "picture" not in shared_link(page)


@pytest.mark.parametrize("how", ["Draw", "Upload"])
def test_a_picture_given_without_a_network_is_answered_when_it_returns(page, seven, how):
    source(page, how)
    expect(text(page, "verdict")).to_have_text("No picture")
    page.context.set_offline(True)
    give_a_seven(page, how, seven)
    expect(page.locator(".out-of-date .lost")).to_be_visible()
    page.context.set_offline(False)
    expect(text(page, "sentence")).to_contain_text("“7”")


def test_a_stalled_request_marks_the_result_and_is_tried_again(open_page, mnist, gallery):
    page = open_page(query="model=mnist&lang=zh")
    settle(page)
    page.route("**/frame", lambda route: None, times=1)
    page.clock.install()  # the page's own time, so that a slow machine cannot fail this
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 1"))
    type_missing(page, 30)
    page.clock.run_for(999)
    assert page.locator(".out-of-date").inner_text().split() == ["结果已过时", "正在等待服务器…"]
    assert not page.locator(".banner .verdict").is_visible()
    page.clock.resume()
    wait_for(page, missing=30)
    np.testing.assert_array_equal(
        panel(page, "damaged")[..., 3] == 255, mnist.predict(gallery / "mnist-01.png", 0.3).mask
    )


@pytest.mark.parametrize("name", BOXES)
def test_an_emptied_box_gets_its_last_good_value_back(open_page, mnist, seven, name):
    values = {"missing": 35, "trajectories": 20, "seed": 123, "steps": 12}
    page = open_page(query="&".join(f"{field}={value}" for field, value in values.items()))
    (fold := page.locator("#sampling > button")).click()
    expect(box := page.locator(BOXES[name])).to_have_value(str(values[name]))
    box.press("End")
    for _ in str(values[name]):
        box.press("Backspace")
    expect(page.locator(".out-of-date .unfinished")).to_be_visible()
    fold.click()
    page.locator("#gallery button").first.click()
    expect_shown(page, mnist.predict(seven, 0.35, trajectories=20, seed=123, solver_steps=12))
    fold.click()
    for field, value in values.items():
        expect(page.locator(BOXES[field])).to_have_value(str(value))


def test_a_number_past_its_limit_becomes_the_limit_in_the_box_and_in_the_view(page):
    page.locator("#sampling > button").click()
    expect(page.locator("#trajectories")).to_contain_text("1 – 1,024")
    expect(page.locator("#missing .max_value")).to_be_visible()
    for name, keys, limit in (("missing", "150", 100), ("trajectories", "2000", 1024), ("steps", "20", 16)):
        if name == "steps":
            expect(page.locator("#steps .max_value")).to_have_text("16")
        expect(retype(page, name, keys)).to_have_value(str(limit))
        wait_for(page, **{name: limit})
        expect(page.locator(".notices")).to_contain_text(f"so it is now {limit}.")


def test_the_answer_is_for_the_source_that_is_open(page, mnist, gallery):
    give_a_seven(page, "Draw", None)
    expect(text(page, "caption")).to_have_text("Your drawing")
    source(page, "Gallery")
    page.locator("#gallery button").nth(3).click()
    expect_shown(page, zero := mnist.predict(gallery / "mnist-03.png", 0.7))
    source(page, "Draw")
    expect(text(page, "caption")).to_have_text("Your drawing")
    expect(text(page, "sentence")).to_contain_text("“7”")
    source(page, "Gallery")
    expect_shown(page, zero)


def test_results_keeps_its_choices_in_a_link_a_reload_and_another_language(open_page):
    def choices(shown):
        shown.wait_for_selector("body[data-status=current] .result[data-open=results]")
        controls = shown.locator(".detection :is(select, input)").evaluate_all("all => all.map((each) => each.value)")
        return [*controls, *shown.locator(".detection b").all_inner_texts()]

    page = open_page(query="model=cifar10&tab=results")
    before = choices(page)
    page.get_by_role("combobox", name="Strangers").select_option("svhn")
    page.get_by_role("combobox", name="Score").select_option("largest_probability")
    page.get_by_role("spinbutton", name="Flag above").fill("0.4")
    wait_for(page, strangers="svhn", score="largest_probability", threshold=0.4)
    chosen = choices(page)
    assert chosen[:4] == ["svhn", "largest_probability", "0.4", "0.4"]
    assert chosen[4:] != before[4:]
    assert choices(open_page(query=shared_link(page).partition("?")[2])) == chosen
    page.reload()
    assert choices(page) == chosen
    page.get_by_role("button", name="中文").click()
    wait_for(page, lang="zh")
    assert choices(page) == chosen


def test_back_and_forward_step_through_the_lessons(page):
    page.get_by_role("button", name="Lessons").click()
    page.get_by_role("button", name="Why repair").click()
    wait_for(page, lesson=2)
    type_missing(page, 45)
    page.get_by_role("button", name="An ambiguous digit").click()
    wait_for(page, lesson=3)
    page.go_back()
    wait_for(page, lesson=2, missing=45)
    expect(page.get_by_label("Repair", exact=True)).not_to_be_checked()
    expect(page).to_have_url(re.compile("lesson=2.*missing=45"))
    page.go_forward()
    wait_for(page, lesson=3)


@pytest.mark.parametrize("query", ["lesson=4&trajectories=1024", "lesson=3&missing=92"])
def test_compare_and_sweep_agree_with_the_verdict_above_them(open_page, query):
    page = open_page(query=f"{query}&tab=compare")
    guess = re.search(r"“(\d)” \(.+?\)", text(page, "sentence").inner_text())
    expect(page.locator(".rivals .answer").first).to_have_text(guess[0])
    expect(page.locator(".rivals .word").first).to_have_text(text(page, "verdict").inner_text())
    open_tab(page, "Sweep")
    wait_for(page, tab="sweep")
    settle(page)
    labels = page.locator("[data-chart=sweep]").evaluate("chart => chart.data.at(-1)")
    at_the_slider = float(page.locator(BOXES["missing"]).input_value())
    assert (at_the_slider, f"<b>{guess[1]}</b>") in zip(labels["x"], labels["text"], strict=True)


def test_a_link_opens_its_page_of_the_test_set(open_page):
    page = open_page(query="picture=test-24")
    expect(page.locator("#test-set [aria-pressed=true]")).to_have_attribute("title", re.compile("test image 24"))
    expect(page.locator("#test-page input[type=number]")).to_have_value("2")
    expect(page.locator("#test-page .max_value")).to_have_text("2")


def test_another_model_keeps_the_solver_steps(open_page, models, gallery):
    page = open_page(query="steps=3")
    page.locator("#model").get_by_text("CIFAR-10").click()
    expect_shown(page, models["cifar10"].predict(gallery / "cifar10-00.png", 0.7, solver_steps=3))


def test_a_download_shows_its_progress_and_says_if_it_fails(page):
    held = []
    page.route("**/download/*", lambda route: held.append(route))
    page.get_by_role("button", name="Share").click()
    with page.expect_request("**/download/*"):
        page.get_by_role("button", name="PNG").click()
    expect(page.get_by_text("Preparing the file…")).to_be_visible()
    held[0].abort()
    expect(page.locator(".notice")).to_contain_text("The download failed")
    expect(page.get_by_text("Preparing the file…")).to_be_hidden()


@pytest.mark.parametrize(("width", "height"), [(1280, 800), (1024, 768)])
@pytest.mark.parametrize("query", ["lesson=6", "model=cifar10"])
def test_no_caption_runs_into_its_neighbour(open_page, width, height, query):
    page = open_page(width, height, query=f"{query}&missing=99")
    overflowing = """all => all.filter((each) => {
        const [here, next] = [each.closest("figure"), each.closest("figure").nextElementSibling];
        const room = next?.offsetTop === here.offsetTop ? next.offsetLeft - here.offsetLeft - 8 : here.clientWidth + 20;
        return each.scrollWidth > room || each.scrollHeight > each.clientHeight + 2;
    }).map((each) => each.textContent)"""
    assert page.locator(".panels :is(h3, figcaption), .charts :is(h3, .note)").evaluate_all(overflowing) == []
