"""Genetic codes, by their NCBI numbers. Only their stop codons matter here."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from splicecombo.core.dna import encode
from splicecombo.core.errors import InputError

STANDARD = 1
ATG = 0b001110
"""Codons are numbered in base 4."""


@cache
def stop_codons(code: int) -> NDArray[np.bool_]:
    """Say which of the 64 codons always end a reading frame."""
    from Bio.Data.CodonTable import unambiguous_dna_by_id as tables

    if code not in tables:
        known = ", ".join(map(str, tables))
        raise InputError(f"there is no genetic code {code!r}; NCBI's are {known}")
    stops = set(tables[code].stop_codons) - set(tables[code].forward_table)
    return np.isin(range(64), [encode(codon) @ (16, 4, 1) for codon in stops])
