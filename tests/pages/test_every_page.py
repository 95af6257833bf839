"""Every page, with everything unfolded, on every example, model, kind of prior and corner."""

import re
from dataclasses import replace
from functools import cache, lru_cache

import numpy as np
import pytest

import bayesviz as bv
from bayesviz.examples import EXAMPLES
from bayesviz.scenario import Scenario
from bayesviz.scenario.data import NO_DATA
from bayesviz.scenario.priors import KINDS, posterior_as_prior, starting_spec
from bayesviz.scenario.reading import as_spec
from bayesviz.ui.menu import LESSONS
from tests.combinations import EVERY, pairwise
from tests.pages.driving import CORE_PAGES, assert_sound, pictures, run_page, text

OTHER_KINDS = [kind for kind in KINDS if kind != "conjugate"]
pages = pytest.mark.parametrize("page", CORE_PAGES)


@cache
def starter(name):
    return Scenario.for_model(bv.MODELS[name].starter())


# The pages that follow each other share a scenario, and so what it has worked out.
@lru_cache(maxsize=4)
def with_kind(scenario, kind):
    model = scenario.model
    if kind == "updated":
        mixture = with_kind(scenario, "mixture").prior.spec
        return scenario.with_prior(prior=posterior_as_prior(model, mixture, scenario.data.summary))
    return scenario.with_prior(prior=starting_spec(kind, model, None, scenario.typical, scenario.j))


def with_hyper(scenario, h):
    return scenario.with_prior(prior={"kind": "conjugate", "hyperparameters": as_spec(h)})


def with_summary(scenario, summary):
    return scenario.with_data(
        {"source": "summary", "values": as_spec(scenario.model.to_summary(summary))}
    )


def tiny_shapes(scenario):
    h = dict(scenario.prior.belief.distribution.values)
    for name in {"alpha", "beta", "shape", "rate", "kappa", "scale"} & h.keys():
        h[name] = np.where(np.asarray(h[name]) != 0, 0.001, 0)
    h |= {"sd": 1000.0} if "sd" in h else {"df": h["mean"].size - 0.999} if "df" in h else {}
    return with_hyper(scenario, h)


def far_prior(scenario):
    distribution = scenario.prior.belief.marginal()
    mean = (
        0.001 if distribution.support[1] == 1 else distribution.mean() + 1000 * distribution.std()
    )
    return with_hyper(scenario, scenario.prior.belief.with_mean(0, mean, 1e4).distribution.values)


def all_alike(scenario):
    row = scenario.data.rows[:1].pooled()
    return with_summary(scenario, row.scaled(12))


def near_1e9(scenario):
    model = scenario.model
    if model.kind.choices:
        pytest.skip("its data can't be near 1e9")
    values = model.kind.as_data(scenario.data.rows.total) + 1e9
    made = Scenario.for_model(model, {"source": "typed", "values": values})
    # Evidence takes only a prior that has been stated.
    return made.with_prior(origin="")


CORNERS = {
    "no data": lambda s: s.with_data(NO_DATA),
    "one observation": lambda s: s.with_data({**s.data_spec, "n": 1}),
    "all alike": all_alike,
    "a billion": lambda s: with_summary(s, s.data.summary.scaled(5e7)),
    "shapes of 0.001": tiny_shapes,
    "shapes of 0.001, no data": lambda s: tiny_shapes(s).with_data(NO_DATA),
    "near 1e9": near_1e9,
    "far prior": far_prior,
    "strength 1e9": lambda s: with_hyper(
        s, s.prior.belief.with_mean(0, s.prior.belief.marginal().mean(), 1e9).distribution.values
    ),
    "improper, one observation": lambda s: with_kind(s, "reference").with_data(
        {**s.data_spec, "n": 1}
    ),
}


@pages
@pytest.mark.parametrize("example", [name for name in EXAMPLES if EVERY or name != "coal-change"])
def test_examples(page, example):
    assert_sound(run_page(page, example, unfolded=True))


@pytest.mark.parametrize(
    ("page", "name", "kind"),
    pairwise(CORE_PAGES, bv.MODELS, OTHER_KINDS),
)
def test_kinds_of_prior(page, name, kind):
    scenario = starter(name)
    if kind == "drawn" and len(scenario.model.parameters) > 1:
        pytest.skip("free-form priors are for one parameter")
    assert_sound(run_page(page, with_kind(scenario, kind), unfolded=True))


@pages
@pytest.mark.parametrize(
    "name", [name for name, model in bv.MODELS.items() if len(model.starter().parameters) > 1]
)
@pytest.mark.parametrize("kind", ["conjugate", "point", "truncated"])
def test_another_parameter_than_the_priors_own(page, name, kind):
    scenario = with_kind(starter(name), kind)
    assert_sound(
        run_page(page, replace(scenario, j=len(scenario.model.parameters) - 1), unfolded=True)
    )


@pytest.mark.parametrize(("page", "name", "corner"), pairwise(CORE_PAGES, bv.MODELS, CORNERS))
def test_corners(page, name, corner):
    app = run_page(page, CORNERS[corner](starter(name)), unfolded=True)
    nothing_to_draw = (page == "evidence" and "no data" in corner) or (
        page in ("sequential", "predictive") and "improper" in text(app)
    )
    assert_sound(app, charts=0 if nothing_to_draw else 1)


@pytest.mark.parametrize("page", ["evidence", "families", "exchangeability"])
def test_hidden_curves_leave_no_answer_in_words(page):
    shown, hidden = (
        text(run_page(page, controls={"revealed": count}, presenting=True)) for count in (99, 0)
    )
    assert re.search(r"\d", shown)
    assert not re.search(r"\d", hidden.lower().replace("middle 80%", ""))


def test_every_design_is_valid_altair():
    cases = [(page.id, "coal") for page in LESSONS.values() if page.lesson]
    cases += [("update", "penguins"), ("update", "mendel"), ("groups", "beta-blocker")]
    drawn = [pictures(run_page(page, example, unfolded=True)) for page, example in cases]
    for picture in {p.design: p for by_title in drawn for p in by_title.values()}.values():
        # Making a chart holds it to the schema.
        assert replace(picture, tables={}).chart().datasets
