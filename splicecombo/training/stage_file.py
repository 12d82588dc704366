"""What passes from `pca` to `cbr` to `svm`, and the files that carry it."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from splicecombo.core.records import Tree, build_record, record_tree
from splicecombo.core.windows import Windows
from splicecombo.model.settings import Settings
from splicecombo.model.storage import open_stored, save_stored
from splicecombo.stages.methods import Stages
from splicecombo.stages.persistence import stages_from_tree, stages_to_tree
from splicecombo.training.windows_file import windows_from_tree, windows_tree


class Part(NamedTuple):
    """One site type, part-way through training."""

    stages: Stages
    flanks: tuple[int, int]
    windows: Windows
    """Cut down to the bases beside the junction, since `features` replace them."""
    features: np.ndarray
    """The PCA's output."""
    retained: np.ndarray | None = None
    """The rows that the CBR retained."""
    costs: np.ndarray | None = None
    """How much each of those counts in the classifier's loss."""


class Training(NamedTuple):
    """Both site types, with the settings so far."""

    settings: Settings
    parts: dict[str, Part]


def save_training(path: Path, stage: str, training: Training) -> None:
    """Write the file of stage `pca` or `cbr`."""
    parts = {
        site_type: part._asdict()
        | {"stages": stages_to_tree(part.stages), "windows": windows_tree(part.windows)}
        for site_type, part in training.parts.items()
    }
    save_stored(
        path, stage, {"settings": record_tree(training.settings), "parts": parts}
    )


def load_training(path: Path, stage: str) -> Training:
    """Read the file of stage `pca` or `cbr`."""

    def build(tree: Tree) -> Training:
        parts = {
            site_type: Part(
                stages_from_tree(part["stages"]),
                tuple(part["flanks"]),
                windows_from_tree(part["windows"]),
                part["features"],
                part["retained"],
                part["costs"],
            )
            for site_type, part in tree["parts"].items()
        }
        return Training(build_record(Settings, tree["settings"]), parts)

    return open_stored(path, stage, build)
