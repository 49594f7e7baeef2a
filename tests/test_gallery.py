import pytest


@pytest.fixture
def entries(model, gallery_index):
    return gallery_index[model.card.name]


def test_each_gallery_has_twenty_credited_pictures_and_strangers(entries):
    assert len({entry["file"] for entry in entries}) >= 20
    assert all(entry["credit"] for entry in entries)
    assert sum(entry["stranger"] for entry in entries) >= 4


@pytest.mark.parametrize(("rate", "mistakes_allowed"), [(0, 0), (0.7, 2)])
def test_the_shipped_checkpoints_classify_the_gallery(model, entries, gallery, rate, mistakes_allowed):
    familiar = [entry for entry in entries if not entry["stranger"]]
    mistakes = [entry for entry in familiar if model.predict(gallery / entry["file"], rate).label != entry["label"]]
    assert len(mistakes) <= mistakes_allowed, mistakes


def test_strangers_are_doubted(model, entries, gallery):
    verdicts = [model.predict(gallery / entry["file"]).verdict for entry in entries if entry["stranger"]]
    # The CIFAR-10 gallery keeps strangers that fool the model: they are part of the lesson.
    assert verdicts.count("unfamiliar") >= {"mnist": 6, "svhn": 5, "cifar10": 2}[model.card.name]
