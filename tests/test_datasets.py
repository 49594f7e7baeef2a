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
from hypothesis import given
from hypothesis import strategies as st
from scipy.io import savemat
from torchvision.datasets import CIFAR10, MNIST, SVHN

from ressdenet import InputError
from ressdenet.datasets import Dataset, load_dataset, load_held_out, split_rows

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
    settings = {
        "url": url,
        "tgz_md5": md5,
        "train_list": [["batch", batch_md5]],
        "test_list": [["batch", batch_md5]],
        "meta": meta,
    }
    for name, value in settings.items():
        monkeypatch.setattr(CIFAR10, name, value)
    return COLOUR_IMAGES


@pytest.mark.parametrize(("name", "mock"), [("mnist", mock_mnist), ("svhn", mock_svhn), ("cifar10", mock_cifar10)])
def test_a_download_is_kept_as_npz(publish, tmp_path, monkeypatch, name, mock):
    images = mock(publish, monkeypatch)
    dataset = load_dataset(tmp_path / "data", name, "test", download=True)
    np.testing.assert_array_equal(dataset.images, images)
    assert dataset.labels.tolist() == [4, 0, 9]
    splits = ["test"] if name == "svhn" else ["test", "train"]
    assert sorted(file.name for file in (tmp_path / "data").iterdir()) == [f"{name}_{each}.npz" for each in splits]


def test_cifar10s_archive_is_fetched_once_and_replaces_no_file(publish, tmp_path, monkeypatch, capfd):
    mock_cifar10(publish, monkeypatch)
    for split in ("train", "test"):
        assert len(load_dataset(tmp_path / "data", "cifar10", split, download=True)) == 3
        assert ('"GET /' in capfd.readouterr().err) == (split == "train")

    (tmp_path / "data" / "cifar10_train.npz").unlink()
    (own := tmp_path / "data" / "cifar10_test.npz").write_bytes(b"my own")
    load_dataset(tmp_path / "data", "cifar10", "train", download=True)
    assert own.read_bytes() == b"my own"


def test_a_failed_download_names_the_file_and_leaves_nothing(publish, tmp_path, monkeypatch):
    mock_mnist(publish, monkeypatch)
    (tmp_path / "host" / "t10k-labels-idx1-ubyte.gz").unlink()
    with pytest.raises(InputError, match=r"mnist_test\.npz could not be downloaded"):
        load_dataset(tmp_path / "data", "mnist", "test", download=True)
    assert not list((tmp_path / "data").iterdir())


def test_a_known_sets_last_two_thousand_training_images_are_held_out(tmp_path):
    images = np.arange(20_000, dtype=np.uint16).view(np.uint8).reshape(-1, 1, 2, 1)
    np.savez(tmp_path / "mnist_train.npz", images=images, labels=np.arange(20_000) % 10)
    np.testing.assert_array_equal(load_held_out(tmp_path, "mnist").images, images[-2000:])


@given(st.lists(st.integers(1, 3000), min_size=2, max_size=12))
def test_a_set_sorted_by_class_holds_out_each_in_proportion(counts):
    labels = np.repeat(np.arange(len(counts)), counts)
    training, held_out = split_rows(Dataset(np.zeros((len(labels), 1, 1, 1), np.uint8), labels), "mnist")
    assert sorted([*training, *held_out]) == list(range(len(labels)))
    assert set(labels[training]) == set(labels)
    share = min(0.15, 2000 / len(labels))
    assert np.bincount(labels[held_out], minlength=len(counts)) == pytest.approx(
        share * np.array(counts), abs=2, rel=0.05
    )


def test_grey_images_need_no_channel_axis_and_labels_may_be_a_column(tmp_path):
    np.savez_compressed(tmp_path / "mine_test.npz", images=IMAGES[..., 0], labels=[[4], [0], [9]])
    dataset = load_dataset(tmp_path, "mine", "test")
    np.testing.assert_array_equal(dataset.images, IMAGES)
    assert dataset.labels.tolist() == [4, 0, 9]


@pytest.mark.parametrize(
    ("labels", "names", "models_classes", "expected"),
    [
        ([0, 1, 1], ("dog", "cat"), ("ant", "cat", "dog"), [2, 1, 1]),
        ([1, 26, 1], (), ("1", "2", "26"), [0, 2, 0]),
        ([0, 2, 1], (), ("ant", "cat", "dog"), [0, 2, 1]),
        ([0, 1, 1], ("dog", "emu"), ("cat", "dog"), None),
        ([0, 1, 2], (), ("1", "2", "3"), None),
    ],
)
def test_labels_are_matched_to_a_models_classes_by_name(labels, names, models_classes, expected):
    dataset = Dataset(IMAGES, np.array(labels), names)
    if expected:
        assert dataset.labels_as(models_classes).tolist() == expected
    else:
        with pytest.raises(InputError, match="a class that the model lacks"):
            dataset.labels_as(models_classes)


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        ({"images": IMAGES}, "`labels`"),
        ({"images": IMAGES / 255, "labels": np.arange(3)}, "uint8"),
        ({"images": IMAGES, "labels": np.arange(2)}, "one class number per image"),
        ({"images": COLOUR_IMAGES.transpose(0, 3, 1, 2), "labels": np.arange(3)}, r"not uint8 shaped \(3, 3, 32, 32"),
        ({"images": IMAGES, "labels": [8, 9, 10]}, "from 0 to 9"),
        ({"images": IMAGES, "labels": np.arange(3), "classes": ["a", "b", "a"]}, "different names"),
    ],
)
def test_a_bad_data_set_names_its_cause(tmp_path, arrays, cause):
    np.savez(tmp_path / "mnist_test.npz", **arrays)
    with pytest.raises(InputError, match=cause):
        load_dataset(tmp_path, "mnist", "test")


@pytest.mark.parametrize("keys", [("x_{}", "y_{}"), ("{}_images", "{}_labels")])
def test_keras_and_medmnist_keep_every_split_in_one_file(tmp_path, keys):
    arrays = {"train": (IMAGES, [0, 1, 2]), "test": (IMAGES[:1], [[1]])}
    np.savez(
        tmp_path / "set.npz",
        **{key.format(split): each for split, pair in arrays.items() for key, each in zip(keys, pair, strict=True)},
    )
    assert load_dataset(tmp_path, "set", "train").labels.tolist() == [0, 1, 2]
    assert load_dataset("elsewhere", str(tmp_path / "set.npz"), "test").labels.tolist() == [1]


def test_other_keys_are_listed(tmp_path):
    np.savez(tmp_path / "set_train.npz", pictures=IMAGES, y=[0, 1, 2])
    with pytest.raises(InputError, match="has the arrays 'pictures', 'y', but needs `images` and `labels`"):
        load_dataset(tmp_path, "set", "train")


@pytest.mark.parametrize("kind", [np.uint8, bool])
def test_pixels_of_0_and_1_are_black_and_white(tmp_path, kind):
    np.savez(tmp_path / "set_test.npz", images=(IMAGES > 127).astype(kind), labels=[0, 1, 2])
    np.testing.assert_array_equal(load_dataset(tmp_path, "set", "test").images, 255 * (IMAGES > 127))
