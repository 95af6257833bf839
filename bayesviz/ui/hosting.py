"""What keeps a small shared server safe, whatever its host has set."""

import gc
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from pkgutil import walk_packages
from threading import Event, Lock, Timer

import pyarrow as pa
import streamlit as st
from starlette.formparsers import MultiPartParser
from threadpoolctl import threadpool_limits

import bayesviz
from bayesviz.examples import DEFAULT_EXAMPLE
from bayesviz.lesson import Axes, Controls
from bayesviz.lesson.catalogue import IN_ORDER
from bayesviz.lesson.section import run
from bayesviz.scenario import links
from bayesviz.ui import streamlit_internals
from bayesviz.work.document import OPENING_EXAMPLES, example_scenario

SECONDS_BETWEEN_COLLECTIONS = 10
LONGEST_TURN = 0.2

# The server would otherwise spill any upload above 1 MB into a temporary file.
MultiPartParser.spool_max_size = 2 * links.LARGEST_FILE
# Arrow's own allocator keeps what each visitor's thread has freed.
_POOLS = pa.default_memory_pool(), pa.system_memory_pool()
pa.set_memory_pool(pa.system_memory_pool())
streamlit_internals.mend()
# The matrices are small, and further threads would only spin on cores that a class needs.
threadpool_limits(1)
# Everything imported by now lives for good, so spare the collector from scanning it.
gc.freeze()
# A run makes thousands of short-lived objects. Let them die before the collector looks.
gc.set_threshold(5000)
# The thread that sends a run's hundred messages must wait its turn for each. At Python's usual
# 5 ms a turn, that takes seconds while other visitors' runs are under way.
sys.setswitchinterval(0.0005)

_collected = time.monotonic()


@cache
def import_everything() -> None:
    """A host may copy new code under a running server. None of it must be imported later."""
    for module in walk_packages(bayesviz.__path__, "bayesviz."):
        import_module(module.name)


class Turns:
    """A queue of threads. Python runs one at a time anyway, and switching among many is costly."""

    def __init__(self) -> None:
        self._queue, self._last = Lock(), Event()
        self._last.set()

    @contextmanager
    def take(self) -> Iterator[None]:
        """Start once the thread before this one has ended, or has had a moment."""
        ended = Event()
        with self._queue:
            self._last.wait(LONGEST_TURN)
            self._last = ended
        try:
            yield
        finally:
            ended.set()


PROCESSOR, _PAGES = Turns(), Turns()


@contextmanager
def in_turn() -> Iterator[None]:
    """Queue a page's run. Only one page at a time gets in line ahead of a slider's frames.

    On a busy server it is better that pages wait, as the chart already shows the released value.
    """
    with _PAGES.take(), PROCESSOR.take():
        yield


@cache
def warm_up() -> None:
    """Soon, and only once, draw every lesson unseen.

    Altair takes up to a quarter of a second to build a chart's design for the first time, which
    would hold up a lecture's turn.
    """

    def draw_all() -> None:
        for page in IN_ORDER:
            if page.lesson:
                scenario = example_scenario(OPENING_EXAMPLES.get(page.id, DEFAULT_EXAMPLE))
                run(page.lesson, scenario, Controls(), Axes())

    later = Timer(2, draw_all)
    later.daemon = True
    later.start()


def make_room() -> None:
    """Get ready for a new session, and free those that have ended. They sit in reference cycles."""
    global _collected
    import_everything()
    # Community Cloud overrules config.toml, also after a push, and would show visitors a traceback.
    st.set_option("client.showErrorDetails", "none")
    if time.monotonic() - _collected > SECONDS_BETWEEN_COLLECTIONS:
        _collected = time.monotonic()
        gc.collect()
        give_back()


def give_back() -> None:
    """Return freed memory to the system. It would stay with the thread that had it."""
    for pool in _POOLS:
        pool.release_unused()
