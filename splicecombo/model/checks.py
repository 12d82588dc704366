"""Checks on an opened model. The compiled kernels trust every shape and offset."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from splicecombo.chain.potentials import SHAPES
from splicecombo.context.features import CONTEXT_ROWS
from splicecombo.core.forms import QuadraticForm
from splicecombo.core.words import NO_WORD, WORD, Segments
from splicecombo.local.layout import MAX_FLANK
from splicecombo.model.scorers import ROOM_EDGES, Calibration, Context, LocalScorer

if TYPE_CHECKING:
    from splicecombo.model.model import SiteModel


def check_site_model(part: "SiteModel") -> None:
    """Raise ValueError unless the arrays of one site type fit together."""
    flanks = part.upstream, part.downstream
    _require(min(flanks) >= 0 and max(flanks) <= MAX_FLANK, "flanks")
    _require(0 < part.prior < 1, "prior")
    _check_calibration(part.scorer.calibration)
    for scorer in (part.scorer, *part.fold_scorers.values()):
        if isinstance(scorer, LocalScorer):
            _check_local(scorer, *flanks)
    if (cases := part.cases) is not None:
        count, size = cases.points.shape
        _require(cases.projection.shape == (len(cases.centre), size), "case space")
        columns = cases.labels, cases.source, cases.offset, cases.reverse
        _require(all(column.shape == (count,) for column in columns), "cases")
        _require(np.isin(cases.source, range(len(cases.names))).all(), "case names")


def check_context(context: Context, sites: Mapping[str, "SiteModel"]) -> None:
    """Raise ValueError unless the context stage fits the code that runs it."""
    local = [t for t, part in sites.items() if isinstance(part.scorer, LocalScorer)]
    _require(len(local) == 2 and set(local) == set(context.scorers), "site types")
    _require(tuple(array.shape for array in context.chain) == SHAPES, "chain")
    for scorer in context.scorers.values():
        _check_form(scorer.form, CONTEXT_ROWS)
        _check_calibration(scorer.calibration)
        _require(scorer.blend.shape == (len(ROOM_EDGES) + 1, 2), "blend")


def _check_local(scorer: LocalScorer, upstream: int, downstream: int) -> None:
    features, layout = scorer.features, scorer.features.layout

    def check_segments(segments: Segments, tables: np.ndarray | None = None) -> None:
        first, count, step = segments.astype(np.int64).T
        inside = (first >= -upstream) & (
            first + (count - 1) * step + WORD <= downstream
        )
        _require(np.all((count == 0) | inside & (count > 0) & (step > 0)), "segments")
        if tables is not None:
            _require(tables.shape == (len(first), NO_WORD + 1), "tables")

    for tier in scorer.gate:
        check_segments(tier.segments, tier.tables)
    check_segments(layout.learnt, features.tables)
    check_segments(layout.motifs, layout.motif_tables)
    check_segments(layout.composition)
    _require(len(layout.composition) == 6 and features.exon_side in (0, 1), "layout")
    _require(
        features.coding.shape == features.composition.shape == (NO_WORD + 1,), "tables"
    )
    near = layout.near_rows
    _require(
        0 < near <= len(layout.learnt) and features.gate.shape == (near + 1,), "gate"
    )
    _require(features.typical.shape == (features.size,), "features")
    room = layout.frame_room
    limits = max(upstream - 3, 0), downstream * (upstream >= 3)
    _require(room.shape == (2,) and np.all((room >= 0) & (room <= limits)), "frames")
    _check_form(scorer.form, features.size)


def _check_form(form: QuadraticForm, size: int) -> None:
    _require(
        form.centre.shape == (size,) and form.matrix.shape == (size + 1,) * 2, "SVM"
    )


def _check_calibration(calibration: Calibration) -> None:
    scores = calibration.scores
    matched = scores.ndim == 1 and scores.shape == calibration.log_odds.shape
    _require(
        matched and len(scores) > 1 and np.isfinite(calibration.gc_offset),
        "calibration",
    )


def _require(condition: object, part: str) -> None:
    if not condition:
        raise ValueError(f"bad {part}")
