"""Work stops when its time is spent, by a clock that the tests turn."""

import gc
import itertools

import pytest

from bayesviz.analysis import budget
from bayesviz.analysis.budget import Budget


@pytest.fixture
def clock(monkeypatch):
    spent = []
    monkeypatch.setattr(budget, "_clock", lambda: sum(spent))
    return spent


@pytest.mark.parametrize(("cost", "done"), [(0.01, 10), (0.3, 3), (5, 1)])
def test_items_are_taken_while_they_fit(clock, cost, done):
    for _ in Budget(1).within(range(10)):
        clock.append(cost)
    assert len(clock) == done


@pytest.mark.parametrize(
    ("overhead", "each", "count"), [(0.001, 0, 100), (0.1, 0.0001, 100), (0, 0.03, 30), (0, 0.3, 3)]
)
def test_a_batch_is_thinned_to_its_price(clock, overhead, each, count):
    def work(indices):
        clock.append(overhead + each * len(indices))
        return indices.tolist()

    chosen = Budget(1).spread(work, 100)
    assert (chosen[0], chosen[-1], len(set(chosen))) == (0, 99, count)
    assert sum(clock) <= 1


def test_collecting_garbage_costs_nothing(monkeypatch):
    timed = Budget(1)
    ticks = itertools.count(budget.thread_time(), 100)
    with monkeypatch.context() as patch:
        patch.setattr(budget, "thread_time", lambda: next(ticks))
        patch.setattr(budget._clock, "collecting", budget._clock.collecting)
        gc.collect()
        # Only the tick of this last reading lies outside the collection.
        assert timed.left == pytest.approx(1 - 100, abs=1)
