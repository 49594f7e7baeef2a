"""Where uploads are kept, and for how long."""

import os
import shutil
import threading
import time
from contextlib import suppress
from pathlib import Path

from gradio.utils import get_upload_folder

FOLDER_NAME = "ressdenet-uploads"
LIFE_SECONDS = 600
SWEEP_SECONDS = 60
STATED_MINUTES = 15


def use_own_folder() -> Path:
    """Gradio's own is shared with every other Gradio app, whose files are not ours to read or delete."""
    folder = Path(get_upload_folder()).resolve()
    if folder.name != FOLDER_NAME:  # it is already, after a reload
        os.environ["GRADIO_TEMP_DIR"] = str(folder := folder / FOLDER_NAME)
    return folder


def is_upload(path: object) -> bool:
    if not (isinstance(path, str) and os.path.isabs(path) and os.path.isfile(path)):  # noqa: PTH113, PTH117
        return False  # by os.path, because Path raises on a null or a very long name
    return Path(path).resolve().is_relative_to(Path(get_upload_folder()).resolve())


def sweep(folder: Path, older_than: float) -> None:
    for entry in folder.glob("*"):
        with suppress(OSError):  # it may be gone, or open on Windows until the next sweep
            if time.time() - entry.lstat().st_mtime > older_than:
                shutil.rmtree(entry) if entry.is_dir() else entry.unlink()


def start_sweeping(folder: Path) -> None:
    """Gradio deletes the files that it knows, but not their folders, broken uploads or a killed server's."""

    def forever() -> None:
        while True:
            sweep(folder, LIFE_SECONDS + 2 * SWEEP_SECONDS)
            time.sleep(SWEEP_SECONDS)

    threading.Thread(target=forever, daemon=True).start()
