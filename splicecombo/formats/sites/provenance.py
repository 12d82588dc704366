"""The record of the scan that a file of sites came from.

GFF3 and hints carry it as a comment. The other formats have no room, so the scan of a
shard or of regions, which `merge` and `evaluate` must know about, gets a side file.
"""

import hashlib
import json
from pathlib import Path
from typing import Any, NamedTuple

from splicecombo.core.errors import InputError
from splicecombo.core.transcripts import Span
from splicecombo.formats.input import as_text, open_input
from splicecombo.formats.sites.choices import SCAN_ENDING

COMMENT = "# SpliceCombo scan: "

_MAX_COMMENT = 1 << 12


class Provenance(NamedTuple):
    """What was scanned, with which model, and from what probability up."""

    model: str
    digest: str
    site_types: list[str]
    context: bool
    min_probability: float
    regions: dict[str, list[Span]] | None = None
    shard: bool = False

    @property
    def is_partial(self) -> bool:
        return self.shard or self.regions is not None

    @property
    def settings(self) -> tuple[str, bool, float]:
        """What decides a sequence's rows; a model's name does not."""
        return self.digest, self.context, self.min_probability

    def comment(self) -> str:
        """Return the comment line, which is the same for a genome and its shards."""
        fields = self._asdict()
        del fields["regions"], fields["shard"]
        return f"{COMMENT}{json.dumps(fields)}\n"

    def side_file(self, sites: Path) -> str:
        """Return the side file's text, which holds only for these very bytes."""
        return json.dumps(self._asdict() | {"sha256": _checksum(sites)}) + "\n"

    def __str__(self) -> str:
        return (
            f"the model {self.model} ({self.digest})"
            f"{'' if self.context else ' without context'}, "
            f"from probability {self.min_probability:g}"
        )


def read_provenance(sites: Path) -> Provenance | None:
    """Return a file's record, from its side file or else its comment, if it has one."""
    if not sites.is_file():  # A pipe can be read only once.
        return None
    try:
        for beside in (
            Path(f"{path}{SCAN_ENDING}") for path in (sites, sites.resolve())
        ):
            if beside.is_file():
                fields = json.loads(beside.read_bytes())
                if fields.pop("sha256") == _checksum(sites):
                    return _checked(fields)
        with open_input(sites) as stream, as_text(stream) as text:
            for line in (text.readline(_MAX_COMMENT) for _ in range(2)):
                if line.startswith(COMMENT):
                    return _checked(json.loads(line.removeprefix(COMMENT)))
    except InputError:
        raise
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        cause = f"the record of its scan (a comment, or its {SCAN_ENDING}) is damaged"
        raise InputError(cause, sites) from error
    return None


def _checked(fields: dict[str, Any]) -> Provenance:
    record = Provenance(**{k: fields[k] for k in Provenance._fields if k in fields})
    regions = record.regions and {
        name: [(int(start), int(end)) for start, end in spans]
        for name, spans in record.regions.items()
    }
    return record._replace(
        min_probability=float(record.min_probability), regions=regions
    )


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
