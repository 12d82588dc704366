"""The models that come with the package."""

from pathlib import Path

FOLDER = Path(__file__).parents[1] / "models"
BUILT_IN = tuple(sorted(path.stem for path in FOLDER.glob("*.npz")))
AUTO = "auto"
"""Stands for whichever model suits the genome."""
