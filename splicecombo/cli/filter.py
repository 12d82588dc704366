"""Remove an aligner's spurious junctions, by their sequence and their reads.

The rows that are kept are written as they were. A dropped junction is doubtful, not
proven false; a real one that is rare and has weak sites can be among them.
"""

import argparse

from splicecombo.cli.options import (
    InputPath,
    OutputPath,
    add_genome,
    add_model,
    add_output,
    add_threads,
    bounded,
)

EXAMPLES = """examples:
  splicecombo filter --genome genome.fa --model human --junctions SJ.out.tab \\
      -o kept.tab --scores scores.tsv
  splicecombo filter --genome genome.fa --model model.npz --junctions hints.gff \\
      --min-probability 0.5 -o confident.gff
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_genome(parser)
    add_model(parser)
    parser.add_argument(
        "--junctions",
        type=InputPath,
        required=True,
        metavar="FILE",
        help="SJ.out.tab, junction BED, intron hints or a list; or spliced alignments "
        "(BAM, CRAM, PAF, PSL, GFF), whose junctions are written as intron BED",
    )
    add_output(parser, "the junctions that are kept; - is standard output")
    parser.add_argument(
        "--scores",
        type=OutputPath,
        metavar="FILE",
        help="also write a table with a score and a reason for every row",
    )
    parser.add_argument(
        "--min-probability",
        type=bounded(float, 0, 1),
        default=0.1,
        metavar="P",
        help="keep junctions from this score up (default: 0.1, which loses few real "
        "ones; 0.5 gives a confident set)",
    )
    add_threads(parser)


def run(args: argparse.Namespace) -> None:
    from splicecombo.formats.output import atomic_path, check_files
    from splicecombo.intron_api import filter_junctions

    check_files([args.output, *filter(None, [args.scores])], [])
    filtered = filter_junctions(
        args.genome,
        args.junctions,
        args.model,
        min_probability=args.min_probability,
        threads=args.threads,
    )
    with atomic_path(args.output) as kept:
        filtered.write_kept(kept)
        if args.scores:
            filtered.write(args.scores)
