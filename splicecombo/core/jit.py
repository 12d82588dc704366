"""How the numeric kernels are compiled and cached."""

import hashlib
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from pathlib import Path
from threading import Lock
from typing import Any

Function = Callable[..., Any]

# Fast-math stays off: sums keep their order, so no result depends on batching.
_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}
_IMPORT = re.compile(r"^from (splicecombo\.[\w.]+) import", re.MULTILINE)
_ROOT = Path(__file__).parents[2]
_preparing = Lock()
_new_helpers: list[Function] = []


def kernel(function: Function) -> Function:
    """Compile a function to run without the GIL. It may call helpers, not kernels.

    numba is imported at the first call, so commands that need no kernel start sooner.
    """
    compiled: Function | None = None

    @wraps(function)
    def call(*arguments: Any) -> Any:
        nonlocal compiled
        try:
            if compiled is None:
                with _preparing:
                    compiled = compiled or _compile(function, cached=True)
            return compiled(*arguments)
        except Exception:
            # A cache can be unwritable, full or damaged in any way, and fails before
            # the kernel runs. A fault of the kernel's own is raised again below.
            with suppress(Exception):
                _compile(function, cached=True).recompile()  # empties its cache
            compiled = _compile(function, cached=False)
            return compiled(*arguments)

    return call


def helper(function: Function) -> Function:
    """Let kernels call a small function, which stays plain Python for other callers."""
    _new_helpers.append(function)
    return function


def _compile(function: Function, cached: bool) -> Any:
    from numba import njit
    from numba.extending import register_jitable

    while _new_helpers:
        register_jitable(_new_helpers.pop())
    # This names the cache files. numba itself watches only the kernel's own file, and
    # would miss a change to a helper, a constant or a record that it imports.
    function.__qualname__ = f"{function.__name__}_{_fingerprint(function.__module__)}"
    return njit(cache=cached, **_OPTIONS)(function)


@cache
def _fingerprint(module: str) -> str:
    """Hash a module's source with that of all the modules of ours that it imports."""
    modules = [module]
    for name in modules:
        modules += sorted(set(_IMPORT.findall(_source(name))) - set(modules))
    return hashlib.sha256("".join(map(_source, modules)).encode()).hexdigest()[:16]


@cache
def _source(module: str) -> str:
    """Return a module's text, or that of all a package's modules."""
    path = _ROOT.joinpath(*module.split("."))
    files = sorted(path.glob("*.py")) or [path.with_suffix(".py")]
    return "".join(file.read_text("utf-8") for file in files)
