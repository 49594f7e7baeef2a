"""Where the files that ship beside the library are."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent

# A wheel keeps app.py, app/, assets/ and checkpoints/ in bundled/, so that it installs no top-level `app`.
ROOT = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parent
CHECKPOINTS = ROOT / "checkpoints"
ASSETS = ROOT / "assets"
