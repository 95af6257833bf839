"""The exercises page: nothing shows before a guess, and every link opens its lesson."""

import pytest
from streamlit.testing.v1 import AppTest

from bayesviz.course.exercises import EXERCISES
from bayesviz.course.exercises.parts import ChoicePart
from bayesviz.scenario import links
from tests.pages.driving import ROOT, assert_sound, open_page, pictures, session, text

titles = pytest.mark.parametrize("title", EXERCISES)


def opened(title, seed=1):
    app = open_page("exercises", controls={"exercise": title, "seed": seed})
    return app, EXERCISES[title].pose(seed)


def press(app, label):
    return next(button for button in app.button if button.label.startswith(label)).click().run()


def commit(app, problem, **typed):
    """Give the right answers, apart from those in `typed`."""
    boxes, radios = iter(app.text_input), iter(app.radio)
    for part in problem.parts:
        if isinstance(part, ChoicePart):
            next(radios).set_value(part.options[part.answer])
        else:
            next(boxes).set_value(typed.get(part.key, f"{part.answer:.3g}"))
    return press(app, "Check")


def revealed(app):
    return bool(pictures(app) or app.success or app.warning or "Worked" in text(app))


def address(app):
    packed = app.query_params["s"]
    return {"s": packed if isinstance(packed, str) else packed[0]}


def follow(query, page):
    app = AppTest.from_file(ROOT / "app.py", default_timeout=120)
    app = app if page == "update" else app.switch_page(f"pages/{page}.py")
    app.query_params.update(query)
    return app.run()


@titles
def test_a_guess_comes_before_the_answer(title):
    app, problem = opened(title)
    assert not revealed(app)
    assert len(press(app, "Check").error) == len(problem.parts)
    assert not revealed(app)
    assert_sound(commit(app, problem), charts=len(problem.pictures))
    assert len(app.success) == len(problem.parts)
    assert "Worked solution" in text(app)
    assert not app.text_input
    assert not app.radio


@titles
def test_links_open_their_lessons_with_the_same_numbers(title):
    for saved in EXERCISES[title].pose(3).links.values():
        app = follow(links.to_query(saved), saved.page)
        assert_sound(app)
        assert session(app).page == saved.page
        assert session(app).scenario.spec == saved.scenario.spec
        assert saved.controls.items() <= session(app).shown.items()


def test_one_unreadable_entry_reveals_nothing():
    app, problem = opened("A positive test")
    assert "% sign" in commit(app, problem, twice="25").error[0].value
    assert not revealed(app)


def test_an_empty_box_asks_for_a_rough_guess():
    app, problem = opened("A positive test")
    assert "rough guess" in commit(app, problem, twice=" ").error[0].value


def test_a_slip_is_named_and_progress_is_counted():
    app, problem = opened("A positive test")
    commit(app, problem, once=f"{problem.given['sensitivity']:.0%}")
    assert "That is the sensitivity" in app.warning[0].value
    assert "answered 1, and got 0" in app.get("progress")[0].proto.text
    assert not revealed(press(app, "New numbers"))
    commit(app, EXERCISES["A positive test"].pose(2))
    progress = press(app, "Next exercise").get("progress")[0].proto.text
    assert (
        progress
        == f"Exercise 2 of {len(EXERCISES)}. You have answered 1, and got 1 completely right."
    )


def test_hints_come_one_at_a_time():
    app, problem = opened("Gamma-Poisson")
    for shown in range(len(problem.hints)):
        assert len(app.info) == shown
        press(app, "Show hint")
    assert app.info[-1].value.endswith(problem.hints[-1])
    assert not any("hint" in button.label for button in app.button)
    assert not revealed(app)


def test_a_shared_link_holds_the_exercise_and_no_answers():
    app, problem = opened("Three priors", 7)
    before = address(app)
    assert address(commit(app, problem)) == before
    other = follow(before, "exercises")
    assert problem.statement in text(other)
    assert not revealed(other)


@pytest.mark.parametrize("controls", [{"seed": -1}, {"seed": 2.5}, {"exercise": "None such"}])
def test_a_bad_link_says_so(controls):
    saved = links.Saved(session(open_page("exercises")).scenario, "exercises", controls)
    app = follow(links.to_query(saved), "exercises")
    assert not app.exception
    assert "isn't valid" in app.error[0].value


def test_typed_answers_outlast_a_look_at_a_lesson_and_their_errors_dont():
    app, problem = opened("A positive test")
    assert commit(app, problem, twice="25").error
    app.switch_page("pages/evidence.py").run().switch_page("pages/exercises.py").run()
    assert "25" in [box.value for box in app.text_input]
    assert not app.error


def test_a_miss_can_be_tried_again_and_is_then_ticked():
    app, problem = opened("A positive test")
    commit(app, problem, once="0.999")
    assert "◐ A positive test" in app.selectbox[0].options
    assert not revealed(press(app, "Try again"))
    renewed = EXERCISES["A positive test"].pose(2)
    assert problem.statement != renewed.statement
    assert renewed.statement in text(app)
    assert not any(box.value for box in app.text_input)
    commit(app, renewed)
    assert "✓ A positive test" in app.selectbox[0].options


def test_new_numbers_renew_one_exercise_and_travel_in_its_link():
    app, _ = opened("A positive test", 5)
    press(app, "New numbers")
    renewed = EXERCISES["A positive test"].pose(6).statement
    assert renewed in text(app)
    assert renewed in text(follow(address(app), "exercises"))
    assert list(EXERCISES.values())[1].pose(5).statement in text(press(app, "Next exercise"))


@titles
def test_the_derivation_can_be_had_without_an_answer(title):
    app, problem = opened(title)
    assert_sound(press(app, "Show the solution"), charts=len(problem.pictures))
    assert "Worked solution" in text(app)
    assert "answered 0" in app.get("progress")[0].proto.text
