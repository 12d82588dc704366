"""A prediction as an object: it can be run again, and knows what it is made from."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from splicecombo.core.dna import Contig
from splicecombo.core.errors import InputError
from splicecombo.core.regions import Regions
from splicecombo.core.sites import Sites
from splicecombo.core.tables import data_frame
from splicecombo.core.transcripts import Span
from splicecombo.formats.sites.choices import MIN_PROBABILITIES
from splicecombo.formats.sites.provenance import Provenance
from splicecombo.model.model import Model
from splicecombo.scan.genome import scan_genome


class Origin(NamedTuple):
    """What a writer must know of the scan behind a batch."""

    provenance: Provenance
    inputs: tuple[Path, ...]
    default_cutoff: bool


@dataclass(frozen=True)
class PredictedSites(Sites):
    """Sites that keep their origin through `select`, lists and generators."""

    origin: Origin = field(kw_only=True, repr=False)


@dataclass
class Prediction(Iterator[Sites]):
    """Batches of sites. Each loop over it scans the sequences anew."""

    model: Model
    contigs: Callable[[], Iterable[Contig]]
    inputs: tuple[Path, ...]
    shard: bool
    min_probability: float | None
    regions: Regions | None
    context: bool
    threads: int
    chunk_size: int
    _stepped: Iterator[Sites] | None = field(default=None, init=False)

    def __iter__(self) -> Iterator[Sites]:
        rest, self._stepped = self._stepped, None  # A loop carries on after `next`.
        return rest or self._scan()

    def __next__(self) -> Sites:
        self._stepped = self._stepped or self._scan()
        return next(self._stepped)

    def to_pandas(self) -> Any:
        """Return the site table as a `pandas.DataFrame`."""
        return data_frame(sites.columns() for sites in self)

    def for_format(self, format: str) -> "Prediction":
        """Return a fresh copy whose default cut-off is the one a format needs."""
        cutoff = self.min_probability
        if cutoff is None:
            cutoff = MIN_PROBABILITIES.get(format, self.model.cutoff)
        return replace(self, min_probability=cutoff)

    def _scan(self) -> Iterator[Sites]:
        model, chosen = self.model, self.min_probability
        scanned: dict[str, list[Span]] = {}  # Filled as the genome's names turn up.
        provenance = Provenance(
            model.name,
            model.digest,
            list(model.sites),
            self.context,
            float(model.cutoff if chosen is None else chosen),
            scanned if self.regions else None,
            self.shard,
        )
        origin = Origin(provenance, self.inputs, chosen is None)
        for sites in scan_genome(
            model,
            self.contigs(),
            min_probability=provenance.min_probability,
            regions=self.regions,
            threads=self.threads,
            context=self.context,
            chunk_size=self.chunk_size,
        ):
            if self.regions:
                scanned.update((n, self.regions.spans_of(n)) for n in sites.names)
            yield PredictedSites(**vars(sites), origin=origin)


def origin_of(sites: Sites, format: str) -> Origin | None:
    """Return a batch's origin, once sure that it has the weak sites a format needs."""
    if not isinstance(sites, PredictedSites):
        return None
    if sites.origin.default_cutoff and format in MIN_PROBABILITIES:
        raise InputError(
            f"{format} needs weak sites too: pass the result of predict itself, or "
            f"predict with min_probability={MIN_PROBABILITIES[format]:g}"
        )
    return sites.origin
