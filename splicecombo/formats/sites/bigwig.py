"""Write sites as a bigWig track: upward on the plus strand, downward on the minus."""

import errno
import os
import struct
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any

import numpy as np

from splicecombo.core.errors import InputError
from splicecombo.core.sites import Sites

MAGIC = (0x888FFC26).to_bytes(4, sys.byteorder)
"""A bigWig starts and ends with this."""

_RECORD = np.dtype([("contig", np.int32), ("start", np.uint32), ("value", np.float32)])
_RECORDS_AT_ONCE = 1 << 16
_MAX_NAME_BYTES = 255
# The B+ tree of contig names, as in Kent et al. (2010), supplementary tables 8 to 11.
_TREE_POINTER = 8
_TREE_HEADER = struct.Struct("=IIIIQQ")
_NODE_HEADER = struct.Struct("=?xH")
_NODE_ITEMS = 256
_MAX_NODE_ITEMS = 2**16 - 1


def library() -> Any:
    """Return pybigtools, which is not installed where it has no wheel."""
    try:
        import pybigtools
    except ModuleNotFoundError as error:
        raise InputError(
            "bigWig needs pybigtools, which has no wheel for this Python: install Rust "
            "and then pybigtools, or use Python 3.11 to 3.13"
        ) from error
    return pybigtools


def likeliest(sites: Sites) -> Sites:
    """Keep one site a base, in order: a GC, for one, is a donor on both strands."""
    key = sites.contig.astype(np.int64) << 32 | sites.start
    order = np.lexsort((-sites.probability, key))
    return sites.select(order[np.diff(key[order], prepend=-1) != 0])


def write_bigwig(path: Path, batches: Iterable[Sites]) -> None:
    """Put each of the `likeliest` sites on the first base of its dinucleotide."""
    library()
    with tempfile.TemporaryFile(dir=path.parent) as spool:
        # The header needs every contig's length, so values wait on disk till the end.
        lengths: dict[str, int] = {}
        for sites in batches:
            if any(len(name.encode()) > _MAX_NAME_BYTES for name in sites.names):
                raise InputError(f"bigWig holds names of up to {_MAX_NAME_BYTES} bytes")
            spool.write(_records(sites, len(lengths)).tobytes())
            lengths.update(zip(sites.names, sites.lengths, strict=True))
        if not spool.tell():
            # The library cannot write a track without a value.
            spool.write(np.zeros(1, _RECORD).tobytes())
        count = spool.tell() // _RECORD.itemsize
        spool.seek(0)
        # The library accepts no other ending.
        track = path.with_name("track.bw")
        if not _written_whole(track, lengths, _intervals(spool, list(lengths)), count):
            cause = "the bigWig could not be finished; is the disk full?"
            raise OSError(errno.EIO, cause, str(path))
        track.replace(path)


def _written_whole(
    path: Path, lengths: dict[str, int], intervals: Iterator[tuple], count: int
) -> bool:
    """Write a track and check it, since the library may hide a failed write."""
    try:
        library().open(str(path), "w").write(lengths, intervals)
    except BaseException as error:
        if type(error).__name__ != "PanicException":
            raise
        return False
    with path.open("r+b") as stream:
        first = stream.read(len(MAGIC))
        stream.seek(max(path.stat().st_size - len(MAGIC), 0))
        if not first == stream.read() == MAGIC:
            return False
        _deepen_name_tree(stream)
    with library().open(str(path)) as track:
        return track.info()["summary"]["basesCovered"] == count


def _deepen_name_tree(file: IO[bytes]) -> None:
    """Append a tree of several levels if the names overflow the library's one node."""
    file.seek(_TREE_POINTER)
    file.seek(int.from_bytes(file.read(8), sys.byteorder))
    magic, _, key, value, count, _ = _TREE_HEADER.unpack(file.read(_TREE_HEADER.size))
    if count <= _MAX_NODE_ITEMS:
        return
    file.read(_NODE_HEADER.size)
    levels = [sorted(file.read(key + value) for _ in range(count))]
    while len(levels[0]) > _NODE_ITEMS:
        levels.insert(0, levels[0][::_NODE_ITEMS])
    start = file.seek(-len(MAGIC), os.SEEK_END)
    file.write(_TREE_HEADER.pack(magic, _NODE_ITEMS, key, value, count, 0))
    # A child's position takes eight bytes, as a contig's number and length do.
    node_size = _NODE_HEADER.size + _NODE_ITEMS * (key + value)
    for items in levels:
        firsts, is_leaf = range(0, len(items), _NODE_ITEMS), items is levels[-1]
        if not is_leaf:
            children = file.tell() + len(firsts) * node_size
            items = [
                item[:key] + struct.pack("=Q", children + number * node_size)
                for number, item in enumerate(items)
            ]
        for node in (items[first : first + _NODE_ITEMS] for first in firsts):
            content = _NODE_HEADER.pack(is_leaf, len(node)) + b"".join(node)
            file.write(content.ljust(node_size, b"\0"))
    file.write(MAGIC)
    file.seek(_TREE_POINTER)
    file.write(struct.pack("=Q", start))


def _records(sites: Sites, first_contig: int) -> np.ndarray:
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
