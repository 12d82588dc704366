"""Pair the sites of the REF and the ALT sequence, and give each one's usage in both.

Within a kernel, an ALT position counts along the edited sequence, and agrees with the
REF position up to the edit.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicecombo.core.jit import helper, kernel
from splicecombo.variants.neighbourhoods import (
    ALT_END,
    ALT_START,
    EDIT,
    END,
    IS_MINOR,
    KIND,
    POSITION,
    PREFIX_END,
    START,
    SUFFIX_START,
    Neighbourhoods,
)
from splicecombo.variants.strength import Scored, Strengths
from splicecombo.variants.usage import TYPICAL_STRENGTH, WEAKEST, Nearby, usage

_GONE = -(2**62)


class Changes(NamedTuple):
    """The sites near each edit: by edit and type, with the new ones last."""

    edit: NDArray[np.int32]
    is_acceptor: NDArray[np.bool_]
    base: NDArray[np.int64]
    """The site's exonic base, or the one beside it if that is an inserted one."""
    known: NDArray[np.bool_]
    ref: NDArray[np.float64]
    alt: NDArray[np.float64]
    """Its usage; 0 in a sequence that lacks the site."""
    kept: NDArray[np.float64]
    """ALT's usage as a share of REF's, both under the handicap."""


def find_changes(batch: Neighbourhoods, strengths: Strengths) -> Changes:
    """Score a batch. `base` is zero-based on the forward strand of each contig."""
    ref, alt, edits, known = batch.oriented()
    reached = edits[:, : END + 1] + (-batch.reach, batch.reach)
    changed = edits[:, ALT_START:] + (1 - batch.changed, batch.changed)
    before = strengths.within(ref, reached)
    after = strengths.within(alt, changed)

    # Sites of one type are two bases apart or more.
    lengths = edits[:, END] - edits[:, START] + edits[:, ALT_END] - edits[:, ALT_START]
    room = int(lengths.max()) + 2 * batch.reach
    rows = int(lengths.sum()) + 4 * (batch.distance + 2) * len(edits)
    kinds = np.int32, np.bool_, np.int64, np.bool_, *[np.float64] * 3
    changes = Changes._make(np.empty(rows, kind) for kind in kinds)
    nearby = [Nearby.with_room(room, strengths.has_both_types) for _ in range(2)]
    count = _compare(
        edits,
        known,
        np.searchsorted(known[:, EDIT], np.arange(len(edits) + 1)),
        (before, after),
        (batch.distance, batch.changed, batch.reach),
        (*nearby, np.empty(room, np.bool_)),
        changes,
    )
    changes = Changes._make(column[:count] for column in changes)
    return changes._replace(base=batch.on_contig(changes.edit, changes.base))


@helper
def _shift(edit: np.ndarray) -> int:
    return edit[ALT_END] - edit[ALT_START] - edit[END] + edit[START]


@helper
def _follow(position: int, kind: int, edit: np.ndarray) -> tuple[int, bool]:
    """Return a junction's ALT position, and whether its dinucleotide is untouched.

    In a repeat, the junction that keeps its exon as it was has the first claim.
    """
    shift, prefix_end, suffix_start = _shift(edit), edit[PREFIX_END], edit[SUFFIX_START]
    if kind:  # An acceptor is a donor's mirror image.
        position, prefix_end, suffix_start = -position, -suffix_start, -prefix_end
    moved, intact = position, position + 2 <= prefix_end
    if not intact and position >= suffix_start and position + shift + 2 > prefix_end:
        moved, intact = position + shift, True
    elif (not intact and shift and position > min(prefix_end, suffix_start - 1)) or (
        not intact and shift and position >= suffix_start + shift
    ):
        return _GONE, False
    return (shift - moved if kind else moved), intact


@helper
def _base_in_ref(base: int, kind: int, edit: np.ndarray) -> int:
    """Return the REF position of a new site's exonic base."""
    shift, prefix_end, suffix_start = _shift(edit), edit[PREFIX_END], edit[SUFFIX_START]
    if kind:
        return base - shift if base - shift >= suffix_start else min(base, suffix_start)
    return base if base < prefix_end else max(base - shift, prefix_end - 1)


@helper
def _append(sites: Nearby, kind: int, at: int, strength: float, known: bool) -> None:
    row = sites.size[kind]
    sites.position[kind, row], sites.known[kind, row] = at, known
    sites.odds[kind, row] = math.exp(strength)
    sites.size[kind] += 1


@helper
def _take(
    sites: Nearby,
    kind: int,
    scored: Scored,
    span: tuple[int, int],
    shift: int,
    annotated: np.ndarray,
) -> None:
    """Add the candidates in a span, moved by `shift`, that are strong or annotated."""
    position, strength = scored
    for k in range(np.searchsorted(position, span[0]), len(position)):
        if position[k] >= span[1]:
            break
        at, known = position[k] + shift, False
        for row in range(len(annotated)):
            known |= annotated[row, KIND] == kind and annotated[row, POSITION] == at
        if known or strength[k] >= WEAKEST:
            _append(sites, kind, at, strength[k], known)


@helper
def _find(sites: Nearby, kind: int, position: int) -> int:
    for k in range(sites.size[kind]):
        if sites.position[kind, k] == position:
            return k
    return -1


@helper
def _take_minor(sites: Nearby, annotated: np.ndarray) -> None:
    for row in range(len(annotated)):
        kind, at = annotated[row, KIND], annotated[row, POSITION]
        if annotated[row, IS_MINOR] and _find(sites, kind, at) < 0:
            _append(sites, kind, at, TYPICAL_STRENGTH, True)


@helper
def _gather(
    edit: np.ndarray,
    annotated: np.ndarray,
    scored: tuple[tuple[Scored, ...], ...],
    spans: tuple[int, int, int],
    ref: Nearby,
    alt: Nearby,
) -> None:
    """List the sites round an edit in both sequences; `annotated` is carried over."""
    (before, after), (_, changed, reach) = scored, spans
    start, end, shift = edit[START], edit[END], _shift(edit)
    for kind in range(2):
        ref.size[kind] = alt.size[kind] = 0
        _take(ref, kind, before[kind], (start - reach, end + reach), 0, annotated)
    _take_minor(ref, annotated)
    for row in annotated:
        row[POSITION], intact = _follow(row[POSITION], row[KIND], edit)
        row[IS_MINOR] &= intact
    inner = edit[ALT_START] - changed + 1, edit[ALT_END] + changed
    for kind in range(2):
        old = before[kind]
        _take(alt, kind, old, (start - reach, start - changed + 1), 0, annotated)
        _take(alt, kind, after[kind], inner, start - edit[ALT_START], annotated)
        _take(alt, kind, old, (end + changed, end + reach), shift, annotated)
    _take_minor(alt, annotated)


@kernel
def _compare(
    edits: np.ndarray,
    known: np.ndarray,
    first_known: np.ndarray,
    scored: tuple[tuple[Scored, ...], ...],
    spans: tuple[int, int, int],
    work: tuple[Nearby, Nearby, np.ndarray],
    changes: Changes,
) -> int:
    ref, alt, paired = work
    count = 0
    for number in range(len(edits)):
        edit = edits[number]
        annotated = known[first_known[number] : first_known[number + 1]]
        _gather(edit, annotated, scored, spans, ref, alt)
        low, high = edit[START] - spans[0], edit[END] + spans[0]
        for kind in range(2):
            first = count
            paired[: alt.size[kind]] = False
            for k in range(ref.size[kind]):
                base = ref.position[kind, k] + kind - 1
                if not low - 2 <= base < high + 2:
                    continue
                twin = _find(alt, kind, _follow(ref.position[kind, k], kind, edit)[0])
                if twin >= 0:
                    paired[twin] = True
                if low <= base < high:
                    changes.base[count], changes.known[count] = base, ref.known[kind, k]
                    old = usage(ref, kind, k)
                    new = usage(alt, kind, twin) if twin >= 0 else (0.0, 0.0)
                    changes.ref[count], changes.alt[count] = old[0], new[0]
                    changes.kept[count] = new[1] / old[1]
                    count += 1
            for k in range(alt.size[kind]):
                base = alt.position[kind, k] + kind - 1
                if not paired[k] and low <= base < high + _shift(edit):
                    changes.base[count] = _base_in_ref(base, kind, edit)
                    changes.known[count], changes.ref[count] = alt.known[kind, k], 0.0
                    changes.alt[count], changes.kept[count] = usage(alt, kind, k)[0], 1
                    count += 1
            changes.edit[first:count], changes.is_acceptor[first:count] = number, kind
    return count
