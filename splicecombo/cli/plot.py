"""Draw a region's donors, acceptors and introns on both strands above its genes."""

import argparse

from splicecombo.cli.annotation_options import add_annotation
from splicecombo.cli.options import add_genome, add_model, add_output

EXAMPLES = """examples:
  splicecombo plot --genome genome.fa --model arabidopsis --annotation genes.gff3 \\
      --region chr1:3000-10000 -o region.png
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_genome(parser)
    add_model(parser)
    parser.add_argument(
        "--region",
        required=True,
        help="a contig or a part of one, such as chr1:3000-10000; up to 2 Mb",
    )
    add_annotation(parser, required=False)
    add_output(parser, "the picture: .png, .pdf or .svg")


def run(args: argparse.Namespace) -> None:
    from splicecombo.analysis.region import plot_region
    from splicecombo.api import choose_model

    plot_region(
        args.output,
        choose_model(args.model, args.genome),
        args.genome,
        args.region,
        args.annotation,
        min_intron=args.min_intron,
        min_reads=args.min_reads,
    )
