"""Start a page's server and a browser, and time things, for the benchmarks and the browser tests."""

import os
import shutil
import socket
import statistics
import subprocess
import tempfile
import time
import timeit
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import psutil
from playwright.sync_api import Browser, sync_playwright

REPOSITORY = Path(__file__).resolve().parent.parent
START_LIMIT_SECONDS = 120


@dataclass(frozen=True)
class Server:
    url: str
    process: psutil.Process


@contextmanager
def serving(command: Sequence[str], folder: Path = REPOSITORY, port: int = 0, **environment: str) -> Iterator[Server]:
    """Run a command that serves on GRADIO_SERVER_PORT."""
    with socket.create_server(("127.0.0.1", port)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as uploads:
        environment = {**os.environ, "GRADIO_SERVER_PORT": str(port), "GRADIO_TEMP_DIR": uploads, **environment}
        process = psutil.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL)
        try:
            deadline = time.monotonic() + START_LIMIT_SECONDS
            while not _is_listening(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"{' '.join(command)} did not start serving")
                time.sleep(0.02)
            yield Server(f"http://127.0.0.1:{port}", process)
        finally:
            if process.poll() is None:
                for member in [*process.children(recursive=True), process]:
                    member.kill()
            process.wait()


def _is_listening(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def milliseconds(work: Callable[[], object], repeats: int) -> float:
    """The median, after a run to warm up."""
    return 1000 * statistics.median(timeit.repeat(work, number=1, repeat=repeats + 1)[1:])


def summary(seconds: Sequence[float]) -> tuple[float, float]:
    """The median and the 95th percentile, in milliseconds."""
    median, p95 = 1000 * np.quantile(seconds, (0.5, 0.95))
    return median, p95


def run_measured(command: Sequence[object]) -> tuple[float, float]:
    """A command's seconds, and its peak memory in MB."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.02)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return time.perf_counter() - start, peak / 1e6


def chromium_path() -> str | None:
    return os.environ.get("CHROMIUM") or shutil.which("chromium")


@contextmanager
def chromium(*switches: str) -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path(), args=switches)
