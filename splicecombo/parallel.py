"""Threads whose number changes no result."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def ordered_map(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    threads: int,
    warm_up: Callable[[], object] = lambda: None,
) -> Iterator[Result]:
    """Like `map`, on threads, drawing only a few items ahead so memory stays flat.

    A spare thread runs `warm_up` while the first item is being drawn.
    """
    if threads == 1:
        yield from map(function, items)
        return
    pool = ThreadPoolExecutor(threads)
    running: deque[Future[Result]] = deque()
    ahead = 2 * threads
    try:
        pool.submit(warm_up)
        for item in items:
            # If a slow draw, such as a gzipped chromosome, idled the threads, keep
            # more work in hand. Otherwise a short queue stays in the cache.
            if running and running[-1].done():
                ahead = min(2 * ahead, 4 * threads + 16)
            running.append(pool.submit(function, item))
            if len(running) > ahead:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
