"""Scan the training genome with models that never saw each site, and label it."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from splicecombo.chain.links import Linked
from splicecombo.chain.shape import Shape
from splicecombo.context.minor import find_minor_donors
from splicecombo.core.dna import UNKNOWN
from splicecombo.core.labels import Label
from splicecombo.core.parallel import ordered_map
from splicecombo.core.progress import with_progress
from splicecombo.core.sites import DONOR, GC
from splicecombo.core.strand import Strand
from splicecombo.formats.genomes.reader import read_genome
from splicecombo.local.scorer import Candidates
from splicecombo.model.model import Model
from splicecombo.scan.batches import HALO, Batch, Piece, pack_batches
from splicecombo.scan.strand import pass_gates, score_and_link
from splicecombo.stages.methods import DEFAULT_METHOD
from splicecombo.training.labels import Labels

MAX_BASES = 150_000_000
MAX_SITES = 30_000
"""Of a genome with more bases or true donors in scope, a random share is surveyed."""
_MAX_PRESET_BASES = 30_000_000
"""A preset has no gate, so it scores and keeps far more sites."""
_FRAGMENT_BASES = 0.3
_FRAGMENT_SIZES = (40_000, 200)


class Tally(NamedTuple):
    """Of one strand's sites of one type that are in scope."""

    annotated: int
    true: int
    """Those of the annotated that have their dinucleotide."""
    candidates: int
    """How many GT or AG there are."""
    lost: np.ndarray
    """The folds of the true sites that the gate lost."""


class SurveyedStrand(NamedTuple):
    sites: Candidates
    """Those that pass the gate."""
    linked: Linked | None
    label: np.ndarray
    fold: np.ndarray
    tallies: dict[str, Tally]
    minor: np.ndarray
    """The labels of the minor spliceosome's donor motifs."""


class Surveyed(NamedTuple):
    """Both strands of one batch."""

    strands: list[SurveyedStrand]
    length: int
    bases: int

    @property
    def links(self) -> list[Linked]:
        return [strand.linked for strand in self.strands if strand.linked is not None]

    def linked_labels(self) -> list[np.ndarray]:
        """Return, for each strand, the labels and the folds of its linked sites."""
        pairs = zip(self.strands, self.links, strict=True)
        return [np.array([s.label[k.row], s.fold[k.row]]) for s, k in pairs]


def survey(
    model: Model,
    genome: Path,
    labels: Labels,
    shape: Shape | None,
    threads: int,
) -> tuple[list[Surveyed], list[Surveyed]]:
    """Return the genome's batches, and copies of some broken into fragments.

    Without a `shape`, no sites are linked for the chain, and there are no fragments.
    """
    random = np.random.default_rng(model.settings.seed)
    share = _share(model, labels)
    due = 0.0

    def thin(pieces: list[Piece]) -> list[Piece]:
        return [piece for piece in pieces if random.random() < share]

    def work() -> Iterator[tuple[Batch, bool]]:
        nonlocal due
        pieces = map(thin, labels.pieces(read_genome(genome), HALO))
        for batch in pack_batches(pieces, model.flank):
            yield batch, False
            if shape is not None and due >= 0:
                yield _fragmented(batch, model.flank, random), True
                due -= batch.bases
            due += _FRAGMENT_BASES * batch.bases

    def scan(task: tuple[Batch, bool]) -> tuple[Surveyed, bool]:
        batch, is_broken = task
        strands = [
            _survey_strand(model, labels, shape, batch, r) for r in (False, True)
        ]
        return Surveyed(strands, len(batch.codes), batch.bases), is_broken

    shown = with_progress(work(), "Scanning", "b", lambda task: task[0].bases)
    results = list(ordered_map(scan, shown, threads))
    whole = [batch for batch, is_broken in results if not is_broken]
    return whole, [batch for batch, is_broken in results if is_broken]


def _share(model: Model, labels: Labels) -> float:
    margin = 2 * HALO * (labels.scope.false_sites == "genes")
    bases = sum(b - a + margin for name in labels.number for a, b in labels.spans(name))
    gated = model.settings.method == DEFAULT_METHOD
    return min(
        (MAX_BASES if gated else _MAX_PRESET_BASES) / max(bases, 1),
        MAX_SITES / (labels.count(DONOR) + 1),
    )


def _fragmented(batch: Batch, gap: int, random: np.random.Generator) -> Batch:
    """Copy a batch, and overwrite parts with gaps as in a poor assembly."""
    codes, at = batch.codes.copy(), 0
    while at < len(batch.codes):
        # Short fragments are drawn more often, so that they too hold many sites.
        at += gap + int(random.uniform(*np.power(_FRAGMENT_SIZES, -0.6)) ** (-1 / 0.6))
        codes[at : at + gap] = UNKNOWN
    return batch.with_codes(codes)


def _survey_strand(
    model: Model, labels: Labels, shape: Shape | None, batch: Batch, reverse: bool
) -> SurveyedStrand:
    strand = Strand.read(batch.codes, reverse)
    fold_of = partial(labels.folds, batch, reverse)
    candidates, stretches = strand.find_candidates(), batch.stretches(reverse)
    gated = pass_gates(model, strand, candidates)
    found, linked = score_and_link(model, strand, gated, shape, stretches, fold_of)
    label, tallies = np.empty(len(found.position), np.uint8), {}
    minor = label[:0]
    for site_type, rows in found.rows.items():
        marks = labels.of_strand(batch, site_type, reverse)
        every, passed = candidates[site_type], found.position[rows]
        if site_type == DONOR:
            minor = marks[find_minor_donors(strand)]
        label[rows], true = marks[passed], every[marks[every] == Label.TRUE]
        tallies[site_type] = Tally(
            int(np.count_nonzero(marks == np.uint8(Label.TRUE))),
            len(true),
            int(
                np.count_nonzero(marks[every] * (strand.motifs(site_type, every) != GC))
            ),
            fold_of(np.setdiff1d(true, passed, assume_unique=True)),
        )
    folds = fold_of(found.position).astype(np.uint8)
    return SurveyedStrand(found, linked, label, folds, tallies, minor)
