"""What every event handler shares."""

import html
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import gradio as gr

from ressdenet import InputError, Model

from .choice import Models

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# Gradio's defaults would drop a slider's last value and wash the page out while it waits.
# Values arrive unprocessed because the library checks them, and says what is wrong more clearly.
QUIET: dict[str, Any] = {
    "trigger_mode": "always_last",
    "show_progress": "hidden",
    "preprocess": False,
    "api_visibility": "private",
}
# Decoding a large upload must not hold up other visitors' sliders, so the two kinds of work queue apart.
PREDICTING: dict[str, Any] = {"concurrency_id": "predicting", "concurrency_limit": 2}
CHOOSING: dict[str, Any] = {"concurrency_id": "choosing", "concurrency_limit": 2}


def as_toast(error: InputError) -> str:
    """Gradio shows a toast as HTML, and a message may quote the visitor."""
    return html.escape(str(error), quote=False)


def reporting_errors(
    handler: Callable[Arguments, Result], title: str = "Cannot use that"
) -> Callable[Arguments, Result]:
    """Bad input becomes a message, and the page keeps what it shows."""

    @wraps(handler)
    def reporting(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Any:
        try:
            return handler(*arguments, **keywords)
        except InputError as error:
            gr.Warning(as_toast(error), title=title)
            return gr.skip()

    return reporting


def model_named(name: object, models: Models) -> Model:
    if not isinstance(name, str) or name not in models:
        raise InputError(f"The model must be one of {', '.join(models)}.")
    return models[name]
