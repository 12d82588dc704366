"""The papers' data sets, as windows for `splicecombo extract --true --false`."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from splicecombo.core.dna import UNKNOWN, decode
from splicecombo.evidence.ingest import ingest
from splicecombo.formats.genomes.reader import read_genome
from splicecombo.formats.output import write_table
from splicecombo.formats.window_files import export_windows, read_labelled_windows

LI_HE_FALSE = {"donor": 9_998, "acceptor": 12_004}
# Motif, bases before it, width, and the junction's place after the motif's start.
_DGSPLICER = {"donor": ("GT", 9, 18, 0), "acceptor": ("AG", 25, 36, 2)}


def window_files(name: str, site_type: str, data: Path, work: Path) -> list[Path]:
    """Return a set's true and false files, writing those that have to be derived."""
    if name == "hs3d":
        prefix = "EI" if site_type == "donor" else "IE"
        return [
            data / f"windows/hs3d/{prefix}_{end}.zip" for end in ("true", "false_1")
        ]
    if name.startswith("nn269"):
        stem = f"{site_type}_{name.removeprefix('nn269-')}".title()
        return [
            data / f"windows/nn269/{stem}_{k}.fasta" for k in ("Positive", "Negative")
        ]
    table = work / f"{name}.{site_type}.tsv"
    if name == "dgsplicer":
        write_table(table, _dgsplicer(site_type, data))
    else:
        _write_li_he(table, site_type, *window_files("hs3d", site_type, data, work))
    return [table, table]


def _dgsplicer(site_type: str, data: Path) -> Iterator[tuple[str, ...]]:
    """Cut every forward-strand window of plain bases from the 462 genes."""
    genome, annotation = (data / f"genomes/genie462.{e}.gz" for e in ("fa", "gff3"))
    motif, before, width, shift = _DGSPLICER[site_type]
    known = {
        (transcript.contig, intron[site_type == "acceptor"])
        for transcript in ingest(genome, annotation, min_intron=1)
        for intron in transcript.introns
    }
    yield "locus", "label", "sequence"
    for name, codes in read_genome(genome):
        text = decode(codes)
        for match in re.compile(motif).finditer(text, before):
            window = text[match.start() - before : match.start() - before + width]
            if len(window) == width and "N" not in window:
                yield name, str((name, match.start() + shift) in known), window


def _write_li_he(table: Path, site_type: str, true: Path, false: Path) -> None:
    """Drop repeated and ambiguous windows, then draw as many false ones as they did."""
    windows = read_labelled_windows(true, false, site_type)
    rows = np.unique(windows.codes, axis=0, return_index=True)[1]
    rows = rows[(windows.codes[rows] != UNKNOWN).all(axis=1)]
    labels = windows.labels[rows]
    drawn = np.random.default_rng(0).permutation(rows[~labels])[
        : LI_HE_FALSE[site_type]
    ]
    export_windows(table, [windows.select(np.sort(np.r_[rows[labels], drawn]))], "tsv")
