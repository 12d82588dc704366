"""Find whole introns on both strands of a genome, each with its probability.

Introns that share a site or skip an exon are listed side by side. The table's
coordinates are zero-based and half-open.
"""

import argparse

from splicecombo.cli.options import (
    add_genome,
    add_model,
    add_output,
    add_regions,
    add_save_model,
    add_threads,
    bounded,
)
from splicecombo.core.outcome import outcome
from splicecombo.formats.introns.choices import FORMATS, choose_format

EXAMPLES = """examples:
  splicecombo introns --genome genome.fa --model human -o introns.tsv
  splicecombo introns --genome genome.fa --model fly -o introns.bed.gz
  splicecombo introns --genome genome.fa --model model.npz --format star -o sjdb.tab
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_genome(parser)
    add_model(parser)
    add_save_model(parser)
    add_regions(parser)
    parser.add_argument(
        "--format",
        choices=FORMATS,
        type=str.lower,
        help="bed draws arcs in a genome browser; augustus (with OUTPUT.cfg) and "
        "genemark are hints; star, hisat2 and minimap2 are lists of known junctions "
        "(default: by the output's ending, else tsv). An output that ends in .gz is "
        "bgzip with a tabix index",
    )
    parser.add_argument(
        "--min-probability",
        type=bounded(float, 0, 1),
        metavar="P",
        help="list introns from this probability up (default: 0.1; 0.5 for genemark). "
        "Use 0 for a file that evaluate is to rank",
    )
    add_threads(parser)
    add_output(parser, "the introns; - is standard output")


def run(args: argparse.Namespace) -> None:
    from splicecombo.intron_api import FLOOR, find_introns

    format = choose_format(args.output, args.format)
    introns = find_introns(
        args.genome,
        args.model,
        min_probability=args.min_probability,
        regions=args.regions,
        threads=args.threads,
    )
    written, model = introns.write(args.output, format), introns.scan.model
    if args.save_model:
        model.save(args.save_model)
    outcome.info(
        f"Found {written['introns']:,} introns with probability "
        f"{max(introns.cutoff(format), FLOOR):g} or more, on {written['sequences']:,} "
        f"sequence(s), with the model {model.name}"
    )
    if model.context is None:
        outcome.info(
            "The model has no gene chain, so sites are paired with their neighbours, "
            "and the probabilities are too low"
        )
