"""Command-line options, and the server's settings."""

import argparse
import os
from collections.abc import Sequence
from pathlib import Path

import gradio as gr
import torch
from gradio.utils import get_space
from starlette.middleware import Middleware

import ressdenet
from ressdenet.datasets import DEFAULT_DATA
from ressdenet.pictures import MAX_FILE_BYTES

from .guards import Gate
from .offer import load_models, load_test_sets, name_checkpoints, opening_model
from .page import build_page
from .parts import STATIC
from .room import room_addresses
from .scores import Scores
from .scripts import script_routes
from .style import THEME, page_css
from .uploads import start_sweeping, use_own_folder

EVERYONE = "0.0.0.0"
QUEUE_SIZE = 256
STATUS_SECONDS = 10  # by default, each job that starts tells every waiting visitor their place, which we never show
SESSIONS = 1000  # the longest idle is forgotten first
# Gradio would summarise its last 10,000 events with pandas after each new one, and so get slower with use.
NO_EVENT_HISTORY = {"GRADIO_ANALYTICS_MAX_EVENTS": "1", "GRADIO_ANALYTICS_CACHE_FREQUENCY": str(2**62)}


def read_options(arguments: Sequence[str] | None = None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="Serve the ResSDE-Net page.")
    parser.add_argument(
        "--model", nargs="+", action="extend", default=[], metavar="CHECKPOINT", help="show beside the bundled models"
    )
    parser.add_argument("--data", type=Path, help=f"a folder of NAME_test.npz files to browse ({DEFAULT_DATA})")
    parser.add_argument("--download", action="store_true", help="download the test sets that the folder lacks")
    parser.add_argument(
        "--scores", type=Path, metavar="DIR", help="what `ressdenet evaluate --out` wrote for your checkpoints"
    )
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--lan", action="store_true", help="serve everyone on the local network, and print the address")
    where.add_argument("--host", help="the address to bind (GRADIO_SERVER_NAME, else 127.0.0.1)")
    parser.add_argument("--port", type=int, help="the port (GRADIO_SERVER_PORT, else the first free one from 7860)")
    return parser.parse_args(arguments)


def create_page(options: argparse.Namespace) -> gr.Blocks:
    torch.set_num_threads(1)  # under load, two requests on a core each beat one request on both
    os.environ.update(NO_EVENT_HISTORY)
    use_own_folder()
    try:
        models = load_models(own := name_checkpoints(options.model))
        scores, room_host = Scores(own, options.scores), room_addresses()[0] if options.lan else ""
        test_sets = load_test_sets(models, options.data, options.download)
    except ressdenet.InputError as error:
        raise SystemExit(f"ressdenet: {error}") from error
    page = build_page(models, test_sets, scores, opening_model(own, options.model), room_host)
    return page.queue(max_size=QUEUE_SIZE, api_open=False, status_update_rate=STATUS_SECONDS)


def serve(page: gr.Blocks, options: argparse.Namespace) -> None:
    start_sweeping(use_own_folder())
    page.launch(
        server_name=options.host or (EVERYONE if options.lan or get_space() else None),
        server_port=options.port,
        theme=THEME,
        css=page_css(),
        favicon_path=STATIC / "favicon.svg",
        footer_links=[],
        max_file_size=MAX_FILE_BYTES,
        run_history=False,  # it would store every slider step in the browser
        enable_monitoring=False,
        ssr_mode=False,
        pwa=False,
        prevent_thread_lock=True,
        state_session_capacity=SESSIONS,
        app_kwargs={"routes": script_routes(), "middleware": [Middleware(Gate)]},
    )
    for number, address in enumerate(room_addresses() if options.lan else []):
        print(f"{'  or' if number else '* In the room, open'}: http://{address}:{page.server_port}", flush=True)
    page.block_thread()
