"""Command-line options, and the server's settings."""

import argparse
import json
import os
import sys
from pathlib import Path

import gradio as gr
import torch
from gradio.utils import get_space
from starlette.middleware import Middleware

from ressdenet import InputError
from ressdenet.datasets import DEFAULT_DATA
from ressdenet.errors import report_closed_pipe
from ressdenet.files import OPTIONS_FILE
from ressdenet.pictures.decode import MAX_FILE_BYTES

from ..frames.frame import draw_frame
from ..frames.scene import Scene
from ..state.links import starting_point
from ..state.loading import load_catalogue
from ..ui.api import add_predict_endpoint
from ..ui.page import lay_out
from ..ui.style import THEME, page_css
from ..ui.templates import STATIC
from .assets import edition_of, library_routes
from .guards import Gate, GuardedBlocks
from .invitations import Invitations
from .lan import room_addresses
from .queues import MOST_WAITING
from .routes import Routes
from .uploads import Uploads

EVERYONE = "0.0.0.0"
STATUS_SECONDS = 10  # by default, each job that starts tells every waiting caller their place
API_SESSIONS = 100  # Gradio keeps each caller's last answer from /predict
# Gradio would summarise its last 10,000 events with pandas after each new one, and so get slower with use.
NO_EVENT_HISTORY = {"GRADIO_ANALYTICS_MAX_EVENTS": "1", "GRADIO_ANALYTICS_CACHE_FREQUENCY": str(2**62)}

INVITATIONS = Invitations()


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="Serve the ResSDE-Net page.")
    parser.add_argument(
        "--model", nargs="+", action="extend", default=[], metavar="CHECKPOINT", help="show beside the bundled models"
    )
    parser.add_argument("--data", type=Path, help=f"a folder of NAME_test.npz files to browse ({DEFAULT_DATA})")
    parser.add_argument(
        "--pictures", type=Path, metavar="DIR", help="test pictures of your checkpoints' classes, to browse"
    )
    parser.add_argument("--download", action="store_true", help="download the test sets that the folder lacks")
    parser.add_argument(
        "--scores", type=Path, metavar="DIR", help="what `ressdenet evaluate --out` wrote for your checkpoints"
    )
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--lan", action="store_true", help="serve everyone on the local network, and print the address")
    where.add_argument("--host", help="the address to bind (GRADIO_SERVER_NAME, else 127.0.0.1)")
    parser.add_argument("--share", action="store_true", help="ask Gradio for a free public link, which anyone can open")
    parser.add_argument("--port", type=int, help="the port (GRADIO_SERVER_PORT, else the first free one from 7860)")
    stored = json.loads(OPTIONS_FILE.read_bytes()) if OPTIONS_FILE.exists() else []
    return parser.parse_args([*stored, *sys.argv[1:]])


def create_page(options: argparse.Namespace) -> gr.Blocks:
    torch.set_num_threads(1)  # under load, two requests on a core each beat one request on both
    os.environ.update(NO_EVENT_HISTORY)
    try:
        catalogue = load_catalogue(options.model, options.scores, options.data, options.download, options.pictures)
        if options.lan:
            room_addresses()
    except InputError as error:
        raise SystemExit(f"ressdenet: {error}") from error
    draw_frame(Scene(catalogue, starting_point("mnist")))  # the first prediction is the slowest

    edition, uploads = edition_of(catalogue), Uploads()
    with GuardedBlocks(title="ResSDE-Net", fill_width=True, analytics_enabled=False) as page:
        lay_out(catalogue, edition)
        add_predict_endpoint(catalogue, uploads.take)
    page.routes = Routes(catalogue, uploads, INVITATIONS, edition).as_app()
    return page.queue(max_size=MOST_WAITING, api_open=False, status_update_rate=STATUS_SECONDS)


def serve(page: gr.Blocks, options: argparse.Namespace) -> None:
    try:
        _launch(page, options)
        _invite(page, options)
        sys.stdout.flush()
    except BrokenPipeError:
        raise SystemExit(report_closed_pipe()) from None
    except OSError as error:
        port = options.port or os.environ.get("GRADIO_SERVER_PORT", "7860")
        raise SystemExit(
            f"ressdenet: The page cannot listen on port {port}: another program has it, or the host is not this "
            "computer. Choose another --port."
        ) from error
    page.block_thread()


def _invite(page: gr.Blocks, options: argparse.Namespace) -> None:
    in_the_room = [f"http://{address}:{page.server_port}" for address in (room_addresses() if options.lan else [])]
    for number, address in enumerate(in_the_room):
        print(f"{'  or' if number else '* In the room, open'}: {address}")
    if addresses := [*filter(None, [page.share_url]), *in_the_room]:
        INVITATIONS.address = addresses[0]
        INVITATIONS.print_code()


def _launch(page: gr.Blocks, options: argparse.Namespace) -> None:
    page.launch(
        server_name=options.host or (EVERYONE if options.lan or get_space() else None),
        server_port=options.port,
        share=options.share,  # left open, Gradio would publish the page by itself in a hosted notebook
        theme=THEME,
        css=page_css(),
        favicon_path=STATIC / "favicon.svg",
        footer_links=[],
        max_file_size=MAX_FILE_BYTES,
        run_history=False,
        enable_monitoring=False,
        ssr_mode=False,
        pwa=False,
        prevent_thread_lock=True,
        state_session_capacity=API_SESSIONS,
        app_kwargs={"routes": library_routes(), "middleware": [Middleware(Gate)]},
    )
