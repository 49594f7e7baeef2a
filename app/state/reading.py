"""From what a browser sends to a view state that this server can show."""

from dataclasses import replace
from typing import Any

from ressdenet import InputError
from ressdenet.phrases import Phrase
from ressdenet.views.language import LANGUAGES

from .catalogue import Catalogue
from .lessons import LESSONS
from .limits import within_limits
from .links import from_query, starting_point
from .view_state import CONTROL_TYPES, OWN_PICTURES, TAUGHT, OwnPicture, ViewState, checked_choice

# For an address that names nothing. A link that names something departs from `starting_point`, which never changes.
OPENING: dict[str, object] = {"model": "mnist", "picture": "16", "seed": 18}


def read_view(sent: object, catalogue: Catalogue, language: str = "en") -> tuple[ViewState, list[Phrase]]:
    """The view state, and notices of what had to change.

    `sent` holds any of its fields, and may hold a `link` for more. The rest are the lesson's, or the usual ones.
    """
    if not isinstance(sent, dict):
        raise InputError("The request is damaged: reload the page.")
    typed, notices = within_limits({name: value for name, value in sent.items() if name in CONTROL_TYPES})
    values = from_query(str(sent.get("link", ""))) | typed
    if values.keys() <= {"lang"} and catalogue.opening_model == OPENING["model"]:
        values = OPENING | values
    view, refused = _filled_in(values, catalogue, language)
    if refused:
        notices.append(Phrase("This link’s {names} cannot be used, so the usual is shown.", names=", ".join(refused)))
    if view.model == TAUGHT:
        view = replace(view, taught=sent.get("taught") or "")
    if view.picture in OWN_PICTURES and (own := sent.get("own")) is not None:
        try:
            view = replace(view, own=OwnPicture(**own))
        except TypeError as error:
            raise InputError("The request is damaged: reload the page.") from error
    return view, notices


def _filled_in(values: dict[str, Any], catalogue: Catalogue, language: str) -> tuple[ViewState, list[str]]:
    """With the names of the values that it had to do without."""
    lesson = values["lesson"] if values.get("lesson") in list(LESSONS) else ""
    model = LESSONS[lesson].view.model if lesson else catalogue.opening_model
    model = values["model"] if values.get("model") in [*catalogue.models, TAUGHT] else model
    view, refused = replace(starting_point(model, lesson), lang=language), []
    for name in (name for name in CONTROL_TYPES if name in values):
        value = values[name]
        try:
            if name == "model":
                checked_choice(name, value, [model])
            if name == "picture" and value not in OWN_PICTURES:
                value = catalogue.offer(model).tiles.checked_name(value)
            if repr(value) != repr(getattr(view, name)):  # each change has the whole view checked again
                view = replace(view, **{name: value})
        except InputError:
            refused.append(name)
    return view, refused


def preferred_language(accepted: str) -> str:
    """From a header such as "zh-CN,zh;q=0.9,en;q=0.8", which browsers send with the favourite first."""
    codes = (entry.strip().lower()[:2] for entry in accepted.split(","))
    return next((code for code in codes if code in LANGUAGES), LANGUAGES[0])
