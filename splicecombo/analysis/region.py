"""Gather the sites, introns and known genes of one region, and have them drawn."""

from collections.abc import Iterator
from pathlib import Path

from splicecombo.core.dna import Contig
from splicecombo.core.errors import InputError
from splicecombo.core.outcome import outcome
from splicecombo.core.regions import Regions
from splicecombo.core.sites import SITE_TYPES
from splicecombo.evidence.ingest import MIN_INTRON, MIN_READS, Annotations, ingest
from splicecombo.formats.genomes.reader import read_genome
from splicecombo.formats.genomes.regions import read_regions
from splicecombo.model.model import Model
from splicecombo.plots.figures import image_format
from splicecombo.plots.region import draw_region
from splicecombo.scan.batches import HALO
from splicecombo.scan.genome import scan_genome
from splicecombo.scan.introns import scan_introns

MAX_WIDTH = 2_000_000

_VISIBLE_PROBABILITY = 0.01
_VISIBLE_INTRON = 0.05


def plot_region(
    path: Path,
    model: Model,
    genome: Path,
    region: str,
    annotation: Annotations | None = None,
    *,
    min_intron: int = MIN_INTRON,
    min_reads: int = MIN_READS,
) -> None:
    """Plot `region`, such as `chr1:3000-10000`, with a full scan's probabilities."""
    image_format(path)
    regions = read_regions(region)
    if regions is None or [len(spans) for spans in regions.spans.values()] != [1]:
        raise InputError(f"{region!r} is not one region, such as chr1:3000-10000")
    contig, *_ = regions.select(_up_to(genome, {region, *regions.spans}))
    ((start, end),) = regions.spans_of(contig.name)
    end = min(end, len(contig.codes))
    if end - start > MAX_WIDTH:
        raise InputError(
            f"the region has {end - start:,} bases, but a plot holds {MAX_WIDTH:,}; "
            f"name a part, such as {contig.name}:{start + 1}-{start + 20_000}"
        )
    transcripts = None
    if annotation:
        known = ingest([contig], annotation, min_intron=min_intron, min_reads=min_reads)
        transcripts = [
            t for t in known if t.exons[0][0] < end and t.exons[-1][1] > start
        ]
    (sites,) = scan_genome(
        model,
        [contig],
        min_probability=_VISIBLE_PROBABILITY,
        regions=Regions({contig.name: [(start, end)]}),
    )
    introns = None
    if len(model.sites) == len(SITE_TYPES):
        # Introns that reach into the picture from outside are drawn too.
        near = Regions({contig.name: [(max(start - HALO, 0), end + HALO)]})
        (introns,) = scan_introns(model, [contig], _VISIBLE_INTRON, regions=near)
        introns = introns.select((introns.start < end) & (introns.end > start))
    draw_region(path, sites, (start, end), transcripts, model.cutoff, introns)
    outcome.info(
        f"Drew {len(sites):,} sites, {len(introns or ()):,} introns and "
        f"{len(transcripts or ()):,} transcripts in "
        f"{contig.name}:{start + 1:,}-{end:,}, with the model {model.name}"
    )


def _up_to(genome: Path, names: set[str]) -> Iterator[Contig]:
    """Read no further than a contig with one of these very names."""
    for contig in read_genome(genome):
        yield contig
        if contig.name in names:
            return
