"""Join the predictions of shards into the file that a single run would write.

Give one result for each shard, in any order and in any one format of predict or
introns; the output keeps that format. An output that ends in .gz is bgzip with a tabix
index.
"""

import argparse

from splicecombo.cli.options import InputPath, add_output

EXAMPLES = """examples:
  splicecombo merge --index shards/index.tsv shards/*.bed -o sites.bed
  splicecombo merge --index shards/index.tsv results/*.gff3 -o sites.gff3.gz
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "results", type=InputPath, nargs="+", help="from splicecombo predict or introns"
    )
    parser.add_argument(
        "--index",
        type=InputPath,
        required=True,
        metavar="FILE",
        help="index.tsv from splicecombo shard",
    )
    add_output(parser, "the sites or introns of the whole genome")


def run(args: argparse.Namespace) -> None:
    from splicecombo.scan.merge import merge_results

    merge_results(args.index, args.results, args.output)
