"""Rank the plausible splice sites of an exon or a gene, each with its strength.

Strength is a site's percentile among the species' true sites, by its signal alone, so
it does not depend on how much sequence is given. For a genome, use predict.
"""

import argparse
from pathlib import Path

from splicecombo.cli.options import InputPath, OutputPath, add_model
from splicecombo.core.outcome import outcome

EXAMPLES = """examples:
  splicecombo sites --sequence TTCTCTTTTCCCTGCAGGATCCAAGGTAAGTATC --model human
  splicecombo sites --sequence gene.fa --model fly -o sites.tsv --plot sites.png
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument(
        "--sequence", metavar="BASES", help="bases, FASTA text, or the name of a file"
    )
    source.add_argument(
        "--genome",
        type=InputPath,
        metavar="FILE",
        help="a file of FASTA, GenBank, EMBL or bare bases",
    )
    add_model(parser)
    parser.add_argument(
        "--strand",
        choices=("+", "-", "both"),
        default="+",
        help="the strand that is transcribed (default: +, the one given)",
    )
    parser.add_argument(
        "--all", action="store_true", help="list every candidate, however weak"
    )
    parser.add_argument(
        "-o",
        "--output",
        type=OutputPath,
        default=OutputPath("-"),
        help="the table (default: standard output)",
    )
    parser.add_argument(
        "--plot",
        type=OutputPath,
        metavar="FILE",
        help="also draw the sites: .png, .pdf or .svg",
    )


def run(args: argparse.Namespace) -> None:
    import numpy as np

    from splicecombo.formats.output import atomic_path, check_files
    from splicecombo.intron_api import rank_sites

    source = Path(args.genome) if args.genome else args.sequence
    sites = rank_sites(source, args.model, strand=args.strand, every=args.all)
    check_files([args.output, *filter(None, [args.plot])], sites.inputs)
    with atomic_path(args.output) as table:
        sites.write(table)
        if args.plot:
            sites.draw(args.plot)
    donors = np.count_nonzero(sites["type"] == "donor")
    outcome.info(
        f"Listed {donors:,} donors and {len(sites) - donors:,} acceptors in "
        f"{sum(sites.lengths.values()):,} nt of {len(sites.lengths):,} sequence(s), "
        f"strand {args.strand}"
    )
    if np.isnan(sites["strength"]).any():
        outcome.info(
            "The model holds no strengths: it is of an older version or a published "
            "method. Train again with the default method to get them"
        )
