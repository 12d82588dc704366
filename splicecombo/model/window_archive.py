"""The windows file that `extract` writes."""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from splicecombo.core.errors import InputError
from splicecombo.core.windows import Windows
from splicecombo.model.archive import Tree, load_archive, save_archive


class WindowSet(NamedTuple):
    """Windows by site type, with what later stages need to know of their source."""

    windows: dict[str, Windows]
    card: dict[str, Any]
    """The start of the model's card: method, seed and how the windows were chosen."""
    codon_counts: np.ndarray | None = None
    """From known coding sequence, for `LocalEncoder`."""


def windows_tree(windows: Windows) -> Tree:
    return dict(vars(windows))


def windows_from_tree(tree: Tree) -> Windows:
    windows = replace(Windows(**tree), names=tuple(tree["names"]))
    columns = [v for v in tree.values() if isinstance(v, np.ndarray)]
    inside = 0 <= windows.junction <= windows.codes.shape[1]
    if len(set(map(len, columns))) > 1 or not inside:
        raise ValueError("its columns do not match")
    return windows


def save_window_set(path: Path, content: WindowSet) -> None:
    trees = {name: windows_tree(part) for name, part in content.windows.items()}
    save_archive(path, "windows", content._asdict() | {"windows": trees})


def load_window_set(path: Path) -> WindowSet:
    tree = load_archive(path, "windows")
    try:
        windows = {k: windows_from_tree(v) for k, v in tree["windows"].items()}
        return WindowSet(**tree)._replace(windows=windows)
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"is a damaged windows file: {error}", path) from error


def load_windows(path: Path) -> dict[str, Windows]:
    """Return just the windows, by site type."""
    return load_window_set(path).windows
