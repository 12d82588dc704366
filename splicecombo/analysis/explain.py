"""Explain calls: the nearest retained cases, and the partners in the gene chain."""

import logging
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from splicecombo.core.contig_names import ContigMatcher
from splicecombo.core.errors import InputError
from splicecombo.core.forms import sigmoid
from splicecombo.core.jit import kernel
from splicecombo.core.outcome import outcome
from splicecombo.core.parallel import ordered_map
from splicecombo.core.regions import Regions
from splicecombo.core.sites import ACCEPTOR, AG, DONOR, dinucleotide_start
from splicecombo.core.strand import Strand
from splicecombo.formats.genomes.reader import read_genome
from splicecombo.formats.sites.readers import Predictions, read_predictions
from splicecombo.model.cases import CaseBase
from splicecombo.model.model import Model
from splicecombo.scan.batches import Batch
from splicecombo.scan.genome import Scored, genome_batches, score_batch
from splicecombo.stages.cbr import similarity

log = logging.getLogger(__name__)

Row = tuple[object, ...]

COLUMNS = (
    *("contig", "offset", "strand", "type", "probability", "local_probability"),
    *("evidence", "rank", "label", "similarity", "support"),
    *("other_contig", "other_offset", "other_strand", "other_type"),
)
_MIN_SUPPORT = 0.01
_INTRON_SITES = 400
_BLOCK = 512


def explain(
    model: Model,
    genome: Path,
    sites: Path,
    *,
    cases: int = 5,
    regions: Regions | None = None,
    threads: int = 1,
) -> Iterator[Row]:
    """Yield a header, then rows of evidence for each site that a file lists."""
    if any(part.cases is None for part in model.sites.values()):
        raise InputError(
            f"the {model.settings.method} method keeps no cases to explain with"
        )
    wanted = _chosen(read_predictions(sites), regions)
    if not wanted:
        raise InputError(
            "lists no site to explain" + (" in the regions" if regions else ""), sites
        )
    spans = {
        k: [(max(o - 2, 0), o + 1) for o in v.offset.tolist()]
        for k, v in wanted.items()
    }
    matcher = ContigMatcher(wanted)

    def tasks() -> Iterator[tuple[Batch, list[Predictions]]]:
        contigs = read_genome(genome)
        contigs = contigs if regions is None else regions.select(contigs)
        for batch in genome_batches(model, contigs, Regions(spans)):
            yield batch, [wanted[str(matcher.match(name))] for name in batch.names]

    yield COLUMNS
    tally: Counter[str] = Counter()
    for rows in ordered_map(
        lambda task: _explain_batch(model, cases, *task), tasks(), threads
    ):
        tally.update(explained=len(rows))
        yield from (row for site in rows for row in site)
    if not tally["explained"]:
        raise InputError(f"no site lies on its dinucleotide in {genome}", sites)
    outcome.info("Explained %s sites", f"{tally['explained']:,}")
    if skipped := sum(len(v.offset) for v in wanted.values()) - tally["explained"]:
        log.info(f"  Skipped {skipped:,} that are repeated or lie on no GT, GC or AG")


def _chosen(
    listed: Mapping[str, Predictions], regions: Regions | None
) -> dict[str, Predictions]:
    chosen = {}
    for name, sites in listed.items():
        if regions is not None:
            start = dinucleotide_start(sites.offset, sites.is_donor, sites.reverse)
            inside = regions.covers(name, start)
            sites = Predictions._make(column[inside] for column in sites)
        if len(sites.offset):
            chosen[name] = sites
    return chosen


def _explain_batch(
    model: Model, count: int, batch: Batch, wanted: list[Predictions]
) -> list[list[Row]]:
    """Return each wanted site's rows, in the genome's order."""
    explained = []
    for reverse, scored in zip((False, True), score_batch(model, batch), strict=True):
        strand, sign = Strand.read(batch.codes, reverse), "+-"[reverse]
        candidates = strand.find_candidates()
        for site_type, part in model.sites.items():
            assert part.cases is not None
            asked = _positions(batch, wanted, site_type, reverse)
            positions = np.intersect1d(asked, candidates[site_type]).astype(np.int32)
            own = np.flatnonzero((scored.sites.motif != AG) == (site_type == DONOR))
            row_of = dict(
                zip(scored.sites.position[own].tolist(), own.tolist(), strict=True)
            )
            links = _Links(scored, batch, reverse)
            for first in range(0, len(positions), _BLOCK):
                some = positions[first : first + _BLOCK]
                features = part.scorer.encode(strand, some, part.flanks)
                nearest = _nearest_cases(part.cases, features.T, count)
                pieces, offsets, _ = batch.locate(some, reverse)
                for position, piece, offset, near in zip(
                    some.tolist(), pieces, offsets.tolist(), nearest, strict=True
                ):
                    row, name = row_of.get(position), batch.names[piece]
                    evidence = [(*case, site_type) for case in near]
                    chances: list[float | None] = [None, None]
                    if row is not None:
                        odds = np.array(
                            [
                                scored.sites.log_odds[row],
                                scored.sites.local_log_odds[row],
                            ]
                        )
                        chances = sigmoid(odds).tolist()
                        evidence = links.partners(row, name) + evidence
                    site = name, offset, sign, site_type, *chances
                    explained.append(
                        (
                            (piece, offset, reverse, site_type),
                            [site + e for e in evidence],
                        )
                    )
    return [rows for _, rows in sorted(explained, key=lambda pair: pair[0])]


def _positions(
    batch: Batch, wanted: list[Predictions], site_type: str, reverse: bool
) -> np.ndarray:
    parts = []
    for sites, low, high, shift in zip(
        wanted, batch.low, batch.high, batch.shift, strict=True
    ):
        offset = sites.offset[
            (sites.reverse == reverse) & (sites.is_donor == (site_type == DONOR))
        ]
        parts.append(offset[(offset >= low) & (offset < high)] - shift)
    forward = np.concatenate(parts)
    return len(batch.codes) - forward if reverse else forward


def _nearest_cases(
    cases: CaseBase, features: np.ndarray, count: int
) -> Iterator[list[Row]]:
    queries = ((features - cases.centre) @ cases.projection / cases.step).astype(
        np.float32
    )
    points = cases.points.astype(np.float32)
    near = np.empty((len(queries), min(count, len(points))), np.intp)
    _closest(queries @ points.T, (points**2).sum(1) / 2, near)
    distances = np.linalg.norm(queries[:, None] - points[near], axis=2) * cases.step
    order = np.argsort(distances, kind="stable")
    near, distances = (np.take_along_axis(a, order, 1) for a in (near, distances))
    columns = (
        np.where(cases.labels, "true", "false")[near],
        similarity(distances, cases.alpha),
        np.array(cases.names, object)[cases.source[near]],
        cases.offset[near],
        np.where(cases.reverse, "-", "+")[near],
    )
    for site in zip(*(column.tolist() for column in columns), strict=True):
        yield [
            ("case", rank, label, alike, None, *place)
            for rank, (label, alike, *place) in enumerate(zip(*site, strict=True), 1)
        ]


@kernel
def _closest(products: np.ndarray, half_squares: np.ndarray, near: np.ndarray) -> None:
    """Fill each query's row of `near`, given its dot product with every point."""
    for query in range(len(near)):
        best, worst = np.full(near.shape[1], np.inf, np.float32), 0
        for point in range(len(half_squares)):
            remoteness = half_squares[point] - products[query, point]
            if remoteness < best[worst]:
                best[worst], near[query, worst] = remoteness, point
                worst = int(best.argmax())


class _Links:
    """Finds the sites across the exon and across the intron from a linked site."""

    def __init__(self, scored: Scored, batch: Batch, reverse: bool) -> None:
        self._chain, self._sign = scored.chained, "+-"[reverse]
        if (linked := scored.linked) is not None:
            self._node_of = {row: node for node, row in enumerate(linked.row.tolist())}
            self._offsets = batch.locate(linked.sites.graph.position, reverse).offset

    def partners(self, row: int, contig: str) -> list[Row]:
        if self._chain is None or (node := self._node_of.get(row)) is None:
            return []
        graph, posterior = self._chain.sites.graph, self._chain.posterior
        found = [
            (
                "exon_partner",
                posterior.partner[node],
                posterior.partner_probability[node],
            )
        ]

        # An intron ends at the first site of the other type that the gene uses.
        stretch = np.searchsorted(graph.bounds, node, side="right")
        is_donor = graph.is_donor[node]
        away = (
            range(node + 1, graph.bounds[stretch])
            if is_donor
            else range(node - 1, graph.bounds[stretch - 1] - 1, -1)
        )
        others = np.array(away[:_INTRON_SITES], np.intp)
        others = others[graph.is_donor[others] != is_donor]
        if len(others):
            used = np.clip(posterior.probability[others], 0, 1)
            first = used * np.cumprod(np.r_[1, 1 - used[:-1]])
            support = first.max() * posterior.probability[node]
            found.append(("intron_partner", others[first.argmax()], support))
        other_type = ACCEPTOR if is_donor else DONOR
        return [
            (
                kind,
                1,
                None,
                None,
                float(support),
                contig,
                self._offsets[other],
                self._sign,
                other_type,
            )
            for kind, other, support in found
            if support >= _MIN_SUPPORT
        ]
