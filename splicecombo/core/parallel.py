"""Threads whose number changes no result."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def ordered_map(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    threads: int,
) -> Iterator[Result]:
    """Like `map`, on threads, drawing only a few items ahead so memory stays flat.

    The caller is one of the threads: it draws the items, and works on them when it
    would otherwise wait.
    """
    if threads == 1:
        yield from map(function, items)
        return
    pool = ThreadPoolExecutor(threads - 1)
    tasks: deque[_Task[Result]] = deque()
    ahead = 2 * threads

    def next_result() -> Result:
        for task in tasks:
            if tasks[0].future.done():
                break
            task.take_over()
        return tasks.popleft().future.result()

    try:
        for item in items:
            # If a slow draw, such as a gzipped chromosome, idled the threads, keep
            # more work in hand. Otherwise a short queue stays in the cache.
            if tasks and tasks[-1].future.done():
                ahead = min(2 * ahead, 4 * threads + 16)
            tasks.append(_Task(pool, partial(function, item)))
            if len(tasks) > ahead:
                yield next_result()
        while tasks:
            yield next_result()
    finally:
        pool.shutdown(cancel_futures=True)


class _Task(Generic[Result]):
    """Work that is queued for a pool."""

    def __init__(self, pool: ThreadPoolExecutor, work: Callable[[], Result]) -> None:
        self._work, self.future = work, pool.submit(work)

    def take_over(self) -> None:
        """Do it on this thread, unless another has started it."""
        if self.future.cancel():
            self.future = Future()
            try:
                self.future.set_result(self._work())
            except Exception as error:  # an earlier task's failure must come first
                self.future.set_exception(error)
