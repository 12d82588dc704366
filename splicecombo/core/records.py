"""Named tuples to and from the trees of plain values that files hold."""

import hashlib
from functools import cache
from types import UnionType
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

Record = TypeVar("Record")

_LARGEST = 1e7
_hints = cache(get_type_hints)


def record_tree(record: Any) -> Any:
    """Return a named tuple, and any inside it, as nested dictionaries."""
    if hasattr(record, "_fields"):
        record = record._asdict()
    if isinstance(record, dict):
        return {key: record_tree(value) for key, value in record.items()}
    return record


def digest_tree(tree: Any) -> str:
    """Return a short hash of a tree's values."""
    if isinstance(tree, dict):
        tree = [digest_tree(tree[key]) for key in sorted(tree)]
    content = tree.tobytes() if isinstance(tree, np.ndarray) else str(tree).encode()
    return hashlib.sha256(content).hexdigest()[:8]


def build_record(kind: type[Record], tree: Any) -> Record:
    """Rebuild a named tuple; raise ValueError where the tree breaks its annotations."""
    return _build(kind, tree, kind.__name__)


def _build(kind: Any, tree: Any, name: str) -> Any:
    origin, arguments = get_origin(kind) or kind, get_args(kind)
    if kind is Any:
        return tree
    if origin is UnionType:
        fitting = [k for k in arguments if _has_fields(k, tree) or k is type(tree)]
        return _build((fitting or arguments)[0], tree, name)
    if _has_fields(kind, tree):
        return kind(**{k: _build(t, tree[k], k) for k, t in _hints(kind).items()})
    if isinstance(tree, np.ndarray):
        # Comparing whole hints is safe from how each NumPy release builds them.
        fits = kind is np.ndarray or kind == cast(Any, NDArray)[tree.dtype.type]
        tree, is_number = np.ascontiguousarray(tree), tree.dtype.kind not in "biu"
    else:
        fits, is_number = type(tree) is origin, origin in (int, float)
    if not fits:
        raise ValueError(f"{name} has the wrong form")
    if is_number and not np.all(np.abs(tree) < _LARGEST):
        raise ValueError(f"{name} holds values that are out of range")
    if origin is dict:
        return {key: _build(arguments[1], value, key) for key, value in tree.items()}
    return tree


def _has_fields(kind: Any, tree: Any) -> bool:
    fields = getattr(kind, "_fields", None)
    return fields is not None and isinstance(tree, dict) and set(tree) == set(fields)
