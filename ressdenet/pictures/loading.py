"""Loading a file's pixels where Pillow alone would refuse them, or give a black picture."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np
from PIL import Image, ImageSequence, ImageStat

from .colours import as_eight_bits

Opener = Callable[[bytes], Image.Image]

JPEG_END = b"\xff\xd9"
MOST_FRAME_PIXELS, MOST_FRAMES = 100_000_000, 500  # over all the frames that are looked at


def load_whole(opened: Opener, content: bytes) -> Image.Image:
    picture = opened(content)
    is_deep_colour = picture.mode == "RGB" and any("RGB;16" in str(tile.args) for tile in getattr(picture, "tile", ()))
    try:
        picture.load()
    except OSError:
        if picture.format != "JPEG" or not (ended := _with_end_marker(opened, content)):
            raise
        return ended
    if is_deep_colour and np.asarray(picture).max() < 64:
        return _with_low_bytes(picture, opened(content))
    if getattr(picture, "is_animated", False) and _contrast(picture) == 0:
        frames = islice(ImageSequence.Iterator(picture), MOST_FRAMES)
        return max((frame.convert("RGBA") for frame in _within_budget(frames)), key=_contrast, default=picture)
    return picture


def _within_budget(frames: Iterator[Image.Image]) -> Iterator[Image.Image]:
    pixels = 0
    for frame in frames:
        if (pixels := pixels + frame.width * frame.height) > MOST_FRAME_PIXELS:
            return
        yield frame


def _contrast(frame: Image.Image) -> float:
    return max(ImageStat.Stat(frame.convert("RGBA")).stddev)


def _with_end_marker(opened: Opener, content: bytes) -> Image.Image | None:
    """With a marker, the decoder paints over whatever is missing. The data was whole if more of it changes nothing."""
    ended, padded = (opened(content + filler + JPEG_END) for filler in (b"", b"\x5a\xc3" * 32))
    return ended if ended.tobytes() == padded.tobytes() else None


def _with_low_bytes(high: Image.Image, unread: Image.Image) -> Image.Image:
    """Pillow keeps the high byte of 16-bit colour, nearly empty for 12 bits. The other byte order gives the rest."""

    def swapped(raw_mode: str) -> str:
        order = {"N": "L" if np.little_endian else "B"}.get(raw_mode[-1], raw_mode[-1])
        return raw_mode[:-1] + {"L": "B", "B": "L"}.get(order, order)

    unread.tile = [  # type: ignore[attr-defined]
        tile._replace(
            args=swapped(tile.args) if isinstance(tile.args, str) else (swapped(tile.args[0]), *tile.args[1:])
        )
        for tile in unread.tile  # type: ignore[attr-defined]
    ]
    whole = Image.fromarray(as_eight_bits(np.asarray(high, np.uint16) << 8 | np.asarray(unread)))
    whole.info = high.info
    return whole
