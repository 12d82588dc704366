"""Take a file's alleles past the genome, and store what becomes of each."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from splicecombo.core.contig_names import ContigMatcher, some_names
from splicecombo.core.dna import Contig, decode
from splicecombo.core.errors import InputError
from splicecombo.core.parallel import ordered_map
from splicecombo.core.progress import with_progress
from splicecombo.core.transcripts import Transcript
from splicecombo.formats.variants.scores import SCALE
from splicecombo.formats.variants.store import Store
from splicecombo.variants.changes import find_changes
from splicecombo.variants.edits import Edit, as_edit, check_ref
from splicecombo.variants.effects import strongest
from splicecombo.variants.genes import Gene, Genes
from splicecombo.variants.neighbourhoods import Neighbourhoods
from splicecombo.variants.strength import Strengths

_BATCH_BASES = 1 << 20
_SKIPS_HELD = 4096
_STRANDS = [Gene("", reverse, 0, 0) for reverse in (False, True)]
# Another assembly fails three REFs in four; swapped REF and ALT fail far fewer.
_REFUSED_SHARE = 0.25
_SURE_AFTER = 10_000


class Job(NamedTuple):
    """An allele in one gene."""

    number: int
    pos: int
    contig: str
    edit: Edit
    gene: Gene


class _Batch(NamedTuple):
    neighbourhoods: Neighbourhoods
    jobs: list[Job]


@dataclass
class Tally:
    """What a run came to."""

    scored: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    longest_contig: int = 0
    top: Job | None = None
    """The one with the highest score; of equals, the first in the file."""
    top_score: float = -1.0


class Run:
    """Scores the alleles of a store."""

    def __init__(
        self, store: Store, name: Path | None, strengths: Strengths, distance: int
    ) -> None:
        self._store, self._name = store, name
        self._strengths, self._distance = strengths, distance
        self._open = [self._new_batch(reverse) for reverse in (False, True)]
        self._skips: list[tuple] = []
        self._matches = 0
        self._mismatch = ""
        self.tally = Tally()

    def score(
        self,
        contigs: Iterable[Contig],
        transcripts: Mapping[str, list[Transcript]] | None,
        mask: bool,
        threads: int,
    ) -> None:
        """Raises InputError if the file is for another genome."""

        def work(batch: _Batch) -> tuple[list[Job], np.ndarray]:
            changes = find_changes(batch.neighbourhoods, self._strengths)
            positions = np.array([job.pos - 1 for job in batch.jobs])
            return batch.jobs, strongest(changes, positions, mask)

        done = ordered_map(work, self._batches(contigs, transcripts), threads)
        for jobs, effects in with_progress(done, "Scoring", "", lambda d: len(d[0])):
            self._store.add_results(
                (job.number, job.gene.name, "+-"[job.gene.reverse], "", row.tobytes())
                for job, row in zip(jobs, effects, strict=True)
            )
            self._note_top(jobs, effects[:, :, 0].max(1) / SCALE)
        self._store.add_results(self._skips)

    def _batches(
        self,
        contigs: Iterable[Contig],
        transcripts: Mapping[str, list[Transcript]] | None,
    ) -> Iterator[_Batch]:
        numbers = {name: n for n, name in enumerate(self._store.contigs)}
        matcher, names = ContigMatcher(numbers), []
        for contig in contigs:
            names.append(contig.name)
            if (name := matcher.match(contig.name)) is not None:
                own = None if transcripts is None else transcripts.get(contig.name, [])
                yield from self._take_contig(contig, numbers[name], own)
            del contig  # Or two chromosomes would be in memory while the next is read.
        if numbers and not matcher.found:
            cause = (
                f"shares no contig names with the genome: it has "
                f"{some_names(numbers)}, and the genome has {some_names(names)}"
            )
            raise InputError(cause, self._name)
        self._refuse_other_assembly(_REFUSED_SHARE)
        for name in matcher.missing():
            for number, *_ in self._store.on_contig(numbers[name]):
                self._skip(number, "no_contig")
        yield from (batch for batch in self._open if batch.jobs)

    def _take_contig(
        self, contig: Contig, which: int, transcripts: list[Transcript] | None
    ) -> Iterator[_Batch]:
        name, genome, tally = contig.name, contig.codes.data, self.tally
        genes = None if transcripts is None else Genes(transcripts, genome)
        tally.longest_contig = max(tally.longest_contig, len(genome))
        for number, pos, ref, alt in self._store.on_contig(which):
            if reason := check_ref(genome, pos - 1, ref):
                self._skip(number, reason)
                if reason == "ref_mismatch":
                    self._note_mismatch(contig, pos, ref)
                continue
            self._matches += 1
            edit = as_edit(genome, pos - 1, ref, alt)
            if isinstance(edit, str):
                self._skip(number, edit)
                continue
            around = genes.overlapping(edit.start, edit.end) if genes else _STRANDS
            if not around:
                self._skip(number, "no_gene")
                continue
            tally.scored += 1
            for gene in around:
                batch = self._open[gene.reverse]
                batch.neighbourhoods.add(name, genome, edit, gene)
                batch.jobs.append(Job(number, pos, name, edit, gene))
                if batch.neighbourhoods.size >= _BATCH_BASES:
                    self._open[gene.reverse] = self._new_batch(gene.reverse)
                    yield batch

    def _new_batch(self, reverse: bool) -> _Batch:
        flank = self._strengths.flank
        return _Batch(Neighbourhoods(reverse, self._distance, flank), [])

    def _skip(self, number: int, reason: str) -> None:
        self.tally.skipped[reason] += 1
        self._skips.append((number, "", "", reason, b""))
        if len(self._skips) >= _SKIPS_HELD:
            self._store.add_results(self._skips)
            self._skips.clear()

    def _note_top(self, jobs: list[Job], scores: np.ndarray) -> None:
        tally, score = self.tally, float(scores.max())
        if score >= tally.top_score:
            equals = [jobs[row] for row in np.flatnonzero(scores == score)]
            if tally.top and score == tally.top_score:
                equals.insert(0, tally.top)
            tally.top = min(equals, key=lambda job: (job.number, job.gene.reverse))
            tally.top_score = score

    def _note_mismatch(self, contig: Contig, pos: int, ref: bytes) -> None:
        if not self._mismatch:
            stated = ref[:20].decode(errors="replace")
            found = decode(contig.codes[pos - 1 :][: len(stated)])
            self._mismatch = f"{contig.name}:{pos} is {found}, not {stated}"
        if self.tally.skipped["ref_mismatch"] >= _SURE_AFTER:
            self._refuse_other_assembly(2 * _REFUSED_SHARE)

    def _refuse_other_assembly(self, share: float) -> None:
        skipped = self.tally.skipped
        wrong = skipped["ref_mismatch"]
        if not self._matches:
            wrong += skipped["outside_contig"]
        total = wrong + self._matches
        # A stray record or two in a short list says nothing of the assembly.
        if wrong and (wrong == total or wrong > share * total + 2):
            example = self._mismatch or "they lie past the end of their contig"
            raise InputError(
                f"{wrong:,} of {total:,} REF alleles are not in the genome "
                f"({example}); are the variants for another assembly?",
                self._name,
            )
