import gzip
import hashlib
import struct
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import numpy as np
import pytest
import torchvision

from ressdenet import InputError
from ressdenet.datasets import load_dataset, load_held_out

IMAGES = np.random.default_rng(0).integers(0, 256, (3, 28, 28, 1), np.uint8)


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A folder, served on localhost, that torchvision takes for MNIST's host."""
    (folder := tmp_path / "mirror").mkdir()
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as host:
        Thread(target=host.serve_forever, daemon=True).start()
        monkeypatch.setattr(torchvision.datasets.MNIST, "mirrors", [f"http://127.0.0.1:{host.server_port}/"])
        yield folder
        host.shutdown()


def test_a_download_is_kept_as_npz(mirror, tmp_path, monkeypatch):
    resources = []
    for split in ("train", "t10k"):
        for name, content in [
            (f"{split}-images-idx3-ubyte.gz", struct.pack(">4i", 2051, 3, 28, 28) + IMAGES.tobytes()),
            (f"{split}-labels-idx1-ubyte.gz", struct.pack(">2i", 2049, 3) + bytes([4, 0, 9])),
        ]:
            (mirror / name).write_bytes(packed := gzip.compress(content))
            resources.append((name, hashlib.md5(packed).hexdigest()))
    monkeypatch.setattr(torchvision.datasets.MNIST, "resources", resources)

    dataset = load_dataset(tmp_path / "data", "mnist", "test", download=True)
    np.testing.assert_array_equal(dataset.images, IMAGES)
    assert dataset.labels.tolist() == [4, 0, 9]
    assert [file.name for file in (tmp_path / "data").iterdir()] == ["mnist_test.npz"]


def test_a_failed_download_names_the_file_and_leaves_nothing(mirror, tmp_path):
    with pytest.raises(InputError, match=r"mnist_test\.npz could not be downloaded"):
        load_dataset(tmp_path / "data", "mnist", "test", download=True)
    assert not list((tmp_path / "data").iterdir())


def test_the_last_two_thousand_training_images_are_held_out(tmp_path):
    np.savez(tmp_path / "tiny_train.npz", images=np.zeros((2003, 2, 2, 1), np.uint8), labels=np.arange(2003))
    assert load_held_out(tmp_path, "tiny").labels.tolist() == list(range(3, 2003))


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        ({"images": IMAGES}, "`labels`"),
        ({"images": IMAGES / 255, "labels": np.arange(3)}, "uint8"),
        ({"images": IMAGES, "labels": np.arange(2)}, "one class number per image"),
    ],
)
def test_a_bad_data_set_names_its_cause(tmp_path, arrays, cause):
    np.savez(tmp_path / "mnist_test.npz", **arrays)
    with pytest.raises(InputError, match=cause):
        load_dataset(tmp_path, "mnist", "test")
