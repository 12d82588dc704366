"""For chosen sites, list the most similar training cases, and the sites across the exon
and the intron that supported the call.
"""

import argparse

from splicecombo.cli.options import (
    InputPath,
    add_genome,
    add_model,
    add_output,
    add_regions,
    add_threads,
    bounded,
)

EXAMPLES = """examples:
  splicecombo explain --genome genome.fa --model human --sites sites.bed \\
      --regions chr1:12000-15000 -o why.tsv
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_genome(parser)
    add_model(parser)
    parser.add_argument(
        "--sites",
        type=InputPath,
        required=True,
        help="BED, GFF3 or TSV, as from predict",
    )
    add_regions(parser)
    parser.add_argument(
        "--cases",
        type=bounded(int, 1, 100),
        default=5,
        metavar="N",
        help="nearest cases for each site (default: 5)",
    )
    add_threads(parser)
    add_output(parser, "a table; - is standard output")


def run(args: argparse.Namespace) -> None:
    from splicecombo.analysis.explain import explain
    from splicecombo.api import choose_model
    from splicecombo.formats.genomes.regions import read_regions
    from splicecombo.formats.output import write_table

    rows = explain(
        choose_model(args.model, args.genome, args.threads),
        args.genome,
        args.sites,
        cases=args.cases,
        regions=read_regions(args.regions),
        threads=args.threads,
    )
    write_table(args.output, rows, spreadsheet=True)
