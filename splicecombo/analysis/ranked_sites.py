"""Rank the plausible sites of a pasted exon or gene.

A scan's probabilities assume a random piece of genome, where nearly every GT is false.
Here each candidate is judged by its own flanks, and against the others of its sequence.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from splicecombo.core.dna import Codes, Contig, decode
from splicecombo.core.errors import InputError
from splicecombo.core.forms import sigmoid
from splicecombo.core.sites import ACCEPTOR, DONOR, MOTIF_TYPES, MOTIFS
from splicecombo.core.strand import Strand
from splicecombo.core.tables import named
from splicecombo.formats.output import check_files
from splicecombo.formats.tables import Table
from splicecombo.local.scorer import SHORTEST_FLANK, LocalScorer
from splicecombo.model.model import Model
from splicecombo.scan.batches import Batch, cut_pieces, pack_batches
from splicecombo.scan.strand import score_strand

STRANDS = {"+": (False,), "-": (True,), "both": (False, True)}

_SHOWN = {DONOR: (6, 12), ACCEPTOR: (20, 6)}
"""The bases shown before and after a junction."""
_BLOCK = 8192
# Chosen on internal exons of the training regions of Arabidopsis, fly and human.
_SIGNAL_SHARE = 0.3
_LEAST_SCORE, _RIVALRY = -2.1, 0.3
_STRONG = 50
"""From this strength up, a site is listed whatever lies round it."""


@dataclass(frozen=True, repr=False)
class RankedSites(Table):
    """Sites by sequence, and from the best down."""

    lengths: dict[str, int] = field(kw_only=True)
    """Of every sequence, with sites or without."""

    def draw(self, path: Path | str) -> None:
        """Draw the sites of the first few sequences, as PNG, PDF or SVG."""
        from splicecombo.plots.sites import draw_sites

        check_files([Path(path)], self.inputs)
        draw_sites(Path(path), self, self.lengths)


def rank_sites(
    model: Model, contigs: Iterable[Contig], strand: str = "+", every: bool = False
) -> RankedSites:
    """List the plausible sites, or with `every` all candidates; none is gated out."""
    if strand not in STRANDS:
        raise InputError(f"strand must be one of {', '.join(STRANDS)}, not {strand!r}")
    lengths: dict[str, int] = {}
    numbers: dict[str, int] = {}
    parts = []
    for batch in pack_batches(map(cut_pieces, contigs), model.flank):
        lengths.update(zip(batch.names, batch.lengths, strict=True))
        own = np.array([numbers.setdefault(name, len(numbers)) for name in batch.names])
        for reverse in STRANDS[strand]:
            for part in _score(model, batch, reverse, every):
                parts.append(part | {"contig": own[part["contig"]]})
    found = {name: np.concatenate([p[name] for p in parts]) for name in parts[0]}

    contig, score, motif = found["contig"], found["score"], found["motif"]
    group = 2 * contig + (np.array(MOTIF_TYPES) == DONOR)[motif]
    best = np.full(2 * len(numbers), -np.inf)
    np.maximum.at(best, group, score)
    plausible = score - _RIVALRY * (best[group] - score) >= _LEAST_SCORE
    order = np.lexsort((found["offset"], -score, contig))
    order = order[(every | plausible | (found["strength"] >= _STRONG))[order]]
    found = {name: column[order] for name, column in found.items()}

    by_group = np.argsort(group := group[order], kind="stable")
    rank = np.empty(len(order), np.int64)
    rank[by_group] = np.arange(len(rank)) - np.searchsorted(*[group[by_group]] * 2) + 1
    columns = {
        "contig": named(list(numbers), found["contig"]),
        "offset": found["offset"],
        "strand": named("+-", found["reverse"]),
        "type": named(MOTIF_TYPES, found["motif"]),
        "probability": found["probability"],
        "motif": named(MOTIFS, found["motif"]),
        "strength": found["strength"].round(1),
        "score": found["score"].round(2),
        "rank": rank,
        "bases": found["bases"],
    }
    return RankedSites(columns, lengths=lengths)


def _score(
    model: Model, batch: Batch, reverse: bool, every: bool
) -> Iterator[dict[str, np.ndarray]]:
    """Yield the candidates of one strand that may be worth listing, in blocks."""
    strand = Strand.read(batch.codes, reverse)
    starts, ends = batch.stretches(reverse)
    candidates = strand.find_candidates()
    for site_type, part in model.sites.items():
        count, scorer = len(candidates[site_type]), part.scorer
        for position in np.array_split(candidates[site_type], count // _BLOCK + 1):
            sites = score_strand(model, strand, {site_type: position})[0]
            windows, log_odds = strand.cut(position, part.flanks), sites.local_log_odds
            stretch = np.searchsorted(ends, position)
            room = np.minimum(position - starts[stretch], ends[stretch] - position)
            short = room < SHORTEST_FLANK
            linear = scorer.score_short(windows[short], (0, 0), part.flanks)
            if linear is not None:
                log_odds[short] = linear
            # The SVM tells hopeless sites apart poorly; their signal still does.
            signal, strength = log_odds, np.full(len(position), np.nan)
            if isinstance(scorer, LocalScorer):
                signal = scorer.gate.signal.partial_log_odds(windows, part.upstream)
                strength = scorer.gate.strength(windows, part.upstream)
            score = log_odds + _SIGNAL_SHARE * (signal - log_odds)
            score -= np.log(part.prior / (1 - part.prior))
            piece, offset, owned = batch.locate(position, reverse)
            rows = owned & (every | (score >= _LEAST_SCORE) | (strength >= _STRONG))
            yield {
                "contig": piece[rows],
                "offset": offset[rows],
                "reverse": np.full(rows.sum(), reverse),
                "motif": sites.motif[rows],
                "probability": sigmoid(log_odds[rows]),
                "strength": strength[rows].astype(np.float32),
                "score": score[rows].astype(np.float32),
                "bases": _bases(strand.codes, position[rows], site_type),
            }


def _bases(codes: Codes, positions: np.ndarray, site_type: str) -> np.ndarray:
    """Spell each site, with the exon in capitals and a bar at the junction."""
    before, after = _SHOWN[site_type]
    text = decode(
        codes.take(positions[:, None] + np.arange(-before, after), mode="clip")
    )
    cases = (str.upper, str.lower) if site_type == DONOR else (str.lower, str.upper)
    spelt = [
        f"{cases[0](text[at - before : at].lstrip('N'))}|"
        f"{cases[1](text[at : at + after].rstrip('N'))}"
        for at in range(before, len(text), before + after)
    ]
    return np.array(spelt, object)
