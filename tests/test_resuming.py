"""However a run stops, nothing is lost."""

import errno
import itertools
import os
import re
import signal
import subprocess
import sys
import time
from dataclasses import replace

import pytest
import safetensors.torch
import torch

import ressdenet
from benchmarks.harness import REPOSITORY
from ressdenet import InputError
from ressdenet.errors import TrainingError
from ressdenet.training import outcome, run, stages
from ressdenet.training.data import Source
from ressdenet.training.progress import sole_writer
from tests.shapes import TINY, as_options

pytestmark = pytest.mark.slow

SETTINGS = {**TINY, "convcnp_steps": 8, "classifier_steps": 8, "calibration_images": 8, "save_every": 0}


@pytest.fixture
def out(tmp_path):
    return tmp_path / "model.safetensors"


@pytest.fixture(scope="module")
def train(shapes):
    def training(out, **changes):
        return run.train(Source("shapes", shapes), out, device="cpu", **SETTINGS | changes)

    return training


@pytest.fixture(scope="module")
def unbroken(train, tmp_path_factory):
    return train(tmp_path_factory.mktemp("unbroken") / "model.safetensors")


@pytest.fixture(autouse=True)
def no_report(monkeypatch):
    monkeypatch.setattr(outcome, "draw_report", lambda *_: b"slow to draw, and tested elsewhere")


@pytest.fixture
def during(monkeypatch):
    """Has a function see, and perhaps change, the losses of one step, once."""

    def arrange(name, step, happen):
        make_stage, calls = stages.STAGES[name], itertools.count(1)

        def disturbed(*arguments):
            stage = make_stage(*arguments)
            return replace(stage, losses=lambda: happen(stage.losses()) if next(calls) == step else stage.losses())

        monkeypatch.setitem(stages.STAGES, name, disturbed)

    return arrange


def press_ctrl_c(losses):
    signal.raise_signal(signal.SIGINT)
    return losses


def steps_saved(out):
    return {stage: len(losses) for stage, losses in torch.load(f"{out}.unfinished")["losses"].items()}


def assert_same(model, other):
    torch.testing.assert_close(model.state_dict(), other.state_dict(), rtol=0, atol=0)
    assert model.card == other.card


@pytest.mark.parametrize(("stage", "step"), [("convcnp", 3), ("convcnp", 8), ("classifier", 5), ("classifier", 8)])
def test_ctrl_c_saves_that_very_step_and_the_run_ends_the_same(train, out, during, unbroken, stage, step):
    earlier_handler = signal.getsignal(signal.SIGINT)
    during(stage, step, press_ctrl_c)
    with pytest.raises(KeyboardInterrupt, match="the same command resumes"):
        train(out, save_every=1000)
    assert steps_saved(out)[stage] == step
    assert not out.exists()
    assert signal.getsignal(signal.SIGINT) is earlier_handler
    assert_same(train(out), unbroken)


def test_after_a_kill_the_same_command_ends_with_the_same_weights(shapes, train, out, tmp_path):
    options = as_options(SETTINGS | {"classifier_steps": 80, "dataset": "shapes", "data": shapes, "out": out})
    command = [sys.executable, "-m", "ressdenet", "train", "--device", "cpu", *options]
    with subprocess.Popen(command, cwd=REPOSITORY, stderr=subprocess.DEVNULL) as process:
        while not (os.path.exists(f"{out}.unfinished") and steps_saved(out).get("classifier", 0) > 2):  # noqa: PTH110
            assert process.poll() is None
            time.sleep(0.02)
        process.kill()
    assert steps_saved(out)["classifier"] < 80
    resumed = subprocess.run(command, cwd=REPOSITORY, capture_output=True, check=True)
    assert b"Resuming: ConvCNP at step 8, Classifier at step" in resumed.stderr
    assert sorted(file.name for file in tmp_path.iterdir()) == [
        "model.pictures.npz",
        "model.report.png",
        "model.safetensors",
    ]
    train(other := tmp_path / "other", classifier_steps=80)
    torch.testing.assert_close(*map(safetensors.torch.load_file, (out, other)), rtol=0, atol=0)


def test_another_seed_gives_other_weights(train, out, unbroken):
    assert not torch.equal(train(out, seed=1).classifier.head.linear.weight, unbroken.classifier.head.linear.weight)


def test_a_loss_that_is_not_finite_stops_the_run_and_a_lower_rate_goes_on(train, out, during):
    during("classifier", 5, lambda losses: losses * torch.nan)
    with pytest.raises(TrainingError, match=r"not finite by step 5\. The state from step 4 is kept.*--classifier-rate"):
        train(out, classifier_rate=0.01)
    assert steps_saved(out) == {"convcnp": 8, "classifier": 4}
    card = train(out, classifier_rate=0.001).card
    assert card.recipe["classifier_rate"] == 0.001
    assert card.training.endswith("Its classifier_rate was 0.01 up to step 4.")


def test_weights_that_are_not_finite_are_never_saved(train, out, during):
    def spoil_the_gradient(losses):
        losses.register_hook(lambda gradient: gradient * torch.nan)
        return losses

    during("convcnp", 4, spoil_the_gradient)
    with pytest.raises(TrainingError, match="weights are not finite"):
        train(out)
    assert steps_saved(out) == {"convcnp": 3}


@pytest.mark.parametrize("writes", [11, 16, 17], ids=["progress", "report", "checkpoint"])
def test_a_full_disk_keeps_the_last_good_state(train, out, monkeypatch, unbroken, writes):
    def fsync(_, calls=itertools.count()):  # noqa: B008
        if next(calls) == writes:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(TrainingError, match=r"No space left on device\. The last saved state is kept"):
        train(out)
    assert sum(steps_saved(out).values()) == min(writes, 16)
    assert not out.exists()
    assert not list(out.parent.glob("*.partial"))
    assert_same(train(out), unbroken)


@pytest.mark.parametrize(
    "error", [torch.OutOfMemoryError(), RuntimeError("MPS backend out of memory (MPS allocated: 8.10 GiB)")]
)
@pytest.mark.parametrize(
    ("stage", "lowered"),
    [("convcnp", {"convcnp_batch": 8}), ("classifier", {"classifier_batch": 8, "outlier_pool": 9})],
)
def test_after_running_out_of_memory_the_advice_works(train, out, during, error, stage, lowered):
    def run_out(_):
        raise error

    during(stage, 4, run_out)
    with pytest.raises(TrainingError, match="ran out of memory") as stop:
        train(out)
    assert re.findall(r" --([\w-]+)", str(stop.value)) == [name.replace("_", "-") for name in lowered]
    said = []
    card = train(out, say=said.append, **lowered).card
    assert any(line.startswith("Resuming") and line.endswith("at step 3") for line in said)
    assert f"Its {stage}_batch was {TINY[f'{stage}_batch']} up to step 3." in card.training


def test_a_finished_stage_keeps_its_batch(train, out, during):
    during("classifier", 2, press_ctrl_c)
    with pytest.raises(KeyboardInterrupt):
        train(out)
    with pytest.raises(InputError, match="has --convcnp-batch 16, not 8"):
        train(out, convcnp_batch=8)


def test_a_checkpoint_is_replaced_only_when_asked_and_only_by_a_whole_one(train, out, during, unbroken):
    out.write_bytes(b"precious")
    with pytest.raises(InputError, match="add --overwrite"):
        train(out)
    during("classifier", 2, press_ctrl_c)
    with pytest.raises(KeyboardInterrupt):
        train(out, overwrite=True)
    assert out.read_bytes() == b"precious"
    train(out, overwrite=True)
    assert_same(ressdenet.load(out), unbroken)


def test_a_file_that_appears_during_the_run_is_not_replaced(train, out, during):
    during("classifier", 2, lambda losses: (out.write_bytes(b"precious"), losses)[1])
    with pytest.raises(InputError, match="already exists"):
        train(out)
    assert (out.read_bytes(), steps_saved(out)["classifier"]) == (b"precious", 8)


def test_an_unfinished_run_is_not_mixed_with_another(train, shapes, out, during, unbroken):
    during("classifier", 2, press_ctrl_c)
    with pytest.raises(KeyboardInterrupt):
        train(out, seed=5)
    with pytest.raises(InputError, match="has --seed 5, not 0"):
        train(out)
    with pytest.raises(InputError, match=r"has --convcnp-rate 0\.01, not 0\.5"):
        train(out, seed=5, convcnp_rate=0.5)
    with pytest.raises(InputError, match="used other data"):
        run.train(Source("shapes", shapes, held_out=50), out, seed=5, **SETTINGS)
    assert_same(train(out, restart=True), unbroken)


@pytest.mark.parametrize("content", [b"", b"PK\x03\x04 cut off", b"some text"])
def test_an_unreadable_state_is_not_discarded_unasked(train, out, content):
    (state := out.with_name(f"{out.name}.unfinished")).write_bytes(content)
    with pytest.raises(InputError, match="cannot be read: add --restart"):
        train(out)
    assert state.read_bytes() == content


def test_two_runs_cannot_write_one_checkpoint(train, out):
    with sole_writer(out), pytest.raises(InputError, match="Another run"):
        train(out)


@pytest.mark.parametrize(
    "changes", [{"arch": "psgld", "members": 3, "burn_in": 0.2}, {"arch": "sde-net", "preset": "paper"}]
)
def test_the_other_optimisers_resume_to_the_same_weights(train, out, during, changes):
    whole = train(out.with_name("whole") / out.name, **changes)
    during("classifier", 5, press_ctrl_c)
    with pytest.raises(KeyboardInterrupt):
        train(out, **changes)
    assert_same(train(out, **changes), whole)
