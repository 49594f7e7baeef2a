import gzip
import hashlib
import io
import pickle
import struct
import tarfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import numpy as np
import pytest
from scipy.io import savemat
from torchvision.datasets import CIFAR10, MNIST, SVHN

from ressdenet import InputError
from ressdenet.datasets import load_dataset, load_held_out

IMAGES = np.random.default_rng(0).integers(0, 256, (3, 28, 28, 1), np.uint8)
COLOUR_IMAGES = np.random.default_rng(0).integers(0, 256, (3, 32, 32, 3), np.uint8)


@pytest.fixture
def publish(tmp_path):
    """Puts a file on a server on localhost, and returns its URL and MD5 sum."""
    (folder := tmp_path / "host").mkdir()
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as host:

        def put(name, content):
            (folder / name).write_bytes(content)
            return f"http://127.0.0.1:{host.server_port}/{name}", hashlib.md5(content).hexdigest()

        Thread(target=host.serve_forever, daemon=True).start()
        yield put
        host.shutdown()


def mock_mnist(publish, monkeypatch):
    resources = []
    for split in ("train", "t10k"):
        for name, content in [
            (f"{split}-images-idx3-ubyte.gz", struct.pack(">4i", 2051, 3, 28, 28) + IMAGES.tobytes()),
            (f"{split}-labels-idx1-ubyte.gz", struct.pack(">2i", 2049, 3) + bytes([4, 0, 9])),
        ]:
            url, md5 = publish(name, gzip.compress(content))
            resources.append((name, md5))
    monkeypatch.setattr(MNIST, "mirrors", [url.removesuffix(name)])
    monkeypatch.setattr(MNIST, "resources", resources)
    return IMAGES


def mock_svhn(publish, monkeypatch):
    savemat(content := io.BytesIO(), {"X": COLOUR_IMAGES.transpose(1, 2, 3, 0), "y": [[4], [10], [9]]})
    url, md5 = publish("test.mat", content.getvalue())
    monkeypatch.setattr(SVHN, "split_list", {"test": [url, "test.mat", md5]})
    return COLOUR_IMAGES


def mock_cifar10(publish, monkeypatch):
    rows = COLOUR_IMAGES.transpose(0, 3, 1, 2).reshape(3, -1)
    batch = pickle.dumps({"data": rows, "labels": [4, 0, 9], "label_names": []})
    with tarfile.open(fileobj=(content := io.BytesIO()), mode="w:gz") as archive:
        member = tarfile.TarInfo(f"{CIFAR10.base_folder}/batch")
        member.size = len(batch)
        archive.addfile(member, io.BytesIO(batch))
    url, md5 = publish(CIFAR10.filename, content.getvalue())
    batch_md5 = hashlib.md5(batch).hexdigest()
    meta = {"filename": "batch", "key": "label_names", "md5": batch_md5}
    settings = {"url": url, "tgz_md5": md5, "train_list": [], "test_list": [["batch", batch_md5]], "meta": meta}
    for name, value in settings.items():
        monkeypatch.setattr(CIFAR10, name, value)
    return COLOUR_IMAGES


@pytest.mark.parametrize(("name", "mock"), [("mnist", mock_mnist), ("svhn", mock_svhn), ("cifar10", mock_cifar10)])
def test_a_download_is_kept_as_npz(publish, tmp_path, monkeypatch, name, mock):
    images = mock(publish, monkeypatch)
    dataset = load_dataset(tmp_path / "data", name, "test", download=True)
    np.testing.assert_array_equal(dataset.images, images)
    assert dataset.labels.tolist() == [4, 0, 9]
    assert [file.name for file in (tmp_path / "data").iterdir()] == [f"{name}_test.npz"]


def test_a_failed_download_names_the_file_and_leaves_nothing(publish, tmp_path, monkeypatch):
    mock_mnist(publish, monkeypatch)
    (tmp_path / "host" / "t10k-labels-idx1-ubyte.gz").unlink()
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
