"""A link restores every control, and a bad one falls back."""

from dataclasses import replace
from urllib.parse import parse_qsl

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.gallery import Shelf
from app.lessons import LESSONS
from app.links import as_query, from_query
from app.restoring import preferred_language
from app.setup import ERASERS, TABS, Setup
from ressdenet import BUNDLED_MODELS

OPENING = Setup("mnist", "1")
SETUPS = st.builds(
    Setup,
    model=st.sampled_from(BUNDLED_MODELS),
    picture=st.integers(0, 23).map(str),
    missing=st.floats(0, 100) | st.integers(0, 100),
    noise=st.floats(0, 0.3),
    repair=st.booleans(),
    trajectories=st.integers(1, 256),
    seed=st.integers(0, 2**32 - 1),
    diffusion=st.floats(0, 10),
    steps=st.integers(1, 64),
    pattern=st.sampled_from(ERASERS),
    erased=st.just("") | st.binary(min_size=128, max_size=128).map(bytes.hex),
    tab=st.sampled_from(TABS),
    lesson=st.sampled_from(["", *LESSONS]),
    lang=st.sampled_from(["en", "zh"]),
)


@pytest.fixture(scope="module")
def shelf(models):
    return Shelf(models, {})


def opened(query, shelf, opening="mnist", language="en"):
    return from_query(dict(parse_qsl(query, keep_blank_values=True)), shelf, opening, language)


@settings(max_examples=200)
@given(SETUPS)
def test_a_link_restores_exactly_on_a_server_that_opens_otherwise(shelf, setup):
    assert opened(as_query(setup, shelf), shelf, "svhn", "zh") == (setup, [])


def test_a_lessons_link_is_short_and_needs_only_its_number(shelf):
    setup = replace(LESSONS["6"].setup, lesson="6")
    assert as_query(setup, shelf) == "lesson=6&model=cifar10&lang=en"
    assert opened("lesson=6", shelf) == (setup, [])


@pytest.mark.parametrize(
    "bad",
    [
        *("missing=101", "missing=nan", "missing=", "noise=1", "repair=maybe", "trajectories=1.5", "steps=0"),
        *("diffusion=-1", "picture=24", "picture=-1", "picture=test-3", "picture=../x", "model=<b>", "lesson=7"),
        *("pattern=star", "erased=ff", "tab=x", "lang=fr", f"trajectories={'9' * 5000}"),
    ],
)
def test_a_bad_parameter_is_named_and_the_rest_kept(shelf, bad):
    assert opened(f"{bad}&seed=5&utm_source=mail&__theme=dark", shelf) == (
        replace(OPENING, seed=5),
        [bad.split("=")[0]],
    )


def test_too_much_work_for_one_frame_is_refused(shelf):
    assert opened("trajectories=1024&steps=64", shelf) == (replace(OPENING, trajectories=1024), ["steps"])


@pytest.mark.parametrize(
    ("header", "code"), [("zh-CN,zh;q=0.9,en;q=0.8", "zh"), ("de,en;q=0.7,zh;q=0.3", "en"), ("", "en")]
)
def test_without_a_link_the_browsers_language_counts(header, code):
    assert preferred_language(header) == code
