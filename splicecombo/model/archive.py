"""The container of models and stage files: an npz of arrays with JSON metadata.

Content is a tree of dictionaries. Its array leaves become members named by their
path; every other leaf goes into the `metadata` member as JSON.
"""

import json
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from splicecombo import __version__
from splicecombo.core.errors import InputError
from splicecombo.formats.output import atomic_path

Tree = dict[str, Any]

FORMAT_VERSION = 1
# kind: (what to call it, the command that writes it, the most bytes once unpacked)
KINDS = {
    "windows": ("a windows file", "extract", 8 << 30),
    "pca": ("a PCA stage file", "pca", 8 << 30),
    "cbr": ("a CBR stage file", "cbr", 8 << 30),
    "model": ("a model", "svm or train", 512 << 20),
}
_MAX_METADATA_BYTES = 256 << 20
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    MemoryError,
    OSError,
    RuntimeError,
    TypeError,
    ValueError,
)


def save_archive(path: Path, kind: str, content: Tree) -> None:
    """Write a tree; equal trees give equal bytes."""
    arrays: dict[str, np.ndarray] = {}
    metadata = {
        "format_version": FORMAT_VERSION,
        "kind": kind,
        "software_version": __version__,
        "content": _take_arrays(content, "", arrays),
    }
    arrays["metadata"] = np.frombuffer(json.dumps(metadata).encode(), np.uint8)
    # Stage files are large and short-lived, so they are not worth compressing.
    save = np.savez_compressed if kind == "model" else np.savez
    with atomic_path(path) as temporary, temporary.open("wb") as stream:
        save(stream, allow_pickle=False, **arrays)


def load_archive(path: Path, kind: str, without: str | None = None) -> Tree:
    """Read a tree, refusing a damaged, newer or oversized file or another kind.

    Branches of arrays named `without` are not unpacked, and become None.
    """
    with path.open("rb") as stream:
        try:
            with zipfile.ZipFile(stream) as archive:
                content = _read_metadata(archive, path, kind)["content"]
                for name in set(archive.namelist()) - {"metadata.npy"}:
                    *parents, leaf = name.removesuffix(".npy").split("/")
                    branch = content
                    for parent in parents:
                        if parent == without:
                            branch[parent] = None
                            break
                        branch = branch[parent]
                    else:
                        branch[leaf] = _read_array(archive, name)
                return content
        except InputError:
            raise
        except _DAMAGE as error:
            cause = f"is damaged, or is not {KINDS[kind][0]} from SpliceCombo ({error})"
            raise InputError(cause, path) from error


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
    wanted, command, limit = KINDS[kind]
    if archive.getinfo("metadata.npy").file_size > _MAX_METADATA_BYTES:
        raise InputError("its metadata is too large to unpack", path)
    metadata = json.loads(_read_array(archive, "metadata.npy").tobytes())
    if metadata["format_version"] > FORMAT_VERSION:
        raise InputError(
            f"has format version {metadata['format_version']}, from a newer "
            f"SpliceCombo; this one reads up to {FORMAT_VERSION}, so upgrade it",
            path,
        )
    if metadata["kind"] != kind:
        raise InputError(
            f"is {KINDS[metadata['kind']][0]}, but this step needs {wanted}: "
            f"run splicecombo {command} first",
            path,
        )
    size = sum(member.file_size for member in archive.infolist())
    if size > limit:
        cause = f"would unpack to {size >> 20} MiB; the limit is {limit >> 20} MiB"
        raise InputError(cause, path)
    return metadata
