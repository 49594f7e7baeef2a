"""A file's own numbers become the colours that its author saw."""

import struct
import zlib

import numpy as np
import pytest
import skimage.data
from PIL import Image, ImageCms

from benchmarks.picture_forms import encoded
from ressdenet import InputError
from ressdenet.pictures.decode import decode_picture

CAT = skimage.data.chelsea()[::3, ::3]


def colour_png_of_16_bits(values):
    def chunk(kind, content):
        return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))

    rows = b"".join(b"\0" + row.astype(">u2").tobytes() for row in values)
    header = struct.pack(">IIBBBBB", values.shape[1], values.shape[0], 16, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")


@pytest.mark.parametrize("bits", [8, 10, 12, 14, 16])
def test_any_depth_in_a_16_bit_file_gives_the_same_picture(bits):
    values = (CAT / 255 * (2**bits - 1)).round().astype(np.uint16)
    np.testing.assert_allclose(decode_picture(colour_png_of_16_bits(values)), CAT, atol=1)
    np.testing.assert_allclose(decode_picture(encoded(Image.fromarray(values[..., 0]))), CAT[..., 0], atol=1)


def test_a_profile_is_applied():
    """In this one, red and blue have changed places."""
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")
    swapped = swapped.replace("sRGB".encode("utf-16-be"), "sBGR".encode("utf-16-be"))
    saved = encoded(Image.fromarray(CAT[..., ::-1]), icc_profile=swapped)
    np.testing.assert_allclose(decode_picture(saved), CAT, atol=2)


def test_a_broken_profile_is_ignored():
    np.testing.assert_array_equal(decode_picture(encoded(Image.fromarray(CAT), icc_profile=b"broken")), CAT)


@pytest.mark.parametrize("progressive", [False, True])
def test_a_jpeg_may_lack_its_end_marker_but_not_its_data(progressive):
    whole = encoded(Image.fromarray(CAT), "JPEG", progressive=progressive)
    np.testing.assert_array_equal(decode_picture(whole[:-2]), decode_picture(whole))
    with pytest.raises(InputError, match="cut off"):
        decode_picture(whole[: len(whole) * 2 // 3])
