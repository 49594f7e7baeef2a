"""The folder for Hugging Face Spaces."""

import re
import shutil
import sys
from importlib.metadata import packages_distributions, version

import pytest
import yaml
from playwright.sync_api import expect

from benchmarks.harness import REPOSITORY, serving
from benchmarks.students import Site
from ressdenet.cli import main
from ressdenet.cli.space_folder import PACKAGES_LEFT_OUT
from ressdenet.networks.encoders import USUAL_ENCODER, USUAL_REVISION

pytestmark = pytest.mark.slow

SPACE = {"SYSTEM": "spaces", "SPACE_ID": "someone/demo", "SPACE_HOST": "someone-demo.invalid", "CPU_CORES": "2"}
SANDBOX = "allow-downloads allow-forms allow-modals allow-popups allow-same-origin allow-scripts"


def front_matter(folder):
    return yaml.safe_load((folder / "README.md").read_text(encoding="utf-8").split("---")[1])


def test_it_holds_pins_and_only_what_the_page_needs(tmp_path):
    assert main(["space", str(tmp_path)]) == 0
    settings, pins = front_matter(tmp_path), (tmp_path / "requirements.txt").read_text().split()
    assert (settings["sdk"], settings["sdk_version"], settings["app_file"]) == ("gradio", version("gradio"), "app.py")
    assert sys.version.startswith(settings["python_version"])
    assert settings["preload_from_hub"] == [f"timm/{USUAL_ENCODER} model.safetensors {USUAL_REVISION}"]
    assert len(settings["short_description"]) <= 60
    assert all(re.fullmatch(r"[\w-]+==[\d.]+(post\d+)?", pin) for pin in pins)
    assert f"gradio=={version('gradio')}" in pins
    top = [
        "LICENSE",
        "README.md",
        "app",
        "app-options.json",
        "app.py",
        "assets",
        "checkpoints",
        "requirements.txt",
        "ressdenet",
    ]
    assert sorted(path.name for path in tmp_path.iterdir()) == top
    assert (tmp_path / "app.py").read_bytes() == (REPOSITORY / "app.py").read_bytes()
    assert not {"make_gallery.py", "__pycache__"} & {path.name for path in tmp_path.rglob("*")}


def test_zerogpu_gets_its_versions_and_its_one_gpu_function(tmp_path):
    assert main(["space", str(tmp_path / "new" / "folder"), "--zerogpu"]) == 0
    folder = tmp_path / "new" / "folder"
    assert front_matter(folder)["python_version"] == "3.12"
    assert {"torch==2.11.0", "spaces"} <= set((folder / "requirements.txt").read_text().split())
    stand_in = """import sys
def GPU(function):
    assert "torch" not in sys.modules
    open("registered", "a").write(function.__name__)
"""
    (tmp_path / "spaces.py").write_text(stand_in)
    with serving([sys.executable, front_matter(folder)["app_file"]], folder, PYTHONPATH=str(tmp_path)) as server:
        assert Site(server.url).student().frame(model="mnist")["verdict"] == "confident"
    assert (folder / "registered").read_text() == "never_called"


@pytest.mark.parametrize("options", [[], ["--model", "nothing.safetensors"]])
def test_it_replaces_nothing(tmp_path, capsys, options):
    (tmp_path / "app.py").write_text("mine")
    assert main(["space", str(tmp_path / "new" if options else tmp_path), *options]) == 1
    assert ("no checkpoint" if options else "is in use") in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_it_runs_in_an_iframe_without_the_packages_left_out(tmp_path, browser):
    own = shutil.copy(REPOSITORY / "checkpoints" / "methods" / "mnist-mc-dropout.safetensors", tmp_path / "我的 'net'")
    folder = tmp_path / "space"
    assert main(["space", str(folder), "--model", str(own)]) == 0
    gone = [name for name, owners in packages_distributions().items() if PACKAGES_LEFT_OUT & set(owners)]
    (tmp_path / "sitecustomize.py").write_text(f"import sys\nsys.modules.update(dict.fromkeys({gone}))")
    with (
        serving([sys.executable, "app.py"], folder, PYTHONPATH=str(tmp_path), **SPACE) as server,
        browser.new_context() as context,
    ):
        assert "0.0.0.0" in [link.laddr.ip for link in server.process.net_connections() if link.status == "LISTEN"]
        page = context.new_page()
        page.route(lambda url: not url.startswith(server.url), lambda route: route.abort())
        page.set_content(
            f'<iframe src="{server.url}/?picture=3&tab=compare" sandbox="{SANDBOX}" width=1260 height=700>'
        )
        inside = page.frame_locator("iframe")
        expect(inside.locator(".rivals h3").first).to_have_text("我的 'net'", timeout=90_000)
        expect(inside.locator("[data-text=method]")).to_contain_text("No SDE here")
        inside.get_by_role("button", name="Share").click()
        expect(inside.get_by_label("Link to this view")).to_have_value(re.compile(f"^{server.url}/.*picture=3"))
        with page.expect_download(timeout=90_000) as download:
            inside.get_by_role("button", name="PDF").click()
        assert download.value.path().read_bytes().startswith(b"%PDF")
