"""Any picture that a person brings gives the answer that a clean one would."""

from itertools import product

import numpy as np
import pytest
import skimage.data
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageDraw, ImageFont, ImageOps

from benchmarks.picture_forms import AS_SENSED, CLEAN, FILE_FORMS, LARGE_FORMS, WRITING_FORMS, encoded, written
from benchmarks.pictures import answers, enlarged_inverted_and_moved, read_digits
from benchmarks.written_digits import written_digits
from ressdenet import InputError
from ressdenet.pictures.decode import decode_picture, scaled_size
from ressdenet.pictures.prepare import prepare
from ressdenet.uncertainty import UNFAMILIAR

pytestmark = pytest.mark.filterwarnings("ignore:Corrupt EXIF")
SEVEN = written_digits(20)[17]


def seven_on_paper(**how):
    return written(SEVEN, np.random.default_rng(0), **how)


def apart(pixels, others):
    return np.abs(pixels.astype(float) - others).mean() / 255


@pytest.mark.parametrize("form", ["PNG", *WRITING_FORMS])
@pytest.mark.slow
def test_two_hundred_digits_are_read_however_they_are_written(mnist, form):
    right, unfamiliar = read_digits(mnist, WRITING_FORMS.get(form, CLEAN), 200)
    assert right >= 97
    assert unfamiliar <= 3


def test_the_svhn_model_reads_the_drawing_pad(models):
    assert read_digits(models["svhn"], WRITING_FORMS["drawing pad"], 200)[0] >= 97


@pytest.mark.parametrize("form", FILE_FORMS)
def test_a_digit_gives_the_same_pixels_however_it_is_saved(mnist, form):
    """`benchmarks.pictures` classifies 200 in each form, the large ones too."""
    generator = np.random.default_rng(0)
    for digit in written_digits(20):
        saved, clean = (decode_picture(make(digit, generator)) for make in (FILE_FORMS[form], CLEAN))
        pixels, expected = prepare(saved, mnist.card), prepare(clean, mnist.card)
        nudged = (np.roll(pixels, step, (0, 1)) for step in product((-1, 0, 1), repeat=2))  # centring may round apart
        assert min(apart(each, expected) for each in nudged) < 0.05


@pytest.mark.parametrize("form", LARGE_FORMS)
@pytest.mark.slow
def test_digits_in_large_pictures_are_read(mnist, form):
    right, unfamiliar = read_digits(mnist, LARGE_FORMS[form], 3 if form == "48 megapixels" else 20)
    assert right == 100
    assert unfamiliar <= 5  # one false alarm


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP", "TIFF", "AVIF", "HEIC"])
def test_a_photograph_is_upright_in_every_orientation(models, kind):
    cat, card = Image.fromarray(skimage.data.chelsea()[::3, ::3]), models["cifar10"].card
    for orientation, as_sensed in AS_SENSED.items():
        (exif := Image.Exif())[ExifTags.Base.Orientation] = orientation
        saved = decode_picture(encoded(as_sensed(cat), kind, exif=exif.tobytes()))
        assert apart(prepare(saved, card), prepare(cat, card)) < 0.02


def test_one_broken_exif_tag_does_not_lose_the_orientation(mnist):
    orientation, text_as_resolution = b"\x12\x01\x03\0\x01\0\0\0\x06\0\0\0", b"\x1a\x01\x02\0\x04\0\0\0abc\0"
    exif = b"Exif\0\0II*\0\x08\0\0\0\x02\0" + orientation + text_as_resolution + bytes(4)
    assert decode_picture(encoded(AS_SENSED[6](seven_on_paper()), exif=exif)).tobytes() == seven_on_paper().tobytes()


def test_a_sixteen_bit_picture_keeps_its_transparency(mnist):
    white_on_clear_white = np.where(np.asarray(seven_on_paper().convert("L")) < 128, 65000, 65535).astype(np.uint16)
    saved = decode_picture(encoded(Image.fromarray(white_on_clear_white), transparency=65535))
    assert mnist.predict(saved).label == "7"


def test_real_digits_survive_being_enlarged_inverted_and_moved(mnist, gallery, gallery_index):
    entries, generator = [entry for entry in gallery_index["mnist"] if not entry["stranger"]], np.random.default_rng(0)
    moved = (enlarged_inverted_and_moved(Image.open(gallery / entry["file"]), generator) for entry in entries)
    assert answers(mnist, moved).probabilities.argmax(1).tolist() == [int(entry["label"]) for entry in entries]


@pytest.mark.parametrize("scene", ["chelsea", "coffee", "rocket", "astronaut", "brick", "grass", "page"])
def test_no_part_of_a_photograph_is_made_to_look_like_a_digit(mnist, scene):
    whole, generator = Image.fromarray(getattr(skimage.data, scene)()), np.random.default_rng(0)
    corners = (generator.uniform([0, 0, 0.6, 0.6], [0.4, 0.4, 1, 1]) * np.tile(whole.size, 2) for _ in range(12))
    assert (answers(mnist, [whole, *(whole.crop(box.tolist()) for box in corners)]).verdicts == UNFAMILIAR).all()


def test_a_crop_picks_from_the_upright_picture_at_full_detail(models, gallery, tmp_path):
    ship, scene = Image.open(gallery / "cifar10-01.png"), Image.new("RGB", (3200, 1600), "red")
    scene.paste(ship, (2400, 400))
    (exif := Image.Exif())[ExifTags.Base.Orientation] = 6
    AS_SENSED[6](scene).save(path := tmp_path / "scene.png", exif=exif)
    for picture in (scene, path):
        answer = models["cifar10"].predict(picture, crop=(0.75, 0.25, 0.76, 0.27))
        np.testing.assert_allclose(255 * answer.image, ship, atol=0.01)


def test_a_crop_picks_one_digit_of_several(mnist):
    pen = ImageDraw.Draw(page := Image.new("L", (600, 200), "white"))
    for place, digit in enumerate("385"):
        pen.text((60 + 200 * place, 30), digit, "black", ImageFont.load_default(120))
    assert [mnist.predict(page, crop=(n / 3, 0, (n + 1) / 3, 1)).label for n in range(3)] == list("385")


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


@pytest.mark.parametrize(
    ("size", "scaled"), [((1, 3000), (1, 400)), ((3000, 2), (400, 1)), ((800, 600), (400, 300)), ((10, 20), (200, 400))]
)
def test_scaling_keeps_the_shape_and_at_least_a_pixel(size, scaled):
    assert scaled_size(size, 400) == scaled


def test_the_callers_image_is_left_alone(mnist):
    picture = seven_on_paper().resize((2000, 1200))
    before = picture.tobytes()
    mnist.predict(picture)
    assert picture.tobytes() == before


def usually(good, bad):
    return st.integers(0, 9).flatmap(lambda draw: good if draw else bad)


shares = usually(st.floats(0, 1), st.floats())


@settings(max_examples=150)
@given(
    mode=st.sampled_from(Image.MODES),
    size=st.tuples(st.integers(0, 90), st.integers(1, 90) | st.integers(400, 3500)).flatmap(st.permutations),
    fill=st.sampled_from([0, 0.002, 0.3, 1]),
    missing_rate=shares,
    noise=shares,
    trajectories=usually(st.integers(1, 4), st.integers(max_value=0)),
    seed=usually(st.integers(0, 2**32 - 1), st.integers()),
    repair=st.booleans(),
    crop=st.none() | st.tuples(st.floats(0, 0.6), st.floats(0, 0.6), st.floats(0.5, 1), shares),
    name=st.sampled_from(["mnist", "svhn", "cifar10"]),
)
def test_any_picture_and_settings_give_probabilities_or_a_clear_error(models, name, mode, size, fill, **options):
    generator, length = np.random.default_rng(0), 4 * size[0] * size[1]
    content = generator.integers(0, 256, length, np.uint8) * (generator.random(length) < fill)
    picture = Image.frombytes(mode, size, content.tobytes())
    left, top, right, bottom = options["crop"] or (0, 0, 1, 1)
    is_valid = 0 not in size and left < right and top < bottom <= 1 and options["trajectories"] > 0
    if is_valid and 0 <= options["missing_rate"] <= 1 and 0 <= options["noise"] <= 1 and 0 <= options["seed"] < 2**32:
        answer = models[name].predict(picture, **options)
        assert (answer.probabilities >= 0).all()
        assert answer.probabilities.sum() == pytest.approx(1, abs=1e-5)
        assert np.isfinite([answer.aleatoric, answer.epistemic, *answer.reconstruction_std.flat]).all()
    else:
        with pytest.raises(InputError, match=r"^[^\n]+\.$"):
            models[name].predict(picture, **options)
