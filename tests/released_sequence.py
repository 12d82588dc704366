"""The sequence on which released models' probabilities are frozen."""

from pathlib import Path

from Bio import SeqIO
from xopen import xopen

import splicecombo

REGION = "joined:580001-830000"
"""It holds a gap at 750 kb, and the cut between two tiles at 700 kb."""


def frozen_sequence():
    with xopen(Path(__file__).parents[1] / "test-data" / "train.fa.gz") as stream:
        text = "".join(str(record.seq) for record in SeqIO.parse(stream, "fasta"))
    return (text[:750_000] + "N" * 100 + text[750_000:] + text)[:2_100_000]


def probabilities(model, text, **options):
    """Return the offset, strand, motif and probability of every listed site."""
    (sites,) = splicecombo.predict(
        {"joined": text}, model, min_probability=0, **options
    )
    return sites.offset, sites.reverse, sites.motif, sites.probability
