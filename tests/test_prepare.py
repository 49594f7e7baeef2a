import io

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont, ImageOps

from ressdenet import InputError
from ressdenet.pictures import MAX_FILE_BYTES, decode_picture
from ressdenet.prepare import prepare


def written(width=14, ink="black", paper="white", mode="RGB"):
    """A 7, off-centre in a wide frame."""
    picture = Image.new(mode, (500, 300), paper)
    ImageDraw.Draw(picture).line([(40, 60), (150, 60), (80, 230)], ink, width, "curve")
    return picture


def photographed():
    light = np.linspace(0.5, 0.9, 500)[:, None] * np.where(np.arange(300) > 150, 0.8, 1)[:, None, None]
    grain = np.random.default_rng(0).normal(0, 5, (300, 500, 3))
    return Image.fromarray((np.asarray(written(ink="#223399")) * light + grain).clip(0, 255).astype(np.uint8))


def encoded(picture, kind, **options):
    picture.save(content := io.BytesIO(), kind, **options)
    return content.getvalue()


def turned_by_exif():
    exif = Image.Exif()
    exif[0x0112] = 6
    return encoded(written().rotate(90, expand=True), "JPEG", exif=exif)


FILES = {
    **{
        kind: lambda kind=kind: encoded(written(), kind)
        for kind in ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "AVIF")
    },
    "light on dark": lambda: encoded(written(ink="white", paper="black"), "PNG"),
    "yellow pen": lambda: encoded(written(ink="yellow"), "PNG"),
    "thin pen": lambda: encoded(written(width=2), "PNG"),
    "fat pen": lambda: encoded(written(width=40), "PNG"),
    "dark ink on clear": lambda: encoded(written(paper=(0, 0, 0, 0), mode="RGBA"), "PNG"),
    "light ink on clear": lambda: encoded(written(ink="white", paper=(255, 255, 255, 0), mode="RGBA"), "PNG"),
    "1-bit": lambda: encoded(written().convert("1"), "PNG"),
    "16-bit": lambda: encoded(Image.fromarray(np.asarray(written().convert("L"), np.uint16) * 200 + 9000), "PNG"),
    "CMYK": lambda: encoded(written().convert("CMYK"), "JPEG"),
    "turned by EXIF": turned_by_exif,
    "shadow and grain": lambda: encoded(photographed(), "JPEG"),
    "cropped tight": lambda: encoded(written().crop(ImageOps.invert(written()).getbbox()), "PNG"),
}


@pytest.mark.parametrize("form", FILES)
def test_a_digit_reads_the_same_however_it_is_saved(mnist, tmp_path, form):
    (path := tmp_path / "no extension").write_bytes(FILES[form]())
    p = mnist.predict(path)
    assert (p.label, p.verdict) == ("7", "confident")
    assert np.abs(p.image - mnist.predict(written()).image).mean() < 0.04


@pytest.mark.parametrize("name", ["mnist", "svhn"])
def test_printed_digits_are_read(models, name):
    misread = []
    for digit in "0123456789":
        picture = Image.new("L", (300, 300), "white")
        ImageDraw.Draw(picture).text((40, 20), digit, "black", ImageFont.load_default(180))
        if (p := models[name].predict(picture)).label != digit:
            misread.append(p.verdict)
    assert misread in ([], ["ambiguous"])  # this font's 1 has a long flag, like a handwritten 7


def test_a_data_sets_own_image_goes_through_unchanged(model, gallery, gallery_index):
    pictures = [Image.open(gallery / entry["file"]).copy() for entry in gallery_index[model.card.name]]
    own = [picture for picture in pictures if np.atleast_3d(picture).shape == model.card.shape]
    assert len(own) >= 20
    for picture in own:
        np.testing.assert_array_equal(prepare(picture, model.card), np.atleast_3d(picture))


@pytest.mark.parametrize("file", ["chelsea-00.png", "coffee-00.png", "fashion-00.png", "fashion-04.png"])
def test_preparation_leaves_a_stranger_strange(mnist, gallery, file):
    assert mnist.predict(Image.open(gallery / file).resize((300, 300))).verdict == "unfamiliar"


def test_a_wide_photograph_is_cropped_not_stretched(models, gallery):
    ship = Image.open(gallery / "cifar10-01.png")
    wide = ImageOps.expand(ship, (20, 0), "red")
    np.testing.assert_array_equal(prepare(wide, models["cifar10"].card), np.asarray(ship))


@pytest.mark.parametrize("size", [(1, 1), (2, 3), (1, 3000), (3000, 2), (40, 40)])
@pytest.mark.parametrize("content", ["blank", "noise", "dot"])
def test_odd_pictures_still_get_an_answer(model, size, content):
    pixels = np.random.default_rng(0).integers(0, 256, size, np.uint8) * (content == "noise")
    pixels[0, 0] = 255 * (content == "dot")
    assert model.predict(Image.fromarray(pixels), trajectories=2).probabilities.sum() == pytest.approx(1)


def test_the_callers_image_is_left_alone(mnist):
    picture = written().resize((2000, 1200))
    before = picture.tobytes()
    mnist.predict(picture)
    assert picture.tobytes() == before


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"", "empty"),
        (lambda: b"label,pixel\n7,0\n", "not a PNG"),
        (lambda: encoded(written(), "EPS"), "not a PNG"),
        (lambda: encoded(photographed(), "PNG")[:5000], "cut off"),
        (lambda: encoded(photographed(), "JPEG")[:5000], "cut off"),
        (lambda: bytes(MAX_FILE_BYTES + 1), "30 MB"),
        (lambda: b"P5 20000 20000 255 ", "100 megapixels"),
    ],
)
def test_a_bad_file_names_its_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        decode_picture(content())
