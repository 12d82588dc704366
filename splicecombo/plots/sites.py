"""Draw the ranked sites of a few sequences, with the bases round each."""

import logging
from collections.abc import Mapping
from itertools import islice
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from splicecombo.core.sites import SITE_TYPES
from splicecombo.formats.tables import Table
from splicecombo.plots.figures import COLOURS, saved_figure

log = logging.getLogger(__name__)

_MAX_SEQUENCES = 6
_MAX_SPELT = 10
"""Of each type."""
_MAX_DRAWN = 2000
_LINE = 0.17
_NAME_LETTERS = 60


def draw_sites(path: Path, sites: Table, lengths: Mapping[str, int]) -> None:
    """Draw each sequence's sites along it, and spell out the best below."""
    shown = dict(islice(lengths.items(), _MAX_SEQUENCES))
    if len(lengths) > len(shown):
        log.info("Drew the first %d of %d sequences", len(shown), len(lengths))
    tables = [
        sites.select(np.flatnonzero(sites["contig"] == n)[:_MAX_DRAWN]) for n in shown
    ]
    lines = [min(own["rank"].max(initial=3), _MAX_SPELT) + 1 for own in tables]
    heights = [height for count in lines for height in (1.6, _LINE * count)]
    with saved_figure(path, 10, sum(heights) + len(shown) + 0.3) as figure:
        panels = figure.subplots(len(heights), height_ratios=heights).reshape(-1, 2)
        for (track, text), own, count, name in zip(
            panels, tables, lines, shown, strict=True
        ):
            _draw_track(track, own)
            title = f"{name[:_NAME_LETTERS]} ({shown[name]:,} nt)"
            track.set_title(title, loc="left")
            track.set(xlim=(0, shown[name]), xlabel="Bases before the junction")
            _spell(text, own, count)
        keys = [
            Line2D([], [], color=colour, marker="o", linestyle="", label=site_type)
            for site_type, colour in zip(SITE_TYPES, COLOURS, strict=False)
        ]
        figure.legend(handles=keys, loc="outside upper right", ncols=len(keys))


def _draw_track(axes: Axes, sites: Table) -> None:
    has_strength = not np.isnan(sites["strength"]).any()
    heights = sites["strength"] if has_strength else 100 * sites["probability"]
    for site_type, colour in zip(SITE_TYPES, COLOURS, strict=False):
        rows = sites["type"] == site_type
        x, y = sites["offset"][rows], heights[rows]
        axes.vlines(x, 0, y, colour, linewidth=0.8)
        axes.plot(x, y, "o", color=colour, ms=3.5, clip_on=False, in_layout=False)
        for rank, point in enumerate(zip(x[:_MAX_SPELT], y, strict=False), 1):
            axes.annotate(
                _tag(site_type, rank),
                point,
                (0, 4),
                textcoords="offset points",
                ha="center",
                color=colour,
                fontsize=7,
            )
    label = "Strength\n(percentile)" if has_strength else "Probability (%)"
    axes.set(ylim=(0, 115), yticks=(0, 50, 100), ylabel=label)


def _spell(axes: Axes, sites: Table, lines: int) -> None:
    axes.set(xlim=(0, 2), ylim=(lines, 0))
    axes.axis("off")
    for column, (site_type, colour) in enumerate(
        zip(SITE_TYPES, COLOURS, strict=False)
    ):
        texts = [f"{'':4}{'offset':>10}{'strength':>10}{'score':>7}  EXON, intron"]
        for site in islice(sites.select(sites["type"] == site_type), _MAX_SPELT):
            strength = f"{site['strength']:.0f}".replace("nan", "NA")
            texts.append(
                f"{_tag(site_type, site['rank']):4}{site['offset']:>8} {site['strand']}"
                f"{strength:>10}{site['score']:>7.1f}  {site['bases']}"
            )
        for line, text in enumerate(
            texts if texts[1:] else [f"No {site_type} is listed"]
        ):
            shade = colour if line else "0.3"
            axes.text(column, line + 0.7, text, c=shade, family="monospace", size=8)


def _tag(site_type: str, rank: int) -> str:
    return f"{site_type[0].upper()}{rank}"
