"""How the page's events are wired: their queues, their errors and their language."""

import html
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

import gradio as gr

from ressdenet import InputError
from ressdenet.views.language import ENGLISH, Language

Labelled = TypeVar("Labelled")

# Gradio's defaults would drop a slider's last value and wash the page out while it waits.
# Values arrive unprocessed because the library checks them, and says what is wrong more clearly.
QUIET: dict[str, Any] = {
    "trigger_mode": "always_last",
    "show_progress": "hidden",
    "preprocess": False,
    "api_visibility": "private",
}
# Each kind of work queues apart, so that no upload, sweep or download stands in front of a slider.
PREDICTING: dict[str, Any] = {"concurrency_id": "predicting", "concurrency_limit": 2}
CHOOSING: dict[str, Any] = {"concurrency_id": "choosing", "concurrency_limit": 2}
RESTING: dict[str, Any] = {"concurrency_id": "resting", "concurrency_limit": 1}
SLOW: dict[str, Any] = {"concurrency_id": "slow", "concurrency_limit": 1}


def as_toast(error: InputError, t: Language = ENGLISH) -> str:
    """Gradio shows a toast as HTML, and a message may quote the visitor."""
    return html.escape(t.message(error), quote=False)


def warn(error: InputError, t: Language) -> None:
    gr.Warning(as_toast(error, t))


class Wiring:
    """Knows the control that holds the visitor's language, and the Gradio components whose words must follow it."""

    def __init__(self, language: gr.HTML) -> None:
        self.language = language
        self.worded: list[tuple[Any, str, str]] = []

    def on(
        self,
        triggers: Sequence[Any],
        handler: Callable[..., Any],
        inputs: Sequence[Any],
        outputs: Any,
        queue: dict[str, Any] = CHOOSING,
    ) -> None:
        """The handler gets the inputs and then the language. Bad input becomes a message, and changes nothing."""

        def reporting(*values: Any) -> Any:
            t = ENGLISH
            try:
                t = Language(values[-1])
                return handler(*values[:-1], t)
            except InputError as error:
                warn(error, t)
                return gr.skip()

        reporting.__name__ = handler.__name__
        listen = triggers[0] if len(triggers) == 1 else partial(gr.on, triggers)  # which takes no custom event
        listen(reporting, [*inputs, self.language], outputs, **QUIET | queue)

    def translated(self, component: Labelled, part: str = "label") -> Labelled:
        self.worded.append((component, part, getattr(component, part)))
        return component

    def follow_the_language(self, words: gr.HTML, for_browser: Callable[[Language], str]) -> None:
        def reword(t: Language) -> list[Any]:
            return [for_browser(t), *(gr.update() | {part: t(english)} for _, part, english in self.worded)]

        self.on([self.language.change], reword, [], [words, *(component for component, *_ in self.worded)])
