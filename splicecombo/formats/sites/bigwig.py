"""Write sites as a bigWig track: upward on the plus strand, downward on the minus."""

import errno
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

import numpy as np
import pybigtools

from splicecombo.core.sites import Sites
from splicecombo.formats.output import atomic_path

_RECORD = np.dtype([("contig", np.int32), ("start", np.uint32), ("value", np.float32)])
_RECORDS_AT_ONCE = 1 << 16
_MAGIC = (0x888FFC26).to_bytes(4, sys.byteorder)
"""A bigWig starts and ends with this."""


def write_bigwig(path: Path, batches: Iterable[Sites]) -> None:
    """Put each probability on the first forward-strand base of its dinucleotide.

    Only a GC, which reads the same on both strands, can hold two sites; the likelier
    is written.
    """
    with (
        atomic_path(path) as temporary,
        tempfile.TemporaryFile(dir=temporary.parent) as spool,
    ):
        # The header needs every contig's length, so values wait on disk till the end.
        lengths: dict[str, int] = {}
        for sites in batches:
            spool.write(_records(sites, len(lengths)).tobytes())
            lengths.update(zip(sites.names, sites.lengths, strict=True))
        if not spool.tell():
            # The library cannot write a track without a value.
            spool.write(np.zeros(1, _RECORD).tobytes())
        count = spool.tell() // _RECORD.itemsize
        spool.seek(0)
        # The library accepts no other ending.
        track = temporary.with_name("track.bw")
        if not _written_whole(track, lengths, _intervals(spool, list(lengths)), count):
            cause = "the bigWig could not be finished; is the disk full?"
            raise OSError(errno.EIO, cause, str(path))
        track.replace(temporary)


def _written_whole(
    path: Path, lengths: dict[str, int], intervals: Iterator[tuple], count: int
) -> bool:
    """Write a track and check it, since the library may hide a failed write."""
    try:
        pybigtools.open(str(path), "w").write(lengths, intervals)
    except BaseException as error:
        if type(error).__name__ != "PanicException":
            raise
        return False
    with path.open("rb") as stream:
        first = stream.read(len(_MAGIC))
        stream.seek(max(path.stat().st_size - len(_MAGIC), 0))
        if not first == stream.read() == _MAGIC:
            return False
    with pybigtools.open(str(path)) as track:
        return track.info()["summary"]["basesCovered"] == count


def _records(sites: Sites, first_contig: int) -> np.ndarray:
    key = sites.contig.astype(np.int64) << 32 | sites.start
    order = np.lexsort((-sites.probability, key))
    sites = sites.select(order[np.diff(key[order], prepend=-1) != 0])
    records = np.empty(len(sites), _RECORD)
    records["contig"] = sites.contig + first_contig
    records["start"] = sites.start
    records["value"] = np.where(sites.reverse, -sites.probability, sites.probability)
    return records


def _intervals(
    spool: IO[bytes], names: list[str]
) -> Iterator[tuple[str, int, int, float]]:
    while block := spool.read(_RECORDS_AT_ONCE * _RECORD.itemsize):
        for contig, start, value in np.frombuffer(block, _RECORD).tolist():
            yield names[contig], start, start + 1, value
