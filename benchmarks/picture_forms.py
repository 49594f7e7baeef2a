"""The ways in which people write, photograph and save a digit. Each form turns a Mark into a file's bytes."""

import io
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pillow_heif
from matplotlib.figure import Figure
from PIL import ExifTags, Image, ImageChops, ImageDraw, ImageOps

from ressdenet.training.writing import USUAL_STROKE, Mark

Form = Callable[[Mark, np.random.Generator], bytes]
Colour = str | tuple[int, ...]

PENS = ("red", "blue", "green", "orange", "purple", "gold", "deepskyblue", "hotpink")
# What a camera's sensor does to the upright scene, for each EXIF orientation.
AS_SENSED: dict[int, Callable[[Image.Image], Image.Image]] = {
    1: lambda scene: scene,
    2: ImageOps.mirror,
    3: lambda scene: scene.rotate(180),
    4: ImageOps.flip,
    5: lambda scene: ImageOps.flip(scene.rotate(90, expand=True)),
    6: lambda scene: scene.rotate(90, expand=True),
    7: lambda scene: ImageOps.mirror(scene.rotate(90, expand=True)),
    8: lambda scene: scene.rotate(-90, expand=True),
}
BROKEN_EXIF = (
    b"Exif\0\0",
    b"Exif\0\0not a TIFF header",
    b"Exif\0\0II*\0",
    b"Exif\0\0II*\0\xff\xff\xff\x7f",
    b"Exif\0\0II*\0\x08\0\0\0\x09\0\x12\x01\x03",
    b"Exif\0\0II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x63\0\0\0\0\0\0\0",  # orientation 99
)


def encoded(picture: Image.Image, kind: str = "PNG", **options: Any) -> bytes:
    content = io.BytesIO()
    if kind == "HEIC":  # not registered with Pillow, so that only the product's own plug-in reads it
        raw = pillow_heif.from_bytes(picture.mode, picture.size, picture.tobytes())
        raw.save(content, quality=70, enc_params={"preset": "ultrafast"}, **options)
    else:
        picture.save(content, kind, **options)
    return content.getvalue()


def written(
    digit: Mark,
    generator: np.random.Generator,
    size: tuple[int, int] = (160, 128),
    height: int = 80,
    stroke: float = USUAL_STROKE,
    ink: Colour = "black",
    paper: Colour = "white",
    anywhere: bool = False,
) -> Image.Image:
    mark, picture = digit.ink(height, stroke), Image.new("RGBA" if len(paper) == 4 else "RGB", size, paper)
    place = generator.uniform(0, 1, 2) if anywhere else np.array([0.5, 0.5])
    left, top = (place * np.subtract(size, mark.size)).astype(int).tolist()
    picture.paste(ink, (left, top), mark)
    return picture


def photographed(picture: Image.Image, generator: np.random.Generator) -> Image.Image:
    """Faded ink, light that falls off in some direction and towards the corners, a soft shadow, a tint and grain."""
    v, u = np.ogrid[-1 : 1 : picture.height * 1j, -1 : 1 : picture.width * 1j]
    fall, edge = generator.uniform(-0.16, 0.16, 2), generator.normal(0, 1, 3)
    shadow = generator.uniform(0, 0.15) * (1 + np.tanh(6 * (edge[0] * u + edge[1] * v + edge[2] / 2)))
    light = generator.uniform(0.55, 0.8) * (1 + fall[0] * u + fall[1] * v - 0.08 * (u**2 + v**2)) * (1 - shadow)
    pixels = (50 + 0.8 * np.asarray(picture)) * light[..., None] * generator.uniform(0.88, 1, 3)
    grain = generator.normal(0, generator.uniform(2, 9), pixels.shape)
    return Image.fromarray((pixels + grain).clip(0, 255).astype(np.uint8))


def _saved(kind: str = "PNG", change: Callable[[Image.Image], Image.Image] = lambda same: same, **how: Any) -> Form:
    return lambda digit, generator: encoded(change(written(digit, generator, **how)), kind)


def _in_mode(mode: str, kind: str, **how: Any) -> Form:
    return _saved(kind, lambda picture: picture.convert(mode), **how)


def _sixteen_bits(picture: Image.Image) -> Image.Image:
    return Image.fromarray(np.asarray(picture.convert("L"), np.uint16) * 200 + 9000)


def _with_round_corners(picture: Image.Image) -> Image.Image:
    ImageDraw.Draw(opaque := Image.new("L", picture.size)).rounded_rectangle(
        (2, 2, *np.subtract(picture.size, 3)), 20, 255
    )
    picture.putalpha(opaque)
    return picture


def _oriented(orientation: int, digit: Mark, generator: np.random.Generator) -> bytes:
    (exif := Image.Exif())[ExifTags.Base.Orientation] = orientation
    kind = str(generator.choice(["JPEG", "PNG", "WEBP", "TIFF", "AVIF", "HEIC"]))
    return encoded(AS_SENSED[orientation](written(digit, generator)), kind, exif=exif.tobytes())


def _broken_exif(digit: Mark, generator: np.random.Generator) -> bytes:
    kind, exif = str(generator.choice(["JPEG", "PNG", "WEBP"])), BROKEN_EXIF[generator.integers(len(BROKEN_EXIF))]
    return encoded(written(digit, generator), kind, exif=exif)


def _coloured_pen(digit: Mark, generator: np.random.Generator) -> bytes:
    return encoded(written(digit, generator, ink=str(generator.choice(PENS))), "JPEG")


def _photograph(digit: Mark, generator: np.random.Generator, **how: Any) -> bytes:
    return encoded(photographed(written(digit, generator, anywhere=True, **how), generator), "JPEG")


def _on_ruled_paper(digit: Mark, generator: np.random.Generator) -> bytes:
    lines = Image.new("RGB", (240, 180), "white")
    gap = int(generator.integers(30, 60))
    for top in range(generator.integers(gap), lines.height, gap):
        lines.paste((170, 190, 225), (0, top, lines.width, top + 2))
    lines = lines.rotate(generator.uniform(-4, 4), Image.Resampling.BILINEAR, fillcolor="white")
    writing = written(digit, generator, lines.size, 90, 0.05, "navy", anywhere=True)
    return encoded(photographed(ImageChops.darker(lines, writing), generator), "JPEG")


def _tiny(digit: Mark, generator: np.random.Generator) -> bytes:
    side = int(generator.integers(14, 25))
    return encoded(written(digit, generator, (110, 110)).resize((side, side), Image.Resampling.LANCZOS))


def _huge(digit: Mark, generator: np.random.Generator) -> bytes:
    scene = written(digit, generator, (1000, 750), 300, 0.03, "navy", anywhere=True)
    return encoded(photographed(scene, generator).resize((8000, 6000), Image.Resampling.BILINEAR), "JPEG")


def _on_the_pad(digit: Mark, generator: np.random.Generator) -> bytes:
    """The page's pad is 280 pixels a side, and its pen 18."""
    height = int(generator.integers(120, 220))
    return encoded(written(digit, generator, (280, 280), height, 18 / height, paper=(255,) * 4, anywhere=True))


def _in_a_cell(digit: Mark, generator: np.random.Generator) -> bytes:
    """Cut from a scanned form, with its ruling along some of the sides."""
    pen = ImageDraw.Draw(cell := written(digit, generator, (90, 100), 58, 0.07, "navy"))
    sides = [(0, 0, 90, 1), (0, 98, 90, 100), (0, 0, 1, 100), (88, 0, 90, 100)]
    for side in generator.permutation(sides)[: generator.integers(1, 5)]:
        pen.rectangle(side.tolist(), (60, 60, 60))
    return encoded(cell, "JPEG")


def _with_scan_shadow(picture: Image.Image) -> Image.Image:
    shade = (np.arange(picture.width) / 7).clip(0.15, 1)[:, None]
    return Image.fromarray((np.asarray(picture) * shade).astype(np.uint8))


def _in_a_window(picture: Image.Image) -> Image.Image:
    pen = ImageDraw.Draw(window := ImageOps.expand(picture, (1, 24, 1, 1), (45, 70, 120)))
    pen.text((6, 6), "digit.png", "white")
    pen.text((window.width - 30, 6), "_  x", "white")
    return window


def _as_figure(digit: Mark, generator: np.random.Generator) -> bytes:
    (figure := Figure((3.2, 2.4))).subplots().imshow(written(digit, generator, (110, 110), ink="white", paper="black"))
    figure.savefig(content := io.BytesIO())
    return content.getvalue()


def _fading(picture: Image.Image) -> Image.Image:
    """The pen runs dry over the left third of the mark."""
    ink = 255 - np.asarray(picture.convert("L"), float)
    return Image.fromarray((255 - ink * np.interp(np.arange(picture.width), (68, 78), (0.28, 1))).astype(np.uint8))


def _touching(digit: Mark, generator: np.random.Generator) -> bytes:
    margins = generator.permutation([0, 0, 25, 40]).tolist()
    return encoded(ImageOps.expand(ImageOps.invert(digit.ink(80)), tuple(margins), 255))


def _small_and_off_centre(digit: Mark, generator: np.random.Generator) -> bytes:
    (frame := Image.new("L", (28, 28))).paste(digit.ink(14, 0.14), (int(generator.choice([1, 14])), 1))
    return encoded(frame)


def _in_bits(peak: float, kind: type[np.generic], picture: Image.Image) -> Image.Image:
    return Image.fromarray((np.asarray(picture.convert("L")) / 255 * peak).astype(kind))


def _after_a_blank_frame(digit: Mark, generator: np.random.Generator) -> bytes:
    picture = written(digit, generator)
    return encoded(Image.new("RGB", picture.size), "GIF", save_all=True, append_images=[picture])


CLEAN = _saved()
FILE_FORMS: dict[str, Form] = {
    **{kind: _saved(kind) for kind in ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "AVIF", "HEIC")},
    "grey": _in_mode("L", "JPEG"),
    "palette": _saved("PNG", lambda picture: picture.quantize(16), ink="navy", paper="ivory"),
    "1-bit": _in_mode("1", "TIFF"),
    "16-bit PNG": _saved("PNG", _sixteen_bits),
    "16-bit TIFF": _saved("TIFF", _sixteen_bits),
    "8 bits in 16": _saved("PNG", partial(_in_bits, 255, np.uint16)),
    "12 bits in 16": _saved("TIFF", partial(_in_bits, 4095, np.uint16)),
    "floats up to 1.02": _saved("TIFF", partial(_in_bits, 1.02, np.float32)),
    "blank first frame": _after_a_blank_frame,
    "no end marker": lambda digit, generator: _saved("JPEG")(digit, generator)[:-2],
    "CMYK JPEG": _in_mode("CMYK", "JPEG"),
    "CMYK TIFF": _in_mode("CMYK", "TIFF"),
    **{f"EXIF orientation {orientation}": partial(_oriented, orientation) for orientation in AS_SENSED},
    "broken EXIF": _broken_exif,
    "dark ink on clear": _saved(paper=(0, 0, 0, 0)),
    "light ink on clear": _saved(ink="white", paper=(255, 255, 255, 0)),
    "grey ink on clear": _in_mode("LA", "PNG", ink="grey", paper=(128, 128, 128, 0)),
    "clear corners": _saved("PNG", _with_round_corners),
    "clear palette": _saved("GIF", ink="red", paper=(255, 0, 0, 0)),
}
WRITING_FORMS: dict[str, Form] = {
    "light on dark": _saved(ink="white", paper=(20, 45, 30)),
    "coloured pen": _coloured_pen,
    "off-centre": _saved(size=(200, 150), height=60, anywhere=True),
    "cropped tight": lambda digit, _: encoded(ImageOps.invert(digit.ink(80))),
    "tall": _saved(size=(110, 600), anywhere=True),
    "wide": _saved(size=(600, 110), anywhere=True),
    "tiny": _tiny,
    "thin stroke": _saved(size=(200, 200), height=150, stroke=0.012),
    "fat stroke": _saved(size=(160, 160), stroke=0.22),
    "uneven light and noise": partial(_photograph, size=(240, 180), height=90, stroke=0.05, ink="navy"),
    "chalk in uneven light": partial(_photograph, size=(240, 180), height=90, ink="white", paper=(30, 50, 40)),
    "ruled paper": _on_ruled_paper,
    "drawing pad": _on_the_pad,
    "a form's cell": _in_a_cell,
    "a scan's shadow": _saved("JPEG", _with_scan_shadow),
    "a thin frame": _saved("PNG", lambda picture: ImageOps.expand(picture, 2, "black")),
    "a window": _saved("PNG", _in_a_window),
    "a saved figure": _as_figure,
    "a fading stroke": _saved("PNG", _fading),
    "touching the edge": _touching,
    "off-centre at 28 pixels": _small_and_off_centre,
}
LARGE_FORMS: dict[str, Form] = {
    "small in a large frame": _saved(size=(3000, 2000), height=60, stroke=0.05, anywhere=True),
    "small in a large photograph": partial(_photograph, size=(1600, 1200), height=70, stroke=0.05, ink="navy"),
    "48 megapixels": _huge,
}
FORMS = FILE_FORMS | WRITING_FORMS | LARGE_FORMS
