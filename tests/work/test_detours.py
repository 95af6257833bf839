"""Every change can be undone and redone, also after a reload, within stated limits."""

import gc
import json
import random
import weakref

import numpy as np
import pytest

import bayesviz as bv
from bayesviz.examples import EXAMPLES
from bayesviz.scenario import Scenario
from bayesviz.work import Document, History, edits
from bayesviz.work import history as limits
from bayesviz.work.store import Store
from bayesviz.work.workbook import Workbook
from tests.work.doing import (
    HEIGHTS,
    HEIGHTS_FILE,
    VOTES,
    add,
    change,
    choose,
    edit,
    give,
    now,
    reloaded,
    set_prior,
    spec,
    start,
    stored,
    turn,
)

GROUPS = "A: 14/20\nB: 9/25\nC: 3/10\nD: 1/8"
PNG = b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR" + bytes(range(256))


def made(raw=HEIGHTS):
    history = choose(give(start(), raw), "normal-mean")
    edit(set_prior(history, mean=160, sd=4), lambda scenario: scenario.with_constants({"sd": 7}))
    history.document.controls["evidence"] = {"weight:0": 3}
    return history


def state(history):
    return spec(history), history.document.table, history.document.pending


def detour(history, rng):
    moves = [
        lambda: choose(history, rng.choice(list(bv.MODELS))),
        lambda: turn(history, rng.choice(["summary", "simulated", "typed", "uploaded"])),
        lambda: history.choose_example(rng.choice(list(EXAMPLES))),
        lambda: give(history, rng.choice([VOTES, GROUPS, PNG, b"", "3 0 5 2", "H T H"])),
        lambda: edit(history, Scenario.with_reference_prior),
        # The sidebar offers no second study for a written model.
        lambda: now(history).model.conjugate and change(history, edits.second_study),
        lambda: change(history, edits.without_data),
        lambda: change(history, edits.without_entry),
    ]
    rng.choice(moves)()


@pytest.mark.parametrize("raw", [HEIGHTS, HEIGHTS_FILE], ids=["typed", "uploaded"])
@pytest.mark.parametrize("seed", range(10))
def test_the_work_comes_back_after_random_detours(raw, seed):
    rng, history = random.Random(seed), made(raw)
    states = [state(history)]
    for _ in range(10):
        detour(history, rng)
        if state(history) != states[-1]:
            states.append(state(history))
    for earlier in reversed(states[:-1]):
        history = reloaded(history) if rng.random() < 0.3 else history
        history.undo()
        assert state(history) == earlier
    assert history.document.controls["evidence"] == {"weight:0": 3}
    assert history.document.table.content.unpacked() == raw
    for later in states[1:]:
        history = reloaded(history) if rng.random() < 0.3 else history
        history.redo()
        assert state(history) == later
    assert not history.can_redo


@pytest.mark.parametrize("name", bv.MODELS)
@pytest.mark.parametrize("raw", [HEIGHTS, HEIGHTS_FILE, "H T H"], ids=["typed", "file", "flips"])
def test_changing_the_model_keeps_the_table(name, raw):
    history = give(start(), raw)
    before = spec(history)
    choose(history, name)
    assert (now(history).model.id, now(history).data.truth) == (name, None)
    assert history.document.entry.content.unpacked() == raw
    assert spec(choose(reloaded(history), before["model"]["id"])) == before


def test_the_table_outlasts_sliders_and_a_new_constant():
    history = turn(made(), "summary")
    edit(history, lambda scenario: scenario.with_constants({"sd": 2}))
    turn(history, "typed")
    assert (now(history).data_spec["values"][1], now(history).model.sd) == (165.5, 2)


@pytest.mark.parametrize("wrong", [PNG, b"", b"\n"], ids=["PNG", "empty", "blank"])
@pytest.mark.parametrize("raw", [HEIGHTS, HEIGHTS_FILE], ids=["typed", "uploaded"])
def test_a_wrong_file_and_its_removal_leave_the_good_data(raw, wrong):
    history = made(raw)
    before = state(history)
    assert spec(give(history, wrong)) == before[0]
    assert state(change(history, edits.without_entry)) == before
    assert history.document.entry.content.unpacked() == raw


def test_removing_the_file_in_use_removes_its_data():
    history = change(made(HEIGHTS_FILE), edits.without_entry)
    assert now(history).data.empty
    assert (history.document.source, history.document.entry) == ("uploaded", None)


def test_undo_after_an_example_gives_the_link_that_was_last_opened():
    history, opened = made(), Scenario.from_example("coal").without_prior()
    history.open(opened)
    history.choose_example("cars")
    assert [step.title for step in history.milestones()][:2] == [
        EXAMPLES["coal"].title,
        "10 observations with mean 171.1 (Normal mean)",
    ]
    history.undo()
    assert now(history).spec == opened.spec


def test_going_back_to_a_step_loses_no_other():
    history = made()
    key, heights = history.key, spec(history)
    history.choose_example("coal")
    history.choose_example("cars")
    history.undo()
    assert history.return_to(key)
    assert spec(history) == heights
    history.undo()
    assert now(history).example == "cars"
    assert not history.return_to("unknown")


@pytest.mark.parametrize(("gone", "compared"), [("A", "CD"), ("B", "CD"), ("D", "C")])
def test_deleting_a_group_leaves_the_others_compared(gone, compared):
    history = give(start(), GROUPS)
    history.document.controls["groups"] = {"a": 2, "b": 3}
    give(history, "\n".join(line for line in GROUPS.splitlines() if line[0] != gone))
    places = history.document.controls["groups"].values()
    assert "".join(now(history).groups.names[place] for place in places) == compared


def test_added_rows_go_to_another_model_with_their_words_and_are_undone_one_by_one():
    history = give(start(), HEIGHTS_FILE)
    before = state(history)
    choose(add(add(history, 190), 150), "normal-mean")
    assert spec(history)["data"]["values"][-2:] == [190, 150]
    assert now(history).nouns == {"quantity": "height", "unit": "cm"}
    for _ in range(3):
        history.undo()
    assert state(history) == before


def test_folds_and_the_standalone_pages_outlast_an_example_and_its_undoing():
    history = start()
    history.document.controls.update(
        events={"table": "a 1 2"}, predictive={"horizon": 7, "fold:x": True}
    )
    history.choose_example("coal")
    assert history.document.controls == {
        "events": {"table": "a 1 2"},
        "predictive": {"fold:x": True},
    }
    history.document.controls["events"]["table"] = "b 3 4"
    history.undo()
    assert history.document.controls["events"] == {"table": "b 3 4"}
    assert history.document.controls["predictive"]["horizon"] == 7


def test_a_removed_prior_takes_its_weight_along():
    history = start()
    history.document.controls["evidence"] = {"weight:0": 5, "weight:1": 2}
    assert edit(history, Scenario.without_prior).document.controls["evidence"] == {"weight:1": 2}


def noisy_file(seed):
    values = np.random.RandomState(seed).normal(size=300)
    return ("mass\n" + "\n".join(f"{x:.12f}" for x in values)).encode()


def test_the_oldest_steps_go_when_they_hold_too_many_bytes(monkeypatch):
    monkeypatch.setattr(limits, "MOST_BYTES", 30_000)
    history = start()
    for seed in range(12):
        give(history, noisy_file(seed))
    held = sum(map(len, history.attachments.texts.values()))
    assert 3 < len(history.steps) < 7
    assert held < 30_000 * len(history.steps) / (len(history.steps) - 1)
    while history.can_undo:
        history.undo()
        assert history.document.table


def test_a_file_that_was_left_is_held_only_compressed():
    history = give(start(), noisy_file(0))
    rows = weakref.ref(now(history).data_spec["values"])
    history.choose_example("coal")
    gc.collect()
    assert rows() is None


def test_the_steps_are_limited_in_number(monkeypatch):
    monkeypatch.setattr(limits, "MOST_STEPS", 5)
    history = start()
    for alpha in range(3, 12):
        set_prior(history, alpha=alpha, beta=1)
    assert (len(history.steps), history.position) == (5, 4)


def test_a_file_too_large_for_the_browser_leaves_its_values(monkeypatch):
    monkeypatch.setattr(limits, "ROOM_IN_BROWSER", 5000)
    history = give(start(), noisy_file(0))
    later = reloaded(history)
    assert (spec(later), later.document.table) == (spec(history), None)


def test_a_slider_sends_the_browser_only_its_own_step():
    history, store = made(noisy_file(0)), Store()
    history.write_to(store)
    sent = store.writes
    set_prior(history, mean=1, sd=2).write_to(store)
    assert [key.split(":")[2] for _, key, _ in store.writes_after(sent)] == ["step", "index"]


@pytest.mark.parametrize("damage", ["", "[]", '{"version": 1}', "[" * 100_000, "!"])
def test_damaged_storage_is_passed_over(damage):
    texts = stored(made())
    for key in texts:
        history = History.read_from(texts | {key: damage})
        while history and history.can_undo:
            history.undo()
        assert history is None or now(history).priors


def test_a_prior_with_an_infinite_bound_is_stored():
    beta = {"hyperparameters": {"alpha": 2, "beta": 2}}
    prior = {"kind": "truncated", "of": 0, "low": 0.5, "high": np.inf, **beta}
    history = History(Document(Scenario.from_example("chapter").with_prior(prior=prior)))
    assert now(reloaded(history)).prior.spec == prior


def test_answers_from_two_tabs_are_both_kept():
    browser, tabs = {}, [Workbook(), Workbook()]
    for book, title in zip(tabs, "AB", strict=True):
        book.attempt("A", 1), book.attempt("B", 1)
        book.attempt(title, 1).entries["x"] = title
        book.save()
        browser |= {key: text for _, key, text in book.store.writes_after(0)}
    later = Workbook()
    assert not later.attempt("A", 1).entries
    later.store.take_in(browser | {"2:answers:attempt:C:1": json.dumps({"hints": "many"})})
    assert [later.attempt(title, 1).entries for title in "ABC"] == [{"x": "A"}, {"x": "B"}, {}]
