"""A person's data stay out of the address, with all that is derived from them."""

import json
import random
import re

import pytest

import bayesviz as bv
from bayesviz.scenario import Scenario, links
from bayesviz.scenario.links import Consent
from bayesviz.work import edits
from tests.work.doing import (
    HEIGHTS,
    HEIGHTS_FILE,
    VOTES,
    add,
    address,
    change,
    choose,
    edit,
    give,
    link,
    mean,
    now,
    reloaded,
    set_prior,
    spec,
    start,
    turn,
)

MARKS = "Zelda: 171.5 172.5\nQuentin: 171.25 172"
OWN = {"marks": MARKS, "heights": HEIGHTS, "file": HEIGHTS_FILE, "votes": VOTES}


def secrets_in(document):
    text = json.dumps(document)
    return re.findall(r"Zelda|Quentin|height|(?<![\d.])17[12]\b|\"sd\": 8", text)


@pytest.mark.parametrize("raw", OWN.values(), ids=OWN)
@pytest.mark.parametrize("seed", range(8))
def test_nothing_of_own_data_enters_the_address_and_nothing_of_a_file_a_link(raw, seed):
    rng, history = random.Random(seed), give(start(), raw)
    history.document.controls["update"] = {"above": 171}
    moves = [
        lambda: turn(history, rng.choice(["summary", "simulated", "typed", "uploaded"])),
        lambda: choose(history, rng.choice(["normal", "normal-mean", "multinomial", "poisson"])),
        lambda: change(history, edits.without_entry),
        lambda: change(history, edits.second_study),
        lambda: give(history, "3.5 4.5 2"),
        lambda: history.open(Scenario.from_example("newcomb"), went_back=True),
        lambda: history.undo(),
    ]
    for _ in range(10):
        assert not secrets_in(address(history))
        assert isinstance(raw, str) or not secrets_in(link(history))
        rng.choice(moves)()
        history = reloaded(history) if rng.random() < 0.2 else history


def test_a_files_header_stays_private_after_its_posterior_becomes_the_prior():
    history = give(change(give(start(), HEIGHTS_FILE), edits.second_study), "3.5 4.5 2")
    assert now(history).nouns["quantity"] == "height"
    assert not secrets_in(address(history)) + secrets_in(link(history))


def test_a_files_rows_stay_an_upload_when_added_to_and_read_by_another_model():
    history = add(give(start(), VOTES), 1)
    for name in bv.MODELS:
        assert now(choose(history, name)).from_upload


def test_sliders_and_examples_stay_in_the_address():
    history = give(start(), HEIGHTS)
    history.choose_example("coal")
    turn(set_prior(turn(history, "typed"), shape=7, rate=3), "summary")
    assert spec(history).items() <= address(history).items()


def test_an_observation_that_is_added_stays_out_of_the_address():
    assert address(add(start("newcomb"), 171))["data"] == links.WITHHELD


def test_share_includes_typed_data_and_whoever_opens_it_has_them_in_the_address():
    history = give(give(start(), HEIGHTS_FILE), "T T T H")
    assert link(history)["data"]["values"] == [0, 0, 0, 1]
    other = start()
    other.open(links.from_file(json.dumps(link(history)).encode()).scenario)
    assert address(other)["data"]["values"] == [0, 0, 0, 1]


def test_consent_lets_an_uploads_settings_and_then_its_values_into_a_link():
    history = choose(give(start(), HEIGHTS_FILE), "normal-mean")
    edit(history, lambda scenario: scenario.with_constants({"sd": 7}))
    settings = link(history, Consent.SETTINGS)
    assert (settings["data"], settings["model"]["constants"]) == (links.WITHHELD, {"sd": 7})
    whole = links.from_file(json.dumps(link(history, Consent.EVERYTHING)).encode()).scenario
    assert whole.posterior.marginal().mean() == pytest.approx(mean(history))
    assert not whole.own_data


@pytest.mark.parametrize("raw", [HEIGHTS, HEIGHTS_FILE], ids=["typed", "uploaded"])
def test_a_scenario_file_remembers_where_its_priors_came_from(raw):
    second = now(change(give(start(), raw), edits.second_study))
    opened = links.from_file(links.to_file(links.Saved(second, "update", {})))
    assert opened.scenario.own_data == second.own_data != ""
