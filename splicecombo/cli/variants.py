"""Score what each variant does to splicing: gain and loss of donors and acceptors.

Scores run from 0 to 1, in SpliceAI's ten fields under the INFO key SC; SC_MAX is an
allele's highest. This is a research tool, and only human variants were validated.
"""

import argparse

from splicecombo.cli.annotation_options import add_annotation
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
  splicecombo variants --genome genome.fa --vcf in.vcf.gz --model human \\
      --annotation genes.gff3 -o out.vcf.gz
  splicecombo variants --genome genome.fa --variant chr1:3914:G:A --model arabidopsis \\
      -o scores.tsv --plot variant.png
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_genome(parser)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument(
        "--vcf",
        type=InputPath,
        metavar="FILE",
        help="VCF or BCF, plain or compressed, sorted or not; - is standard input",
    )
    source.add_argument(
        "--variant",
        nargs="+",
        action="extend",
        metavar="CONTIG:POS:REF:ALT",
        help="variants to score instead of a file",
    )
    add_model(parser)
    add_annotation(parser, required=False)
    add_output(parser, "the scored variants: .vcf, .vcf.gz, .bcf or .tsv")
    parser.add_argument(
        "--format",
        choices=("vcf", "bcf", "tsv", "vep"),
        help="vep is for VEP's SpliceAI plugin (default: by the output's name)",
    )
    parser.add_argument(
        "--table", type=OutputPath, metavar="FILE", help="also write the TSV"
    )
    parser.add_argument(
        "--plot",
        type=OutputPath,
        metavar="FILE",
        help="also draw the allele with the highest score: .png, .pdf or .svg",
    )
    parser.add_argument(
        "--distance",
        type=bounded(int, 0, 5000),
        default=50,
        metavar="NT",
        help="how far from a variant a gained or lost site may lie (default: 50)",
    )
    parser.add_argument(
        "--mask",
        action="store_true",
        help="ignore gains at annotated sites and losses at unannotated ones",
    )
    add_threads(parser)


def run(args: argparse.Namespace) -> None:
    from pathlib import Path

    from splicecombo.formats.variants.writers import choose_format
    from splicecombo.variant_api import score_variants

    choose_format(args.output, args.format)
    if args.plot:
        from splicecombo.plots.figures import image_format

        image_format(args.plot)
    typed = filter(str.strip, "\n".join(args.variant or ()).splitlines())
    with score_variants(
        args.genome,
        Path(args.vcf) if args.vcf else typed,
        args.model,
        args.annotation,
        distance=args.distance,
        mask=args.mask,
        threads=args.threads,
        min_intron=args.min_intron,
        min_reads=args.min_reads,
    ) as scores:
        scores.write(args.output, args.format, table=args.table, plot=args.plot)
        scores.log_summary()
