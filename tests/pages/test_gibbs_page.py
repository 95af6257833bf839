"""The Gibbs page on every example, model, kind of prior and corner."""

import numpy as np
import pytest

import bayesviz as bv
from bayesviz.analysis import mixing
from bayesviz.charts import mixing as mixing_charts
from bayesviz.lesson.notebook import main_picture
from bayesviz.scenario import Scenario
from bayesviz.scenario.priors import KINDS
from tests.combinations import CONJUGATE_EXAMPLES
from tests.pages.driving import assert_sound, open_page, run_page, session, text
from tests.pages.test_every_page import CORNERS, starter, with_kind

RACE = {"fold:sweeps": True, "sweeps": 40}


def in_turn(cases):
    """Each case with one model, and each model with some case."""
    models = [name for name, model in bv.MODELS.items() if not model.starter().x_scale]
    return [
        (models[i % len(models)], cases[i % len(cases)])
        for i in range(max(len(models), len(cases)))
    ]


@pytest.mark.parametrize("example", [name for name in CONJUGATE_EXAMPLES if name != "cars"])
def test_examples(example):
    assert_sound(run_page("gibbs", example, RACE, unfolded=True), charts=8)


@pytest.mark.parametrize(("name", "kind"), in_turn([kind for kind in KINDS if kind != "drawn"]))
def test_kinds_of_prior(name, kind):
    assert_sound(run_page("gibbs", with_kind(starter(name), kind), RACE), charts=6)


@pytest.mark.parametrize(("name", "corner"), in_turn(list(CORNERS)))
def test_corners(name, corner):
    app = run_page("gibbs", CORNERS[corner](starter(name)), RACE | {"clusters": 5, "alpha": 0.01})
    assert_sound(app, charts=0 if "no data" in corner else 6)
    assert ("nothing to put into clusters" in text(app)) == ("no data" in corner)


@pytest.mark.parametrize(("kind", "reason"), [("drawn", "too slow"), ("reference", "improper")])
def test_a_stand_in_prior_is_named(kind, reason):
    app = run_page("gibbs", with_kind(starter("poisson"), kind))
    assert_sound(app, charts=2)
    assert reason in text(app)
    assert "This page uses Gamma(" in text(app)


def test_the_coin_has_nothing_to_find_and_offers_the_penguins():
    app = open_page("gibbs")
    assert "no clusters to find" in text(app)
    app.button(key="button:Load the penguins").click().run()
    assert session(app).scenario.example == "penguins"
    assert "no clusters to find" not in text(app)
    assert "random sample of 120 of the 342" in text(app)


def test_every_point_is_drawn_once_unless_it_is_out():
    picture = main_picture("gibbs", Scenario.from_example("penguins"), clusters=3)
    drawn = [len(picture.records("points", frame)) for frame in range(10)]
    assert drawn == [120, 119, 119, 119, 120] * 2


def test_sweeps_run_only_when_open_and_only_once(monkeypatch):
    runs = []
    monkeypatch.setattr(mixing_charts, "race", lambda *given: runs.append(1) or mixing.race(*given))
    faithful = Scenario.from_example("faithful")
    open_page("gibbs", faithful)
    assert not runs
    for _ in range(2):
        open_page("gibbs", faithful, RACE)
    assert len(runs) == 1
    open_page("gibbs", faithful, RACE | {"seed": 2}).run()
    assert len(runs) == 2


@pytest.mark.parametrize(
    ("repeats", "shift", "words"),
    [
        ((1, 10), 0, "the collapsed sampler did better"),
        ((10, 1), 0, "the uncollapsed sampler did better"),
        ((1, 1), 0, "too close to call"),
        ((1, 10), 30, "hasn't converged"),
        ((1, 201), 0, "never changed"),
    ],
)
def test_the_verdict_follows_the_measurement(monkeypatch, repeats, shift, words):
    noise = np.random.RandomState(0).standard_normal(201)
    chains = [
        mixing.Chain(name, np.zeros((201, 20), int), np.repeat(noise, times)[:201] + level)
        for name, times, level in zip(
            ("Collapsed", "Uncollapsed"), repeats, (0, shift), strict=True
        )
    ]
    monkeypatch.setattr(mixing_charts, "race", lambda *_: chains)
    assert words in text(run_page("gibbs", controls=RACE))
