"""What can be checked of the GPU paths without a GPU."""

from contextlib import contextmanager, nullcontext
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
import torch
from torch._subclasses.fake_tensor import FakeTensorMode

from ressdenet.model import Model
from ressdenet.training import batches, engine, stages
from ressdenet.training.data import Source, load_training_data
from ressdenet.training.engine import Engine, GraphedStep, Hardware, make_engine
from ressdenet.training.from_scratch import first_card
from ressdenet.training.presets import make_recipe
from ressdenet.training.run import train
from tests.shapes import TINY


@pytest.fixture(scope="module")
def data(shapes):
    return load_training_data(Source("shapes", shapes), print)


@pytest.mark.parametrize(
    ("device", "has_bfloat16", "has_triton", "steps", "chosen"),
    [
        ("cuda", True, True, 20_000, ("bfloat16", True, True)),
        ("cuda", True, True, 2, ("bfloat16", False, True)),
        ("cuda", True, False, 20_000, ("bfloat16", False, True)),
        ("cuda", False, True, 20_000, ("float16", True, False)),
        ("mps", False, False, 20_000, ("float32", False, False)),
        ("cpu", False, True, 20_000, ("float32", False, False)),
    ],
)
def test_precision_compilation_and_graphs_suit_the_device(monkeypatch, device, has_bfloat16, has_triton, steps, chosen):
    monkeypatch.setattr(engine, "pick_device", lambda _: torch.device(device))
    monkeypatch.setattr(engine, "_can_compile", lambda *_: has_triton)
    monkeypatch.setattr(
        torch.cuda, "is_bf16_supported", lambda including_emulation: has_bfloat16 or including_emulation
    )
    made = make_engine(Hardware(), steps, print)
    assert (made.precision, made.compiles, made.graphs) == chosen


def test_it_trains_where_compiling_fails(shapes, tmp_path, monkeypatch):
    def broken_backend(*_):
        raise RuntimeError("Cannot find a working triton installation.")

    compile, said = torch.compile, []
    monkeypatch.setattr(torch, "compile", lambda function, **_: compile(function, backend=broken_backend))
    train(Source("shapes", shapes), tmp_path / "m", steps=2, compile=True, say=said.append, **TINY)
    assert any(line.startswith("Training without compilation") and "triton" in line for line in said)
    assert (tmp_path / "m").exists()


@pytest.mark.parametrize("precision", ["bfloat16", "float16"])
def test_mixed_precision_gives_nearly_the_same_losses_and_gradients(data, precision):
    recipe, results = make_recipe("quick", data, {"width": 4, "classifier_batch": 8, "convcnp_batch": 4}, 2), []
    for each in ("float32", precision):
        torch.manual_seed(0)
        model, on_device = Model(first_card("m", "quick", data, recipe)), batches.DeviceData(data, torch.device("cpu"))
        running = Engine(torch.device("cpu"), each)
        losses = torch.cat([make(model, on_device, recipe, running).losses() for make in stages.STAGES.values()])
        losses.sum().backward()
        results.append((losses.detach(), torch.cat([weights.grad.flatten() for weights in model.parameters()])))
    (exact, exact_gradient), (mixed, mixed_gradient) = results
    assert not torch.equal(exact, mixed)
    torch.testing.assert_close(mixed, exact, rtol=0.05, atol=0.05)
    assert torch.cosine_similarity(mixed_gradient, exact_gradient, 0) > 0.98


@pytest.mark.parametrize(
    ("name", "tone", "arch"),
    [(name, tone, "compact") for name in stages.STAGES for tone in ("ink", "plate")]
    + [("classifier", "none", arch) for arch in ("sde-net", "bottleneck24", "ensemble", "mc-dropout", "bbp")],
)
def test_a_step_stays_on_its_device_and_never_waits_for_a_value(data, monkeypatch, name, tone, arch):
    """Fake tensors have a device but no values, and a CUDA graph cannot record a step that reads one."""
    device = torch.device("cuda" if torch.backends.cuda.is_built() else "cpu")
    recipe = make_recipe("quick", data, {"tone": tone, "flip": True, "arch": arch, "solver_steps": 2})
    monkeypatch.setattr(batches, "make_pool", lambda draw, *_: draw(4))
    monkeypatch.setattr(
        batches, "_some", lambda rows, count: rows.index_select(0, torch.zeros(count, device=device).long())
    )
    with FakeTensorMode(allow_non_fake_inputs=True), torch.no_grad():
        with device:
            model = Model(first_card("m", "quick", data, recipe))
        losses = stages.STAGES[name](model, batches.DeviceData(data, device), recipe, Engine(device)).losses()
    assert (losses.device.type, len(losses)) == (device.type, len(stages.loss_parts(name, arch)))


@pytest.fixture
def log(monkeypatch):
    """What stand-ins for CUDA's graphs were asked to do."""
    log = []

    @contextmanager
    def recording(_):
        yield
        log[-1] = f"record {log[-1]}"

    graph = SimpleNamespace(replay=lambda: log.append("replay"))
    stand_ins = {"Stream": object, "stream": nullcontext, "synchronize": object, "CUDAGraph": lambda: graph}
    for name, stand_in in (stand_ins | {"graph": recording}).items():
        monkeypatch.setattr(torch.cuda, name, stand_in)
    monkeypatch.setattr(engine, "gc", SimpleNamespace(collect=lambda: log.append("collect")))
    return log


def test_each_call_of_a_graphed_step_does_the_work_once(log):
    step = GraphedStep(lambda: log.append("step"))
    for _ in range(5):
        step()
    assert log == ["step", "step", "step", "collect", "record step", "replay", "replay"]


@pytest.mark.parametrize(
    ("error", "raised"),
    [
        (RuntimeError("operation not permitted when stream is capturing"), "is capturing.*with --no-graphs"),
        (torch.OutOfMemoryError("no room"), "^no room$"),
    ],
)
def test_a_failed_recording_names_the_cure_unless_memory_ran_out(log, error, raised):
    step = GraphedStep(Mock(side_effect=[None, None, None, error]))
    for _ in range(3):
        step()
    with pytest.raises(RuntimeError, match=raised):
        step()
