"""Work bounded by what it costs. One step can take a microsecond or a second, by the prior."""

from collections.abc import Callable, Iterable, Iterator
from time import thread_time
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")
Indices = NDArray[np.intp]


class Budget:
    """Seconds of this thread's CPU, counted from now. Other visitors' work doesn't spend them."""

    def __init__(self, seconds: float) -> None:
        self._end = thread_time() + seconds

    @property
    def left(self) -> float:
        return self._end - thread_time()

    def within(self, items: Iterable[T], least: int = 1) -> Iterator[T]:
        """The first `least` items, and then more while one as dear as the last still fits."""
        cost = 0.0
        for done, item in enumerate(items):
            before = self.left
            if done >= least and cost >= before:
                return
            yield item
            cost = before - self.left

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
