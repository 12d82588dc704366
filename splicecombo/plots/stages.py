"""Plots of what the stages see and learn: logos, variance, weights and clusters."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.patches import PathPatch
from matplotlib.textpath import TextPath
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Affine2D
from scipy.special import entr

from splicecombo.core.dna import LETTERS, UNKNOWN, Codes
from splicecombo.core.sites import ACCEPTOR, DONOR
from splicecombo.core.windows import Windows
from splicecombo.plots.figures import COLOURS, saved_figure
from splicecombo.stages.cbr import CaseBasedReasoner
from splicecombo.stages.pca import ScaledPCA

# Bases shown before and after the junction.
_LOGO_REACH = {DONOR: (10, 20), ACCEPTOR: (24, 6)}
_BASE_COLOURS = (COLOURS[2], COLOURS[0], COLOURS[4], COLOURS[1])


def letter_heights(codes: Codes, weights: np.ndarray) -> np.ndarray:
    """Return (width, 4) bits: each base's share of its column's information."""
    counts = np.stack([weights @ (codes == base) for base in range(UNKNOWN)], axis=1)
    totals = counts.sum(axis=1, keepdims=True)
    shares = counts / np.where(totals, totals, 1)
    return shares * (2 - entr(shares).sum(axis=1, keepdims=True) / np.log(2))


def plot_logos(path: Path, windows: Mapping[str, Windows]) -> None:
    """Draw sequence logos of the true and the false sites near the junction."""
    with saved_figure(path, 5.5 * len(windows), 4.2) as figure:
        grid = figure.subplots(2, len(windows), squeeze=False)
        for column, (site_type, part) in zip(grid.T, windows.items(), strict=True):
            before, after = _LOGO_REACH[site_type]
            start = max(part.junction - before, 0)
            codes = part.codes[:, start : part.junction + after]
            for axes, label in zip(column, (True, False), strict=True):
                rows = part.labels == label
                heights = letter_heights(codes[rows], part.weights[rows])
                _draw_logo(axes, heights, part.junction - start)
                axes.set_title(f"{label} {site_type}s ({rows.sum():,} windows)")
            column[-1].set_xlabel("Position from the junction")


def plot_variance(path: Path, fitted: Mapping[str, ScaledPCA]) -> None:
    """Draw each kept component's share of the variance, and the running total."""
    if None in fitted.values():
        return _draw_absence(path, "PCA")
    with saved_figure(path, 4.4 * len(fitted), 5) as figure:
        grid = figure.subplots(2, len(fitted), sharex="col", squeeze=False)
        for (each, total), (site_type, pca) in zip(grid.T, fitted.items(), strict=True):
            shares = 100 * pca.explained_variance_ratio_
            numbers = np.arange(1, len(shares) + 1)
            each.bar(numbers, shares)
            each.set(title=f"{site_type.capitalize()}s", ylabel="Variance (%)")
            total.plot(numbers, shares.cumsum(), marker=".")
            total.set(ylabel="Running total (%)", ylim=(0, 102))
            total.set_xlabel("Component" if pca.rotate else "Feature (no PCA)")
            total.xaxis.set_major_locator(MaxNLocator(integer=True))


def plot_cbr(path: Path, fitted: Mapping[str, CaseBasedReasoner]) -> None:
    """Draw E(v) by step, the feature weights, and the sizes of the clusters."""
    if None in fitted.values():
        return _draw_absence(path, "CBR")
    with saved_figure(path, 11, 3.2 * len(fitted)) as figure:
        grid = figure.subplots(len(fitted), 3, squeeze=False)
        for row, (site_type, cbr) in zip(grid, fitted.items(), strict=True):
            descent, weights, clusters = row
            name = f"{site_type.capitalize()}s"
            descent.plot(cbr.errors_, marker="." if len(cbr.errors_) < 30 else "")
            descent.set(title=f"{name}: gradient descent", xlabel="Step", ylabel="E(v)")
            descent.ticklabel_format(axis="y", useOffset=False)
            weights.bar(np.arange(1, len(cbr.weights_) + 1), cbr.weights_)
            weights.set(title="Feature weights", xlabel="Component", ylim=(0, 1.02))
            for axes in (descent, weights):
                axes.xaxis.set_major_locator(MaxNLocator(integer=True))
            _draw_cluster_sizes(clusters, np.bincount(cbr.clusters_))
            kept = f"{len(cbr.retained_):,} of {len(cbr.clusters_):,} cases retained"
            clusters.set_title(kept)


def _draw_absence(path: Path, stage: str) -> None:
    with saved_figure(path, 4.4, 1) as figure:
        text = f"This method has no {stage} stage, so there is nothing to plot."
        figure.text(0.5, 0.5, text, ha="center", va="center")


def _draw_cluster_sizes(axes: Axes, sizes: np.ndarray) -> None:
    """Count clusters in bins of 1, 2, 3-4, 5-8 and so on."""
    counts = np.bincount(np.ceil(np.log2(sizes)).astype(int), minlength=3)
    names = [
        f"{2 ** (power - 1) + 1}-{2**power}" if power > 1 else str(2**power)
        for power in range(len(counts))
    ]
    bars = axes.bar(range(len(counts)), counts, tick_label=names)
    axes.bar_label(bars, [f"{n:,}" if n else "" for n in counts])
    axes.set(xlabel="Cases in a cluster", ylabel="Clusters", yscale="log")
    axes.set_ylim(0.5, 4 * float(counts.max()))
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.yaxis.set_minor_formatter("")
    axes.tick_params("x", labelrotation=45 if len(counts) > 6 else 0)


def _draw_logo(axes: Axes, heights: np.ndarray, junction: int) -> None:
    font = FontProperties(family="DejaVu Sans", weight="bold")
    glyphs = [
        TextPath((0, 0), letter, size=1, prop=font) for letter in LETTERS[:UNKNOWN]
    ]
    boxes = [glyph.get_extents() for glyph in glyphs]
    for column, bits in enumerate(heights):
        bottom = 0.0
        for base in np.argsort(bits):
            box = boxes[base]
            place = (
                Affine2D()
                .translate(-box.x0, -box.y0)
                .scale(0.92 / box.width, bits[base] / box.height)
                .translate(column - 0.46, bottom)
            )
            outline = place.transform_path(glyphs[base])
            axes.add_artist(PathPatch(outline, color=_BASE_COLOURS[base], linewidth=0))
            bottom += bits[base]
    # As is usual, positions run from -1 to +1 with no zero.
    positions = np.arange(len(heights)) - junction
    positions[junction:] += 1
    marked = np.flatnonzero((positions % 5 == 0) | (positions == 1))
    axes.set_xticks(marked, [f"{position:+}" for position in positions[marked]])
    axes.axvline(junction - 0.5, color="0.6", linestyle=":")
    axes.set(xlim=(-0.5, len(heights) - 0.5), ylim=(0, 2), ylabel="Bits")
