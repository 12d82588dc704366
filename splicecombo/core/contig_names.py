"""Match the contig names of one file to a genome's, such as `1` to `chr1`."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from urllib.parse import unquote

from splicecombo.core.errors import InputError

_PREFIX = re.compile(r"^chr(?:omosome)?_?")
_MITOCHONDRION = {"m", "mt", "mtdna"}


class ContigMatcher:
    """Pairs a file's contig names with a genome's while the genome streams past.

    An exact name wins. Otherwise names match if they differ only in letter case, a
    `chr` prefix or GFF3's percent escapes, and nothing else on either side does.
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


def some_names(names: Iterable[str]) -> str:
    """Quote the first few names, for a message."""
    first = list(islice(names, 4))
    return ", ".join(map(repr, first[:3])) + (", ..." if len(first) > 3 else "")


def _stem(name: str) -> str:
    stem = _PREFIX.sub("", unquote(name).lower())
    return "mt" if stem in _MITOCHONDRION else stem
