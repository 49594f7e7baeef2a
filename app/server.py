"""Command-line options, and the server's settings."""

import argparse
from importlib.resources import files
from pathlib import Path

import gradio as gr
import torch
from starlette.responses import FileResponse
from starlette.routing import Route

import ressdenet
from ressdenet.datasets import Dataset, dataset_path, load_dataset
from ressdenet.pictures import MAX_FILE_BYTES

from .page import build_page
from .result import PLOTLY_ROUTE
from .style import STATIC, THEME, page_css

DEFAULT_DATA = Path("data")
QUEUE_SIZE = 256


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="Serve the ResSDE-Net page.")
    parser.add_argument("--data", type=Path, help=f"a folder of NAME_test.npz files to browse ({DEFAULT_DATA})")
    parser.add_argument("--download", action="store_true", help="download the test sets that the folder lacks")
    parser.add_argument("--host", help="the address to bind (GRADIO_SERVER_NAME, else 127.0.0.1)")
    parser.add_argument("--port", type=int, help="the port (GRADIO_SERVER_PORT, else the first free one from 7860)")
    return parser.parse_args()


def create_page(options: argparse.Namespace) -> gr.Blocks:
    torch.set_num_threads(1)  # under load, two requests on a core each beat one request on both
    try:
        models = {name: ressdenet.load(name) for name in ressdenet.BUNDLED_MODELS}
        test_sets = _test_sets(models, options.data, options.download)
    except ressdenet.InputError as error:
        raise SystemExit(f"ressdenet: {error}") from error
    return build_page(models, test_sets).queue(max_size=QUEUE_SIZE)


def serve(page: gr.Blocks, options: argparse.Namespace) -> None:
    plotly_js = str(files("plotly") / "package_data" / "plotly.min.js")
    page.launch(
        server_name=options.host,
        server_port=options.port,
        theme=THEME,
        css=page_css(),
        favicon_path=STATIC / "favicon.svg",
        footer_links=[],
        max_file_size=MAX_FILE_BYTES,
        run_history=False,  # it would store every slider step in the browser
        enable_monitoring=False,
        ssr_mode=False,
        app_kwargs={"routes": [Route(f"/{PLOTLY_ROUTE}", lambda _: FileResponse(plotly_js))]},
    )


def _test_sets(models: dict[str, ressdenet.Model], asked_for: Path | None, download: bool) -> dict[str, Dataset]:
    folder = asked_for or DEFAULT_DATA
    found = {
        name: load_dataset(folder, name, "test", download)
        for name in models
        if download or dataset_path(folder, name, "test").exists()
    }
    if asked_for and not found:
        raise ressdenet.InputError(f"{folder} has no test set such as mnist_test.npz; add --download to fetch them.")
    for name, test_set in found.items():
        card = models[name].card
        if test_set.images.shape[1:] != card.shape or test_set.labels.max() >= len(card.classes):
            raise ressdenet.InputError(
                f"{dataset_path(folder, name, 'test')} must hold {card.shape} images of {len(card.classes)} classes."
            )
    return found
