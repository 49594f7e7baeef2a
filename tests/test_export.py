"""Slides and sheets, from Python and the command line."""

import csv
import json
import pickle
import shutil
import subprocess
import sys
import warnings
from dataclasses import replace

import numpy as np
import pytest
from matplotlib.text import Text
from PIL import Image

import ressdenet
from ressdenet.cli import main
from ressdenet.views import marks, sentences, slide
from ressdenet.views.drawing_process import DrawingProcess
from ressdenet.views.export import as_bytes
from ressdenet.views.language import ENGLISH

AWKWARD = ("=1+1", "+cmd", '-a,"b"', "@x\ny", "$\\frac$", "青蛙", "<b>", "{0}", "8", "9")


@pytest.fixture(scope="module")
def boot(mnist, gallery):
    return mnist.predict(gallery / "fashion-00.png", 0.3, trajectories=20)


@pytest.fixture(scope="module")
def awkward(boot):
    return replace(boot, card=replace(boot.card, classes=AWKWARD, dataset=""))


def test_the_slide_shows_the_predictions_words_pixels_and_counts(boot):
    figure = slide.draw(boot, ENGLISH)
    assert sentences.describe(boot)["sentence"] in [text.get_text() for text in figure.findobj(Text)]
    by_title = {axes.get_title(): axes for axes in figure.axes}
    np.testing.assert_array_equal(by_title["Damaged"].images[0].get_array()[..., 3] == 255, boot.mask)
    np.testing.assert_allclose([bar.get_width() for bar in by_title["Class probabilities"].patches], boot.probabilities)
    heights = [bar.get_height() for bar in by_title["Histogram over trajectories"].patches]
    assert heights == marks.counts(boot, boot.ranking[0]).tolist()


@pytest.mark.parametrize(("name", "start"), [("a.PNG", b"\x89PNG"), ("a.svg", b"<?xml"), ("a.pdf", b"%PDF")])
def test_every_kind_has_glyphs_for_chinese_and_takes_any_class_name(awkward, tmp_path, name, start):
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "Glyph")
        ressdenet.export(awkward, tmp_path / name, language="zh")
    assert (tmp_path / name).read_bytes().startswith(start)


def test_the_sheet_holds_every_step_and_no_formula(awkward, tmp_path):
    ressdenet.export(awkward, path := tmp_path / "a.csv")
    with path.open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    assert header == ["trajectory", "step", "time", *(f"p({name})" for name in AWKWARD)]
    table = np.array(rows, float).reshape(20, 7, 13)
    np.testing.assert_allclose(table[..., 3:], awkward.paths, atol=1e-6)
    assert table[19, 3, :3].tolist() == [20, 3, 0.5]


def test_the_command_writes_the_librarys_slide_for_each_picture(mnist, seven, gallery, tmp_path):
    options = ["--pattern", "half", "--diffusion", "3", "--solver-steps", "4", "--figure", str(tmp_path / "s.png")]
    assert main(["predict", str(gallery / "mnist-01.png"), str(seven), *options, "--csv", str(tmp_path / "s.csv")]) == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["s-1.csv", "s-1.png", "s-2.csv", "s-2.png"]
    half = ressdenet.pattern_mask("half", (28, 28))
    _, expected = mnist.predict_many([gallery / "mnist-01.png", seven], half, diffusion=3, solver_steps=4)
    ressdenet.export(expected, tmp_path / "expected.png")
    assert (tmp_path / "s-2.png").read_bytes() == (tmp_path / "expected.png").read_bytes()
    assert Image.open(tmp_path / "s-2.png").size == (1920, 1080)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--figure 7.png", "already exists"),
        ("--figure a.jpg", "must end in .png"),
        ("--csv a.csv --sweep", "cannot go with --sweep"),
    ],
)
def test_the_command_refuses_before_it_writes(seven, tmp_path, monkeypatch, capsys, options, cause):
    monkeypatch.chdir(tmp_path)
    shutil.copy(seven, "7.png")
    assert main(["predict", *options.split(), "7.png"]) == 1
    assert cause in capsys.readouterr().err
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [seven.read_bytes()]


def test_the_command_sweeps(mnist, seven, capsys):
    assert main(["predict", str(seven), "--sweep", "--seed", "2", "--json"]) == 0
    answers = {each["missing_rate"]: each for each in map(json.loads, capsys.readouterr().out.splitlines())}
    assert (min(answers), max(answers)) == (0, 1)
    assert answers[0.9] == {"file": str(seven), **mnist.predict(seven, 0.9, seed=2).to_dict()}


def slide_texts(prediction):
    return [text.get_text().replace("\n", " ") for text in slide.draw(prediction, ENGLISH).findobj(Text)]


def test_the_slide_names_the_pattern_and_explains_a_missing_deviation(mnist, seven):
    masks = {"None": None, "Half": ressdenet.pattern_mask("half", (28, 28)), "By hand": np.eye(28, dtype=bool)}
    for name, mask in masks.items():
        texts = slide_texts(mnist.predict(seven, mask=mask, repair=False, trajectories=2))
        assert any(f"pattern {name} ·" in text for text in texts)
        assert "None: without repair, no pixel is estimated." in texts


@pytest.mark.parametrize("name", ["WWWWWWWWWWWWWWWWWWWWWWWWWWWWWW {}", "{} Rhododendron ponticum, seen from above"])
def test_long_class_names_keep_both_ends_and_stay_on_the_slide(boot, name):
    figure = slide.draw(replace(boot, card=replace(boot.card, classes=tuple(map(name.format, range(10))))), ENGLISH)
    figure.draw_without_rendering()
    labels = next(axes for axes in figure.axes if axes.get_title() == "Class probabilities").get_yticklabels()
    assert len({label.get_text() for label in labels}) == 10
    for text in (*labels, *figure.texts):
        assert 0 <= text.get_window_extent().x0 <= text.get_window_extent().x1 <= figure.bbox.width


def test_a_chinese_sheet_has_chinese_headings(models, gallery, tmp_path):
    ressdenet.export(models["cifar10"].predict(gallery / "cifar10-01.png"), tmp_path / "a.csv", language="zh")
    assert (tmp_path / "a.csv").read_text("utf-8-sig").startswith('"轨迹","步","时间","p(飞机)"')


def test_an_english_slide_needs_neither_pytorch_nor_the_chinese_font(boot):
    script = (
        "import pickle, sys; from ressdenet.views.export import as_bytes; "
        "as_bytes(pickle.load(sys.stdin.buffer), 'png', 'en'); print({'torch', 'noto_cjk_sans_otc'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], input=pickle.dumps(boot)).strip() == b"set()"


def test_the_drawing_process_starts_again_after_a_crash(boot):
    drawing = DrawingProcess()
    (crashed := drawing.start()).kill()
    crashed.wait()
    assert drawing.as_bytes(boot, "csv", "en") == as_bytes(boot, "csv", "en")
    drawing.start().communicate()  # which closes its input
    assert drawing._process.returncode == 0
