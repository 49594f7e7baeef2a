"""A file that cannot be used is refused in one sentence."""

import struct
import subprocess
import sys
import zlib
from contextlib import suppress
from functools import cache

import numpy as np
import pillow_heif
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageFile

from benchmarks.picture_forms import encoded
from ressdenet import InputError
from ressdenet.pictures.decode import MAX_FILE_BYTES, decode_picture

KINDS = ["PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "PPM", "AVIF", "HEIC"]
pytestmark = pytest.mark.filterwarnings("ignore:::PIL")


@cache
def grain(kind):
    return encoded(Image.fromarray(np.random.default_rng(0).integers(0, 256, (64, 80, 3), np.uint8)), kind)


def png_that_claims(width, height):
    header = b"IHDR" + struct.pack(">II", width, height) + grain("PNG")[24:29]
    return grain("PNG")[:12] + header + struct.pack(">I", zlib.crc32(header)) + grain("PNG")[33:]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"", "empty"),
        (lambda: b"label,pixel\n7,0\n", "not a PNG"),
        (lambda: grain("EPS"), "not a PNG"),
        (lambda: bytes(MAX_FILE_BYTES + 1), "30 MB"),
        (lambda: png_that_claims(10_001, 10_000), "100 megapixels"),
        (lambda: png_that_claims(2**30, 2**30), "100 megapixels"),
        (lambda: b"P5 20000 20000 255 ", "100 megapixels"),
    ],
)
def test_a_bad_file_is_refused_before_any_pixel_is_decoded(monkeypatch, content, cause):
    monkeypatch.setattr(ImageFile.ImageFile, "load", lambda _: pytest.fail("decoded"))
    with pytest.raises(InputError, match=cause):
        decode_picture(content())


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("share", [0.002, 0.1, 0.5, 0.95])
def test_a_cut_off_file_is_never_half_read(kind, share):
    with pytest.raises(InputError, match="cut off"):
        decode_picture(grain(kind)[: round(share * len(grain(kind)))])


@settings(max_examples=300)
@given(st.sampled_from(KINDS), st.dictionaries(st.integers(0, 400), st.integers(0, 255), min_size=1, max_size=4))
def test_a_corrupt_file_gives_a_plain_picture_or_our_own_error(kind, changes):
    content = bytes(changes.get(place, byte) for place, byte in enumerate(grain(kind)))
    with suppress(InputError):
        assert decode_picture(content).mode in ("L", "RGB", "RGBA")


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's cap on memory")
def test_the_command_refuses_huge_files_under_a_memory_cap_and_does_the_rest(seven, tmp_path):
    """Decoded, the picture would take 420 MB."""
    (tmp_path / "wide.png").write_bytes(png_that_claims(15_000, 7000))
    with (tmp_path / "long.jpg").open("wb") as file:
        file.truncate(2**32)
    script = f"""
import resource, sys, psutil, ressdenet, ressdenet.cli
ressdenet.load("mnist").predict({str(seven)!r})
resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + 200 * 2**20,) * 2)
sys.exit(ressdenet.cli.main(sys.argv[1:]))
"""
    files = [tmp_path / "wide.png", tmp_path / "long.jpg", seven]
    ran = subprocess.run([sys.executable, "-c", script, "predict", *files], capture_output=True, text=True)
    assert ran.stderr.splitlines() == [
        f"ressdenet: {files[0]}: The picture has more than 100 megapixels.",
        f"ressdenet: {files[1]}: The file is larger than 30 MB.",
    ]
    assert (ran.returncode, ran.stdout.split()[-8]) == (1, "7")


def test_heic_is_read_by_a_libheif_without_the_published_hole():
    """CVE-2026-84383 is in libheif 1.23.0, the last that pi-heif shipped."""
    decode_picture(grain("HEIC"))
    assert Image.OPEN["HEIF"][0].__module__.startswith("pillow_heif")
    assert tuple(map(int, pillow_heif.libheif_version().split("."))) >= (1, 23, 7)
