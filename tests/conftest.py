"""`pytest -m gpu` must run with only the training libraries, so the page's are imported where they are used."""

import json
import os
import sys

import numpy as np
import pytest

import ressdenet
from ressdenet.files import ASSETS
from ressdenet.networks.encoders import load_encoder
from ressdenet.pictures.prepare import prepare
from tests.shapes import write_shapes

SMALL_MODELS = ("mnist", "svhn", "cifar10")


def pytest_addoption(parser):
    parser.addoption("--gpu-stand-in", action="store_true", help="run the GPU tests on the CPU")


def pytest_configure(config):
    if config.option.markexpr != "gpu":
        from hypothesis import settings

        settings.register_profile("quick", max_examples=20, deadline=None, derandomize=True, database=None)
        settings.load_profile("quick")


def pytest_ignore_collect(collection_path, config):
    is_another = collection_path.name.startswith("test_") and collection_path.name != "test_gpu.py"
    return (config.option.markexpr == "gpu" and is_another) or None


@pytest.fixture(scope="session")
def models():
    return {name: ressdenet.load(name) for name in SMALL_MODELS}


@pytest.fixture(scope="session")
def photos():
    """With its encoder, which may have to be downloaded."""
    model = ressdenet.load("photos")
    try:
        load_encoder(model.classifier.encoder_name)
    except ressdenet.InputError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))
    return model


@pytest.fixture(scope="session")
def catalogue():
    from app.state.loading import load_catalogue

    return load_catalogue()


@pytest.fixture(scope="session")
def mnist(models):
    return models["mnist"]


@pytest.fixture(scope="session", params=SMALL_MODELS)
def model(request, models):
    return models[request.param]


@pytest.fixture(scope="session")
def gallery():
    return ASSETS / "gallery"


@pytest.fixture(scope="session")
def gallery_index(gallery):
    return json.loads((gallery / "index.json").read_text())


@pytest.fixture(scope="session")
def seven(gallery):
    return gallery / "mnist-00.png"


@pytest.fixture(scope="session")
def shapes(tmp_path_factory):
    """A data folder with shapes_train.npz and shapes_test.npz."""
    return write_shapes(tmp_path_factory.mktemp("shapes"))


@pytest.fixture(scope="session")
def server(tmp_path_factory, mnist, gallery):
    """`python app.py`, with an MNIST test set of 24 sevens and then a zero."""
    from benchmarks.harness import serving

    data = tmp_path_factory.mktemp("data")
    seven, zero = (prepare(gallery / f"mnist-0{number}.png", mnist.card) for number in (0, 3))
    np.savez(data / "mnist_test.npz", images=np.stack([seven] * 24 + [zero]), labels=np.uint8([7] * 24 + [0]))
    with serving([sys.executable, "app.py", "--data", str(data)]) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    from benchmarks.harness import chromium, chromium_path

    if not chromium_path():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs `chromium` on PATH, or its path in CHROMIUM")
    with chromium("--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream") as running:
        yield running


@pytest.fixture
def open_page(browser, server):
    """Every test also checks that the page raised no error and asked nothing of another host."""
    contexts, faults = [], []

    def stay_local(route):
        faults.append(route.request.url)
        route.abort()

    def opened(width=1280, height=720, url=server.url, query="model=mnist", **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": height}, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.route(lambda asked: not asked.startswith((url, "data:", "blob:")), stay_local)
        page.goto(f"{url}/?{query}")
        page.wait_for_selector(".result[data-drawn]")
        return page

    yield opened
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(open_page):
    return open_page()


def pytest_collection_modifyitems(items):
    for item in items:
        if {"server", "browser", "photos"} & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)
