"""Save, open and upgrade models and stage files: npz arrays with JSON metadata.

Content is a tree of dictionaries. Its array leaves become members named by their
path; every other leaf goes into the `metadata` member as JSON.
"""

import json
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from splicecombo import __version__
from splicecombo.core.errors import InputError
from splicecombo.core.records import Tree
from splicecombo.formats.output import atomic_path
from splicecombo.model.upgrades import model_from_1, stage_from_1, windows_from_1

Content = TypeVar("Content")


class Kind(NamedTuple):
    """One kind of stored file."""

    title: str
    command: str
    """What writes it."""
    limit: int
    """The most bytes, once unpacked."""
    upgrades: tuple[Callable[[Tree], None], ...]
    """The step from each earlier format version to the next."""

    @property
    def version(self) -> int:
        return len(self.upgrades) + 1


KINDS = {
    "windows": Kind("a windows file", "extract", 8 << 30, (windows_from_1,)),
    "pca": Kind("a PCA stage file", "pca", 8 << 30, (stage_from_1,)),
    "cbr": Kind("a CBR stage file", "cbr", 8 << 30, (stage_from_1,)),
    "model": Kind("a model", "svm or train", 512 << 20, (model_from_1,)),
}
_MAX_METADATA_BYTES = 256 << 20
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    AttributeError,
    LookupError,
    MemoryError,
    OSError,
    RuntimeError,
    TypeError,
    ValueError,
)


def save_stored(path: Path, kind: str, content: Tree) -> None:
    """Write a tree; equal trees give equal bytes."""
    arrays: dict[str, np.ndarray] = {}
    metadata = {
        "format_version": KINDS[kind].version,
        "kind": kind,
        "software_version": __version__,
        "content": _take_arrays(content, "", arrays),
    }
    arrays["metadata"] = np.frombuffer(json.dumps(metadata).encode(), np.uint8)
    # Stage files are large and short-lived, so they are not worth compressing.
    save = np.savez_compressed if kind == "model" else np.savez
    with atomic_path(path) as temporary, temporary.open("wb") as stream:
        save(stream, allow_pickle=False, **arrays)


def open_stored(path: Path, kind: str, build: Callable[[Tree], Content]) -> Content:
    """Read a tree, bring it up to date and `build` its content.

    Raises InputError for a damaged, newer or oversized file, or one of another kind.
    """
    with path.open("rb") as stream:
        try:
            with zipfile.ZipFile(stream) as archive:
                metadata = _read_metadata(archive, path, kind)
                for name in set(archive.namelist()) - {"metadata.npy"}:
                    *parents, leaf = name.removesuffix(".npy").split("/")
                    branch = metadata["content"]
                    for parent in parents:
                        branch = branch[parent]
                    branch[leaf] = _read_array(archive, name)
            for upgrade in KINDS[kind].upgrades[metadata["format_version"] - 1 :]:
                upgrade(metadata["content"])
            return build(metadata["content"])
        except InputError:
            raise
        except _DAMAGE as error:
            cause = f"is damaged, or is not {KINDS[kind].title} from SpliceCombo"
            raise InputError(f"{cause} ({error})", path) from error


def _take_arrays(tree: Tree, prefix: str, arrays: dict[str, np.ndarray]) -> Tree:
    rest = {}
    for key, value in tree.items():
        if isinstance(value, np.ndarray):
            arrays[prefix + key] = value
        elif isinstance(value, dict):
            rest[key] = _take_arrays(value, f"{prefix}{key}/", arrays)
        else:
            rest[key] = value.item() if isinstance(value, np.generic) else value
    return rest


def _read_array(archive: zipfile.ZipFile, name: str) -> np.ndarray:
    with archive.open(name) as member:
        return np.lib.format.read_array(member, allow_pickle=False)


def _read_metadata(archive: zipfile.ZipFile, path: Path, kind: str) -> Tree:
    wanted, command, limit, _ = KINDS[kind]
    if archive.getinfo("metadata.npy").file_size > _MAX_METADATA_BYTES:
        raise InputError("its metadata is too large to unpack", path)
    metadata = json.loads(_read_array(archive, "metadata.npy").tobytes())
    newest = KINDS[metadata["kind"]].version
    if metadata["format_version"] > newest:
        raise InputError(
            f"has format version {metadata['format_version']}, from a newer "
            f"SpliceCombo; this one reads up to {newest}, so upgrade it",
            path,
        )
    if metadata["kind"] != kind:
        raise InputError(
            f"is {KINDS[metadata['kind']].title}, but this step needs {wanted}: "
            f"run splicecombo {command} first",
            path,
        )
    size = sum(member.file_size for member in archive.infolist())
    if size > limit:
        cause = f"would unpack to {size >> 20} MiB; the limit is {limit >> 20} MiB"
        raise InputError(cause, path)
    return metadata
