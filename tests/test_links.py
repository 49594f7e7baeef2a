"""A link restores every control, and a bad one falls back."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.frames.scene import Scene
from app.state.catalogue import Catalogue
from app.state.lessons import LESSONS
from app.state.links import as_query
from app.state.reading import preferred_language, read_view
from app.state.view_state import CHOICES, ERASERS, SCORES, TABS, ViewState
from ressdenet import BUNDLED_MODELS

OPENING = ViewState("mnist", "1")
VIEWS = st.builds(
    ViewState,
    model=st.sampled_from(BUNDLED_MODELS),
    picture=st.integers(0, 23).map(str),
    missing=st.floats(0, 100) | st.integers(0, 100),
    noise=st.floats(0, 0.3),
    known_noise=st.floats(0, 0.3),
    repair=st.booleans(),
    trajectories=st.integers(1, 256),
    seed=st.integers(0, 2**32 - 1),
    diffusion=st.floats(0, 10),
    steps=st.none() | st.integers(1, 64),
    strangers=st.text(max_size=5),
    score=st.sampled_from(SCORES),
    threshold=st.none() | st.floats(0, 1),
    own=st.none(),
    taught=st.just(""),
    pattern=st.sampled_from(ERASERS),
    erased=st.just("") | st.binary(min_size=128, max_size=128).map(bytes.hex),
    tab=st.sampled_from(TABS),
    rotation=st.floats(-180, 180),
    blur=st.floats(0, 5),
    **{name: st.sampled_from(list(CHOICES[name])) for name in ("over", "points", "outliers", "tool")},
    added=st.from_regex("([ABC][0-9a-f]{4}){0,9}", fullmatch=True),
    sde=st.booleans(),
    reward=st.booleans(),
    rounds=st.integers(0, 12),
    probe_x=st.floats(-3, 3),
    probe_y=st.floats(-3, 3),
    lesson=st.sampled_from(["", *LESSONS]),
    lang=st.sampled_from(["en", "zh"]),
)


@pytest.fixture(scope="module")
def opens_on_svhn(catalogue):
    return Catalogue(catalogue.offers, "svhn")


def opened(query, catalogue, language="en"):
    view, notices = read_view({"link": query}, catalogue, language)
    return view, [notice.values["names"] for notice in notices]


@settings(max_examples=200)
@given(VIEWS)
def test_a_link_restores_exactly_on_a_server_that_opens_otherwise(opens_on_svhn, view):
    assert opened(as_query(view), opens_on_svhn, "zh") == (view, [])


def test_only_a_bare_address_opens_on_the_example_with_spread_trajectories(catalogue):
    view, _ = opened("lang=zh", catalogue)
    p = Scene(catalogue, view).predict()
    assert (p.label, view.missing, np.ptp(p.trajectory_probabilities[:, 3]) > 0.15) == ("3", 70, True)
    assert opened("model=mnist&lang=en", catalogue) == (OPENING, [])


def test_a_lessons_link_is_short_and_needs_only_its_number(catalogue):
    view = replace(LESSONS["6"].view, lesson="6")
    assert as_query(view) == "lesson=6&model=cifar10&lang=en"
    assert opened("lesson=6", catalogue) == (view, [])


@pytest.mark.parametrize(
    "bad",
    [
        *("missing=101", "missing=nan", "missing=", "noise=1", "repair=maybe", "trajectories=1.5", "steps=0"),
        *("diffusion=-1", "picture=24", "picture=-1", "picture=test-3", "picture=../x", "model=<b>", "lesson=10"),
        *("rotation=181", "blur=-1", "over=seed", "points=x", "added=A00", "sde=2", "rounds=13", "probe_x=4"),
        *("pattern=star", "erased=ff", "tab=x", "lang=fr", f"trajectories={'9' * 5000}"),
    ],
)
def test_a_bad_parameter_is_named_and_the_rest_kept(catalogue, bad):
    assert opened(f"{bad}&seed=5&utm_source=mail&__theme=dark", catalogue) == (
        replace(OPENING, seed=5),
        [bad.split("=")[0]],
    )


def test_too_much_work_for_one_frame_is_refused(catalogue):
    assert opened("trajectories=1024&steps=64", catalogue) == (replace(OPENING, trajectories=1024), ["steps"])


@pytest.mark.parametrize(
    ("header", "code"), [("zh-CN,zh;q=0.9,en;q=0.8", "zh"), ("de,en;q=0.7,zh;q=0.3", "en"), ("", "en")]
)
def test_without_a_link_the_browsers_language_counts(header, code):
    assert preferred_language(header) == code


def test_a_link_to_the_tab_play_opens_animate(catalogue):
    assert opened("tab=play", catalogue) == (replace(OPENING, tab="animate"), [])


@pytest.mark.parametrize(
    ("typed", "shown", "notices"),
    [
        ({"missing": 150}, {"missing": 100}, 1),
        ({"noise": -1, "seed": 10**400}, {"noise": 0, "seed": 2**32 - 1}, 2),
        ({"trajectories": 2000, "steps": 20}, {"trajectories": 1024, "steps": 16}, 2),
        ({"trajectories": 12.4, "missing": 33.5}, {"trajectories": 12, "missing": 33.5}, 0),
    ],
)
def test_a_typed_number_becomes_the_nearest_that_is_allowed(catalogue, typed, shown, notices):
    view, said = read_view(typed, catalogue)
    assert (view, len(said)) == (replace(OPENING, **shown), notices)
