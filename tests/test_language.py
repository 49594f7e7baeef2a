"""The Chinese is complete, and fits its English."""

import pickle
import re
from dataclasses import replace

import pytest

from app.state.view_state import ViewState
from ressdenet import InputError
from ressdenet.pictures.decode import decode_picture
from ressdenet.views import sentences
from ressdenet.views.language import Language, translations
from tests.phrases import all_phrases

CHINESE = Language("zh")
NAMES = {"ConvCNP", "ResSDE-Net", "SDE-Net", "“{label}” · {credit}"}
BAD_SETTINGS = [{"missing": 101}, {"noise": 1}, {"trajectories": 0}, {"seed": -1}, {"diffusion": 11}, {"steps": 0}]


def test_every_phrase_is_translated_and_no_other():
    english, translated = all_phrases() - NAMES, set(translations("zh"))
    assert english - translated == set()
    assert translated - english == set()


def test_translations_keep_their_placeholders():
    for english, chinese in translations("zh").items():
        assert sorted(re.findall(r"\{.+?\}", english)) == sorted(re.findall(r"\{.+?\}", chinese))


def test_the_computed_sentence_and_class_name(models, gallery):
    prediction = models["cifar10"].predict(gallery / "cifar10-01.png")
    assert re.fullmatch(
        r"模型认为是“船”.>99%..64 条轨迹全部一致。", sentences.describe(prediction, CHINESE)["sentence"]
    )
    users_own = replace(
        prediction, card=replace(prediction.card, dataset="mine", classes=("{0}", *"abcdefg", "ship", "z"))
    )
    assert "“ship”" in sentences.describe(users_own, CHINESE)["sentence"]


@pytest.mark.parametrize(
    "cause",
    [*BAD_SETTINGS, {"trajectories": 1024, "steps": 64}, b"", b"words", bytes(31 * 2**20)],
    ids=lambda cause: str(cause[:5] if isinstance(cause, bytes) else cause),
)
def test_errors_that_a_visitor_can_meet(cause):
    with pytest.raises(InputError) as raised:
        decode_picture(cause) if isinstance(cause, bytes) else ViewState("mnist", **cause)
    assert not re.search(r"\b[a-z]{2,}", CHINESE.word(raised.value.phrase))


def test_an_error_keeps_its_values_apart_even_across_processes():
    error = pickle.loads(pickle.dumps(InputError("There is no {name}.", name="{x} 'y'")))
    assert (str(error), error.phrase.template) == ("There is no {x} 'y'.", "There is no {name}.")
    assert str(InputError("A path may hold {braces}.")) == "A path may hold {braces}."
