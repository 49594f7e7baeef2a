"""A reproduction's scorecards as Markdown, each figure beside the published one."""

from collections.abc import Mapping, Sequence

from ..datasets.known import KNOWN_SETS
from ..evaluation.scorecard_file import BIHARMONIC, Scorecard, series
from ..evaluation.tables import DETECTION, markdown_table
from .published import MISSING_RATES, OUTLIERS, TABLE_2, TABLE_3, TITLES
from .reproduction import UNDER_DAMAGE, Budget, Run

Scorecards = Mapping[Run, Scorecard]

NOT_RUN = "not run"
REPAIRS: dict[bool | str, str] = {True: "ConvCNP", BIHARMONIC: "Biharmonic", False: "None"}
BLOCKS = {"basic24": "Residual, basic", "bottleneck24": "Residual, bottleneck", "plain24": "Plain"}


def as_markdown(scorecards: Scorecards, budget: Budget) -> str:
    steps = f"{budget.steps:,} steps of 128 images" if budget.steps else "the published number of passes"
    images = f"the first {budget.limit:,}" if budget.limit else "all the"
    sizes = "".join(f" --{name} {size}" for name in ("width", "state") if (size := getattr(budget, name)))
    parts = [
        f"Each method trained once (seed {budget.seed}) for {steps}, with `--preset {budget.preset}{sizes}`, "
        f"and was scored on {images} test images. "
        "Percentages; the paper's are in brackets."
    ]
    for dataset, outliers in OUTLIERS.items():
        parts += [f"### Table 2: {_title(dataset)} against {_title(outliers)}", _table_2(scorecards, dataset)]
    parts += ["### Table 3: accuracy by missing rate", _table_3(scorecards)]
    return "\n\n".join([*parts, "### Plain against residual blocks: accuracy", _blocks(scorecards)])


def _table_2(scorecards: Scorecards, dataset: str) -> str:
    rows = [["Method", "Accuracy", *DETECTION.values()]]
    for arch in (*TABLE_2[dataset], "sde-net"):
        measured = None
        if scorecard := scorecards.get(Run(dataset, arch)):
            detection = scorecard["outliers"][0]["scores"]["largest_probability"]
            measured = [_accuracy(scorecard), *(detection[name]["mean"] for name in DETECTION)]
        rows.append([TITLES[arch], *_cells(measured, TABLE_2[dataset].get(arch), 1 + len(DETECTION))])
    return markdown_table(rows)


def _table_3(scorecards: Scorecards) -> str:
    rows = [["Data", "Classifier", "Repair", *map(str, MISSING_RATES)]]
    for dataset, theirs in TABLE_3.items():
        for arch in UNDER_DAMAGE:
            for repair, name in REPAIRS.items():
                scorecard = scorecards.get(Run(dataset, arch))
                ours = scorecard and [row["accuracy"]["mean"] for row in series(scorecard, "missing_rate", repair)[1:]]
                cells = _cells(ours or None, theirs.get((arch, repair)), len(MISSING_RATES))  # type: ignore[arg-type]
                rows.append([_title(dataset), TITLES[arch], name, *cells])
    return markdown_table(rows)


def _blocks(scorecards: Scorecards) -> str:
    rows = [["Blocks", *map(_title, TABLE_3)]]
    for arch, name in BLOCKS.items():
        found = [scorecards.get(Run(dataset, arch)) for dataset in TABLE_3]
        rows.append([name, *(f"{_accuracy(each):.1f}" if each else NOT_RUN for each in found)])
    return markdown_table(rows)


def _cells(ours: Sequence[float] | None, theirs: Sequence[float] | None, count: int) -> list[str]:
    return [
        (f"{ours[column]:.1f}" if ours else NOT_RUN) + (f" ({theirs[column]})" if theirs else "")
        for column in range(count)
    ]


def _accuracy(scorecard: Scorecard) -> float:
    return scorecard["conditions"][0]["accuracy"]["mean"]


def _title(dataset: str) -> str:
    return KNOWN_SETS[dataset].title
