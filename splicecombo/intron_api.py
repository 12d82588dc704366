"""The Python interface to introns, junctions, audits and pasted sequences."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from numbers import Integral, Real
from pathlib import Path
from typing import TYPE_CHECKING, Any

from splicecombo.analysis.pair_score import CUTOFF
from splicecombo.api import File, _check_range, _paths, predict
from splicecombo.core.errors import InputError
from splicecombo.core.introns import Introns
from splicecombo.core.tables import data_frame
from splicecombo.core.transcripts import Span
from splicecombo.formats.introns import choices, writers
from splicecombo.formats.output import check_files
from splicecombo.formats.sites.choices import side_files
from splicecombo.formats.sites.provenance import Provenance
from splicecombo.formats.tables import Table
from splicecombo.model.built_in import AUTO
from splicecombo.model.model import Model
from splicecombo.scan.introns import FLOOR, require_both_types, scan_introns
from splicecombo.scan.prediction import Prediction

if TYPE_CHECKING:
    from splicecombo.analysis.junction_filter import Filtered
    from splicecombo.analysis.ranked_sites import RankedSites
    from splicecombo.evidence.ingest import Annotations


@dataclass(frozen=True)
class FoundIntrons:
    """Batches of introns. Each loop over it, or writing of it, scans anew."""

    scan: Prediction

    def cutoff(self, format: str = "tsv") -> float:
        """Return the least probability that a format lists."""
        chosen = self.scan.min_probability
        default = choices.MIN_PROBABILITIES.get(format, choices.DEFAULT_CUTOFF)
        return default if chosen is None else float(chosen)

    def __iter__(self) -> Iterator[Introns]:
        return self._batches(self.cutoff(), {})

    def to_pandas(self) -> Any:
        """Return the intron table as a `pandas.DataFrame`."""
        return data_frame(batch.columns() for batch in self)

    def write(self, path: File, format: str | None = None) -> Counter[str]:
        """Write a file, by default as its name implies; count what was written."""
        path, scan = Path(path), self.scan
        format = choices.choose_format(path, format)
        check_files([path, *side_files(path, format).values()], scan.inputs)
        cutoff, scanned = self.cutoff(format), dict[str, list[Span]]()
        provenance = Provenance(
            scan.model.name,
            scan.model.digest,
            [choices.INTRON],
            scan.context,
            cutoff if cutoff > FLOOR else 0.0,
            scanned if scan.regions else None,
            scan.shard,
        )
        batches = self._batches(cutoff, scanned)
        return writers.write_introns(path, batches, format, provenance)

    def _batches(
        self, cutoff: float, scanned: dict[str, list[Span]]
    ) -> Iterator[Introns]:
        scan, regions = self.scan, self.scan.regions
        for introns in scan_introns(
            scan.model, scan.contigs(), cutoff, regions=regions, threads=scan.threads
        ):
            if regions:
                scanned.update((name, regions.spans_of(name)) for name in introns.names)
            yield introns


def find_introns(
    genome: Any,
    model: Model | File = AUTO,
    *,
    min_probability: float | None = None,
    regions: File | None = None,
    threads: int = 1,
) -> FoundIntrons:
    """Return the introns of a genome, to loop over, `write` or turn `to_pandas`.

    Args:
        genome: A file or sequences, as for `predict`.
        min_probability: None takes 0.1, or what a format needs.
        regions: Both ends of an intron must lie inside.
    """
    scan = predict(
        genome, model, min_probability=min_probability, regions=regions, threads=threads
    )
    require_both_types(scan.model)
    return FoundIntrons(scan)


def filter_junctions(
    genome: Any,
    junctions: File,
    model: Model | File = AUTO,
    *,
    min_probability: float = CUTOFF,
    threads: int = 1,
) -> "Filtered":
    """Score each row of a junction file. The result can also `write_kept` rows."""
    from splicecombo.analysis.junction_filter import filter_junctions as run

    _check_range("min_probability", min_probability, Real, 0, 1)
    scan = predict(genome, model, threads=threads)
    filtered = run(
        scan.model,
        scan.contigs,
        Path(junctions),
        min_probability=min_probability,
        threads=threads,
    )
    return replace(filtered, inputs=scan.inputs + _paths(junctions))


def rank_sites(
    sequence: Any, model: Model | File = AUTO, *, strand: str = "+", every: bool = False
) -> "RankedSites":
    """Return the plausible sites of an exon or a gene, best first; it can `draw` them.

    Args:
        sequence: Bases, FASTA or a file, as `predict` takes a genome.
        strand: "+" (as given), "-" or "both".
        every: List each candidate, however weak.
    """
    from splicecombo.analysis.ranked_sites import rank_sites as run

    scan = predict(sequence, model)
    return replace(run(scan.model, scan.contigs(), strand, every), inputs=scan.inputs)


def audit(
    genome: File,
    annotation: "Annotations",
    model: Model | File = AUTO,
    *,
    regions: File | None = None,
    threshold: float = 0.001,
    distance: int = 30,
    threads: int = 1,
    **ingest_options: int,
) -> Table:
    """Return a row for each intron of an annotation, with any reasons to doubt it.

    Args:
        threshold: An end with a lower probability is weak.
        distance: How far to look for a stronger site.
        ingest_options: `min_intron` and `min_reads`.
    """
    from splicecombo.analysis.audit import audit as run
    from splicecombo.evidence.ingest import ingest

    _check_range("threshold", threshold, Real, 0, 1)
    _check_range("distance", distance, Integral, 0, 1000)
    if not isinstance(genome, File):
        raise InputError("an audit needs the genome as a file")
    scan = predict(Path(genome), model, regions=regions, threads=threads)
    require_both_types(scan.model)
    table = run(
        scan.model,
        scan.contigs(),
        ingest(Path(genome), annotation, **ingest_options),
        regions=scan.regions,
        threshold=threshold,
        distance=distance,
        threads=threads,
    )
    files = [annotation] if isinstance(annotation, File) else annotation
    return replace(table, inputs=scan.inputs + _paths(*files))
