"""Measure AUGUSTUS, miniprot and minimap2 without and with SpliceCombo's scores.

    python benchmarks/downstream.py GENOME ANNOTATION MODEL --species arabidopsis

The model must not have been trained on GENOME. AUGUSTUS predicts the first `--bases`
of it. The aligners map the annotation's own proteins and transcripts to all of it,
after seeded random edits that stand in for a distant species and for noisy reads.
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from Bio.Seq import Seq

from splicecombo.core.dna import decode
from splicecombo.core.transcripts import Transcript
from splicecombo.evidence.ingest import MIN_INTRON, ingest
from splicecombo.formats.genomes.reader import read_genome

Intron = tuple[str, int, int]

QUERIES = 1000
PROTEIN_EDITS = 0.4
READ_EDITS = 0.12


def run(*command: object) -> str:
    arguments = [str(part) for part in command]
    return subprocess.run(arguments, check=True, capture_output=True, text=True).stdout


def write_fasta(path: Path, records: Iterable[tuple[object, str]]) -> Path:
    path.write_text("".join(f">{name}\n{text}\n" for name, text in records))
    return path


def predict(genome: Path, model: str, output: Path, verb: str = "predict") -> Path:
    command = (sys.executable, "-m", "splicecombo", verb, "--threads", 1)
    run(*command, "--genome", genome, "--model", model, "-o", output)
    return output


def coding_part(transcript: Transcript) -> Transcript:
    first, last = transcript.cds or (0, 0)
    parts = ((max(start, first), min(end, last)) for start, end in transcript.exons)
    return transcript._replace(exons=tuple((s, e) for s, e in parts if s < e))


def introns_of(transcripts: Iterable[Transcript]) -> set[Intron]:
    return {(t.contig, *intron) for t in transcripts for intron in t.introns}


def exons_of(transcripts: Iterable[Transcript]) -> set[Intron]:
    return {(t.contig, *exon) for t in transcripts for exon in t.exons}


def report(tool: str, scores: str, found: set, wanted: set, known: set) -> None:
    """Print the share of `wanted` that is found, and of `found` that is `known`."""
    sensitivity, precision = (
        len(found & wanted) / len(wanted),
        len(found & known) / len(found),
    )
    print(
        f"| {tool} | {scores} | {len(wanted):,} "
        f"| {sensitivity:.3f} | {precision:.3f} |",
        flush=True,
    )


def compare_augustus(
    args: argparse.Namespace,
    genome: dict[str, str],
    known: list[Transcript],
    folder: Path,
) -> None:
    part, room = {}, args.bases
    for name, text in genome.items():
        if room > 0:
            part[name], room = text[:room], room - len(text)
    fasta = write_fasta(folder / "part.fa", part.items())
    hints = predict(fasta, args.model, folder / "part.hints")
    coding = [coding_part(t) for t in known if t.cds and t.contig in part]
    truth = {i for i in introns_of(coding) if i[2] < len(part[i[0]])}
    exons = {e for e in exons_of(coding) if e[2] <= len(part[e[0]])}
    introns = predict(fasta, args.model, folder / "introns.hints", "introns")
    for scores, file in (
        ("none", None),
        ("site hints", hints),
        ("intron hints", introns),
    ):
        options = [f"--hintsfile={file}", f"--extrinsicCfgFile={file}.cfg"] * bool(file)
        settings = [
            f"--species={args.species}",
            "--softmasking=0",
            "--UTR=off",
            "--sample=0",
            "--stopCodonExcludedFromCDS=false",
        ]
        genes = folder / "genes.gtf"
        genes.write_text(run(args.augustus, *settings, *options, fasta))
        predicted = list(map(coding_part, ingest(fasta, genes)))
        report("AUGUSTUS", scores, introns_of(predicted), truth, truth)
        report("AUGUSTUS, exons", scores, exons_of(predicted), exons, exons)


def spliced(genome: dict[str, str], transcript: Transcript) -> Seq:
    bases = Seq("".join(genome[transcript.contig][s:e] for s, e in transcript.exons))
    return bases if transcript.strand == "+" else bases.reverse_complement()


def edited(
    text: str, letters: str, rate: float, gaps: float, rng: random.Random
) -> str:
    """Change `rate` of the letters; `gaps` of the changes insert or delete one."""
    result = []
    for letter in text:
        if rng.random() >= rate:
            result.append(letter)
        elif rng.random() >= gaps:
            result.append(rng.choice(letters.replace(letter, "")))
        elif rng.random() < 0.5:
            result.append(letter + rng.choice(letters))
    return "".join(result)


def miniprot_introns(output: str, folder: Path) -> set[Intron]:
    (folder / "proteins.gff").write_text(output)
    return introns_of(ingest(folder / "genome.fa", folder / "proteins.gff"))


def minimap2_introns(output: str, _: Path) -> set[Intron]:
    introns = set()
    for line in output.splitlines():
        fields = line.split("\t")
        position = int(fields[7])
        for length, operation in re.findall(r"(\d+)([MDN])", line.split("cg:Z:")[1]):
            if operation == "N" and int(length) >= MIN_INTRON:
                introns.add((fields[5], position, position + int(length)))
            position += int(length)
    return introns


def compare_aligners(
    args: argparse.Namespace,
    genome: dict[str, str],
    known: list[Transcript],
    folder: Path,
) -> None:
    rng = random.Random(0)
    fasta = write_fasta(folder / "genome.fa", genome.items())
    scores = predict(fasta, args.model, folder / "genome.spsc")
    usable = [
        t
        for t in known
        if coding_part(t).introns and len(spliced(genome, coding_part(t))) % 3 == 0
    ]
    sources = rng.sample(usable, min(QUERIES, len(usable)))
    coding = [coding_part(t) for t in sources]
    amino_acids = "ACDEFGHIKLMNPQRSTVWY"
    proteins = [
        edited(
            str(spliced(genome, t).translate()).rstrip("*"),
            amino_acids,
            PROTEIN_EDITS,
            0.05,
            rng,
        )
        for t in coding
    ]
    reads = [
        edited(str(spliced(genome, t)), "ACGT", READ_EDITS, 0.5, rng) for t in sources
    ]
    for tool, command, queries, origins, parse in (
        (
            "miniprot",
            [args.miniprot, "--gff", "--outn=1"],
            proteins,
            coding,
            miniprot_introns,
        ),
        (
            "minimap2",
            [args.minimap2, "-cxsplice", "--secondary=no"],
            reads,
            sources,
            minimap2_introns,
        ),
    ):
        query = write_fasta(folder / "queries.fa", enumerate(queries))
        for name, options in (("none", []), ("`--spsc`", [f"--spsc={scores}"])):
            found = parse(run(*command, "-t1", *options, fasta, query), folder)
            report(tool, name, found, introns_of(origins), introns_of(known))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("genome", type=Path)
    parser.add_argument("annotation", type=Path)
    parser.add_argument("model")
    parser.add_argument("--species", required=True, help="AUGUSTUS's parameter set")
    parser.add_argument("--bases", type=int, default=1_000_000)
    parser.add_argument("--augustus-only", action="store_true")
    for program in ("augustus", "miniprot", "minimap2"):
        parser.add_argument(f"--{program}", default=program, help="the program's path")
    args = parser.parse_args()
    genome = {name: decode(codes) for name, codes in read_genome(args.genome)}
    known = ingest(args.genome, args.annotation)
    print(
        "| Tool | Scores | Introns | Sensitivity | Precision |\n|---|---|---|---|---|"
    )
    with tempfile.TemporaryDirectory() as folder:
        if not args.augustus_only:
            compare_aligners(args, genome, known, Path(folder))
        compare_augustus(args, genome, known, Path(folder))


if __name__ == "__main__":
    main()
