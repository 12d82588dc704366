"""Measure how many planted annotation mistakes `splicecombo audit` finds and mends.

    python benchmarks/audit_recovery.py GENOME ANNOTATION MODEL

One end of every tenth GT-AG intron moves to another GT or AG within 30 nt, so that
the motif gives nothing away. The model must not have been trained on GENOME.
"""

import argparse
import random
from pathlib import Path

from splicecombo.analysis.audit import audit
from splicecombo.core.transcripts import Transcript
from splicecombo.evidence.ingest import ingest, intron_motif
from splicecombo.formats.genomes.reader import read_genome
from splicecombo.model.model import load_model

REACH = 30


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("genome", "annotation", "model"):
        parser.add_argument(name, type=Path)
    args = parser.parse_args()
    genome = dict(read_genome(args.genome))
    known = ingest(args.genome, args.annotation)
    introns = sorted({(t.contig, t.strand, i) for t in known for i in t.introns})
    real_ends = {(contig, edge) for contig, _, span in introns for edge in span}
    rng = random.Random(0)
    transcripts, true_ends = [], {}
    for number, (contig, strand, (start, end)) in enumerate(introns):
        codes = genome[contig]
        if number % 10 == 0 and intron_motif(codes, (start, end), strand) == "GT-AG":
            shifts = range(-REACH, REACH + 1)
            moves = [
                (start + n, end) for n in shifts if (contig, start + n) not in real_ends
            ]
            moves += [
                (start, end + n) for n in shifts if (contig, end + n) not in real_ends
            ]
            moves = [(s, e) for s, e in moves if 0 < s < e - 4 and e < len(codes)]
            if moves := [m for m in moves if intron_motif(codes, m, strand) == "GT-AG"]:
                move = rng.choice(moves)
                true_ends[str(number)] = start + 1 if move[0] != start else end
                start, end = move
        exons = ((start - 1, start), (end, end + 1))
        transcripts.append(Transcript(contig, str(number), strand, exons))

    found = mended = alarms = 0
    for row in audit(load_model(args.model), read_genome(args.genome), transcripts):
        rivals = row["better_donor_position"], row["better_acceptor_position"]
        for name in row["transcripts"].split(","):
            found += name in true_ends and bool(row["reasons"])
            mended += true_ends.get(name) in rivals
            alarms += name not in true_ends and bool(row["reasons"])
    moved, untouched = len(true_ends), len(introns) - len(true_ends)
    print(
        "| Moved | Doubted | True site named | Untouched | Doubted |\n"
        "|---|---|---|---|---|"
    )
    print(
        f"| {moved:,} | {found / moved:.1%} | {mended / moved:.1%} "
        f"| {untouched:,} | {alarms / untouched:.1%} |"
    )


if __name__ == "__main__":
    main()
