"""Scan the training genome with models that never saw each site, and label it."""

from collections.abc import Iterator
from copy import copy
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from splicecombo.chain.links import Linked, link_sites
from splicecombo.core.dna import UNKNOWN
from splicecombo.core.parallel import ordered_map
from splicecombo.core.progress import with_progress
from splicecombo.core.sites import DONOR, GC
from splicecombo.formats.genomes.reader import read_genome
from splicecombo.model.model import Model
from splicecombo.model.scorers import LocalScorer
from splicecombo.scan.batches import HALO, Batch, Piece, find_stretches, pack_batches
from splicecombo.scan.genome import model_flank
from splicecombo.scan.strand import Strand, pass_gates, score_strand
from splicecombo.training.known_sites import TRUE, KnownSites

MAX_BASES = 150_000_000
MAX_SITES = 30_000
"""Of a genome with more bases or true donors in scope, a random share is surveyed."""
_MAX_PRESET_BASES = 30_000_000
"""A preset has no gate, so it scores and keeps far more sites."""
_FRAGMENT_BASES = 0.25
_FRAGMENT_SIZES = (1_000, 40_000)


class Labelled(NamedTuple):
    """Scored sites with their labels."""

    motif: np.ndarray
    score: np.ndarray
    log_odds: np.ndarray
    mark: np.ndarray
    """`TRUE`, `FALSE`, or 0 where a site is out of scope."""
    fold: np.ndarray


class SurveyedStrand(NamedTuple):
    sites: Labelled
    """Those that pass the gate: donors, then acceptors."""
    linked: Linked | None
    lost: dict[str, np.ndarray]
    """By site type, the folds of the true sites that the gate lost."""
    candidates: dict[str, int]
    """By site type, how many GT or AG are in scope."""


class Surveyed(NamedTuple):
    """Both strands of one batch."""

    strands: list[SurveyedStrand]
    length: int
    bases: int

    @property
    def links(self) -> list[Linked]:
        return [strand.linked for strand in self.strands if strand.linked is not None]


def survey(
    model: Model,
    genome: Path,
    known: KnownSites,
    floor: float | None,
    seed: int,
    threads: int,
) -> tuple[list[Surveyed], list[Surveyed]]:
    """Return the genome's batches, and copies of some broken into fragments.

    Sites above `floor` are linked for the context stage; None leaves that out, along
    with the fragments.
    """
    random = np.random.default_rng(seed)
    share = _share(model, known)
    due = 0.0

    def thin(pieces: list[Piece]) -> list[Piece]:
        return [piece for piece in pieces if random.random() < share]

    def work() -> Iterator[tuple[Batch, bool]]:
        nonlocal due
        pieces = map(thin, known.pieces(read_genome(genome), HALO))
        for batch in pack_batches(pieces, model_flank(model)):
            yield batch, False
            if floor is not None and due >= 0:
                yield _fragmented(batch, model_flank(model), random), True
                due -= batch.bases
            due += _FRAGMENT_BASES * batch.bases

    def scan(task: tuple[Batch, bool]) -> tuple[Surveyed, bool]:
        batch, is_broken = task
        strands = [_survey_strand(model, known, floor, batch, r) for r in (False, True)]
        return Surveyed(strands, len(batch.codes), batch.bases), is_broken

    shown = with_progress(work(), "Scanning", "b", lambda task: task[0].bases)
    results = list(ordered_map(scan, shown, threads))
    whole = [batch for batch, is_broken in results if not is_broken]
    return whole, [batch for batch, is_broken in results if is_broken]


def _share(model: Model, known: KnownSites) -> float:
    bases = sum(end - start for _, start, end in model.card["training_regions"])
    if known.scope.false_sites == "genes":
        bases = sum(
            b - a + 2 * HALO for name in known.transcripts for a, b in known.spans(name)
        )
    gated = all(isinstance(part.scorer, LocalScorer) for part in model.sites.values())
    return min(
        (MAX_BASES if gated else _MAX_PRESET_BASES) / bases,
        MAX_SITES / (known.count(DONOR) + 1),
    )


def _fragmented(batch: Batch, gap: int, random: np.random.Generator) -> Batch:
    """Copy a batch, and overwrite parts with gaps as in a poor assembly."""
    broken = copy(batch)
    broken.codes = batch.codes.copy()
    at = 0
    while at < len(batch.codes):
        at += gap + int(np.exp(random.uniform(*np.log(_FRAGMENT_SIZES))))
        broken.codes[at : at + gap] = UNKNOWN
    return broken


def _survey_strand(
    model: Model, known: KnownSites, floor: float | None, batch: Batch, reverse: bool
) -> SurveyedStrand:
    strand = Strand.read(batch.codes, reverse)
    fold_of = partial(known.folds, batch, reverse)
    candidates = strand.find_candidates()
    gated = pass_gates(strand, candidates, model.sites)
    found = score_strand(strand, gated, model.sites, fold_of)
    mark, lost, counts = np.empty(len(found.position), np.uint8), {}, {}
    for site_type, rows in found.rows.items():
        marks = known.marks(batch, site_type, reverse)
        every, passed = candidates[site_type], found.position[rows]
        true = every[marks[every] == TRUE]
        lost[site_type] = fold_of(np.setdiff1d(true, passed, assume_unique=True))
        counts[site_type] = int(
            np.count_nonzero(marks[every] * (strand.motifs(site_type, every) != GC))
        )
        mark[rows] = marks[passed]
    linked = None
    if floor is not None:
        stretches = find_stretches(strand.codes)
        linked = link_sites(
            strand, stretches, found, model.sites[DONOR], floor, fold_of
        )
    folds = fold_of(found.position).astype(np.uint8)
    sites = Labelled(found.motif, found.score, found.log_odds, mark, folds)
    return SurveyedStrand(sites, linked, lost, counts)
