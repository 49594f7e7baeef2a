"""The playground shows what its texts say, in Python and in Chromium."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

from app.frames import how
from app.frames.frame import draw_frame
from app.frames.scene import Scene
from app.state.lessons import LESSONS
from app.state.playgrounds import playground_of
from app.state.view_state import MOST_ADDED, ViewState
from ressdenet.playground.points import make_outliers, preset_points
from ressdenet.playground.training import ROUNDS, Training
from ressdenet.prediction import NOTABLE_NATS
from ressdenet.settings import Settings
from tests.browsing import open_tab, shared_link, text, wait_for

USUAL = ViewState("mnist", tab="how")
FAR_AWAY = [(2.5 * np.cos(angle), 2.5 * np.sin(angle)) for angle in np.linspace(0, 2 * np.pi, 24, endpoint=False)]


def probed(places, view=USUAL, **switches):
    view = replace(view, **switches)
    while how.needs_training(view):
        how.train_a_round(view)
    training = playground_of(view).training
    network = training.network_after(view.rounds)
    return [training.probe(network, place, Settings()) for place in places]


def answers(*given, **switches):
    return [each.answer for each in probed(*given, **switches)]


def split_share(found):
    return np.mean([each.epistemic > NOTABLE_NATS for each in found])


@pytest.mark.parametrize(("preset", "least"), [("overlap", 0.8), ("moons", 0.97), ("islands", 0.97)])
def test_each_preset_is_learned_and_distance_is_epistemic(preset, least):
    places, labels = preset_points(preset)
    assert np.mean([each.ranking[0] for each in answers(places.tolist(), points=preset)] == labels) > least
    far = answers(FAR_AWAY, points=preset)
    assert {each.verdict for each in far} == {"unfamiliar"}
    assert split_share(far) > 0.8


def test_overlap_is_aleatoric():
    (middle,) = answers([(0, 0)])
    assert (middle.verdict, middle.aleatoric > 5 * middle.epistemic) == ("ambiguous", True)


def test_a_plain_network_is_sure_far_from_the_data_as_its_lesson_says():
    view = LESSONS["8"].view
    assert np.mean([each.verdict == "confident" for each in answers(FAR_AWAY, view)]) > 0.8
    (plain,), (ours,) = (answers([(view.probe_x, view.probe_y)], each) for each in (view, USUAL))
    assert (plain.verdict, plain.epistemic) == ("confident", pytest.approx(0, abs=1e-5))
    assert (ours.verdict, split_share([ours])) == ("unfamiliar", 1)


def test_g_knows_only_the_strangers_that_it_was_shown():
    near, far = (answers([(0, 0)], points="islands", outliers=kind)[0] for kind in ("near", "far"))
    assert (near.verdict, far.strangeness < 0.1) == ("unfamiliar", True)


def test_the_split_is_trained_in():
    unrewarded = answers(FAR_AWAY, reward=False)
    assert {each.verdict for each in unrewarded} == {"unfamiliar"}
    assert split_share(unrewarded) < 0.4


def test_the_drawn_trajectories_are_those_that_the_histogram_counts():
    (far,) = probed([(1.5, 2)])
    np.testing.assert_allclose(far.trajectories[:, 0], [(1.5, 2)] * 64)
    head = playground_of(USUAL).training.network_after(ROUNDS).head
    read = head(torch.from_numpy(far.trajectories[:, -1])).softmax(1)
    np.testing.assert_allclose(read, far.answer.trajectory_probabilities, atol=1e-5)


def test_threads_and_restarts_give_the_same_network_and_leave_the_global_random_state_alone():
    def after_two_rounds(_):
        points = preset_points("moons")
        training = Training(points, make_outliers("near", points.places), True, True)
        for _ in range(3):
            training.advance(2)
        assert training.rounds_done == 2
        return training.probe(training.network_after(2), (0, 2), Settings()).trajectories.tobytes()

    before = torch.get_rng_state()
    with ThreadPoolExecutor(3) as threads:
        assert len(set(threads.map(after_two_rounds, range(3)))) == 1
    assert torch.equal(before, torch.get_rng_state())


def test_presets_are_trained_once_for_everyone():
    assert playground_of(replace(USUAL, lang="zh", probe_x=0, seed=3, rounds=2)) is playground_of(USUAL)


BYTES = st.sampled_from([0, 128, 255]) | st.integers(0, 255)


@given(st.lists(st.tuples(st.sampled_from("ABC"), BYTES, BYTES), max_size=MOST_ADDED), st.sampled_from(["near", "far"]))
def test_any_points_give_a_frame_that_shows_them(catalogue, points, outliers):
    added = "".join(f"{name}{x:02x}{y:02x}" for name, x, y in points)
    how.train_a_round(view := replace(USUAL, points="empty", added=added, outliers=outliers, rounds=1))
    frame = draw_frame(Scene(catalogue, view))
    for name, shown in zip("ABC", frame["how"]["points"], strict=True):
        np.testing.assert_allclose(shown, [(x / 255, y / 255) for each, x, y in points if each == name], atol=1e-3)
    assert (frame["verdict"] == "none") == (len({name for name, *_ in points}) < 2)
    assert "nan" not in str(frame["how"])


def click_at(page, x, y):
    square = page.locator(".plane .surface")
    box = square.bounding_box()
    square.click(position={"x": x * box["width"], "y": y * box["height"]})


def test_own_points_train_and_travel_in_a_link(open_page):
    page = open_page(query="model=mnist")
    open_tab(page, "How it works")
    page.get_by_role("button", name="Empty").click()
    expect(text(page, "verdict")).to_have_text("No classes")
    for name, x in (("+ A", 0.3), ("+ C", 0.7)):
        page.get_by_role("button", name=name).click()
        for y in (0.45, 0.5, 0.55):
            click_at(page, x, y)
    click_at(page, 0.3, 0.5)
    page.get_by_role("button", name="Undo").click()
    page.get_by_role("button", name="Probe").click()
    click_at(page, 0.5, 0.05)
    wait_for(page, points="empty", tool=None)
    expect(text(page, "verdict")).to_have_text("Unfamiliar")
    click_at(page, 0.7, 0.5)
    expect(text(page, "sentence")).to_contain_text("says “C”")

    again = open_page(query=shared_link(page).partition("?")[2])
    expect(text(again, "sentence")).to_have_text(text(page, "sentence").inner_text())
    again.get_by_label("Noise (off is an ODE)").uncheck()
    expect(text(again, "finding")).to_contain_text("only one trajectory")


def test_training_can_be_stepped_played_and_paused(open_page):
    page = open_page(query="tab=how&rounds=0")
    drawing, clock = page.locator(".plane canvas").last, text(page, "round")
    expect(clock).to_have_text("Round 0 of 12")
    untrained = drawing.evaluate("canvas => canvas.toDataURL()")
    page.get_by_role("button", name="Step forward").click()
    expect(clock).to_have_text("Round 1 of 12")
    assert drawing.evaluate("canvas => canvas.toDataURL()") != untrained
    page.locator(".switches .toggle").evaluate("button => { button.click(); button.click(); }")
    page.wait_for_timeout(1200)
    expect(clock).to_have_text("Round 1 of 12")
    page.get_by_role("button", name="Play").click()
    expect(clock).to_have_text("Round 12 of 12")
    expect(page.get_by_role("button", name="Play")).to_be_visible()
