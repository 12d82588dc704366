"""Options of the commands that read an annotation."""

import argparse

from splicecombo.cli.options import InputPath, bounded


def add_annotation(parser: argparse.ArgumentParser, required: bool = True) -> None:
    parser.add_argument(
        "--annotation",
        type=InputPath,
        required=required,
        nargs="+",
        action="extend",
        metavar="FILE",
        help="one or more files, in any mix: known genes (GFF3, GTF, BED12, GenBank, "
        "EMBL), junctions (SJ.out.tab, BED, intron hints or lists) or spliced "
        "alignments (BAM, CRAM, PAF, PSL, GFF)",
    )
    parser.add_argument(
        "--min-intron",
        type=bounded(int, 4),
        default=20,
        metavar="NT",
        help="shorter gaps between exons count as exon (default: 20)",
    )
    parser.add_argument(
        "--min-reads",
        type=bounded(int, 0),
        default=3,
        metavar="N",
        help="reads that an RNA-seq junction needs (default: 3)",
    )
