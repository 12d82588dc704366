"""Score every intron of an annotation, and point out the doubtful ones.

An intron is doubtful if an end is improbable or is not GT, GC or AG, or if it seems to
join two genes. Where a much stronger site of the same type lies nearby, the table
names it.
"""

import argparse

from splicecombo.cli.annotation_options import add_annotation
from splicecombo.cli.options import (
    add_genome,
    add_model,
    add_output,
    add_regions,
    add_threads,
    bounded,
)

EXAMPLES = """examples:
  splicecombo audit --genome genome.fa --annotation genes.gff3 --model fly -o audit.tsv
  splicecombo audit --genome genome.fa --annotation genes.gtf --model model.npz \\
      --doubtful-only -o doubtful.tsv
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_genome(parser)
    add_annotation(parser)
    add_model(parser)
    add_output(parser, "a table with one row an intron")
    add_regions(parser)
    parser.add_argument(
        "--threshold",
        type=bounded(float, 0, 1),
        default=0.001,
        metavar="P",
        help="an end with a lower probability is weak (default: 0.001)",
    )
    parser.add_argument(
        "--distance",
        type=bounded(int, 0, 1000),
        default=30,
        metavar="NT",
        help="how far to look for a stronger site (default: 30)",
    )
    parser.add_argument(
        "--doubtful-only", action="store_true", help="leave out the sound introns"
    )
    add_threads(parser)


def run(args: argparse.Namespace) -> None:
    from splicecombo.intron_api import audit

    table = audit(
        args.genome,
        args.annotation,
        args.model,
        regions=args.regions,
        threshold=args.threshold,
        distance=args.distance,
        threads=args.threads,
        min_intron=args.min_intron,
        min_reads=args.min_reads,
    )
    if args.doubtful_only:
        table = table.select(table["status"] == "doubtful")
    table.write(args.output)
