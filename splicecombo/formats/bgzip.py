"""Index bgzip for tabix."""

import errno
from pathlib import Path

import pysam

MAX_TBI_LENGTH = 2**29
"""Longer contigs need a CSI index."""


def write_index(path: Path, index: Path, columns: dict) -> None:
    """Index a sorted bgzip file; `columns` are options of `pysam.tabix_index`."""
    csi = index.suffix == ".csi"
    verbosity = pysam.set_verbosity(0)
    try:
        pysam.tabix_index(str(path), index=str(index), csi=csi, force=True, **columns)
    except OSError as error:  # htslib gives no cause
        cause = "the index could not be written; is the disk full?"
        raise OSError(errno.EIO, cause, str(index)) from error
    finally:
        pysam.set_verbosity(verbosity)
