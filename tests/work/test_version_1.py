"""What bayesviz 0.2 left in a browser opens whole. Its own code wrote version_1/browser.json."""

import json
from pathlib import Path

import numpy as np
import pytest

from bayesviz.course.lectures.drafts import Library
from bayesviz.scenario import links
from bayesviz.work import version_1
from bayesviz.work.store import Store
from bayesviz.work.workbook import Workbook
from tests.work.doing import address, now, reloaded, spec

BROWSER = json.loads((Path(__file__).parent / "version_1" / "browser.json").read_text("utf-8"))


def under(storage, prefix):
    texts = BROWSER[storage].items()
    return {key.removeprefix(prefix): text for key, text in texts if key.startswith(prefix)}


WORK = BROWSER["sessionStorage"]["bayesviz:-1:work"]
PARCELS = under("sessionStorage", "bayesviz:-1:parcel:")


@pytest.fixture(scope="module")
def documents():
    """Every document that Undo leads to, the latest first."""
    history = reloaded(version_1.history(WORK, PARCELS))
    found = [history.document]
    while history.can_undo:
        history.undo()
        found.append(history.document)
    return found


def test_the_study_on_screen_keeps_its_file_and_its_numbers(documents):
    scenario, table = documents[0].scenario, documents[0].table
    assert (table.file_name, list(scenario.data_spec["values"])) == ("class.csv", [19, 22, 20])
    was = json.loads(WORK)["study"]["scenario"]["priors"]
    assert [prior.spec for prior in scenario.priors] == [entry["prior"] for entry in was]
    assert scenario.from_upload


@pytest.mark.parametrize(
    "values",
    [
        [7.5, 8.5, 9.5],
        [3, 5, 2, 4],
        [4.25, 11.5, 0.75],
        [1.5, 2],
        [2, 51, 3, 55, 4, 61, 5, 66, 9, 90],
    ],
    ids=["another source", "cleared", "first study", "an earlier address", "added to"],
)
def test_data_that_were_put_aside_are_steps(documents, values):
    assert values in [np.ravel(d.scenario.data_spec.get("values", [])).tolist() for d in documents]


def test_so_are_files_priors_words_and_controls(documents):
    assert "marks.csv" in [d.entry.file_name for d in documents if d.entry]
    assert 33 in [d.scenario.prior.spec.get("hyperparameters", {}).get("mean") for d in documents]
    heights = next(d for d in documents if d.scenario.nouns.get("story") == "Our heights")
    assert heights.scenario.posterior.marginal().mean() == pytest.approx(168.5, abs=0.05)
    assert (heights.controls["evidence"], heights.scenario.own_data) == ({"weight:0": 3}, "typed")


def test_an_address_in_the_tabs_history_still_finds_its_data():
    history = version_1.history(WORK, PARCELS)
    assert history.return_to(BROWSER["earlier_view"])
    assert spec(history)["data"]["values"] == [1.5, 2]
    assert address(history)["data"] == links.WITHHELD


def test_answers_and_drafts_open():
    store = Store(under("localStorage", "bayesviz:locker:"))
    store.take_in(version_1.answers(BROWSER["localStorage"]["bayesviz:answers"]))
    book = Workbook(store)
    assert book.attempt("A positive test", 1).entries == {"x": "0.25"}
    assert book.progress("A positive test").answered
    assert Library(store).draft.views[0].scenario.data.summary.sum == pytest.approx(1711)


def test_a_links_fitted_prior_keeps_its_numbers_but_was_not_stated():
    written = json.loads(links.unpacked(BROWSER["pasted_link"]["s"]))["priors"]
    priors = links.from_query(BROWSER["pasted_link"]).scenario.priors
    assert [prior.spec for prior in priors] == [entry["prior"] for entry in written]
    assert [prior.stated for prior in priors] == [True, False]


@pytest.mark.parametrize("key", PARCELS)
def test_a_damaged_parcel_costs_only_what_it_held(key):
    assert now(version_1.history(WORK, PARCELS | {key: "!"})).model.id == "normal"
