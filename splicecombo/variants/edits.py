"""An allele as a change to the genome, the same however the VCF spells it."""

from typing import NamedTuple

from splicecombo.core.dna import CODE_TABLE, UNKNOWN

MAX_LENGTH = 10_000
"""Of an edit, with the repeat that it could slide along."""

REASONS = {
    "no_gene": "outside every gene",
    "no_contig": "on contigs that the genome lacks",
    "outside_contig": "past the end of their contig",
    "ref_mismatch": "whose REF is not in the genome",
    "unknown_bases": "with N or another ambiguous base, in the allele or the genome",
    "symbolic": "that spell out no bases, such as <DEL>, * or a breakend",
    "same_as_ref": "that equal their REF",
    "too_long": f"over {MAX_LENGTH:,} nt, with the repeat that they lie in",
}
"""Why an allele has no score: the word in the outputs, and its meaning."""


class Edit(NamedTuple):
    """Put `bases` in place of the genome's from `start` to `end`.

    An indel in a repeat covers the whole repeat, since it could lie anywhere in it.
    """

    start: int
    end: int
    bases: bytes
    prefix_end: int
    """The two sequences agree up to here, read from the left."""
    suffix_start: int
    """And from here on, read from the right. In a repeat the two overlap."""


def check_ref(genome: memoryview, position: int, ref: bytes) -> str | None:
    """Return the reason why REF is not at a zero-based position, if there is one."""
    if position < 0 or position + len(ref) > len(genome):
        return "outside_contig"
    stated, found = ref.translate(CODE_TABLE), genome[position : position + len(ref)]
    if stated == found:
        return None
    unknown = UNKNOWN in stated or UNKNOWN in found
    return "unknown_bases" if unknown else "ref_mismatch"


def as_edit(genome: memoryview, position: int, ref: bytes, alt: bytes) -> Edit | str:
    """Return the edit of an allele whose REF is right, or the reason for none."""
    if not alt.isalpha():
        return "symbolic"
    old, new = ref.translate(CODE_TABLE), alt.translate(CODE_TABLE)
    if len(old) > 1 or len(new) > 1:
        after = _shared(old[::-1], new[::-1])
        old, new = old[: len(old) - after], new[: len(new) - after]
        before = _shared(old, new)
        old, new, position = old[before:], new[before:], position + before
    if UNKNOWN in old or UNKNOWN in new:
        return "unknown_bases"
    if old == new:
        return "same_as_ref"
    start, end = position, position + len(old)
    left = right = 0
    if not (old and new):
        left = _slide((old or new)[::-1], genome[:start][::-1])
        right = _slide(old or new, genome[end:])
        new = b"".join((genome[start - left : start], new, genome[end : end + right]))
    if max(len(new), left + len(old) + right) > MAX_LENGTH:
        return "too_long"
    return Edit(start - left, end + right, new, start + right, end - left)


def _shared(one: bytes, other: bytes) -> int:
    """Count the bases that both start with."""
    count, most = 0, min(len(one), len(other))
    while count < most and one[count] == other[count]:
        count += 1
    return count


def _slide(unit: bytes, ahead: memoryview) -> int:
    """Count the bases ahead that repeat a unit, up to the limit on edits."""
    count, most = 0, min(len(ahead), MAX_LENGTH)
    while count < most and ahead[count] == unit[count % len(unit)]:
        count += 1
    return count
