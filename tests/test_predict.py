import copy
import math
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import ressdenet


@given(st.floats(0, 1), st.floats(0, 1), st.booleans(), st.integers(1, 9))
def test_any_settings_give_a_well_formed_prediction(model, seven, rate, noise, repair, trajectories):
    p = model.predict(seven, rate, noise, repair=repair, trajectories=trajectories)
    assert p.trajectory_probabilities.shape == (trajectories, 10)
    np.testing.assert_allclose(p.trajectory_probabilities.sum(1), 1, atol=1e-5)
    np.testing.assert_allclose(p.trajectory_probabilities.mean(0), p.probabilities, atol=1e-6)
    assert p.label == model.card.classes[p.probabilities.argmax()]
    assert p.reconstruction.shape == p.reconstruction_std.shape == model.card.shape
    assert 0 <= p.reconstruction.min() <= p.reconstruction.max() <= 1
    assert min(p.aleatoric, p.epistemic) >= 0
    assert p.aleatoric + p.epistemic <= math.log(10) + 1e-5


def test_nothing_is_missing_by_default(model, seven):
    p = model.predict(seven)
    assert p.mask.all()
    np.testing.assert_array_equal(p.reconstruction, p.image)


@pytest.mark.parametrize("repair", [True, False])
def test_with_everything_missing_the_picture_is_irrelevant_and_the_model_not_confident(model, gallery, repair):
    one, other = (model.predict(gallery / f, 1.0, repair=repair) for f in ("mnist-00.png", "cifar10-00.png"))
    np.testing.assert_array_equal(one.probabilities, other.probabilities)
    assert one.verdict != "confident"


def test_no_diffusion_gives_no_spread(mnist, gallery):
    still = copy.deepcopy(mnist)
    still.classifier.sigmas = (0, 0)
    p = still.predict(gallery / "fashion-00.png")
    assert np.ptp(p.trajectory_probabilities, axis=0).max() < 1e-5
    assert p.epistemic < 1e-5
    assert mnist.predict(gallery / "fashion-00.png").epistemic > 1


def test_a_seed_fixes_the_result_even_among_threads(mnist, seven):
    def paths(seed):
        return mnist.predict(seven, 0.9, 0.1, seed=seed, trajectories=8).paths

    alone = [paths(seed) for seed in range(4)]
    with ThreadPoolExecutor(4) as pool:
        np.testing.assert_array_equal(list(pool.map(paths, range(4))), alone)
    assert not np.allclose(alone[0], alone[1])


def test_more_trajectories_keep_the_earlier_ones(mnist, gallery):
    few, many = (mnist.predict(gallery / "fashion-00.png", trajectories=count).paths for count in (5, 12))
    np.testing.assert_allclose(few, many[:5], atol=1e-3)


def test_loading_and_predicting_leave_global_random_state_alone(seven):
    def state():
        return random.getstate(), np.random.get_state()[1].tobytes(), torch.get_rng_state().tolist()

    before = state()
    ressdenet.load("mnist").predict(seven, 0.5, 0.1)
    assert state() == before


def test_an_array_is_used_as_it_is_in_any_memory_layout(mnist):
    array = np.random.default_rng(0).integers(0, 256, (28, 28, 1), np.uint8)[::-1]
    array.flags.writeable = False
    np.testing.assert_allclose(mnist.predict(array).reconstruction * 255, array, atol=1e-4)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"missing_rate": 70}, "missing rate"),
        ({"missing_rate": math.nan}, "missing rate"),
        ({"missing_rate": 10**400}, "missing rate"),
        ({"missing_rate": "0.5"}, "missing rate"),
        ({"noise": -0.1}, "noise"),
        ({"trajectories": 0}, "trajectories"),
        ({"trajectories": 10**9}, "trajectories"),
        ({"trajectories": 2.5}, "trajectories"),
        ({"seed": -1}, "seed"),
        ({"seed": None}, "seed"),
        ({"repair": "no"}, "Repair"),
        ({"mask": np.ones((32, 32), bool)}, "shape"),
        ({"mask": np.full((28, 28), 0.5)}, "only True"),
        ({"image": np.full((28, 28), 200.0)}, "Floats must run from 0 to 1"),
        ({"image": np.full((28, 28), -0.4)}, "Floats must run from 0 to 1"),
        ({"image": np.full((28, 28), math.nan)}, "NaN"),
        ({"image": np.eye(28, dtype=int)}, "white is unclear"),
        ({"image": np.zeros((3, 28, 3), np.uint8)}, "first or last"),
        ({"image": np.zeros((28, 28, 5), np.uint8)}, "shape"),
        ({"image": np.zeros(784, np.uint8)}, "shape"),
        ({"image": torch.zeros(2, 1, 28, 28)}, "predict_many"),
        ({"known_noise": 25}, "known noise"),
        ({"mask": "nowhere.png"}, "The mask: .*No such file"),
        ({"mask": Image.new("L", (28, 28), 128)}, "grey areas"),
        ({"mask": np.full((28, 28), math.nan)}, "only True"),
        ({"mask": [[True] * 28] * 27 + [[True]]}, "shape"),
        ({"crop": (0, 0, 100, 100)}, "crop must be a number from 0 to 1"),
        ({"crop": (0.5, 0, 0.5, 1)}, "beyond its left"),
        ({"crop": "0,0,1,1"}, "four numbers"),
        ({"image": None}, "path"),
        ({"image": "nowhere.png"}, "No such file"),
    ],
)
def test_bad_input_names_its_cause(mnist, seven, arguments, cause):
    with pytest.raises(ValueError, match=cause) as refusal:
        mnist.predict(**{"image": seven} | arguments)
    assert refusal.type is ressdenet.InputError
