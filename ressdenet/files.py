"""Files: where the bundled ones are, their names as text, and writing that never leaves half of one."""

import os
import unicodedata
from contextlib import suppress
from pathlib import Path

from .errors import WriteError

PACKAGE = Path(__file__).resolve().parent

# A wheel keeps app.py, app/, assets/ and checkpoints/ in bundled/, so that it installs no top-level `app`.
ROOT = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parent
CHECKPOINTS = ROOT / "checkpoints"
ASSETS = ROOT / "assets"
OPTIONS_FILE = ROOT / "app-options.json"  # a list of options for app.py, where it has no command line, as on a Space


def name_of(path: Path) -> str:
    """The same on every system: macOS splits accents from their letters, and an archive may leave stray bytes."""
    return unicodedata.normalize("NFC", os.fsencode(path.name).decode(errors="replace"))


def write_whole(path: Path, content: bytes) -> None:
    """Replace `path` only once the new content is all on the disk."""
    partial = Path(f"{path}.partial")
    try:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise WriteError(f"{path} cannot be written: {error.strerror}.") from error
    finally:
        with suppress(OSError):
            partial.unlink()


def make_folder(path: Path) -> None:
    """It is tried out now, so that long work does not end at a folder that takes no files."""
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise WriteError(f"The folder {path} cannot be made: {error.strerror}.") from error
    trial = path / f".trial-{os.getpid()}"  # not tempfile, which retries almost for ever in such a folder on Windows
    try:
        trial.touch()
        trial.unlink()
    except OSError as error:
        raise WriteError(f"The folder {path} cannot be written: {error.strerror}.") from error
