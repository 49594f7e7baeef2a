"""A prediction as one 16:9 figure. Every part has a fixed place, which spares matplotlib's slow layout pass."""

import io
import textwrap
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.patches import Rectangle
from matplotlib.textpath import text_to_path

from ..patterns import PATTERNS, pattern_mask
from ..phrases import Phrase
from ..prediction import Prediction
from . import marks, painting, sentences
from .language import Language

INCHES, PNG_DPI = (40 / 3, 7.5), 144  # a slide, and 1920 x 1080 pixels
NOTEBOOK_DPI = 80
USUAL_FONT = "DejaVu Sans"
INK, FAINT = "#1e293b", "#64748b"
NAME_ROOM, SENTENCE_ROOM, LINE_ROOM = 84, 730, 890  # in points: left of the bars, right of the verdict, and all across
PERCENT_TICKS = ((0, 0.5, 1), ("0", "50%", "100%"))
STYLE = {
    "font.size": 13,
    "text.parse_math": False,  # a class's name may hold dollar signs
    "text.color": INK,
    "axes.titlesize": 15,
    "axes.titlelocation": "left",
    "axes.titley": 1.0,  # or matplotlib measures every label to place it
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": FAINT,
    "hatch.color": "#4d5c94",
    "svg.hashsalt": "ressdenet",
}
UNDATED: dict[str, dict[str, None]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
_STYLE_IN_USE = threading.Lock()  # matplotlib's settings are global


class Slide(Figure):
    def _repr_png_(self) -> bytes:
        """A notebook shows this, whether or not pyplot is in use."""
        self.savefig(content := io.BytesIO(), format="png", dpi=NOTEBOOK_DPI)
        return content.getvalue()


def render(prediction: Prediction, kind: str, t: Language) -> bytes:
    """The same prediction gives the same bytes."""
    with _styled(prediction, t):
        draw(prediction, t).savefig(content := io.BytesIO(), format=kind, dpi=PNG_DPI, metadata=UNDATED[kind])
    return content.getvalue()


def plot(prediction: Prediction, language: str) -> Figure:
    with _styled(prediction, t := Language(language)):
        return draw(prediction, t)


@contextmanager
def _styled(prediction: Prediction, t: Language) -> Iterator[None]:
    with _STYLE_IN_USE, mpl.rc_context():
        mpl.rcdefaults()
        mpl.rcParams.update(STYLE)  # type: ignore[arg-type]
        mpl.rcParams["font.family"] = _fonts(prediction, t)
        yield


def _fonts(prediction: Prediction, t: Language) -> list[str]:
    """The Chinese font is large, so it loads only for words that the usual one lacks."""
    words = "".join([t("Given"), prediction.card.title, *prediction.card.classes])
    usual = get_font(findfont(USUAL_FONT))
    return [USUAL_FONT] if all(usual.get_char_index(ord(each)) for each in words) else [USUAL_FONT, _chinese_font()]


@cache
def _chinese_font() -> str:
    from noto_cjk_sans_otc import FONT_PATH

    fontManager.addfont(str(FONT_PATH))
    return "Noto Sans CJK SC"


def draw(prediction: Prediction, t: Language) -> Figure:
    figure, texts = Slide(INCHES), sentences.describe(prediction, t)
    figure.text(0.04, 0.935, texts["verdict"], size=26, color=marks.COLOURS[prediction.verdict])
    figure.text(0.205, 0.938, texts["sentence"], size=_size_to_fit([texts["sentence"]], SENTENCE_ROOM, 18))
    _panels(figure, prediction, texts, t)
    _uncertainties(figure, prediction, texts, t)
    _classes(figure.add_axes((0.1, 0.125, 0.195, 0.33)), prediction, t)
    _histograms([figure.add_axes((0.375, bottom, 0.25, 0.155)) for bottom in (0.3, 0.125)], prediction, t)
    _paths(figure.add_axes((0.715, 0.125, 0.25, 0.33)), prediction, t)
    settings = _settings(prediction, t)
    figure.text(0.04, 0.015, settings, size=_size_to_fit([settings], LINE_ROOM, 10), color=FAINT)
    return figure


def _size_to_fit(texts: list[str], room: float, usual: float) -> float:
    widths = (text_to_path.get_text_width_height_descent(text, FontProperties(size=usual), False)[0] for text in texts)
    return usual * room / max(room, *widths)


def _panels(figure: Figure, prediction: Prediction, texts: dict[str, str], t: Language) -> None:
    titles = (t("Given"), t("Damaged"), texts["reconstruction-title"], t("Pixel uncertainty"))
    for number, (title, (name, pixels)) in enumerate(zip(titles, painting.paint(prediction).items(), strict=True)):
        left = 0.04 + 0.172 * number
        axes = figure.add_axes((left, 0.58, 0.15, 0.15 * 16 / 9), title=title)
        axes.imshow(pixels, interpolation="none", zorder=2)
        axes.set_axis_off()
        if name in ("given", "damaged"):
            axes.add_patch(Rectangle((0, 0), 1, 1, transform=axes.transAxes, facecolor="#7585bd", hatch="////", lw=0))
        if name != "deviation":
            figure.text(left, 0.545, texts[f"{name}-note"], size=12, color=FAINT)
    if note := texts["deviation-note"]:
        lines = textwrap.fill(note, 18 * len(note) // marks.width(note))
        axes.text(0.5, 0.5, lines, transform=axes.transAxes, ha="center", va="center", color=FAINT)
        return
    ramp = figure.add_axes((left, 0.563, 0.15, 0.01), yticks=[], frame_on=False)
    ramp.imshow([np.linspace(0, 1, 64)], cmap=painting.STD_RAMP, aspect="auto", extent=(0, 1, 0, 1))
    ramp.set_xticks((0, 0.5, 1), painting.STD_TICKS, size=10, color=FAINT)
    ramp.tick_params(length=0, pad=2)


def _uncertainties(figure: Figure, prediction: Prediction, texts: dict[str, str], t: Language) -> None:
    titles = {"aleatoric": t("Aleatoric"), "epistemic": t("Epistemic"), "strangeness": t("Strangeness")}
    shares = marks.meters(prediction)
    for number, (name, title) in enumerate(titles.items()):
        bottom, colour = 0.8 - 0.1 * number, marks.COLOURS["ambiguous" if name == "aleatoric" else "unfamiliar"]
        figure.text(0.745, bottom + 0.035, title, size=14)
        figure.text(0.965, bottom + 0.035, texts[name], size=12, ha="right")
        for share, fill in ((1, "#e2e8f0"), (shares[name], colour)):
            figure.add_artist(Rectangle((0.745, bottom), 0.22 * share, 0.02, facecolor=fill))
    figure.add_artist(Rectangle((0.745 + 0.22 * shares["threshold"], bottom - 0.005), 0.0015, 0.03, facecolor=INK))


def _classes(axes: Axes, prediction: Prediction, t: Language) -> None:
    bars = marks.bars(prediction, t)
    rows, spread = np.arange(len(bars.classes)), bars.high >= marks.VISIBLE
    axes.barh(rows, bars.mean, color=bars.colours)
    axes.hlines(rows[spread], bars.low[spread], bars.high[spread], INK, linewidth=1.2)
    for row in rows[bars.mean >= marks.VISIBLE]:
        axes.text(
            1.03,
            row,
            sentences.percent(bars.mean[row], prediction.card.calibration.confident_from),
            va="center",
            size=12,
        )
    names = [marks.short_name(prediction, index, t) for index in bars.classes]
    axes.set_yticks(rows, names, size=_size_to_fit(names, NAME_ROOM, 12))
    axes.set_xticks(*PERCENT_TICKS)
    axes.set(title=t("Class probabilities"), xlabel=bars.axis, xlim=(0, 1), ylim=(len(rows) - 0.4, -0.6))


def _histograms(both: list[Axes], prediction: Prediction, t: Language) -> None:
    for axes, index, role in zip(both, prediction.ranking, marks.ROLES, strict=False):
        counts = marks.counts(prediction, index)
        drawn = axes.bar(marks.BIN_CENTRES, counts, 0.92 / marks.BINS, color=marks.COLOURS[role])
        axes.bar_label(drawn, [str(count or "") for count in counts], size=11)
        name = t("class “{name}”", name=marks.short_name(prediction, index, t))
        axes.text(0.5, 0.95, name, transform=axes.transAxes, ha="center", va="top")
        axes.set(xlim=(0, 1), ylim=(0, 1.7 * counts.max()), xticks=[], yticks=[], ylabel=t("count"))
    both[0].set_title(t("Histogram over trajectories"))
    both[1].set_xticks(*PERCENT_TICKS)
    both[1].set_xlabel(t("a trajectory’s probability for the class"))


def _paths(axes: Axes, prediction: Prediction, t: Language) -> None:
    leader = prediction.ranking[0]
    for colour, paths in marks.lines(prediction).items():
        points = np.stack(np.broadcast_arrays(np.linspace(0, 1, paths.shape[1]), paths[..., leader]), -1)
        axes.add_collection(LineCollection(list(points), colors=colour, linewidths=1.1))
    axes.set_yticks(*PERCENT_TICKS)
    axes.set(title=t("Trajectories over time"), xlabel=t("time in the SDE, t"), xticks=(0, 0.5, 1))
    name = marks.short_name(prediction, leader, t, 11)
    axes.set(ylabel=t("probability of “{name}”", name=name), xlim=(0, 1), ylim=(-0.03, 1.03))


def _settings(prediction: Prediction, t: Language) -> str:
    settings = prediction.settings
    return t(
        "ResSDE-Net · model {model} · missing rate {rate} · pattern {pattern} · noise {noise} · "
        "rotation {rotation}° · blur {blur} · {count} trajectories · diffusion × {diffusion} · "
        "{steps} solver steps · seed {seed}",
        model=prediction.card.title,
        rate=f"{100 * settings.missing_rate:g}%",
        pattern=_pattern(prediction, t),
        noise=f"{settings.noise:g}",
        rotation=f"{settings.rotation:g}",
        blur=f"{settings.blur:g}",
        count=settings.trajectories,
        diffusion=f"{settings.diffusion:g}",
        steps=prediction.paths.shape[1] - 1,
        seed=settings.seed,
    )


def _pattern(prediction: Prediction, t: Language) -> str:
    mask = prediction.given_mask
    if mask is None or mask.all():
        return t("None")
    titles = (title for name, title in PATTERNS.items() if np.array_equal(mask, pattern_mask(name, mask.shape)))
    return t.word(next(titles, Phrase("By hand")))
