"""Score the introns of an annotation, and look for stronger sites beside their ends."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from splicecombo.core.dna import Contig
from splicecombo.core.errors import InputError
from splicecombo.core.outcome import outcome
from splicecombo.core.regions import Regions
from splicecombo.core.sites import DONOR, MOTIF_TYPES, MOTIFS, SITE_TYPES, Sites
from splicecombo.core.transcripts import Transcript
from splicecombo.evidence.ingest import intron_motif
from splicecombo.formats.genomes.reader import read_genome
from splicecombo.formats.output import write_table
from splicecombo.model.model import Model
from splicecombo.scan.genome import scan_genome

# A rival is worth naming if it is this many times as likely, and plausible itself.
_RIVAL_RATIO = 10
_RIVAL_FLOOR = 0.2
# Leaving out sites below this keeps a chromosome's list small.
_NEGLIGIBLE = 1e-6


class Rival(NamedTuple):
    """A much stronger site of the same type and strand."""

    position: int
    """One-based; the base that would then end the intron."""
    shift: int
    """Bases downstream of the annotated site, in the direction of transcription."""
    probability: float


class End(NamedTuple):
    """One end of an annotated intron."""

    probability: float | None
    """None if the model does not score its dinucleotide; 0 if it is negligible."""
    rival: Rival | None


class Intron(NamedTuple):
    """One distinct intron; `start` and `end` are one-based and inclusive."""

    contig: str
    start: int
    end: int
    strand: str
    motif: str
    donor: End
    acceptor: End
    doubts: tuple[str, ...]
    transcripts: tuple[str, ...]


_Known = dict[tuple[int, int, str], list[str]]
"""The transcripts of each intron (zero-based start, end, strand) on one contig."""


def audit(
    model: Model,
    genome: Path,
    transcripts: Iterable[Transcript],
    *,
    regions: Regions | None = None,
    threshold: float = 0.001,
    distance: int = 30,
    threads: int = 1,
) -> Iterator[Intron]:
    """Yield each distinct intron of ingested transcripts, in genome order.

    An end is doubted if its probability is under `threshold`, if it is not GT, GC or
    AG, or if a much stronger site lies within `distance`. With `regions`, introns
    that start or end inside them are judged.
    """
    if len(model.sites) < len(SITE_TYPES):
        raise InputError("an audit needs a model of both donors and acceptors")
    known: dict[str, _Known] = {}
    for transcript in transcripts:
        for span in transcript.introns:
            introns = known.setdefault(transcript.contig, {})
            introns.setdefault((*span, transcript.strand), []).append(transcript.name)
    motifs: dict[str, list[str]] = {}

    def has_introns(contig: Contig) -> bool:
        if contig.name in known:
            motifs[contig.name] = [
                intron_motif(contig.codes.data, (start, end), strand)
                for start, end, strand in known[contig.name]
            ]
        return contig.name in known

    contigs = regions.select(read_genome(genome)) if regions else read_genome(genome)
    floor = min(threshold, _NEGLIGIBLE)
    wanted = filter(has_introns, contigs)
    for batch in scan_genome(model, wanted, min_probability=floor, threads=threads):
        # Contigs share the tracks, far apart, so that short ones cost no set-up each.
        shifts = {name: index << 32 for index, name in enumerate(batch.names)}
        sites = replace(
            batch, offset=batch.offset + (batch.contig.astype(np.int64) << 32)
        )
        spans = [
            (shift + start, shift + end, strand)
            for name, shift in shifts.items()
            for start, end, strand in known[name]
        ]
        tracks = {
            (site_type, strand): _Track(
                sites, site_type, strand, spans, threshold, distance
            )
            for site_type in SITE_TYPES
            for strand in "+-"
        }
        for name, shift in shifts.items():
            judged = _judge(
                name, shift, known[name], motifs.pop(name), tracks, threshold
            )
            for intron in sorted(judged, key=lambda intron: intron[:4]):
                ends = intron.start - 1, intron.end - 1
                if not regions or regions.covers(name, np.array(ends)).any():
                    yield intron


def write_audit(
    path: Path, introns: Iterable[Intron], doubtful_only: bool = False
) -> None:
    """Write one row an intron, and log how many are doubtful and why."""
    heading = ["contig", "start", "end", "strand", "motif"]
    heading += [f"{site_type}_probability" for site_type in SITE_TYPES]
    heading += ["status", "reasons"]
    heading += [f"better_{t}_{name}" for t in SITE_TYPES for name in Rival._fields]
    statuses: Counter[str] = Counter()
    reasons: Counter[str] = Counter()

    def rows() -> Iterator[list[object]]:
        for intron in introns:
            status = "doubtful" if intron.doubts else "ok"
            statuses[status] += 1
            reasons.update(intron.doubts)
            if intron.doubts or not doubtful_only:
                ends = intron.donor, intron.acceptor
                yield [
                    *intron[:5],
                    *(end.probability for end in ends),
                    status,
                    ",".join(intron.doubts) or None,
                    *(value for end in ends for value in end.rival or [None] * 3),
                    ",".join(intron.transcripts),
                ]

    write_table(path, chain([[*heading, "transcripts"]], rows()), spreadsheet=True)
    outcome.info(
        f"Scored {statuses.total():,} introns; {statuses['doubtful']:,} are doubtful"
    )
    for reason, count in reasons.most_common():
        outcome.info(f"  {count:,} {reason}")


def _judge(
    contig: str,
    shift: int,
    known: _Known,
    motifs: list[str],
    tracks: dict[tuple[str, str], "_Track"],
    threshold: float,
) -> Iterator[Intron]:
    for ((start, end, strand), names), motif in zip(known.items(), motifs, strict=True):
        ends, doubts = [], []
        for site_type, bases in zip(SITE_TYPES, motif.split("-"), strict=True):
            scored = (bases, site_type) in zip(MOTIFS, MOTIF_TYPES, strict=True)
            judged = tracks[site_type, strand].judge(shift, start, end, scored)
            if judged.probability is None:
                # The minor spliceosome's introns are real, though not scored.
                doubts += [f"noncanonical_{site_type}"] * (motif != "AT-AC")
            elif judged.probability < threshold:
                doubts.append(f"weak_{site_type}")
            if judged.rival:
                doubts.append(f"better_{site_type}")
            ends.append(judged)
        yield Intron(
            contig,
            start + 1,
            end,
            strand,
            motif,
            ends[0],
            ends[1],
            tuple(doubts),
            tuple(names),
        )


class _Track:
    """The scanned sites of one type and strand on a batch of contigs."""

    def __init__(
        self,
        sites: Sites,
        site_type: str,
        strand: str,
        known: list[tuple[int, int, str]],
        threshold: float,
        distance: int,
    ) -> None:
        self.threshold, self.distance = threshold, distance
        rows = (sites.is_donor == (site_type == DONOR)) & (
            sites.reverse == (strand == "-")
        )
        self.is_left = (site_type == DONOR) == (strand == "+")
        self.direction = 1 if strand == "+" else -1
        offsets, probabilities = sites.offset[rows], sites.probability[rows]
        ends = [
            start if self.is_left else end for start, end, s in known if s == strand
        ]
        annotated = np.isin(offsets, ends)
        rivals = probabilities >= _RIVAL_FLOOR
        self.annotated, self.rivals = (
            dict(zip(offsets[kept].tolist(), probabilities[kept].tolist(), strict=True))
            for kept in (annotated, rivals)
        )
        self.rival_offsets = list(self.rivals)

    def judge(self, shift: int, start: int, end: int, scored: bool) -> End:
        """Judge this track's end of an intron; `scored` if it has a known motif."""
        start, end = start + shift, end + shift
        offset = start if self.is_left else end
        probability = self.annotated.get(offset, 0.0)
        low, high = offset - self.distance, offset + self.distance
        # A rival must leave an intron between itself and the other end.
        low, high = (
            (low, min(high, end - 4)) if self.is_left else (max(low, start + 4), high)
        )
        near = self.rival_offsets[
            bisect_left(self.rival_offsets, low) : bisect_right(
                self.rival_offsets, high
            )
        ]
        if probability >= self.threshold:
            # Beside a credible site, another isoform's is alternative splicing.
            near = [site for site in near if site not in self.annotated]
        rival = None
        if near:
            best = max(near, key=self.rivals.__getitem__)
            if self.rivals[best] >= _RIVAL_RATIO * probability:
                step = (best - offset) * self.direction
                rival = Rival(best - shift + self.is_left, step, self.rivals[best])
        return End(probability if scored else None, rival)
