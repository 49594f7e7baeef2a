"""Choosing a device, with stand-ins for the GPUs."""

import os
import subprocess
import sys

import pytest
import torch
from torch.torch_version import TorchVersion

from benchmarks.harness import REPOSITORY
from ressdenet import InputError
from ressdenet.devices import is_out_of_memory, pick_device

NO_KERNELS = "CUDA error: no kernel image is available for execution on the device\nCompile with TORCH_USE_CUDA_DSA"


def offer(monkeypatch, kind, version="2.14.1", fault=None):
    def ones(*_, **__):
        if fault:
            raise RuntimeError(fault)
        return torch.zeros(1)

    monkeypatch.setattr(torch.accelerator, "current_accelerator", lambda **_: torch.device(kind))
    monkeypatch.setattr(torch.accelerator, "device_count", lambda: 1)
    monkeypatch.setattr(torch, "__version__", TorchVersion(version))
    monkeypatch.setattr(torch, "ones", ones)


@pytest.mark.parametrize(("kind", "version"), [("mps", "2.14.0"), ("mps", "2.100.0"), ("cuda", "2.11.0+cu128")])
def test_a_gpu_that_works_is_chosen(monkeypatch, kind, version):
    offer(monkeypatch, kind, version)
    assert pick_device(say=pytest.fail).type == kind


@pytest.mark.parametrize(
    ("kind", "version", "fault", "cause"),
    [
        ("mps", "2.13.1", None, "wrongly on MPS: install 2.14"),
        ("cuda", "2.14.1", NO_KERNELS, "no kernel image is available for execution on the device): install a build"),
        ("cuda", "2.14.1", "CUDA error: out of memory", "close other programs"),
    ],
)
def test_one_that_does_not_is_passed_over_aloud_or_refused_by_name(monkeypatch, kind, version, fault, cause):
    offer(monkeypatch, kind, version, fault)
    said = []
    assert pick_device(say=said.append).type == pick_device("cpu", pytest.fail).type == "cpu"
    assert cause in said[0]
    with pytest.raises(InputError) as refusal:
        pick_device(kind)
    assert cause in str(refusal.value)


def test_the_cpus_own_words_for_no_memory_are_known():
    with pytest.raises(RuntimeError) as caught:
        torch.empty(2**60, dtype=torch.uint8)
    assert is_out_of_memory(caught.value)
    assert not is_out_of_memory(RuntimeError(NO_KERNELS))


@pytest.mark.slow
def test_the_gpu_tests_run_without_the_pages_libraries():
    absent = ["gradio", "timm", "plotly", "playwright", "hypothesis", "pillow_heif", "noto_cjk_sans_otc", "starlette"]
    options = ["-m", "gpu", "--gpu-stand-in", "-k", "agrees or resumes", "-p", "no:cacheprovider"]
    script = f"import sys, pytest; sys.modules.update(dict.fromkeys({absent})); sys.exit(pytest.main({options}))"
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    run = subprocess.run(
        [sys.executable, "-c", script], cwd=REPOSITORY, env=environment, capture_output=True, text=True
    )
    assert (run.returncode, "5 passed" in run.stdout) == (0, True), run.stdout + run.stderr
