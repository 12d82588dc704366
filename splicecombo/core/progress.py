"""Progress bars, shown only on a terminal."""

import sys
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")


def with_progress(
    items: Iterable[Item],
    label: str,
    unit: str,
    size: Callable[[Item], int] = lambda _: 1,
    total: int | None = None,
) -> Iterator[Item]:
    """Yield the items, counting `size` units for each."""
    if not sys.stderr.isatty():
        yield from items
        return
    from tqdm import tqdm

    with tqdm(desc=label, unit=unit, total=total, unit_scale=True, leave=False) as bar:
        for item in items:
            yield item
            bar.update(size(item))
