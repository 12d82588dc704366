"""Split a genome into runs of whole sequences that can be scanned apart."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate, islice
from pathlib import Path
from typing import TextIO

from splicecombo.core.dna import Contig, decode
from splicecombo.core.errors import InputError
from splicecombo.core.outcome import outcome
from splicecombo.formats.genomes.reader import read_genome
from splicecombo.formats.genomes.shard_index import Entry, write_shard_index
from splicecombo.formats.input import open_input
from splicecombo.formats.output import atomic_folder, check_folder

INDEX_NAME = "index.tsv"
_MARK = "splicecombo-shard"
# Long lines, because programs read shards, and many of them work line by line.
_LINE_LENGTH = 10_000


def shard_genome(genome: Path, folder: Path, count: int) -> None:
    """Write `count` FASTA files, or one a sequence if that is fewer, and an index.

    Bases are written as A, C, G, T or N, which is all that a scan tells apart.
    """
    if genome.exists() and not genome.is_file():
        raise InputError("must be a file, since it is read twice", genome)
    check_folder(folder, [INDEX_NAME], [genome])
    lengths = [len(contig.codes) for contig in read_genome(genome)]
    runs = balanced_runs(lengths, count)
    digits = len(str(len(runs)))
    names = [f"shard_{number + 1:0{digits}}.fa" for number in range(len(runs))]
    check_folder(folder, names, [genome])
    if stale := {path.name for path in folder.glob("shard_*.fa")} - set(names):
        cause = f"holds {min(stale)} from an earlier split; choose another folder"
        raise InputError(cause, folder)

    contigs, entries = read_genome(genome), []
    with atomic_folder(folder) as temporary:
        for name, run in zip(names, runs, strict=True):
            with (temporary / name).open("w", encoding="utf-8") as stream:
                for contig in islice(contigs, len(run)):
                    _write_fasta(stream, contig)
                    entries.append(Entry(name, contig.name, len(contig.codes)))
        write_shard_index(temporary / INDEX_NAME, entries)
    sizes = [sum(lengths[run.start : run.stop]) for run in runs]
    outcome.info(
        f"Split {len(lengths):,} sequences into {len(runs):,} shards "
        f"of {min(sizes):,} to {max(sizes):,} bases"
    )


def is_shard(genome: Path) -> bool:
    """Say whether `shard_genome` wrote a file, whatever it is called now."""
    if not genome.is_file():  # A pipe can be read only once.
        return False
    with open_input(genome) as stream:
        return stream.readline(1 << 20).split()[1:] == [_MARK.encode()]


def balanced_runs(lengths: Sequence[int], count: int) -> list[range]:
    """Cut a list into min(count, len) runs whose largest sum is as small as can be."""
    count = min(count, len(lengths))
    before = [0, *accumulate(lengths)]

    def fill(capacity: int) -> list[range]:
        runs, start = [], 0
        for later_runs in reversed(range(count)):
            fits = bisect_right(before, before[start] + capacity) - 1
            runs.append(range(start, min(fits, len(lengths) - later_runs)))
            start = runs[-1].stop
        return runs

    def holds_all(capacity: int) -> bool:
        return fill(capacity)[-1].stop == len(lengths)

    capacities = range(max(lengths), before[-1] + 1)
    return fill(capacities[bisect_left(capacities, True, key=holds_all)])


def _write_fasta(stream: TextIO, contig: Contig) -> None:
    stream.write(f">{contig.name} {_MARK}\n")
    for start in range(0, len(contig.codes), _LINE_LENGTH):
        stream.write(decode(contig.codes[start : start + _LINE_LENGTH]) + "\n")
