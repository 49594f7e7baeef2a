"""What a researcher's script or notebook does."""

import io
import re

import huggingface_hub
import numpy as np
import pytest
import torch
from matplotlib.figure import Figure
from PIL import Image

import ressdenet
from benchmarks.harness import REPOSITORY
from ressdenet.files import CHECKPOINTS


@pytest.mark.parametrize("side", [28, 100])
def test_arrays_and_tensors_give_the_pictures_answer(mnist, seven, side):
    grey = np.array(picture := Image.open(seven).resize((side, side)))
    floats = torch.tensor(grey / 255, requires_grad=True)
    expected = mnist.predict(picture, 0.5, trajectories=2).paths
    for form in (grey, grey[..., None], grey[None], grey / 255, grey.astype(int), floats, floats[None].half()):
        np.testing.assert_array_equal(mnist.predict(form, 0.5, trajectories=2).paths, expected)


@pytest.mark.parametrize("options", [{}, {"missing_rate": 0.6, "noise": 0.1, "seed": 5, "crop": (0, 0, 1, 0.9)}])
def test_predict_many_equals_predict(model, gallery, options):
    files = [*gallery.glob("mnist-0[0-4].png"), *gallery.glob("cifar10-0[0-4].png")]
    for file, answer in zip(files, model.predict_many(iter(files), trajectories=40, **options), strict=True):
        alone = model.predict(file, trajectories=40, **options)
        assert (answer.label, answer.verdict) == (alone.label, alone.verdict)
        np.testing.assert_array_equal(answer.damaged, alone.damaged)
        np.testing.assert_allclose(answer.paths, alone.paths, atol=2e-3)


def test_predict_many_takes_a_tensor_or_nothing_and_names_a_bad_picture(mnist, seven):
    assert len(mnist.predict_many(torch.rand(3, 1, 28, 28), trajectories=1)) == 3
    assert mnist.predict_many([]) == []
    with pytest.raises(ressdenet.InputError, match=r"Picture 1: .*No such file"):
        mnist.predict_many([seven, "nowhere.png"])
    with pytest.raises(ressdenet.InputError, match="pass a list"):
        mnist.predict_many(seven)


def test_a_model_is_a_module_with_gradients(seven):
    model = ressdenet.load("mnist", device="cpu")
    answer = model.predict(seven)  # first, so that nothing made in inference mode is left behind
    batch = torch.tensor(answer.image).permute(2, 0, 1)[None].requires_grad_()
    logits = model(batch, 64, model.generator(0))
    np.testing.assert_allclose(logits[0].softmax(1).mean(0).log().detach(), np.log(answer.probabilities), atol=0.2)
    logits[..., 7].sum().backward()
    assert batch.grad.any()
    assert all(weight.grad is not None for weight in model.classifier.drift.parameters())
    with pytest.raises(ressdenet.InputError, match=r"shaped \(N, 1, 28, 28\)"):
        model(batch[0])


def test_a_checkpoint_loads_from_a_stand_in_for_the_hub(monkeypatch):
    def download(repository, file, revision):
        if (repository, file, revision) != ("user/digits", "v1/a.safetensors", None):
            raise OSError("404")
        return str(CHECKPOINTS / "svhn.safetensors")

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    assert ressdenet.load("hf://user/digits/v1/a.safetensors").card.name == "svhn"
    for address, cause in (("hf://user/digits/b.safetensors", "could not be downloaded"), ("hf://user", "the form")):
        with pytest.raises(ressdenet.CheckpointError, match=cause):
            ressdenet.load(address)


@pytest.mark.slow
def test_the_docs_head_on_a_backbone_learns_the_classes_and_what_is_strange():
    page = (REPOSITORY / "docs/own-networks.md").read_text(encoding="utf-8")
    (example,) = (code for code in re.findall(r"```python\n(.+?)```", page, re.DOTALL) if "SDEHead" in code)
    torch.manual_seed(0)
    exec(example, names := {})
    with torch.no_grad():
        strangers = names["head"](names["backbone"](torch.rand(100, 64)))
    assert (names["probabilities"].argmax(1) == names["labels"][1500:]).float().mean() > 0.85
    assert names["samples"].strangeness.mean() < 0.2 < 0.8 < strangers.strangeness.mean()


def test_a_prediction_shows_itself(mnist, seven):
    p = mnist.predict(seven, 0.9)
    assert f"confidence={p.confidence:.4f}" in repr(p)
    assert isinstance(p.plot(), Figure)
    assert np.asarray(Image.open(io.BytesIO(p._repr_png_()))).std() > 10


def test_the_version_is_the_same_everywhere():
    assert f"\nversion: {ressdenet.__version__}\n" in (REPOSITORY / "CITATION.cff").read_text(encoding="utf-8")
    assert (REPOSITORY / "CHANGELOG.md").read_text(encoding="utf-8").split("## ")[1].startswith(ressdenet.__version__)
