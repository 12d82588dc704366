"""Score the introns of an annotation, and look for stronger sites beside their ends."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from splicecombo.analysis.pair_score import CUTOFF, score_pairs
from splicecombo.core.dna import Contig
from splicecombo.core.introns import INTRON_MOTIFS
from splicecombo.core.outcome import outcome
from splicecombo.core.regions import Regions
from splicecombo.core.sites import SITE_TYPES
from splicecombo.core.tables import named
from splicecombo.core.transcripts import Transcript
from splicecombo.formats.tables import Table
from splicecombo.model.model import Model
from splicecombo.scan.junctions import CONTIG, Keys, Likely, scan_junctions

# A rival is worth naming if it is this many times as likely, and plausible itself.
_RIVAL_RATIO = 10
_RIVAL_FLOOR = 0.2
_SHORTEST = 4


class _Known(NamedTuple):
    """The distinct introns of an annotation, in order."""

    numbers: dict[str, int]
    """Of the contigs."""
    spans: Keys
    reverse: np.ndarray
    transcripts: np.ndarray


def audit(
    model: Model,
    contigs: Iterable[Contig],
    transcripts: Iterable[Transcript],
    *,
    regions: Regions | None = None,
    threshold: float = 0.001,
    distance: int = 30,
    threads: int = 1,
) -> Table:
    """Return a row for each distinct intron of ingested transcripts; log a summary.

    An end is doubted if its probability is under `threshold`, if it is not GT, GC or
    AG, or if a much stronger site lies within `distance`; a pair, if it seems to join
    two genes. With `regions`, introns that start or end inside them are judged.
    """
    known = _gather(transcripts)
    spans, reverse = known.spans, known.reverse
    selected = regions.select(contigs) if regions else contigs
    evidence = scan_junctions(model, selected, known.numbers.get, spans, threads)
    pairs = score_pairs(model, evidence, spans, reverse)
    score = pairs.probability()

    doubts, rivals = {}, {}
    # The minor spliceosome's introns are real, even where they are not scored.
    minor = pairs.motif == INTRON_MOTIFS.index("AT-AC")
    for site_type, chance in zip(SITE_TYPES, pairs.sites, strict=True):
        is_left = reverse == bool(SITE_TYPES.index(site_type))
        key, strength = _best_rivals(
            evidence.likely, known, is_left, chance >= threshold, distance
        )
        better = strength >= np.maximum(
            _RIVAL_RATIO * np.nan_to_num(chance), _RIVAL_FLOOR
        )
        doubts[f"noncanonical_{site_type}"] = np.isnan(chance) & ~minor
        doubts[f"weak_{site_type}"] = chance < threshold
        doubts[f"better_{site_type}"] = better
        shift = (key - np.where(is_left, *spans)) * np.where(reverse, -1, 1)
        rival = {
            "position": key % CONTIG + is_left,
            "shift": shift,
            "probability": strength,
        }
        for name, column in rival.items():
            rivals[f"better_{site_type}_{name}"] = np.where(better, column, np.nan)
    doubts["joins_distant_sites"] = pairs.apart & (score < CUTOFF)

    codes = (1 << np.arange(len(doubts))) @ np.array(list(doubts.values()))
    reasons = [
        ",".join(name for bit, name in enumerate(doubts) if code >> bit & 1) or None
        for code in range(1 << len(doubts))
    ]
    contig, (start, end) = spans[0] // CONTIG, spans % CONTIG
    table = Table(
        {
            "contig": named(list(known.numbers), contig),
            "start": start + 1,
            "end": end,
            "strand": named("+-", reverse),
            "motif": named(INTRON_MOTIFS, pairs.motif),
            "donor_probability": pairs.sites[0],
            "acceptor_probability": pairs.sites[1],
            "status": named(("ok", "doubtful"), codes > 0),
            "reasons": np.array(reasons, object)[codes],
            **rivals,
            "transcripts": known.transcripts,
            "pair_score": score,
        }
    )
    rows = np.ones(len(table), bool)
    if regions:
        cuts = np.searchsorted(contig, range(1, len(known.numbers)))
        ends = np.split(np.c_[start, end - 1], cuts)
        rows = np.concatenate(list(map(regions.covers, known.numbers, ends))).max(1)
    outcome.info(
        f"Scored {rows.sum():,} introns; {np.count_nonzero(codes[rows]):,} are doubtful"
    )
    counts = Counter(
        {name: int(doubted[rows].sum()) for name, doubted in doubts.items()}
    )
    for reason, count in (+counts).most_common():
        outcome.info(f"  {count:,} {reason}")
    return table.select(rows)


def _gather(transcripts: Iterable[Transcript]) -> _Known:
    numbers: dict[str, int] = {}
    names: dict[tuple[int, int, bool], list[str]] = {}
    for transcript in transcripts:
        for start, end in transcript.introns:
            origin = numbers.setdefault(transcript.contig, len(numbers)) * CONTIG
            key = origin + start, origin + end, transcript.strand == "-"
            names.setdefault(key, []).append(transcript.name)
    keys = np.array(list(names), np.int64).reshape(-1, 3).T
    order = np.lexsort(keys[::-1])
    joined = np.array(list(map(",".join, names.values())), object)
    return _Known(numbers, keys[:2, order], keys[2, order].astype(bool), joined[order])


def _best_rivals(
    likely: Likely,
    known: _Known,
    is_left: np.ndarray,
    credible: np.ndarray,
    distance: int,
) -> tuple[Keys, np.ndarray]:
    """Return the strongest site of each end's own type and strand near it, if any."""
    (start, end), reverse = known.spans, known.reverse
    own = np.where(is_left, start, end)
    # A rival must leave an intron between itself and the other end.
    low = np.maximum(own - distance, np.where(is_left, 0, start + _SHORTEST))
    high = np.where(
        is_left, np.minimum(own + distance, end - _SHORTEST), own + distance
    )
    row, last = np.searchsorted(likely.key, [low, high + 1])
    annotated = np.isin(2 * likely.key + likely.reverse, 2 * own + reverse)
    key, strength = own.copy(), np.zeros(len(own), np.float32)
    while len(ends := np.flatnonzero(row < last)):
        site = row[ends]
        stronger = (
            (likely.reverse[site] == reverse[ends])
            & (likely.is_donor[site] == (is_left != reverse)[ends])
            & (likely.probability[site] > strength[ends])
            # Beside a credible site, another isoform's is alternative splicing.
            & ~(annotated[site] & credible[ends])
        )
        ends, site = ends[stronger], site[stronger]
        key[ends], strength[ends] = likely.key[site], likely.probability[site]
        row += 1
    return key, strength
