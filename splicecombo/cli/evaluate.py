"""Compare predicted sites or introns with an annotation.

Every GT, GC and AG that the predictions do not list counts as a negative call. An
intron is right if both ends are exact. The report folder gets metrics.json,
metrics.tsv, and ROC, precision-recall and calibration plots.
"""

import argparse

from splicecombo.cli.annotation_options import add_annotation
from splicecombo.cli.options import (
    InputPath,
    add_genome,
    add_output,
    add_regions,
    bounded,
    paths_of,
)

EXAMPLES = """examples:
  splicecombo predict --genome g.fa --model model.npz --min-probability 0 -o sites.tsv
  splicecombo evaluate --genome g.fa --annotation genes.gff3 \\
      --predictions sites.tsv --regions chr5 -o report
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_genome(parser)
    add_annotation(parser)
    parser.add_argument(
        "--predictions",
        type=InputPath,
        required=True,
        metavar="FILE",
        help="sites or introns as TSV, BED or GFF3",
    )
    add_output(parser, "the report folder")
    add_regions(parser)
    parser.add_argument(
        "--cutoff",
        type=bounded(float, -(2**31)),
        metavar="P",
        help="sites with at least this score count as calls (default: 0.5 for "
        "probabilities; else the score that calls as many sites as are true)",
    )
    parser.add_argument(
        "--plot-format",
        choices=("png", "pdf", "svg"),
        default="png",
        help="default: png",
    )


def run(args: argparse.Namespace) -> None:
    from splicecombo.analysis.evaluate import evaluate, report_files
    from splicecombo.formats.genomes.regions import read_regions
    from splicecombo.formats.output import check_folder

    check_folder(args.output, report_files(args.plot_format), paths_of(args, InputPath))
    evaluation = evaluate(
        args.genome,
        args.annotation,
        args.predictions,
        regions=read_regions(args.regions),
        cutoff=args.cutoff,
        min_intron=args.min_intron,
        min_reads=args.min_reads,
    )
    evaluation.write(args.output, args.plot_format)
