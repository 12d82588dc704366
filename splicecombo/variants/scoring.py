"""Score variants, and hand over the results in any form."""

import logging
import os
import re
import shutil
import sys
import tempfile
import weakref
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

from splicecombo import __version__
from splicecombo.core.dna import Contig
from splicecombo.core.errors import InputError
from splicecombo.core.outcome import outcome
from splicecombo.core.tables import data_frame
from splicecombo.core.transcripts import Transcript
from splicecombo.formats.output import atomic_path, check_files, is_stream
from splicecombo.formats.variants import vcf, writers
from splicecombo.formats.variants.store import Store, disk_failures
from splicecombo.model.model import Model
from splicecombo.variants.changes import find_changes
from splicecombo.variants.edits import REASONS
from splicecombo.variants.neighbourhoods import Neighbourhoods
from splicecombo.variants.run import Run
from splicecombo.variants.strength import Strengths

log = logging.getLogger(__name__)

File = Path | str
Variants = Path | Iterable[str | Sequence[Any]]
"""A VCF or BCF; or each variant as `chr1:100:A:G`, or as those four values."""

_SPELT_OUT = re.compile(
    r"(\S+)[-:\s_](\d[\d,]*)[-:\s_]?([a-z]+)[-:\s_>/]([a-z,]+)", re.I
)
_PLOT_DISTANCE = 200


class Inputs(NamedTuple):
    """What variants are scored with."""

    contigs: Callable[[], Iterator[Contig]]
    model: Model
    transcripts: Callable[[], list[Transcript]] | None
    distance: int
    mask: bool
    threads: int
    files: tuple[Path, ...]
    """No output may replace these."""


class VariantScores:
    """The scores of some variants. They lie in a temporary folder until `close`.

    Looping gives a dict for each allele and gene, with the columns of the table.
    """

    def __init__(self, variants: Variants, inputs: Inputs) -> None:
        if inputs.mask and inputs.transcripts is None:
            raise InputError("--mask needs an annotation")
        self._inputs, self._strengths = inputs, Strengths(inputs.model)
        cleanup = ExitStack()
        self.close = weakref.finalize(self, cleanup.close)
        """Delete the temporary files now, and not when the object is collected."""
        self._folder = Path(tempfile.mkdtemp(prefix="splicecombo-"))
        cleanup.callback(shutil.rmtree, self._folder, ignore_errors=True)
        try:
            with disk_failures(self._folder):
                self._store = Store(self._folder / "scores.db")
                cleanup.callback(self._store.close)
                self._score(variants)
        except BaseException:
            self.close()
            raise

    def _score(self, variants: Variants) -> None:
        inputs, store = self._inputs, self._store
        self._source = source = _as_source(variants, self._folder / "variants")
        with vcf.open_records(source, samples=False) as (_, records):
            store.add_alleles(records)
        self._transcripts: dict[str, list[Transcript]] | None = None
        if inputs.transcripts:
            self._transcripts = defaultdict(list)
            for transcript in inputs.transcripts():
                self._transcripts[transcript.contig].append(transcript)
        run = Run(store, source.name, self._strengths, inputs.distance)
        run.score(inputs.contigs(), self._transcripts, inputs.mask, inputs.threads)
        self._tally = run.tally

    @property
    def scored(self) -> int:
        """How many ALT alleles have a score."""
        return self._tally.scored

    @property
    def skipped(self) -> dict[str, int]:
        """How many have none, by reason."""
        return dict(self._tally.skipped)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        for row in writers.table_rows(self._store):
            yield dict(zip(writers.HEADINGS, row, strict=True))

    def __enter__(self) -> "VariantScores":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<VariantScores of {self.scored:,} alleles; skipped: {self.skipped}>"

    def to_pandas(self) -> Any:
        """Return the table as a `pandas.DataFrame`."""
        headings = writers.HEADINGS
        columns = list(zip(*writers.table_rows(self._store), strict=True))
        frame = data_frame([dict(zip(headings, columns or [()] * len(headings)))])  # noqa: B905
        numbers = ("score", *headings[headings.index("skipped") + 1 :])
        return frame.astype({n: "Int64" if "_pos" in n else float for n in numbers})

    def write(
        self,
        path: File,
        format: str | None = None,
        *,
        table: File | None = None,
        plot: File | None = None,
    ) -> None:
        """Write `vcf`, `bcf`, `tsv` or `vep`; the name implies one of the first three.

        A `table` and a `plot` may go with it. All appear together, or none does.
        """
        path, store, inputs = Path(path), self._store, self._inputs
        format = writers.choose_format(path, format)
        index = writers.index_of(path, format, self._tally.longest_contig)
        named = [Path(file) if file else None for file in (path, index, table, plot)]
        check_files([file for file in named if file], inputs.files)
        made_by = (
            f"SpliceCombo {__version__} with model {inputs.model.name} "
            f"({inputs.model.digest}), distance {inputs.distance}"
            f"{', masked' * inputs.mask}"
        )
        with disk_failures(self._folder), ExitStack() as stack:
            main, index, table, plot = (
                stack.enter_context(atomic_path(file)) if file else None
                for file in named
            )
            assert main
            if plot:
                self.plot(plot)
            if table:
                writers.write_tsv(table, store)
            if format == "tsv":
                writers.write_tsv(main, store)
            elif format == "vep":
                writers.write_vep(main, index, store, made_by)
            else:
                writers.write_vcf(main, self._source, store, made_by, format == "bcf")

    def plot(self, path: File) -> None:
        """Draw the allele with the highest score, as .png, .pdf or .svg."""
        from splicecombo.plots.variant import Drawn, draw_variant

        check_files([Path(path)], self._inputs.files)
        job, drawn = self._tally.top, None
        if job:
            distance = max(self._inputs.distance, _PLOT_DISTANCE)
            batch = Neighbourhoods(job.gene.reverse, distance, self._strengths.flank)
            for contig in self._inputs.contigs():
                if contig.name == job.contig:
                    batch.add(job.contig, contig.codes.data, job.edit, job.gene)
                    break
                del contig
            changes = find_changes(batch, self._strengths)
            strand = "+-"[job.gene.reverse]
            transcripts = (self._transcripts or {}).get(job.contig, [])
            drawn = Drawn(
                self._store.allele(job.number),
                job.gene.name,
                strand,
                self._tally.top_score,
                (job.edit.start, job.edit.end),
                self._inputs.distance,
                distance,
                *changes[1:-1],
                [t for t in transcripts if t.strand == strand],
            )
        draw_variant(Path(path), drawn)

    def log_summary(self) -> None:
        tally = self._tally
        total = tally.scored + tally.skipped.total()
        text = f"Scored {tally.scored:,} of {total:,} alleles"
        if job := tally.top:
            text += f"; the highest score is {tally.top_score:.3f}"
            text += f", at {job.contig}:{job.pos}"
        outcome.info(text)
        for reason, count in tally.skipped.most_common():
            outcome.info("  Skipped %s %s (%s)", f"{count:,}", REASONS[reason], reason)
        if self._store.without_alt:
            log.info("  Copied %s records without ALT", f"{self._store.without_alt:,}")


def _as_source(variants: Variants, spare: Path) -> vcf.Source:
    """Return a file that can be read twice, writing `spare` if need be."""
    if not isinstance(variants, Path):
        with spare.open("wb") as file:
            file.write(vcf.FILE_FORMAT + b"\n" + vcf.COLUMNS + b"\n")
            file.writelines(map(_as_line, variants))
        return vcf.Source(spare, None)
    if not is_stream(variants):
        return vcf.Source(variants.absolute(), variants)
    piped = os.dup(sys.stdin.fileno()) if str(variants) == "-" else variants
    with open(piped, "rb") as pipe, spare.open("wb") as file:  # noqa: PTH123
        shutil.copyfileobj(pipe, file)
    return vcf.Source(spare, variants)


def _as_line(variant: str | Sequence[Any]) -> bytes:
    text = variant if isinstance(variant, str) else ":".join(map(str, variant))
    if not (match := _SPELT_OUT.fullmatch(text.strip())):
        cause = "is not of the form CONTIG:POS:REF:ALT, such as chr1:100:A:G"
        raise InputError(f"the variant {text[:80]!r} {cause}")
    contig, pos, ref, alt = match.groups()
    return f"{contig}\t{pos.replace(',', '')}\t.\t{ref}\t{alt}\t.\t.\t.\n".encode()
