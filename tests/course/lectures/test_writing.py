"""Writing a lecture: shared scenarios, undo, and what a browser keeps of a draft."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from bayesviz.course.lectures import Step, editing, files, uploads
from bayesviz.course.lectures.drafts import BLANK, DRAFT, Library
from bayesviz.examples import EXAMPLES, conjugate, summary
from bayesviz.scenario import Scenario, links
from bayesviz.work.store import TAB_ONLY, Store

COIN = Scenario.from_example("chapter")
UPLOAD = (
    Scenario.from_example("michelson")
    .with_data({"source": "uploaded", "values": [777.25, 801.5]})
    .with_prior(name="Secret", prior=conjugate(mean=777.75, sd=9))
    .with_nouns({"quantity": "salary"})
)


def written(*scenarios):
    lecture = BLANK
    for place, scenario in enumerate(scenarios):
        step = Step(title=f"Step {place}", controls={"from:0": 777.5} if scenario is UPLOAD else {})
        lecture = editing.with_view(lecture, place, step, scenario)
    return lecture


def reopened(library, same_tab):
    texts = library.store.texts
    return Library(Store({k: v for k, v in texts.items() if same_tab or TAB_ONLY not in k}))


@pytest.mark.parametrize("example", EXAMPLES)
def test_a_view_comes_back_from_the_file_as_it_was(example):
    scenario = Scenario.from_example(example)
    scenario = replace(scenario.with_group(1), focus=1, j=len(scenario.model.parameters) - 1)
    lecture = files.from_file(files.to_file(written(scenario)))
    assert links.as_json(lecture.views[0].scenario.spec) == links.as_json(scenario.spec)
    assert not lecture.scenarios[example].keys() & {"data", "priors"}


def test_one_correction_reaches_every_step_with_those_data_and_no_other():
    bolder = COIN.with_prior(prior=conjugate(alpha=9, beta=1))
    other = COIN.with_data(summary(successes=1, trials=2))
    lecture = written(COIN, replace(COIN, focus=2), bolder, other)
    corrected = COIN.with_data(summary(successes=15, trials=20))
    corrected = replace(corrected, focus=2).with_prior(name="Renamed")
    lecture = editing.with_scenario(lecture, "chapter", corrected)
    alphas = [view.scenario.posterior.hyperparameters["alpha"] for view in lecture.views]
    assert alphas == [17, 35, 24, 3]


def test_new_words_reach_the_earlier_steps_and_do_not_split_their_scenario():
    lecture = written(COIN, COIN.with_nouns({"trial": "spin"}))
    assert len(lecture.scenarios) == 1
    assert [view.scenario.words.trial.a for view in lecture.views] == ["a spin"] * 2


def test_a_file_holds_each_datum_once():
    typed = {"source": "typed", "values": [777.25, 801], "text": "777.25 801"}
    lecture = written(Scenario.from_example("michelson").with_data(typed))
    assert files.to_file(lecture).count(b"777.25") == 1


def test_data_leave_with_their_last_step():
    assert b"777" not in files.to_file(editing.without_step(written(COIN, UPLOAD), 1))


def test_an_upload_leaves_only_with_consent():
    lecture = written(COIN, UPLOAD)
    without, given = (files.to_file(way(lecture)) for way in (uploads.withheld, uploads.released))
    for word in b"777.25", b"777.75", b"777.5", b"Secret", b"salary":
        assert word not in without
        assert word in given
    assert files.from_file(without).views[1].scenario.withheld
    assert not files.from_file(given).private


def test_a_draft_outlasts_its_tab_but_its_upload_does_not():
    library = Library()
    library.revise(written(COIN, UPLOAD))
    assert reopened(library, same_tab=True).draft == library.draft
    later = reopened(library, same_tab=False)
    assert [step.title for step in later.draft.steps] == ["Step 0", "Step 1"]
    assert "777" not in str(later.store.texts)

    later.revise(editing.moved(later.draft, 1, 0))
    library.store.take_in({DRAFT: later.store.get(DRAFT)}, newer=True)
    assert library.draft == editing.moved(written(COIN, UPLOAD), 1, 0)


def test_undo_and_redo_and_a_replaced_draft():
    library, lecture = Library(), written(COIN, COIN)
    library.revise(lecture)
    library.revise(editing.without_step(lecture, 0))
    library.undo()
    assert library.draft == lecture
    library.redo()
    assert len(library.draft.steps) == 1
    library.undo()
    library.begin(files.named("chapter"))
    later = reopened(library, same_tab=False)
    later.bring_back(later.earlier[0][1])
    assert later.draft == lecture
    assert [title for title, _ in later.earlier] == [files.named("chapter").title]


def test_drafts_of_version_1_open_and_none_goes_unless_it_is_deleted():
    library = Library()
    kept = json.loads((Path(__file__).parent / "version_1" / "drafts.json").read_text())
    for key, text in kept.items():
        library.store.put(key, text)
    library.begin(BLANK)
    assert [title for title, _ in library.earlier] == [f"Week {n}" for n in range(2, 8)]
    library.bring_back(library.earlier[0][1])
    library.undo()
    assert library.draft.views[0].scenario.posterior.hyperparameters == {"alpha": 3, "beta": 26}
    library.delete_earlier(library.earlier[1][1])
    assert [title for title, _ in library.earlier] == [f"Week {n}" for n in (3, 5, 6, 7)]


@pytest.mark.parametrize("damage", ["{", "[]", '{"version": 9}', "[" * 100_000], ids=len)
def test_damaged_storage_gives_a_blank_start_and_is_not_overwritten(damage):
    keys = DRAFT, "1:earlier drafts"
    library = Library(Store(dict.fromkeys(keys, damage)))
    assert (library.draft, library.earlier) == (BLANK, [])
    library.revise(written(COIN))
    assert library.earlier == [("An unreadable draft", damage)]


def test_data_too_large_for_a_file_are_declined():
    values = [i / 7 for i in range(70_000)]
    with pytest.raises(ValueError, match="limit of 1 MB"):
        written(Scenario.from_example("newcomb").with_data({"source": "typed", "values": values}))
