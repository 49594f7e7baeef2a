"""The page's look."""

import gradio as gr

from ressdenet.views.marks import COLOURS

from .templates import static

SHEETS = ("page", "header", "sources", "result", "tabs", "playground", "dialogs", "small")

# Sizes in rem, so that the controls grow with the page on a projector.
THEME = gr.themes.Base(
    primary_hue="slate",
    neutral_hue="slate",
    text_size=gr.themes.Size("0.8rem", "0.8rem", "0.8rem", "0.875rem", "1rem", "1.3rem", "1.6rem"),
    font=["system-ui", "Segoe UI", "Roboto", "Helvetica", "Arial", "sans-serif"],
    font_mono=["ui-monospace", "monospace"],
).set(
    body_background_fill="*neutral_100",
    body_text_color_subdued="*neutral_600",
    body_text_color_subdued_dark="*neutral_400",
    block_background_fill_dark="*neutral_900",
    background_fill_secondary_dark="*neutral_800",
    block_title_text_color="*body_text_color",
    block_title_text_color_dark="*body_text_color",
    slider_color="*neutral_700",
    slider_color_dark="*neutral_200",
)


def page_css() -> str:
    variables = "".join(f"--{meaning}: {colour};" for meaning, colour in COLOURS.items())
    return "\n".join([f":root {{{variables}}}", *(static(f"{name}.css") for name in SHEETS)])
