"""The glossary's data and its page, the menu's tools for authors, and the sidebar's prior."""

import json

import pytest

from bayesviz.lesson.blocks import why_prior_is_ignored
from bayesviz.lesson.static_files import static_file
from bayesviz.scenario import Scenario
from tests.pages.driving import open_page, run_page, session, text, with_menu_open

GLOSSARY = json.loads(static_file("glossary.json"))


def test_the_glossary_is_in_order_and_each_spelling_has_one_meaning():
    terms = [entry["term"].lower() for entry in GLOSSARY]
    assert terms == sorted(terms)
    spellings = [one.lower() for entry in GLOSSARY for one in entry.get("spellings", [])] + terms
    assert len(set(spellings)) == len(spellings)
    # A handout holds the file inside a script element.
    assert "<" not in static_file("glossary.json")


def test_the_glossary_page_lists_every_term():
    app = open_page("update").switch_page("pages/glossary.py").run()
    page = "".join(element.proto.body for element in app.get("html"))
    assert page.count("<dt>") == len(GLOSSARY)
    assert "Gelman–Rubin statistic" in page


def test_an_author_adds_a_first_step_from_the_menu():
    app = with_menu_open(open_page("sensitivity"))
    app.button(key="offer-add step").click().run()
    assert [step.page for step in session(app).library.draft.steps] == ["sensitivity"]
    assert [button.label for button in app.button].count("Add this view as a step") == 1


@pytest.mark.parametrize(
    "view",
    ["Two groups", "Same or different?", "All groups", "Partial pooling", "Let the data choose"],
)
def test_a_view_says_that_it_ignores_the_prior_just_when_it_does(view):
    trial = Scenario.from_example("beta-blocker")
    firm = trial.with_prior(
        prior={"kind": "conjugate", "hyperparameters": {"alpha": 90, "beta": 9}}
    )
    one, other = (run_page("groups", scenario, {"view": view}) for scenario in (trial, firm))
    assert bool(why_prior_is_ignored(one.sections[0].blocks)) == (one.text == other.text)


def test_the_sidebar_gives_the_reason_in_place_of_an_ignored_prior():
    app = open_page("groups", "batting", {"view": "Partial pooling"})
    assert "Here the groups share a prior" in text(app)
    assert not [key for key in session(app).screen.draggables if key.startswith("prior:")]
    app.switch_page("pages/update.py").run()
    assert [key for key in session(app).screen.draggables if key.startswith("prior:")]
