"""`ordered_map` keeps its order and a bounded queue."""

import threading
import time

import pytest

from splicecombo.core.parallel import ordered_map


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


@pytest.mark.parametrize("threads", [2, 3])
def test_the_caller_is_one_of_the_threads(threads):
    together = threading.Barrier(threads, timeout=10)

    def meet(_):
        together.wait()
        return threading.current_thread()

    used = set(ordered_map(meet, range(threads), threads))
    assert len(used) == threads
    assert threading.current_thread() in used


def test_the_first_failure_in_order_is_raised_whichever_came_sooner():
    started, failed = threading.Event(), threading.Event()

    def items():
        yield "first"
        started.wait(10)  # so the caller is left the second
        yield "second"

    def fail(name):
        if name == "first":
            started.set()
            assert failed.wait(10)
        failed.set()
        raise ValueError(name)

    with pytest.raises(ValueError, match="first"):
        list(ordered_map(fail, items(), 2))
