"""Every way of starting the page."""

import subprocess
import sys
import zipfile
from pathlib import Path

import httpx
import pytest

from benchmarks.harness import REPOSITORY, serving


def assert_serves_a_finished_example(server):
    assert "all 64 trajectories agree" in httpx.get(f"{server.url}/config", timeout=60).text


def test_it_binds_to_localhost_only(server):
    listening = [link.laddr.ip for link in server.process.net_connections() if link.status == "LISTEN"]
    assert listening == ["127.0.0.1"]


def test_gradios_reload_mode_starts_it():
    with serving([str(Path(sys.executable).with_name("gradio")), "app.py"]) as server:
        assert_serves_a_finished_example(server)


@pytest.mark.parametrize("layout", ["wheel", "checkout"])
def test_ressdenet_app_runs_from_another_folder(tmp_path, layout):
    (elsewhere := tmp_path / "elsewhere").mkdir()
    (elsewhere / "app.py").write_text("raise SystemExit('this is some other project')")
    site = REPOSITORY
    if layout == "wheel":
        site = tmp_path / "site"
        build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, REPOSITORY]
        subprocess.run(build, check=True, capture_output=True)
        with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
            wheel.extractall(site)
        assert [folder.name for folder in site.iterdir() if folder.suffix != ".dist-info"] == ["ressdenet"]
    with serving([sys.executable, "-m", "ressdenet", "app"], elsewhere, PYTHONPATH=str(site)) as server:
        assert_serves_a_finished_example(server)


def test_a_data_folder_without_data_is_refused(tmp_path):
    started = subprocess.run(
        [sys.executable, "app.py", "--data", tmp_path], cwd=REPOSITORY, capture_output=True, text=True
    )
    assert started.returncode == 1
    assert "add --download" in started.stderr
    assert "Traceback" not in started.stderr
