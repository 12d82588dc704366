"""Draw a region's sites and introns on both strands above its known genes."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from splicecombo.core.introns import Introns
from splicecombo.core.sites import SITE_TYPES, Sites
from splicecombo.core.transcripts import Span, Transcript
from splicecombo.plots.figures import COLOURS, saved_figure

log = logging.getLogger(__name__)

_MAX_LANES = 25
_MAX_LABELS = 60
_LABEL_LETTERS = 30
_LETTERS_ACROSS = 150
_GENE_COLOUR = "0.3"
_INTRON_COLOUR = COLOURS[2]


def draw_region(
    path: Path,
    sites: Sites,
    span: Span,
    transcripts: Sequence[Transcript] | None,
    cutoff: float,
    introns: Introns | None = None,
) -> None:
    """Draw one contig's sites and introns; with transcripts, mark the unannotated."""
    named = len(transcripts or ()) <= _MAX_LABELS
    lanes = _pack(transcripts or (), span, named)
    heights = [1.4, 1.4] + [0.2 + 0.3 * max(len(lanes), 1)] * (transcripts is not None)
    with saved_figure(path, 10, sum(heights) + 1) as figure:
        panels = figure.subplots(len(heights), sharex=True, height_ratios=heights)
        for axes, strand in zip(panels, "+-", strict=False):
            on_strand = sites.select(sites.reverse == (strand == "-"))
            _draw_sites(axes, on_strand, strand, transcripts)
            if introns is not None:
                own = introns.select(introns.reverse == (strand == "-"))
                _draw_introns(axes, own, strand, transcripts)
            axes.axhline(cutoff, color="0.7", linestyle=":", linewidth=0.8)
        if transcripts is not None:
            _draw_genes(panels[-1], lanes, span, named)
        panels[0].set_title(f"{sites.names[0]}:{span[0] + 1:,}-{span[1]:,}", loc="left")
        panels[-1].set(xlim=span, xlabel="Position")
        panels[-1].xaxis.set_major_locator(MaxNLocator(8, integer=True))
        panels[-1].xaxis.set_major_formatter("{x:,.0f}")
        keys = [
            Line2D([], [], color=colour, marker="o", linestyle="", label=site_type)
            for site_type, colour in zip(SITE_TYPES, COLOURS, strict=False)
        ]
        if introns is not None:
            keys.append(Line2D([], [], color=_INTRON_COLOUR, label="intron"))
        if transcripts is not None:
            keys.append(
                Line2D(
                    [], [], c="0.3", marker="o", mfc="w", ls="--", label="not annotated"
                )
            )
        keys.append(Line2D([], [], color="0.7", linestyle=":", label="cut-off"))
        figure.legend(handles=keys, loc="outside upper right", ncols=len(keys))


def _draw_sites(
    axes: Axes, sites: Sites, strand: str, transcripts: Sequence[Transcript] | None
) -> None:
    introns = [i for t in transcripts or () if t.strand == strand for i in t.introns]
    for is_donor, colour in zip((True, False), COLOURS, strict=False):
        rows = sites.is_donor == is_donor
        x, y = sites.offset[rows], sites.probability[rows]
        side = int(is_donor == (strand == "-"))
        known = np.isin(x, [intron[side] for intron in introns]) | (transcripts is None)
        axes.vlines(x, 0, y, colour, linewidth=0.8)
        for kept, face in ((known, colour), (~known, "white")):
            axes.plot(x[kept], y[kept], "o", color=colour, mfc=face, markersize=3.5)
    axes.set(ylim=(0, 1.06), yticks=(0, 0.5, 1), ylabel=f"Probability\n{strand} strand")


def _draw_introns(
    axes: Axes, introns: Introns, strand: str, transcripts: Sequence[Transcript] | None
) -> None:
    """Draw each intron as an arc that is as high as its probability."""
    known = {i for t in transcripts or () if t.strand == strand for i in t.introns}
    spans = zip(introns.start.tolist(), introns.end.tolist(), strict=True)
    styles = ["-" if transcripts is None or span in known else "--" for span in spans]
    angle = np.linspace(0, np.pi, 33)
    across = np.outer(introns.end - introns.start, (1 - np.cos(angle)) / 2)
    heights = np.outer(introns.probability, np.sin(angle))
    arcs = list(np.dstack([introns.start[:, None] + across, heights]))
    axes.add_collection(
        LineCollection(
            arcs, color=_INTRON_COLOUR, linewidth=0.9, linestyle=styles or "-"
        )
    )


def _label(transcript: Transcript) -> str:
    return f"{transcript.name[:_LABEL_LETTERS]} ({transcript.strand})"


def _pack(
    transcripts: Sequence[Transcript], span: Span, named: bool
) -> list[list[Transcript]]:
    """Put each transcript in the first lane where it and its label fit."""
    letter = (span[1] - span[0]) / _LETTERS_ACROSS
    lanes: list[list[Transcript]] = []
    free_from: list[float] = []
    for transcript in transcripts:
        left = max(transcript.exons[0][0], span[0])
        right = max(
            transcript.exons[-1][1], left + named * len(_label(transcript)) * letter
        )
        lane = next((i for i, x in enumerate(free_from) if x <= left), len(lanes))
        if lane == len(lanes):
            lanes.append([])
            free_from.append(0)
        lanes[lane].append(transcript)
        free_from[lane] = right + letter
    if hidden := sum(map(len, lanes[_MAX_LANES:])):
        log.info("Left out %d transcripts that need over %d rows", hidden, _MAX_LANES)
    return lanes[:_MAX_LANES]


def _draw_genes(
    axes: Axes, lanes: list[list[Transcript]], span: Span, named: bool
) -> None:
    """Draw exons as boxes, thicker where they code, joined by thin introns."""
    boxes = []
    for y, lane in enumerate(lanes):
        for transcript in lane:
            exons, (first, last) = transcript.exons, transcript.cds or (0, 0)
            parts = [(exons[0][0], exons[-1][1], 0.015)]
            parts += [(start, end, 0.09) for start, end in exons]
            parts += [(max(start, first), min(end, last), 0.18) for start, end in exons]
            boxes += [
                [(start, y - half), (end, y - half), (end, y + half), (start, y + half)]
                for start, end, half in parts
                if start < end
            ]
            if named:
                left = max(exons[0][0], span[0])
                axes.text(left, y - 0.24, _label(transcript), fontsize=7, clip_on=True)
    axes.add_collection(PolyCollection(boxes, color=_GENE_COLOUR, linewidth=0.2))
    axes.set(ylim=(max(len(lanes), 1) - 0.5, -0.8), yticks=[], ylabel="Known\ngenes")
    axes.spines["left"].set_visible(False)
