"""Components made of the files in static/."""

import json
from pathlib import Path
from typing import Any

import gradio as gr

from ressdenet.views.language import Language, catalogue

STATIC = Path(__file__).parent / "static"


def static(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


def part(template: str, *scripts: str, value: str = "", **options: Any) -> gr.HTML:
    """The template's words follow the language. Keep props that change out of it, or Gradio would draw it afresh."""
    return gr.HTML(
        value,
        html_template=static(f"{template}.html"),
        js_on_load="\n".join(static(f"{name}.js") for name in ("words", *scripts)),
        apply_default_css=False,
        **options,
    )


def unseen(script: str, value: str = "", **props: Any) -> gr.HTML:
    return gr.HTML(value, html_template="", js_on_load=static(f"{script}.js"), elem_classes="unseen", **props)


def relay(name: str, value: str) -> gr.HTML:
    """Holds what was last asked for by any `<button data-ask=NAME value=...>`, and marks that button as pressed."""
    return unseen("relay", value, relayed=name)


def dictionary(t: Language) -> str:
    return json.dumps({"language": t.code, "phrases": catalogue(t.code)["phrases"]}, ensure_ascii=False)
