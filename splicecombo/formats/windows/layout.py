"""Where the dinucleotide stands in ready-cut windows."""

from pathlib import Path

import numpy as np

from splicecombo.core.dna import Codes, encode
from splicecombo.core.errors import InputError
from splicecombo.core.sites import DONOR, MAJOR_MOTIFS, MOTIF_TYPES

_NEARLY_ALL = 0.9


def dinucleotide_column(site_type: str, junction: int) -> int:
    """Return the zero-based column where a window's GT or AG starts."""
    return junction if site_type == DONOR else junction - 2


def motif_names(site_type: str) -> list[str]:
    """Return the dinucleotides of a site type."""
    return [m for k, m in enumerate(MAJOR_MOTIFS) if MOTIF_TYPES[k] == site_type]


def find_motifs(codes: Codes, site_type: str) -> np.ndarray:
    """Say where in each window the motif starts, for each column but the last."""
    motifs = map(encode, motif_names(site_type))
    return np.any([(codes[:, :-1] == a) & (codes[:, 1:] == b) for a, b in motifs], 0)


def has_motif(codes: Codes, site_type: str, junction: int) -> np.ndarray:
    """Say which windows have their type's dinucleotide at the junction."""
    column = dinucleotide_column(site_type, junction)
    return find_motifs(codes[:, column : column + 2], site_type)[:, 0]


def count_motifs(codes: Codes, site_type: str) -> np.ndarray:
    """Count the windows with the motif starting at each column but the last."""
    return find_motifs(codes, site_type).sum(0)


def find_junction(codes: Codes, site_type: str, path: Path | None = None) -> int:
    """Return the junction at the one column where nearly all windows have the motif."""
    columns = np.flatnonzero(count_motifs(codes, site_type) >= _NEARLY_ALL * len(codes))
    junctions = columns - dinucleotide_column(site_type, 0)
    if len(junctions) == 1:
        return int(junctions[0])
    motif = " or ".join(motif_names(site_type))
    if len(junctions):
        choices = ", ".join(map(str, junctions[:8]))
        cause = f"{motif} fits several junctions ({choices}); choose with --junction"
    else:
        cause = (
            f"no column has {motif} in nearly every window: are these aligned "
            f"{site_type}s? If so, give --junction"
        )
    raise InputError(cause, path)
