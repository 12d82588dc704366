"""The windows file that `extract` writes."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from splicecombo.core.records import Tree, build_record, record_tree
from splicecombo.core.windows import Windows
from splicecombo.model.settings import Settings
from splicecombo.model.storage import open_stored, save_stored


class WindowSet(NamedTuple):
    """Windows by site type, with what later stages need to know of their source."""

    windows: dict[str, Windows]
    settings: Settings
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
    save_stored(path, "windows", record_tree(content) | {"windows": trees})


def load_window_set(path: Path) -> WindowSet:
    def build(tree: Tree) -> WindowSet:
        windows = {k: windows_from_tree(v) for k, v in tree["windows"].items()}
        settings = build_record(Settings, tree["settings"])
        return WindowSet(windows, settings, tree["codon_counts"])

    return open_stored(path, "windows", build)


def load_windows(path: Path) -> dict[str, Windows]:
    """Return just the windows, by site type."""
    return load_window_set(path).windows
