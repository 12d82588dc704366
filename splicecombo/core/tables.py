"""Results as pandas data frames. pandas is optional, and imported only here."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

Columns = Mapping[str, Any]
"""Equally long arrays or lists, by heading."""


def named(names: Sequence[str], codes: np.ndarray) -> np.ndarray:
    """Return the name that each code stands for."""
    return np.array(list(names), object)[codes.astype(np.intp)]


def data_frame(parts: Iterable[Columns]) -> Any:
    """Return one `pandas.DataFrame` of the parts' rows, in order."""
    try:
        import pandas
    except ImportError as error:
        raise ImportError("to_pandas needs pandas: pip install pandas") from error
    frames = [pandas.DataFrame(part) for part in parts]
    filled = [frame for frame in frames if len(frame)]
    return pandas.concat(filled or frames[:1], ignore_index=True)
