"""Components made of the files in static/."""

from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

import gradio as gr

Component = TypeVar("Component")

STATIC = Path(__file__).parent.parent / "static"
PLOTLY_ROUTE = f"plotly-{version('plotly')}.min.js"


def static(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


class Templates:
    """Makes the page's components, and remembers which of Gradio's own the scripts must update."""

    def __init__(self, edition: str) -> None:
        self.main = f'import(new URL("page/{edition}/main.js", document.baseURI))'
        self.updated: dict[Any, dict[str, Any]] = {}

    def html(self, name: str, **props: Any) -> gr.HTML:
        """NAME.html, whose words follow the language. main.js gives it its behaviour."""
        mount = f'{self.main}.then((main) => main.mount("{name}", element, props, trigger))'
        return gr.HTML(html_template=static(f"{name}.html"), js_on_load=mount, apply_default_css=False, **props)

    def follows(
        self, component: Component, worded: str = "label", control: str | None = None, **more: Any
    ) -> Component:
        """Its `worded` property follows the language, and a `control` shows the view state's field of that name."""
        self.updated[component] = {"words": {worded: getattr(component, worded)}, "control": control, **more}
        return component
