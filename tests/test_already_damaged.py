"""Holes and noise that a picture comes with, in a prediction and in a repair at full size."""

import numpy as np
import pytest
import skimage.data
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from playwright.sync_api import expect
from skimage.metrics import peak_signal_noise_ratio as psnr
from skimage.restoration import inpaint_biharmonic

import ressdenet
from benchmarks.damaged import with_holes, with_noise
from ressdenet.cli import main
from ressdenet.repairing import repair_in_tiles
from tests.browsing import expect_shown, type_missing

CAT = skimage.data.chelsea()[60:200, 120:290]


def holed(pixels=CAT, rate=0.7):
    return with_holes(pixels, rate, np.random.default_rng(0))


def observed_in(picture):
    return np.asarray(picture)[..., 3] > 0


@pytest.fixture
def ship(gallery):
    return np.array(Image.open(gallery / "cifar10-01.png"))


def test_transparent_pixels_are_the_same_as_a_mask_in_any_form(models, ship, tmp_path):
    observed = observed_in(picture := holed(ship, 0.3))
    Image.fromarray(observed).save(file := tmp_path / "mask.png")
    expected = models["cifar10"].predict(picture)
    assert (expected.label, expected.verdict) == ("ship", "confident")
    for mask in (observed, 255 * observed.astype(np.uint8), observed.astype(float), observed.tolist(), file):
        np.testing.assert_allclose(models["cifar10"].predict(ship, mask=mask).paths, expected.paths, atol=1e-5)


def test_what_a_full_size_mask_hides_cannot_matter(model):
    observed = np.ones(CAT.shape[:2], bool)
    observed[30:90, 40:100] = False
    one, other = (model.predict(np.where(observed[..., None], CAT, np.uint8(v)), mask=observed) for v in (0, 255))
    np.testing.assert_array_equal(one.paths, other.paths)
    assert 0.1 < 1 - one.mask.mean() < 0.2


def test_a_digit_with_transparent_holes_is_read(mnist, seven):
    large = np.array(Image.open(seven).convert("RGB").resize((200, 200), Image.Resampling.BICUBIC))
    for pixels in (np.array(Image.open(seven).convert("RGB")), large, 255 - large):
        answer = mnist.predict(holed(pixels, 0.3))
        assert (answer.label, answer.verdict) == ("7", "confident")


def test_declared_noise_is_removed(models, ship):
    noisy = with_noise(ship, 0.15, np.random.default_rng(0))
    told, untold = (models["cifar10"].predict(noisy, known_noise=level) for level in (0.15, 0))
    np.testing.assert_array_equal(told.damaged, untold.damaged)
    assert psnr(ship / 255, told.reconstruction, data_range=1) > psnr(ship / 255, untold.damaged, data_range=1) + 4
    assert told.label == "ship"


def test_repair_keeps_what_was_there_and_beats_biharmonic():
    observed = observed_in(picture := holed())
    repaired = ressdenet.repair(picture)
    np.testing.assert_allclose(255 * repaired.image[observed], CAT[observed], atol=1e-3)
    np.testing.assert_array_equal(repaired.std.all(2), ~observed)
    theirs = inpaint_biharmonic(CAT / 255, ~observed, channel_axis=-1)
    assert psnr(CAT / 255, repaired.image, data_range=1) > psnr(CAT / 255, theirs, data_range=1)


@given(st.integers(1, 140), st.integers(1, 170), st.integers(40, 100), st.sampled_from([0, 0.1]))
def test_tiles_leave_no_seam(models, height, width, tile, noise):
    pixels, observed = CAT[:height, :width], observed_in(holed())[:height, :width]
    tiled, whole = (repair_in_tiles(models["cifar10"].convcnp, pixels, observed, noise, int, n) for n in (tile, 999))
    np.testing.assert_allclose(tiled.image, whole.image, atol=0.5 / 255)
    np.testing.assert_allclose(tiled.std, whole.std, atol=0.5 / 255)


def test_a_grey_picture_stays_grey():
    assert ressdenet.repair(CAT[..., 0], observed_in(holed())).image.shape == (*CAT.shape[:2], 1)


def test_the_command_writes_the_repair_and_its_uncertainty_and_replaces_nothing(tmp_path, capsys):
    holed().save(file := tmp_path / "cat.png")
    out = tmp_path / "new.png"
    assert main(["repair", str(file), "--out", str(out)]) == 0
    np.testing.assert_allclose(Image.open(out), 255 * ressdenet.repair(file).image, atol=0.51)
    assert Image.open(tmp_path / "new.uncertainty.png").size == holed().size
    assert main(["repair", str(file), "--out", str(file)]) == 1
    assert "--overwrite" in capsys.readouterr().err
    assert main(["repair", str(out), "--out", str(tmp_path / "again.png")]) == 1
    assert "no transparent pixel" in capsys.readouterr().err


@pytest.mark.parametrize(("mask", "cause"), [(np.ones((9, 9)), "shape"), (np.zeros(CAT.shape[:2]), "Every pixel")])
def test_repair_names_a_bad_mask(mask, cause):
    with pytest.raises(ressdenet.InputError, match=cause):
        ressdenet.repair(CAT, mask)


def test_the_page_repairs_an_uploads_holes_and_noise_and_offers_its_full_size(open_page, models, ship, tmp_path):
    holed(ship, 0.4).save(small := tmp_path / "ship.png")
    holed().save(large := tmp_path / "cat.png")
    page = open_page(query="model=cifar10")
    type_missing(page, 0)
    page.get_by_role("tab", name="Upload").click()
    page.set_input_files(".drop input", small)
    page.fill("#known_noise input[type=number]", "0.1")
    expect_shown(page, models["cifar10"].predict(small, known_noise=0.1))

    page.set_input_files(".drop input", large)
    expect(page.locator("body")).to_contain_text("cat.png")
    page.get_by_role("button", name="Full size…").click()
    with page.expect_download() as download:
        page.locator("[download='repaired.png']").click()
    expected = ressdenet.repair(large, known_noise=0.1).image
    np.testing.assert_allclose(Image.open(download.value.path()), 255 * expected, atol=1)
