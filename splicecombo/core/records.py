"""Named tuples to and from the trees of plain values that files hold."""

import hashlib
from functools import cache, partial
from types import UnionType
from typing import Annotated, Any, TypeVar, cast, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

Record = TypeVar("Record")
Tree = dict[str, Any]

_LARGEST = 1e7
_hints = cache(partial(get_type_hints, include_extras=True))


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
    """Rebuild a named tuple; raise ValueError where the tree breaks its annotations.

    A field with a default may be missing. A dictionary that is `Annotated` with
    another takes each value's class from that one, by key.
    """
    return _build(kind, tree, kind.__name__)


def require(condition: object, part: str) -> None:
    """Refuse a record whose parts do not fit together."""
    if not condition:
        raise ValueError(f"bad {part}")


def _build(kind: Any, tree: Any, name: str) -> Any:
    origin, arguments = get_origin(kind) or kind, get_args(kind)
    if kind is Any:
        if isinstance(tree, dict):
            return {key: _build(Any, value, key) for key, value in tree.items()}
        if isinstance(tree, float | np.ndarray):
            require(np.isfinite(tree).all(), f"numbers in {name}")
        return tree
    if origin is Annotated:
        known = isinstance(tree, dict) and tree.keys() <= arguments[1].keys()
        require(known, f"{name}; is it from a newer SpliceCombo?")
        return {k: _build(arguments[1][k], value, k) for k, value in tree.items()}
    if origin is UnionType:
        fitting = [k for k in arguments if _has_fields(k, tree) or k is type(tree)]
        return _build((fitting or arguments)[0], tree, name)
    if _has_fields(kind, tree):
        return kind(**{k: _build(_hints(kind)[k], v, k) for k, v in tree.items()})
    if origin is tuple and isinstance(tree, list | tuple):
        return tuple(_build(arguments[0], item, name) for item in tree)
    if isinstance(tree, np.ndarray):
        # Comparing whole hints is safe from how each NumPy release builds them.
        fits = kind is np.ndarray or kind == cast(Any, NDArray)[tree.dtype.type]
        tree, is_real = np.ascontiguousarray(tree), tree.dtype.kind not in "biu"
    else:
        fits, is_real = type(tree) is origin, origin is float
    if not fits:
        raise ValueError(f"{name} has the wrong form")
    if is_real and not np.all(np.abs(tree) < _LARGEST):
        raise ValueError(f"{name} holds values that are out of range")
    if origin is int and not abs(tree) < 2**32:
        raise ValueError(f"{name} is out of range")
    if origin is dict:
        return {key: _build(arguments[1], value, key) for key, value in tree.items()}
    return tree


def _has_fields(kind: Any, tree: Any) -> bool:
    if not hasattr(kind, "_fields") or not isinstance(tree, dict):
        return False
    return tree.keys() | kind._field_defaults.keys() == set(kind._fields)
