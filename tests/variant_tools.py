"""A small genome with genes on both strands, random alleles on it, and an oracle.

The oracle edits a whole sequence as text and scores all of it afresh, with none of the
product's windows, batches or kernels for variants.
"""

import random
from functools import cache
from pathlib import Path

import numpy as np

from splicecombo.core.dna import decode, encode
from splicecombo.core.strand import Strand
from splicecombo.core.words import UNIT, segment_sums
from splicecombo.evidence.ingest import ingest
from splicecombo.formats.genomes.reader import read_genome
from splicecombo.scan.strand import score_strand
from splicecombo.variants import strength as constants
from splicecombo.variants import usage as exons

DATA = Path(__file__).parents[1] / "test-data"
HEADER = "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
LENGTH = 2400
_PAD = 1000


def flip(text):
    return text[::-1].translate(str.maketrans("ACGT", "TGCA"))


@cache
def locus():
    """Return real sequence, and the exons of a forward gene that is cut to fit it."""
    transcript = next(
        t
        for t in ingest(DATA / "test.fa.gz", DATA / "test.gff3.gz")
        if t.strand == "+" and len(t.exons) > 7 and t.exons[7][1] - t.exons[1][0] < 2200
    )
    start = transcript.exons[1][0] - 20
    codes = dict(read_genome(DATA / "test.fa.gz"))[transcript.contig]
    spans = [(max(s - start, 0), min(e - start, LENGTH)) for s, e in transcript.exons]
    return decode(codes[start : start + LENGTH]), [s for s in spans if s[0] < s[1]]


def gene_gff(spans, strand="+", name="g", contig="c"):
    head = f"{contig}\t.\t{{}}\t{{}}\t{{}}\t.\t{strand}\t.\t"
    first, last = spans[0][0] + 1, spans[-1][1]
    rows = [head.format("gene", first, last) + f"ID={name}.g;Name={name}"]
    rows.append(head.format("mRNA", first, last) + f"ID={name}.t;Parent={name}.g")
    rows += [head.format("exon", s + 1, e) + f"Parent={name}.t" for s, e in spans]
    return "\n".join(rows) + "\n"


def mirrored(spans):
    return [(LENGTH - end, LENGTH - start) for start, end in reversed(spans)]


def junctions(spans):
    """Return the (type, offset) of a forward gene's sites."""
    donors = {("donor", end) for _, end in spans[:-1]}
    return donors | {("acceptor", start) for start, _ in spans[1:]}


def random_alleles(seed, count):
    """Return (POS, REF, ALT) of every sort; many lie at sites or at the two ends."""
    sequence, spans = locus()
    rng, alleles = random.Random(seed), []
    marks = [0, LENGTH - 1, *sorted(offset for _, offset in junctions(spans))]
    while len(alleles) < count:
        near = rng.choice(marks) + rng.randint(-8, 8)
        at = rng.choice([near, near, rng.randrange(LENGTH)])
        old, new = rng.choice(
            [(1, 1)] * 4 + [(3, 3), (2, 1), (7, 1), (130, 1), (1, 2), (1, 40), (4, 9)]
        )
        ref, alt = sequence[max(at, 0) :][:old], "".join(rng.choices("ACGT", k=new))
        if 1 in (old, new) and old != new:
            alt = ref[:1] + alt[1:]
        if at >= 0 and len(ref) == old and ref != alt:
            alleles.append((at + 1, ref, alt))
    return alleles


def strengths(model, sequence):
    """Return {type: (offsets, strengths)} for every candidate of a sequence."""
    padded = "N" * _PAD + sequence + "N" * _PAD
    strand, found = Strand.read(encode(padded)), {}
    for site_type, part in model.sites.items():
        motifs, back = ["GT", "GC"][: 1 + part.gc_donors], 0
        if site_type == "acceptor":
            motifs, back = ["AG"], 2
        places = [i + back for i in range(len(padded)) if padded[i : i + 2] in motifs]
        at = np.array(places, np.int32)
        average = np.log(part.prior / (1 - part.prior))
        local = score_strand(model, strand, {site_type: at})[0].local_log_odds
        total = local.astype(float) - average
        if gate := getattr(part.scorer, "gate", None):
            signal = gate.signal.log_odds(strand.words, at) - average
            near = gate.near.log_odds(strand.words, at) - average
            low, high = constants.LOCAL_FROM
            share = constants.LOCAL_SHARE * _rise(near, low, high)
            total = (1 - share) * near + share * total
            for segment, table in zip(*gate.near[:2], strict=True):
                if segment.tolist() not in gate.signal.segments.tolist():
                    exonic = (segment[0] < -3) == (site_type == "donor")
                    weight = constants.EXON_WORDS if exonic else constants.INTRON_WORDS
                    table = np.round(weight * table[None]).astype(np.int16)
                    sums = segment_sums(strand.words, at, segment[None], table)
                    total += sums[0] / UNIT
            total = np.where(signal > constants.HOPELESS_SIGNAL, total, signal)
        found[site_type] = at - _PAD, total
    return found


def usages(model, sequence, known=()):
    """Return {(type, exonic base): (usage, usage under the handicap)} on one strand."""
    sites = {"donor": np.empty((3, 0)), "acceptor": np.empty((3, 0))}
    for site_type, (offsets, strength) in strengths(model, sequence).items():
        annotated = np.array([(site_type, at) in known for at in offsets.tolist()])
        kept = annotated | (strength >= exons.WEAKEST)
        sites[site_type] = np.array([offsets, np.exp(strength), annotated])[:, kept]
    result, handicap = {}, np.exp(exons.HANDICAP)
    for site_type, other, sign in (("donor", "acceptor", -1), ("acceptor", "donor", 1)):
        (at, odds, annotated), (far, far_odds, _) = sites[site_type], sites[other]
        near = 1 - _rise(abs(at[:, None] - at), *exons.RIVAL_DISTANCE)
        length = sign * (far - at[:, None])
        fit = _rise(length, *exons.SHORT_EXON) * (1 - _rise(length, *exons.LONG_EXON))
        unseen = exons.OUT_OF_REACH if other in model.sites else exons.TYPICAL_STRENGTH
        partners = fit @ far_odds + np.exp(unseen)
        partners += exons.ANNOTATED_PARTNER * (near * annotated).max(1, initial=0)
        rivals = near @ odds
        exon = rivals**exons.OWN * partners**exons.PARTNER * np.exp(exons.INTERCEPT)
        plain, hard = (odds / rivals * exon / (exon + k) for k in (1, handicap))
        for offset, *values in zip(at.tolist(), plain, hard, strict=True):
            result[site_type, int(offset) - (site_type == "donor")] = values
    return result


def _rise(values, low, high):
    return np.clip((values - low) / (high - low), 0, 1)
