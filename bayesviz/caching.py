"""Results that outlive a visit. Each kind has a limit in bytes, as the server is small."""

import pickle
from collections.abc import Callable, Hashable
from functools import wraps
from operator import itemgetter
from threading import Condition
from typing import Any, ParamSpec, TypeVar

from cachetools import LRUCache, cached
from cachetools.keys import hashkey

P = ParamSpec("P")
T = TypeVar("T")
# What an entry takes besides its content.
OVERHEAD = 500


def pickled_size(*things: object) -> int:
    """About how many bytes some plain values and arrays take."""
    return len(pickle.dumps(things))


def kept(
    megabytes: float,
    key: Callable[..., Hashable] = hashkey,
    size: Callable[[Any, Any], int] = pickled_size,
) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Keep a function's most recently used results. `size` takes a key and its result.

    Those who ask for the same result at the same moment wait for the first of them.
    """

    def decorate(work: Callable[P, T]) -> Callable[P, T]:
        results: LRUCache[Hashable, tuple[T, int]] = LRUCache(megabytes * 1e6, itemgetter(1))

        @cached(results, key, condition=Condition())
        def with_size(*args: P.args, **options: P.kwargs) -> tuple[T, int]:
            result = work(*args, **options)
            return result, size(key(*args, **options), result) + OVERHEAD

        @wraps(work)
        def wrapper(*args: P.args, **options: P.kwargs) -> T:
            return with_size(*args, **options)[0]

        return wrapper

    return decorate
