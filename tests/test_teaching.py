"""Teaching in the page, and the camera."""

import sys
import threading
import time
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

import ressdenet
from app.frames.teach import Examples, as_example, read_examples
from app.hosting import teaching
from benchmarks.harness import serving
from tests.browsing import expect_shown, open_tab, panel, shared_link, text, wait_for
from tests.snapshots import write_snapshots

NAMES = {"dog": "<b>dog</b>", "parrot": "鹦鹉", "coffee": "coffee"}


def fill_in(page, files):
    page.locator("#model").get_by_text("Your classes").click()
    for number, (thing, pictures) in enumerate(files.items()):
        if number >= 2:
            page.get_by_role("button", name="Add a class").click()
        section = page.locator(".class").nth(number)
        section.get_by_label("Name of the class").fill(NAMES[thing])
        section.locator("[type=file]").set_input_files(pictures)
        expect(section.locator("img")).to_have_count(len(pictures))


def test_a_taught_model_works_in_every_tab_is_one_visitors_and_outlives_the_server(open_page, photos, tmp_path):
    files, (parrot,) = write_snapshots(tmp_path / "a", 5), write_snapshots(tmp_path / "b", 1, 7)["parrot"]
    with serving([sys.executable, "app.py"]) as server:
        page = open_page(url=server.url)
        fill_in(page, files)
        page.get_by_role("button", name="Teach", exact=True).click()
        expect(page.locator("#teach progress")).to_be_visible()
        expect(page.locator(".outcome[role=status]")).to_contain_text("<b>dog</b> 5/5", timeout=120_000)
        with page.expect_download() as download:
            page.get_by_role("button", name="Download the model").click()
        taught = ressdenet.load(download.value.path())
        assert (taught.card.classes, taught.card.examples) == (tuple(NAMES.values()), ())
        page.get_by_role("button", name="Try it").click()

        page.get_by_role("tab", name="Upload").click()
        page.set_input_files("#upload input", parrot)
        expect_shown(page, taught.predict(parrot, 0.7))
        expect(text(page, "sentence")).to_contain_text("“鹦鹉”")
        shown = {
            "Animate": ".clock",
            "Sweep": "[data-chart=sweep] .textpoint",
            "Compare": ".rivals .answer",
            "Results": "[data-chart=accuracy] .textpoint",
        }
        for tab, selector in shown.items():
            open_tab(page, tab)
            expect(page.locator(selector).first).to_be_visible()
        open_tab(page, "Answer")
        wait_for(page, model="taught")
        other = open_page(url=server.url, query=shared_link(page).partition("?")[2])
        expect(text(other, "verdict")).to_have_text("Not taught")
        expect(other.locator("#gallery button")).to_have_count(0)

    with serving([sys.executable, "app.py"], port=urlsplit(server.url).port):
        page.reload()
        page.wait_for_selector(".result[data-verdict]:not([data-verdict=none])", timeout=120_000)
        expect_shown(page, taught.predict(parrot, 0.7))
        page.get_by_role("button", name="Teach it…").click()
        page.locator(".class img").first.click()  # which removes it, so that the model is no longer of these pictures
        expect(text(page, "verdict")).to_have_text("Not taught")


def test_too_few_pictures_and_a_bad_file_are_named_and_nothing_is_lost(page, photos, tmp_path):
    fill_in(page, write_snapshots(tmp_path, 2, things=["dog", "parrot"]))
    (bad := tmp_path / "notes.jpg").write_text("no picture")
    page.locator(".class [type=file]").first.set_input_files(bad)
    expect(page.locator("dialog .notices")).to_contain_text("notes.jpg: The file is not a PNG")
    page.get_by_role("button", name="Teach", exact=True).click()
    expect(page.locator("dialog .notices")).to_contain_text("“<b>dog</b>” has 2 pictures, and needs from 3 to 50.")
    expect(page.get_by_role("button", name="Teach", exact=True)).to_be_enabled()
    expect(page.locator(".class img")).to_have_count(4)


def test_the_camera_gives_a_picture_to_any_model_and_several_to_a_class(page):
    page.locator("#model").get_by_text("CIFAR-10").click()
    page.get_by_role("tab", name="Upload").click()
    page.locator("#upload").get_by_role("button", name="Camera").click()
    page.get_by_role("button", name="Take a picture").click()
    expect(text(page, "caption")).to_have_text("Your picture · Camera")
    red, green, _, _ = panel(page, "given").mean((0, 1))
    assert green > red + 50  # Chromium's fake camera shows a green screen
    assert page.evaluate("document.querySelector('video').srcObject.active") is False

    page.locator("#model").get_by_text("Your classes").click()
    page.locator(".class").first.get_by_role("button", name="Camera").click()
    for count in (1, 2, 3):
        page.get_by_role("button", name="Take a picture").click()
        expect(page.locator("#camera .count")).to_have_text(f"{count} / 50")


def test_without_a_secure_address_the_phones_own_dialog_takes_the_picture(page, mnist, seven):
    page.evaluate("delete Navigator.prototype.mediaDevices")  # as over plain HTTP
    page.get_by_role("tab", name="Upload").click()
    with page.expect_file_chooser() as chooser:
        page.locator("#upload").get_by_role("button", name="Camera").click()
    assert chooser.value.element.get_attribute("capture") == "environment"
    chooser.value.set_files(seven)
    expect_shown(page, mnist.predict(seven, 0.7))


def test_photos_loads_on_first_use(open_page, photos, gallery):
    page = open_page(query="model=photos&picture=6")
    page.wait_for_selector(".result[data-verdict]:not([data-verdict=none])", timeout=120_000)
    expect_shown(page, photos.predict(gallery / "scarlet_macaw-00.png", 0.7))


def test_without_its_encoder_photos_says_so_and_the_other_models_work(open_page, mnist, seven, tmp_path):
    with serving([sys.executable, "app.py"], HF_HUB_OFFLINE="1", HF_HUB_CACHE=str(tmp_path)) as server:
        page = open_page(url=server.url, query="model=photos")
        expect(text(page, "sentence")).to_contain_text("connect to the internet")
        page.locator("#model").get_by_text("MNIST").click()
        expect_shown(page, mnist.predict(seven, 0.7))


@pytest.mark.parametrize(
    ("counts", "cause"),
    [
        ({"a": 3}, "from 2 to 10 classes"),
        (dict.fromkeys("abcdefghijk", 3), "from 2 to 10 classes"),
        ({"a": 3, "b": 51}, "“b” has 51 pictures"),
        ({"a": 3, " ": 3}, "Give each class a name"),
        ({"a": 3, "b" * 41: 3}, "Give each class a name"),
        ({"Cat": 3, "cat ": 3}, "Two classes are called"),
        ({"a": 3, "\ud800": 3}, "damaged"),
    ],
)
def test_what_is_past_a_limit_is_refused(seven, counts, cause):
    like = ressdenet.load("photos")
    picture = as_example(seven.read_bytes(), like)
    with pytest.raises(ressdenet.InputError, match=cause):
        read_examples([{"name": name, "pictures": [picture] * count} for name, count in counts.items()], like)


def test_the_server_keeps_a_bounded_number_of_models_and_of_waiting_jobs(monkeypatch):
    monkeypatch.setattr(teaching, "MOST_MODELS", 3)
    monkeypatch.setattr(teaching, "MOST_WAITING", 2)
    monkeypatch.setattr(teaching, "teach", lambda *_: go_on.wait() and "a model")
    (go_on := threading.Event()).set()
    server, secrets = teaching.Teaching(None), [f"{number:032x}" for number in range(9)]
    for secret in secrets[:4]:
        server.start(secret, Examples((), [], []))
        while server.look_up(secret)[0] is None:
            time.sleep(0.01)
    assert server.look_up(secrets[0])[1].needs_pictures
    assert server.look_up(secrets[1]) == ("a model", None)

    def crowd():
        for secret in secrets[4:]:
            server.start(secret, Examples((), [], []))

    go_on.clear()
    with pytest.raises(ressdenet.InputError, match="Too many others"):
        crowd()
    go_on.set()
