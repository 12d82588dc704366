"""Match the contig names of one file to a genome's, such as `1` to `chr1`."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from urllib.parse import unquote

from splicecombo.core.errors import InputError

_PREFIX = re.compile(r"^chr(?:omosome)?_?")
_ZEROS = re.compile(r"(?<!\d)0+(?=\d)")
_WORD_END = re.compile(r"(?<=[a-z\d])[^a-z\d]")
_MITOCHONDRION = {"m", "mt", "mtdna"}


class ContigMatcher:
    """Pairs a file's contig names with a genome's while the genome streams past.

    An exact name wins. Otherwise names match if they differ only in letter case, a
    `chr` prefix, leading zeros or GFF3's percent escapes, and nothing else on either
    side does.
    """

    def __init__(self, names: Iterable[str], revisable: bool = False) -> None:
        """With `revisable`, a late exact match takes over from a loose one."""
        self._names = {name: _stem(name) for name in names}
        uses = Counter(self._names.values())
        self._stems = {s: name for name, s in self._names.items() if uses[s] == 1}
        self._revisable = revisable
        self.found: dict[str, str] = {}
        """The genome's spelling of each name matched so far."""

    def match(self, contig: str) -> str | None:
        """Return the file's name for a contig of the genome, if it has one."""
        name = contig if contig in self._names else self._stems.get(_stem(contig))
        if name is None:
            return None
        first = self.found.setdefault(name, contig)
        if first == contig or (self._revisable and name == contig):
            self.found[name] = contig
            return name
        if first == name:
            return None
        raise InputError(
            f"the contig name {name!r} is ambiguous: the genome has both {first!r} "
            f"and {contig!r}; rename one of them"
        )

    def missing(self) -> list[str]:
        """Return the file's names that no contig has matched."""
        return [name for name in self._names if name not in self.found]


class Lookalikes:
    """Finds the names that may stand for a contig, which only its bases can confirm.

    One of the two names is the start of the other, up to the end of a word, or one of
    its fields between bars: `Chr1_isolate_7` or `lcl|Chr1` for `Chr1`.
    """

    def __init__(self, names: Iterable[str]) -> None:
        self._whole: dict[str, list[str]] = {}
        self._parts: dict[str, list[str]] = {}
        for name in names:
            self._whole.setdefault(_stem(name), []).append(name)
            for part in _parts(name):
                self._parts.setdefault(part, []).append(name)

    def of(self, contig: str) -> list[str]:
        found = [name for part in _parts(contig) for name in self._whole.get(part, ())]
        return list(dict.fromkeys(found + self._parts.get(_stem(contig), [])))


def _parts(name: str) -> list[str]:
    stem = _stem(name)
    starts = [stem[: end.start()] for end in _WORD_END.finditer(stem, 0, 200)]
    return [stem, *starts, *map(_stem, name.split("|")[1:])]


def some_names(names: Iterable[str]) -> str:
    """Quote the first few names, for a message."""
    first = list(islice(names, 4))
    return ", ".join(map(repr, first[:3])) + (", ..." if len(first) > 3 else "")


@lru_cache(maxsize=8)
def _stem(name: str) -> str:
    stem = _ZEROS.sub("", _PREFIX.sub("", unquote(name).lower()))
    return "mt" if stem in _MITOCHONDRION else stem
