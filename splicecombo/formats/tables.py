"""A result that is one table, to be written or handed to pandas."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from splicecombo.core.tables import data_frame
from splicecombo.formats.output import as_cell, check_files, open_output

_ROWS_AT_ONCE = 1 << 14


@dataclass(frozen=True)
class Table:
    """Equally long arrays by heading, with names in place of codes.

    `table["probability"]` is a column. A missing number is NaN; missing text, None.
    """

    columns: dict[str, np.ndarray]
    inputs: tuple[Path, ...] = ()
    """The files that it was made from, which it will not be written over."""

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def __getitem__(self, heading: str) -> np.ndarray:
        return self.columns[heading]

    def __iter__(self) -> Iterator[dict[str, Any]]:
        """Yield each row as a dictionary."""
        rows = zip(*(column.tolist() for column in self.columns.values()), strict=True)
        return (dict(zip(self.columns, row, strict=True)) for row in rows)

    def __repr__(self) -> str:
        return (
            f"<{type(self).__name__} of {len(self):,} rows: {' '.join(self.columns)}>"
        )

    def select(self, rows: np.ndarray) -> Self:
        """Return the rows at the given indices or mask."""
        return replace(self, columns={k: v[rows] for k, v in self.columns.items()})

    def to_pandas(self) -> Any:
        """Return it as a `pandas.DataFrame`."""
        return data_frame([self.columns])

    def write(self, path: Path | str) -> None:
        """Write it as TSV, with `NA` for what is missing."""
        check_files([Path(path)], self.inputs)
        with open_output(Path(path)) as stream:
            stream.write(("\t".join(self.columns) + "\n").encode())
            for first in range(0, len(self), _ROWS_AT_ONCE):
                block = slice(first, first + _ROWS_AT_ONCE)
                cells = (_texts(column[block]) for column in self.columns.values())
                rows = map("\t".join, zip(*cells, strict=True))
                stream.write(("\n".join(rows) + "\n").encode())


def _texts(column: np.ndarray) -> list[str]:
    values = column.tolist()
    if column.dtype.kind == "O":
        cells = {value: as_cell(value, spreadsheet=True) for value in set(values)}
        return list(map(cells.__getitem__, values))
    # Double precision is kept for whole numbers that may be missing, such as positions.
    form = {"f": "%.6g\n", "d": "%.15g\n"}.get(column.dtype.char, "%d\n")
    return (form * len(values) % tuple(values)).replace("nan", "NA").split()
