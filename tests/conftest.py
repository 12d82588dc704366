from pathlib import Path

import pytest

import splicecombo
from splicecombo.core.dna import decode
from splicecombo.formats.genomes.reader import read_genome

DATA = Path(__file__).parents[1] / "test-data"


@pytest.fixture(scope="session")
def data():
    return DATA


@pytest.fixture(scope="session")
def trained():
    """The default model of the demo's training set."""
    return splicecombo.train(DATA / "train.fa.gz", DATA / "train.gff3.gz", threads=2)


@pytest.fixture(scope="session")
def held_out():
    """The demo's test sequences, by name."""
    return {name: decode(codes) for name, codes in read_genome(DATA / "test.fa.gz")}
