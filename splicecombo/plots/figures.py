"""Figures: their common look, atomic saving, and curves that compare rankings."""

import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from numpy.typing import NDArray

from splicecombo.core.errors import InputError
from splicecombo.formats.output import atomic_path

Floats = NDArray[np.float64]


class Ranking(Protocol):
    """The curves of scored sites, which are computed elsewhere."""

    negatives: float

    @property
    def auroc(self) -> float | None: ...
    @property
    def average_precision(self) -> float | None: ...
    @property
    def holds_probabilities(self) -> bool: ...
    def roc(self) -> tuple[Floats, Floats]: ...
    def precision_recall(self) -> tuple[Floats, Floats]: ...
    def calibration(self, bins: int, least: int) -> tuple[Floats, Floats]: ...


Panels = Mapping[str, Mapping[str, Ranking]]
"""Panel title (such as a site type) -> series name (such as a method) -> ranking."""

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "k", "0.6")

_STYLE = {
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "font.size": 9,
    "legend.frameon": False,
    "svg.hashsalt": "splicecombo",
    "text.parse_math": False,  # A name with dollar signs stays text.
}
# Without dates, equal figures are equal files.
FORMATS: dict[str, dict] = {
    "png": {},
    "pdf": {"CreationDate": None},
    "svg": {"Date": None},
}
_CURVE_STEPS = 2000
# The share of fewer sites than this is mostly noise.
_SITES_A_POINT = 50


def image_format(path: Path) -> str:
    """Return the format that a file's ending names; PNG if it names none."""
    ending = path.suffix.lower().lstrip(".")
    if ending in ("jpg", "jpeg", "gif", "tif", "tiff", "eps", "ps", "html"):
        raise InputError("plots are written as .png, .pdf or .svg", path)
    return ending if ending in FORMATS else "png"


@contextmanager
def saved_figure(
    path: Path, width: float, height: float, fitted: bool = True
) -> Iterator[Figure]:
    """Yield an empty figure, sized in inches, and save it atomically afterwards."""
    format = image_format(path)
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(
            (width, height), dpi=150, layout="constrained" if fitted else None
        )
        yield figure
        with atomic_path(path) as temporary:
            figure.savefig(temporary, format=format, metadata=FORMATS[format])


def plot_roc(path: Path, panels: Panels) -> None:
    """Draw ROC curves; the false positive rate, tiny in a genome, is on a log scale."""

    def draw(axes: Axes, name: str, ranking: Ranking) -> None:
        false_rate, sensitivity = ranking.roc()
        floor = 0.5 / max(ranking.negatives, 1)
        logs, sensitivity = _thinned(
            np.log10(np.maximum(false_rate, floor)), sensitivity
        )
        label = _with_figure(name, "auROC", ranking.auroc)
        # The last step is over candidates that were never called, in no known order.
        (line,) = axes.plot(10 ** logs[:-1], sensitivity[:-1], label=label)
        axes.plot(10 ** logs[-2:], sensitivity[-2:], ":", color=line.get_color())
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter("{x:g}")
        axes.minorticks_off()

    _plot_panels(
        path,
        panels,
        draw,
        "False positive rate",
        "Sensitivity (share of true sites called)",
        "lower right",
    )


def plot_precision_recall(path: Path, panels: Panels) -> None:
    """Draw precision against recall."""

    def draw(axes: Axes, name: str, ranking: Ranking) -> None:
        label = _with_figure(name, "AP", ranking.average_precision)
        recall, precision = _thinned(*ranking.precision_recall())
        axes.step(np.r_[0, recall], np.r_[precision[:1].sum(), precision], label=label)
        axes.set_xlim(0, 1.02)

    _plot_panels(
        path,
        panels,
        draw,
        "Recall (share of true sites called)",
        "Precision (share of calls true)",
        "lower left",
    )


def plot_calibration(path: Path, panels: Panels) -> None:
    """Draw the share of true sites against the stated probability, in bins."""

    def draw(axes: Axes, name: str, ranking: Ranking) -> None:
        axes.plot([0, 1], [0, 1], ":", color="0.6")
        if ranking.holds_probabilities:
            stated, share = ranking.calibration(10, _SITES_A_POINT)
            label = name if len(share) else f"{name}: too few sites"
            axes.plot(stated, share, "o-", label=label)
        else:
            axes.plot([], [], label=f"{name}: scores are not probabilities")

    _plot_panels(
        path, panels, draw, "Stated probability", "Share that is true", "upper left"
    )


def _plot_panels(
    path: Path,
    panels: Panels,
    draw: Callable[[Axes, str, Ranking], None],
    x_label: str,
    y_label: str,
    legend_place: str,
) -> None:
    # Fixed margins spare the second drawing that fitting them takes.
    with saved_figure(path, 4.4 * len(panels), 4, fitted=False) as figure:
        figure.subplots_adjust(0.14 / len(panels), 0.12, 0.98, 0.92, wspace=0.2)
        row = figure.subplots(1, len(panels), squeeze=False)[0]
        for axes, (title, series) in zip(row, panels.items(), strict=True):
            for name, ranking in series.items():
                draw(axes, name, ranking)
            axes.set(title=title, xlabel=x_label, ylabel=y_label, ylim=(0, 1.02))
            axes.grid(color="0.92")
            axes.legend(loc=legend_place)


def _with_figure(name: str, measure: str, value: float | None) -> str:
    return name if value is None else f"{name} ({measure} {value:.4f})"


def _thinned(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Drop the points of a curve that lie too close to the last to be seen."""
    if len(x) <= _CURVE_STEPS:
        return x, y
    cells = np.floor(np.c_[x, y] * _CURVE_STEPS)
    keep = np.r_[True, np.diff(cells, axis=0).any(axis=1)]
    keep[-2:] = True
    return x[keep], y[keep]
