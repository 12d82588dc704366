"""How the numeric kernels are compiled."""

from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from threading import Lock
from typing import Any

from splicecombo import __version__

Function = Callable[..., Any]

# Fast-math stays off: sums keep their order, so no result depends on batching.
_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "_nrt": False,  # numba's allocator
}
_preparing = Lock()
_new_helpers: list[Function] = []


def kernel(function: Function) -> Function:
    """Compile a function to run without the GIL.

    It may neither allocate arrays nor call another kernel. numba is imported at the
    first call, so a thread can wait for it while another reads the input.
    """
    compiled: Function | None = None

    @wraps(function)
    def call(*arguments: Any) -> Any:
        nonlocal compiled
        if compiled is None:
            with _preparing:
                compiled = compiled or _compile(function)
        return compiled(*arguments)

    return call


def helper(function: Function) -> Function:
    """Let kernels call a small function, which stays plain Python for other callers."""
    _new_helpers.append(function)
    return function


def _compile(function: Function) -> Function:
    import numba
    from llvmlite.binding import parse_assembly  # comes with numba
    from numba.core.caching import FunctionCache
    from numba.extending import register_jitable

    while _new_helpers:
        register_jitable(_new_helpers.pop())

    class QuickCache(FunctionCache):
        def load_overload(self, sig: Any, target_context: Any) -> Any:
            # numba's version first loads the whole compiler, which nearly doubles our
            # start-up. Cached code that does without the allocator needs none of it.
            return self._load_overload(sig, target_context)

        def save_overload(self, sig: Any, data: Any) -> None:
            # numba also saves bitcode, for callers to inline. Parsing that is a third
            # of a load, which takes only the entry point's name from it.
            entry = data.fndesc.llvm_cpython_wrapper_name
            data.library._shared_module = parse_assembly(f'@"{entry}" = global i8 0')
            super().save_overload(sig, data)

    # This names the cache files. numba would miss a change to a constant in another
    # module, or to these options.
    function.__qualname__ += f"_{__version__}"
    compiled = numba.njit(**_OPTIONS)(function)
    with suppress(RuntimeError):  # a read-only install and no writable home
        compiled._cache = QuickCache(function)
    return compiled
