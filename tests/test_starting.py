"""Every way of starting the page."""

import os
import signal
import socket
import subprocess
import sys
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import httpx
import psutil
import pytest

from app.hosting.lan import room_addresses
from benchmarks.harness import REPOSITORY, serving
from benchmarks.students import Site
from ressdenet import InputError

pytestmark = pytest.mark.slow


def assert_serves_a_finished_example(server):
    assert "all 64 trajectories agree" in Site(server.url).student().frame(model="mnist")["texts"]["sentence"]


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
    space = [sys.executable, "-m", "ressdenet", "space", "space"]
    subprocess.run(space, cwd=elsewhere, env=os.environ | {"PYTHONPATH": str(site)}, check=True)
    assert not (elsewhere / "space" / "ressdenet" / "bundled").exists()
    assert len(list((elsewhere / "space").rglob("mnist-bbp*"))) == 2  # its weights and its scores, once each


def test_a_data_folder_without_data_is_refused(tmp_path):
    started = subprocess.run(
        [sys.executable, "app.py", "--data", tmp_path], cwd=REPOSITORY, capture_output=True, text=True
    )
    assert started.returncode == 1
    assert "add --download" in started.stderr
    assert "Traceback" not in started.stderr


def test_one_flag_serves_the_room_and_prints_its_address(tmp_path):
    """With a made-up network card, so that it passes on a machine that has none."""
    start = (
        "import runpy, sys, app.hosting.lan; app.hosting.lan.room_addresses = lambda: ['192.168.7.7']; "
        f"sys.stdout = open({str(tmp_path / 'said')!r}, 'w'); runpy.run_path('app.py', run_name='__main__')"
    )
    with serving([sys.executable, "-c", start, "--lan"]) as server:
        assert [link.laddr.ip for link in server.process.net_connections() if link.status == "LISTEN"] == ["0.0.0.0"]
        address, deadline = server.url.replace("127.0.0.1", "192.168.7.7"), time.monotonic() + 60
        while f"In the room, open: {address}\n\x1b[7m" not in (tmp_path / "said").read_text():  # then the QR code
            assert time.monotonic() < deadline
            time.sleep(0.1)
        invitation = httpx.post(f"{server.url}{Site(server.url).routes}invitation", json=f"{server.url}/?lesson=3")
        assert invitation.json()["link"] == f"{address}/?lesson=3"


def test_the_rooms_address_is_that_of_a_running_network_card(monkeypatch):
    cards = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "off": "192.168.9.9",
        "none": "169.254.1.1",
        "wifi": "10.0.0.5",
    }
    addresses = {name: [SimpleNamespace(family=socket.AF_INET, address=address)] for name, address in cards.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: {name: SimpleNamespace(isup=name != "off") for name in cards})
    assert room_addresses() == ["10.0.0.5", "172.17.0.1"]
    del addresses["wifi"], addresses["docker0"]
    with pytest.raises(InputError, match="on no network"):
        room_addresses()


def test_a_busy_port_gets_one_line():
    with socket.create_server(("127.0.0.1", 0)) as other_program:
        command = [sys.executable, "app.py", "--port", str(other_program.getsockname()[1])]
        started = subprocess.run(command, cwd=REPOSITORY, capture_output=True, text=True)
    (line,) = started.stderr.splitlines()
    assert (started.returncode, "cannot listen on port" in line) == (1, True)


@pytest.mark.parametrize("command", [["app.py"], ["-m", "ressdenet", "predict", "assets/gallery/mnist-00.png"]])
def test_a_closed_pipe_gets_one_line(command):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as closed:
        ran = subprocess.run(
            [sys.executable, *command], cwd=REPOSITORY, stdout=closed, stderr=subprocess.PIPE, timeout=120
        )
    assert (ran.returncode, ran.stderr) == (1, b"ressdenet: Stopped, because the output was closed.\n")


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("ending", ["SIGTERM", "SIGKILL"])
def test_one_process_draws_every_download_and_nothing_outlives_the_server(tmp_path, ending):
    folders = dict.fromkeys(("TMPDIR", "GRADIO_TEMP_DIR"), str(tmp_path))
    with serving([sys.executable, "app.py"], **folders) as server, ThreadPoolExecutor(6) as threads:
        site = Site(server.url)
        slides = threads.map(lambda seed: site.student().post("download/svg", seed=seed, trajectories=2), range(6))
        assert len(set(slides)) == 6
        (drawing,) = server.process.children(recursive=True)
        httpx.post(f"{server.url}/gradio_api/upload", files={"files": bytes(3 * 2**20)}).raise_for_status()
        server.process.send_signal(signal.Signals[ending])
        deadline = time.monotonic() + 30
        with suppress(psutil.NoSuchProcess):
            while drawing.status() != psutil.STATUS_ZOMBIE:
                assert time.monotonic() < deadline
                time.sleep(0.1)
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []
