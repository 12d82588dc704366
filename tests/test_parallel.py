"""`ordered_map` keeps its order and a bounded queue."""

import threading
import time

import pytest

from splicecombo.parallel import ordered_map


@pytest.mark.parametrize("pause", [0, 0.001])
def test_results_keep_their_order_and_few_items_are_drawn_ahead(pause):
    drawn = []

    def items():
        for number in range(100):
            time.sleep(pause)  # idle threads lengthen the queue
            drawn.append(number)
            yield number

    for number, square in enumerate(ordered_map(lambda n: n * n, items(), 2)):
        assert square == number**2
        assert len(drawn) - number <= 25
    assert number == 99


def test_the_warm_up_runs_while_the_first_item_is_drawn():
    warm = threading.Event()
    items = (warm.wait(10) for _ in range(1))
    assert list(ordered_map(bool, items, 2, warm.set)) == [True]
