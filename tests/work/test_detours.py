"""Nothing that a visitor made is lost, and nothing of an upload enters a link unasked."""

import gc
import json
import random
import weakref
from dataclasses import replace

import numpy as np
import pytest

import bayesviz as bv
from bayesviz.examples import EXAMPLES
from bayesviz.scenario import links
from bayesviz.scenario.entry import Entry
from bayesviz.scenario.listing import with_values
from bayesviz.work import Brought, Work, memory, sources
from bayesviz.work.memory import Memory
from bayesviz.work.workbook import Workbook
from tests.work.doing import (
    HEIGHTS,
    HEIGHTS_FILE,
    VOTES,
    edit,
    give,
    link,
    mean,
    reloaded,
    set_prior,
    spec,
    start,
    turn,
)


def made(raw=HEIGHTS):
    work = give(start(), raw)
    work.choose_model("normal-mean")
    set_prior(work, mean=160, sd=4)
    edit(work, lambda scenario: scenario.with_constants({"sd": 7}).rescaled())
    work.study.controls["evidence"] = {"weight:0": 3}
    return work


@pytest.mark.parametrize("raw", [HEIGHTS, HEIGHTS_FILE], ids=["typed", "uploaded"])
@pytest.mark.parametrize("seed", range(8))
def test_the_work_comes_back_after_random_detours(raw, seed):
    rng, work = random.Random(seed), made(raw)
    before, source = spec(work), work.study.source
    for _ in range(6):
        match rng.choice(["models", "source", "example", "reload"]):
            case "models":
                for name in [*rng.sample(list(bv.MODELS), 2), "normal-mean"]:
                    work.choose_model(name)
            case "source":
                turn(work, rng.choice(["summary", "simulated", "typed", "uploaded"]))
                turn(work, source)
            case "example":
                work.choose_example(rng.choice(list(EXAMPLES)))
                work.choose_model(rng.choice(list(bv.MODELS)))
                work.choose_own()
            case "reload":
                work = reloaded(work)
        for part in "model", "priors", "data":
            assert spec(work)[part] == before[part]
        assert work.study.controls["evidence"] == {"weight:0": 3}
        assert work.study.brought[source].entry.raw == raw


def test_typed_data_outlast_sliders_and_a_new_constant():
    work = made()
    turn(work, "summary")
    edit(work, lambda scenario: scenario.with_constants({"sd": 2}))
    turn(work, "typed")
    assert work.study.scenario.data.summary.sum == pytest.approx(1711)
    assert work.study.scenario.model.sd == 2


def test_a_files_columns_are_remembered_for_each_model():
    table = b"height,age\n171.5,19\n160.25,22\n182.75,20\n"
    work = give(start("newcomb"), table)
    entry = work.study.brought["uploaded"].entry
    work.give("uploaded", Brought(entry.with_columns(replace(entry.used, values=("age",)))))
    work.choose_model("binomial")
    work = reloaded(work)
    work.choose_model("normal")
    assert work.study.scenario.data.summary.sum == 61


def test_an_edited_summary_is_somebodys_own():
    work = start()
    edit(
        work, lambda s: s.with_data({"source": "summary", "values": {"successes": 3, "trials": 9}})
    )
    work.choose_model("poisson")
    assert work.study.scenario.data.empty
    work.choose_model("binomial")
    assert spec(work)["data"]["values"] == {"successes": 3, "trials": 9}


def test_labels_keep_their_meaning_between_sources():
    work = start("mendel")
    give(work, "red blue red pink")
    edit(work, lambda scenario: with_values(scenario, {"values": [1]}))
    give(work, VOTES)
    turn(work, "typed")
    scenario = work.study.scenario
    counts = dict(zip(scenario.model.constants["names"], scenario.data.summary.total, strict=True))
    assert counts == {"red": 2, "blue": 2, "pink": 1}


def test_events_and_exercises_outlast_an_example():
    work = start()
    work.study.controls.update(events={"table": "a 1 2"}, predictive={"horizon": 7, "fold:x": True})
    work.choose_example("coal")
    assert work.study.controls == {"events": {"table": "a 1 2"}, "predictive": {"fold:x": True}}


def test_weights_belong_to_their_prior_and_their_study():
    work = start()
    work.study.controls["evidence"] = {"weight:0": 5, "weight:1": 2}
    work.begin_second_study()
    assert not work.study.controls["evidence"]
    work = reloaded(work)
    work.back_to_first_study()
    assert work.study.without_prior().controls["evidence"] == {"weight:1": 2}


def test_removing_a_file_stops_using_it():
    work = give(give(start(), "1.5 2.5 5"), HEIGHTS_FILE)
    work.become(sources.without_file(work.study))
    assert work.study.scenario.data.summary.sum == 9
    assert "uploaded" not in work.study.brought


def secrets_in(document):
    text = json.dumps(document)
    return [word for word in ("Zelda", "Quentin", "height", "171", "172", "8.0") if word in text]


@pytest.mark.parametrize("raw", [HEIGHTS_FILE, VOTES], ids=["numbers", "labels"])
@pytest.mark.parametrize("seed", range(12))
def test_nothing_of_an_upload_enters_a_link(raw, seed):
    rng, work = random.Random(seed), give(start(), raw)
    moves = [
        lambda: turn(work, rng.choice(["summary", "simulated", "typed", "uploaded"])),
        lambda: work.choose_model(rng.choice(["normal", "normal-mean", "multinomial"])),
        lambda: edit(work, lambda scenario: scenario.with_prior(prior=scenario.prior.spec)),
        lambda: work.become(sources.without_file(work.study)),
        lambda: work.begin_second_study(),
        lambda: work.give("typed", Brought(Entry("3.5 4.5 2"))),
    ]
    for _ in range(8):
        assert not secrets_in(link(work))
        rng.choice(moves)()


def test_consent_lets_settings_and_then_values_into_a_link():
    work = made(HEIGHTS_FILE)
    settings = link(work, links.Consent.SETTINGS)
    assert (settings["data"], settings["model"]["constants"]) == (links.WITHHELD, {"sd": 7})
    whole = links.from_file(json.dumps(link(work, links.Consent.EVERYTHING)).encode())
    assert whole.scenario.posterior.marginal().mean() == pytest.approx(mean(work))
    assert whole.scenario.before_upload is None


def test_typed_data_after_an_upload_go_into_links_again():
    work = give(give(start(), b"side\nH\nT\nH\n"), "T T T H")
    assert link(work)["data"]["values"] == [0, 0, 0, 1]


def test_each_view_brings_back_its_own_data():
    work, kept = start(), Memory()
    views = [kept.view_of(give(work, b"x\n%d.5\n2\n" % first)) for first in range(3)]
    text, keys = kept.packed(work)
    later = Memory()
    work = later.unpacked(text, {key: work.stash.as_text(key) for key in keys}, Work())
    assert [later.study_at(v, work).scenario.data.summary.sum for v in views] == [2.5, 3.5, 4.5]


def test_a_file_too_large_for_the_browser_leaves_its_values(monkeypatch):
    monkeypatch.setattr(memory, "ROOM_IN_BROWSER", 5000)
    notes = np.random.RandomState(0).bytes(20 * 300).hex()
    rows = (f"x{notes[40 * i : 40 * i + 40]},{i}.5\n" for i in range(300))
    work = reloaded(give(start("newcomb"), ("note,mass\n" + "".join(rows)).encode()))
    assert work.study.scenario.data.summary.sum == 45_000
    assert not work.study.brought


@pytest.mark.parametrize("text", ["", "[]", '{"version": 1}', "[" * 100_000])
def test_damaged_storage_is_passed_over(text):
    assert Memory().unpacked(text, {"a": "!"}, Work()) is None


def test_answers_from_two_tabs_are_both_kept():
    stored, tabs = {}, [Workbook(), Workbook()]
    for book, title in zip(tabs, "AB", strict=True):
        book.attempt("A", 1), book.attempt("B", 1)
        book.attempt(title, 1).entries["x"] = title
        stored |= json.loads(json.dumps(book.changes()))
    later = Workbook()
    later.take_in(stored | {"1:attempt:C:1": {"hints": "many"}})
    assert [later.attempt(title, 1).entries for title in "ABC"] == [{"x": "A"}, {"x": "B"}, {}]


def test_a_large_file_rests_compressed_and_is_read_again_with_its_choices():
    rows = "".join(f"{i}.5,{2 * i}.25\n" for i in range(9000))
    work = give(start("newcomb"), f"height,mass\n{rows}".encode())
    entry = work.study.brought["uploaded"].entry
    work.give("uploaded", Brought(entry.with_columns(replace(entry.used, values=("mass",)))))
    brought, total = work.study.brought["uploaded"], work.study.scenario.data.summary.sum
    table = weakref.ref(brought.entry.table)
    del entry
    brought.rest()
    gc.collect()
    assert table() is None
    work.choose_model("normal-mean")
    assert work.study.scenario.data.summary.sum == total == 9000 * 8999.25
