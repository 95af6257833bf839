"""Work bounded by what it costs. One step can take a microsecond or a second, by the prior."""

import gc
import threading
from collections.abc import Callable, Iterable, Iterator
from time import thread_time
from typing import TypeVar

import numpy as np

from bayesviz.stats.numerics import Indices

T = TypeVar("T")


class _Clock(threading.local):
    """This thread's CPU time. It stops for garbage collection, which can interrupt cheap work."""

    collecting = 0.0

    def __call__(self) -> float:
        return thread_time() - self.collecting

    def note(self, phase: str, _: object) -> None:
        self.collecting += thread_time() if phase == "stop" else -thread_time()


_clock = _Clock()
gc.callbacks.append(_clock.note)


class Budget:
    """Seconds of this thread's CPU, counted from now. Other visitors' work doesn't spend them."""

    def __init__(self, seconds: float) -> None:
        self._end = _clock() + seconds

    @property
    def left(self) -> float:
        return self._end - _clock()

    def within(self, items: Iterable[T], least: int = 1) -> Iterator[T]:
        """The first `least` items, and then more while one as dear as the last still fits."""
        before = self.left
        if least == 0 and before <= 0:
            return
        for done, item in enumerate(items, 1):
            yield item
            left = self.left
            if done >= least and before - left >= left:
                return
            before = left

    def spread(self, work: Callable[[Indices], T], size: int, least: int = 3) -> T:
        """`work` on all of range(size), or on as many evenly spread indices as there is time for.

        It is tried on `least` of them, to learn its price. Both ends are always included.
        """
        count = min(least, size)
        while True:
            before = self.left
            result = work(np.linspace(0, size - 1, count).round().astype(np.intp))
            left = self.left
            affordable = int(min(count * left / max(before - left, 1e-6), size))
            # A few more aren't worth doing it all again, unless they complete it.
            if count == size or affordable < min(2 * count, size):
                return result
            count = affordable
