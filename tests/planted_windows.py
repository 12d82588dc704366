"""Random windows with a splice signal planted in the true ones."""

import numpy as np

from splicecombo.core.dna import encode
from splicecombo.core.windows import Windows

SIGNALS = {"donor": ("CAGGTAAGT", 3), "acceptor": ("TTTTCTTCAGG", 10)}


def planted(count=900, site_type="donor", width=40, junction=20, seed=0, loci=30):
    """Every third window is true, and has each base of the consensus 3 times in 4."""
    random = np.random.default_rng(seed)
    codes = random.integers(0, 4, (count, width), np.uint8)
    labels = np.arange(count) % 3 == 0
    consensus, before = SIGNALS[site_type]
    signal = codes[:, junction - before :][:, : len(consensus)]
    copied = labels[:, None] & (random.random(signal.shape) < 0.75)
    signal[:] = np.where(copied, encode(consensus), signal)
    if site_type == "donor":
        codes[:, junction : junction + 2] = encode("GT")
    else:
        codes[:, junction - 2 : junction] = encode("AG")
    return Windows(
        site_type=site_type,
        junction=junction,
        codes=codes,
        labels=labels,
        weights=np.ones(count),
        loci=np.arange(count) * loci // count if loci else np.full(count, -1),
        names=("chr1",),
        source=np.zeros(count, np.int32),
        offset=1000 * np.arange(count),
        reverse=np.arange(count) % 2 == 1,
    )
