"""A frame under the thumb is the page once the thumb is let go there, for any lesson."""

import pytest

import bayesviz as bv
from bayesviz.lesson import Number
from bayesviz.lesson.catalogue import LESSONS
from bayesviz.lesson.scene import items, one_frame
from bayesviz.lesson.sweep import Sweep
from bayesviz.scenario import Scenario
from tests.combinations import EVERY, pairwise
from tests.pages.driving import (
    CORE_PAGES,
    acting_on,
    open_page,
    run_page,
    screen,
    session,
    shown,
    words_of,
)
from tests.pages.held import assert_held_equals_released, sliders_of
from tests.pages.test_every_page import starter, with_kind

KINDS = ["conjugate", "reference", "point", "truncated", "mixture"]
EXAMPLES = {
    "update": ["chapter", "cars"],
    "sensitivity": ["lindley", "coal"],
    "sequential": ["coal", "cars"],
    "predictive": ["chapter", "cars"],
    "evidence": ["aircon", "lindley"],
    "exchangeability": ["chapter", "mendel"],
    "groups": ["beta-blocker", "eight-schools"],
}


def some(run, seed):
    """Every slider, or a few that differ from case to case."""
    keys = list(sliders_of(run))
    return keys if EVERY else keys[seed % 3 :: 3]


@pytest.mark.parametrize(
    ("page", "example"),
    [
        (page.id, example)
        for page in LESSONS.values()
        if page.lesson
        for example in EXAMPLES.get(page.id, ["chapter"])
    ],
)
def test_every_slider_of_every_lesson(page, example):
    assert_held_equals_released(run_page(page, example, unfolded=True), count=2)


@pytest.mark.parametrize(("page", "name", "kind"), pairwise(CORE_PAGES, bv.MODELS, KINDS))
def test_models_and_kinds_of_prior(page, name, kind):
    run = run_page(page, with_kind(starter(name), kind))
    assert_held_equals_released(run, some(run, len(page + name + kind)), count=2)


@pytest.mark.parametrize(
    "view", ["Two groups", "Same or different?", "All groups", "Partial pooling"]
)
def test_the_questions_about_groups(view):
    assert_held_equals_released(run_page("groups", "beta-blocker", {"view": view}), count=2)


@pytest.mark.parametrize("page", CORE_PAGES)
@pytest.mark.parametrize(
    ("example", "key"), [("michelson", "constant:sd"), ("michelson-spread", "constant:mean")]
)
def test_a_known_constant_takes_all_its_stops_at_once(page, example, key):
    run = run_page(page, example, unfolded=["scale"])
    assert assert_held_equals_released(run, [key]) == {key}


@pytest.mark.parametrize("start", ["Prior", "Posterior"])
@pytest.mark.parametrize("example", ["coal", "michelson", "michelson-spread", "faithful"])
def test_the_urn_takes_all_of_a_sliders_stops_at_once(example, start):
    run = run_page("exchangeability", example, {"start": start})
    first, *_, last, seed = sliders_of(run)
    keys = {first, last, seed}
    assert assert_held_equals_released(run, keys, count=2) == keys


@pytest.mark.parametrize("example", ["penguins", "coal"])
@pytest.mark.parametrize("playhead", [0, 13])
def test_a_gibbs_move_is_held_at_the_players_step(example, playhead):
    run = run_page("gibbs", example)
    sweep = Sweep.of(run.scenario, run.sections[0].controls.declared["alpha"], [0.1, 30.0])
    stops, held = sweep.together(run.parts[0], playhead)
    assert stops == [0, 1]
    for stop, alpha in enumerate(sweep.values):
        released = run_page("gibbs", example, {"alpha": alpha}).parts[0].scene
        frames = one_frame(held, stop), one_frame(released, playhead)
        ours, theirs = ([words_of(item) for item in items(frame)] for frame in frames)
        assert ours == theirs


def test_letting_go_of_one_slider_moves_no_other():
    app = open_page("evidence", "aircon", {"fold:models": True})
    before = dict(screen(app).sections["models"].controls.values)
    with acting_on(app):
        screen(app).draggables["prior:0:rate"].apply(600)
    app.run()
    assert screen(app).sections["models"].controls.values == before
    afresh = run_page("evidence", screen(app).lesson.scenario, unfolded=["models"])
    assert afresh.sections[1].controls.values != before


def test_a_lesson_runs_again_only_when_something_that_it_reads_has_changed():
    app = open_page("update", controls={"fold:range": True})

    def after(change):
        before = {fold: section.drawn for fold, section in screen(app).sections.items()}
        with acting_on(app):
            change()
        app.run()
        return {fold for fold, drawn in before.items() if screen(app).sections[fold].drawn is drawn}

    assert after(lambda: session(app).set_control("fold:confidence", True)) == {"", "range"}
    assert after(lambda: session(app).set_control("from:0", 0.31)) == {"", "confidence"}
    assert after(lambda: session(app).set_control("level", 0.5)) == set()
    assert after(lambda: screen(app).draggables["prior:0:alpha"].apply(9)) == set()
    assert after(lambda: None) == {"", "range", "confidence"}


def test_the_axis_stays_under_the_priors_dot():
    scenario = Scenario.from_example("newcomb")
    rest = run_page("update", scenario).sections[0]
    x = rest.main_picture.axes["x"]
    spec = scenario.prior.spec
    moved = scenario.with_prior(
        prior=spec | {"hyperparameters": spec["hyperparameters"] | {"mean": 3 * x.high}}
    )
    after = run_page("update", moved, held=rest.axes.given, dragged="handle:mean")
    assert after.sections[0].main_picture.axes["x"] == x
    assert shown(after, Number)[0].value == f"{3 * x.high:g}"
