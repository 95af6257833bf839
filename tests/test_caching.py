"""What the server keeps is limited in bytes, or goes with its last visitor."""

import gc
import weakref
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import numpy as np
import pytest

import bayesviz as bv
from bayesviz.caching import kept
from bayesviz.course.lectures import Lecture, Step, files
from bayesviz.scenario import Scenario
from bayesviz.stats.formula import Formula


def test_the_most_recently_used_results_stay_within_the_limit():
    worked = []

    @kept(0.35)
    def array(name, size=12_500):
        worked.append(name)
        return np.zeros(size)

    for name in "abacad" + "ab":
        array(name)
    assert worked == list("abcdb")
    # One that is larger than the limit is given, but displaces nothing.
    assert len(array("huge", 100_000)) == 100_000
    for name in "dab":
        array(name)
    assert worked == [*"abcdb", "huge"]


def test_a_large_question_counts_toward_the_limit():
    worked = []
    length = kept(0.1)(lambda text: worked.append(text[0]) or len(text))
    for letter in "aba":
        assert length(letter * 60_000) == 60_000
    assert worked == list("aba")


def test_those_who_ask_together_share_one_piece_of_work():
    worked, go = [], Event()

    @kept(1)
    def slow(name):
        worked.append(name)
        go.wait(10)
        return [name]

    with ThreadPoolExecutor(4) as pool:
        asked = [pool.submit(slow, "a") for _ in range(4)]
        go.set()
    assert [one.result() for one in asked] == [["a"]] * 4
    assert worked == ["a"]


SIMULATED = {"source": "simulated", "truth": [0.37], "n": 5000, "seed": 77}


@pytest.mark.parametrize(
    "make",
    [
        lambda: Formula.parse("y ~ Normal(m, 1.2345)\nm ~ Normal(0, 6.789)"),
        lambda: bv.from_formula("y ~ Normal(m, 1.2346)\nm ~ Normal(0, 6.788)").model.formula,
        lambda: Scenario.for_model(bv.Binomial(), SIMULATED).data,
        lambda: files.from_code(
            files.to_code(Lecture("Brief", steps=(Step(title="Only", page="events"),)))
        ),
    ],
)
def test_what_a_link_brings_is_shared_and_then_goes(make):
    first = make()
    assert make() is first
    watched = weakref.ref(first)
    del first
    for _ in range(3):
        gc.collect()
    assert watched() is None
