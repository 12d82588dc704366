"""Draw the usage of the sites round one variant, in its REF and its ALT sequence."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from splicecombo.core.regions import merge_spans
from splicecombo.core.sites import SITE_TYPES
from splicecombo.core.transcripts import Span, Transcript
from splicecombo.formats.variants.scores import Allele
from splicecombo.plots.figures import COLOURS, saved_figure

_FAINTEST = 0.005
_LABELLED_CHANGE = 0.05
_MAX_LABELS = 6
_LETTERS = 20
_EXON_COLOUR = "0.9"


class Drawn(NamedTuple):
    """An allele in one gene, and the sites within `reach` of it."""

    allele: Allele
    gene: str
    strand: str
    score: float
    span: Span
    distance: int
    """How far from the span sites count toward the score."""
    reach: int
    is_acceptor: np.ndarray
    base: np.ndarray
    """Each site's exonic base, zero-based."""
    known: np.ndarray
    ref: np.ndarray
    alt: np.ndarray
    transcripts: Sequence[Transcript]


def draw_variant(path: Path, drawn: Drawn | None) -> None:
    """Draw REF above ALT, with the annotated exons shaded; None says so instead."""
    with saved_figure(path, 9, 4.4) as figure:
        if drawn is None:
            figure.text(0.5, 0.5, "No allele was scored", ha="center")
            return
        (start, end), distance = drawn.span, drawn.distance
        low, high = start - drawn.reach, end + drawn.reach
        spans = (exon for each in drawn.transcripts for exon in each.exons)
        exons = merge_spans((s, e) for s, e in spans if s < high and e > low)
        panels = figure.subplots(2, sharex=True)
        for axes, name, usage in zip(panels, ("REF", "ALT"), (drawn.ref, drawn.alt)):  # noqa: B905
            for first, last in exons:
                axes.axvspan(first + 0.5, last + 0.5, color=_EXON_COLOUR, linewidth=0)
            axes.axvspan(start + 0.5, end + 0.5, color=COLOURS[2], alpha=0.4)
            for edge in (start - distance, end + distance):
                axes.axvline(edge + 0.5, color="0.6", linestyle=":", linewidth=0.8)
            _draw_sites(axes, drawn, usage)
            axes.set(ylim=(-0.04, 1.18), yticks=(0, 0.5, 1), ylabel=f"{name} usage")
        panels[0].set_title(_title(drawn), loc="left")
        panels[1].set(xlim=(low, high + 1), xlabel="Position of the exonic base")
        panels[1].xaxis.set_major_locator(MaxNLocator(7, integer=True))
        panels[1].xaxis.set_major_formatter("{x:,.0f}")
        keys = _keys(bool(exons), bool(drawn.known.any()))
        figure.legend(handles=keys, loc="outside lower center", ncols=len(keys))


def _draw_sites(axes: Axes, drawn: Drawn, usage: np.ndarray) -> None:
    x, shown = drawn.base + 1, np.maximum(drawn.ref, drawn.alt) >= _FAINTEST
    for kind, colour in enumerate(COLOURS[:2]):
        rows = (shown | drawn.known) & (drawn.is_acceptor == kind)
        axes.vlines(x[rows], 0, usage[rows], colour, linewidth=1)
        for some, face in ((rows & drawn.known, colour), (rows & ~drawn.known, "w")):
            axes.plot(x[some], usage[some], "o", color=colour, mfc=face, markersize=5)
    change = abs(drawn.alt - drawn.ref)
    for row in np.argsort(-change, kind="stable")[:_MAX_LABELS]:
        if change[row] >= _LABELLED_CHANGE:
            text = f"{usage[row]:.2f}"
            axes.text(x[row], usage[row] + 0.06, text, ha="center", fontsize=8)


def _title(drawn: Drawn) -> str:
    contig, pos, _, ref, alt = drawn.allele
    ref, alt = (a[:_LETTERS] + "..." * (len(a) > _LETTERS) for a in (ref, alt))
    gene = f"{drawn.gene[: 2 * _LETTERS]}, " if drawn.gene else ""
    where = f"{gene}{drawn.strand} strand"
    return f"{contig}:{pos:,} {ref}>{alt} ({where}): score {drawn.score:.3f}"


def _keys(has_exons: bool, has_known: bool) -> list:
    keys: list = [
        Line2D([], [], color=colour, marker="o", mfc="w", ls="", label=site_type)
        for site_type, colour in zip(SITE_TYPES, COLOURS, strict=False)
    ]
    if has_known:
        keys.append(Line2D([], [], color="0.3", marker="o", ls="", label="annotated"))
    if has_exons:
        keys.append(Patch(color=_EXON_COLOUR, label="exon"))
    keys.append(Patch(color=COLOURS[2], alpha=0.4, label="variant"))
    keys.append(Line2D([], [], color="0.6", linestyle=":", label="limits of the score"))
    return keys
