"""The pages that run and list lectures, without a browser."""

import re
from urllib.parse import parse_qsl, urlsplit

import pytest
from streamlit.testing.v1 import AppTest

from bayesviz.course.lectures import (
    ChoiceQuestion,
    Lecture,
    NumberQuestion,
    SketchQuestion,
    Step,
    editing,
    files,
    measures,
)
from bayesviz.course.lectures.drafts import BLANK
from bayesviz.examples import summary
from bayesviz.scenario import Scenario
from tests.pages.driving import ROOT, open_page, session, text


def open_lecture(**query):
    app = AppTest.from_file(ROOT / "app.py", default_timeout=120)
    app.query_params.update(query)
    app.run()
    assert not app.exception
    return app


def linked(*steps, example="chapter"):
    lecture = Lecture("A", {"it": {"example": example}}, steps)
    return open_lecture(l=files.to_code(lecture))


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ({"lecture": "nothing"}, "no lecture named “nothing”"),
        ({"l": files.to_code(Lecture("A"))[:-9]}, "cut off"),
        ({"l": files.to_code(Lecture("A"))}, "no steps"),
        ({"l": files.to_code(Lecture("A", steps=(Step(title="a"),)))}, "needs a 'scenario'"),
        ({"l": files.to_code(Lecture("A", steps=(Step(title="a", page="x"),)))}, "no page 'x'"),
    ],
)
def test_a_lecture_that_cannot_be_opened_says_why(query, reason):
    assert reason in text(open_lecture(**query))


@pytest.mark.parametrize(("step", "place"), [("4", 3), ("0", 0), ("x", 0), ("-1", 0), ("²", 0)])
def test_any_step_in_an_address_opens(step, place):
    assert session(open_lecture(lecture="chapter", step=step)).visit.place == place


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"question": SketchQuestion("?"), "prior": "Null"}, "can't be sketched"),
        ({"question": NumberQuestion("?", "bayes factor against Nobody")}, "no prior 'Nobody'"),
        ({"fold": "missing"}, "no fold “missing”"),
        ({"controls": {"level": "high"}}, "isn't valid"),
        ({"controls": {"levle": 0.8}}, "Did you mean “level”?"),
        ({"controls": {"Zoom": True}}, "Did you mean “zoom”?"),
    ],
)
def test_a_faulty_step_says_what_is_wrong(fields, reason):
    assert reason in text(linked(Step(title="a", scenario="it", **fields), example="lindley"))


def test_a_question_comes_before_anything_that_answers_it():
    question = NumberQuestion("Mean?", "posterior mean")
    app = linked(Step(title="a", scenario="it", question=question, after="So!", note="Psst"))
    app.button("commit").click().run()
    assert "A number is needed" in text(app)
    assert not re.search("0.667|So!", text(app))
    assert "Prior mean 0.5" in text(app)
    assert "The prior “Gentle” is Beta(2, 2). The data: 14 heads in 20 flips." in text(app)
    app.text_input[0].set_value("2/3").run()
    app.button("commit").click().run()
    assert re.search(r"Posterior mean 0.667", text(app))
    assert "So!" in text(app)
    assert "Right" in app.success[0].value
    assert "Psst" not in str(app.main)


def test_the_room_that_a_step_opens_is_about_its_scenario():
    lecture = open_lecture(lecture="chapter", step="8", present="1")
    address = urlsplit(lecture.get("link_button")[0].proto.url)
    room = AppTest.from_file(ROOT / "app.py", default_timeout=120).switch_page("pages/room.py")
    room.query_params.update(parse_qsl(address.query))
    assert "What is the chance of a girl?" in text(room.run())


def drafting(scenario, **fields):
    """The page of lectures, with a draft whose one step is about the visitor's own scenario."""
    app = open_page("lectures", scenario)
    draft = editing.with_view(BLANK, 0, Step(title="a", **fields), session(app).scenario)
    session(app).library.revise(draft)
    return app.run()


def press(app, label):
    return next(button for button in app.button if button.label == label).click().run()


def test_the_step_after_a_correction_has_the_corrected_data():
    coin = Scenario.from_example("chapter")
    app = press(drafting(coin.with_data(summary(successes=7, trials=25))), "Correct")
    session(app).edit(lambda now: now.with_data(summary(successes=8, trials=25)))
    press(app.switch_page("pages/update.py").run(), "Use this scenario in 1 step")
    press(app.switch_page("pages/lectures.py").run(), "Add a step")
    press(app.switch_page("pages/update.py").run(), "Add this view as a step")
    views = session(app).library.draft.views
    assert [view.scenario.posterior.hyperparameters["alpha"] for view in views] == [10, 10]


def test_only_the_author_chooses_which_option_is_right():
    app = press(drafting("chapter", question=ChoiceQuestion("?", ("a", "b", "c"), "b")), "Edit")

    def question_after(options):
        next(box for box in app.text_area if "Options" in box.label).set_value(options).run()
        return session(app).library.draft.steps[0].question

    assert question_after("c\na\nb") == ChoiceQuestion("?", ("c", "a", "b"), "b")
    assert question_after("c\nB\nd") == ChoiceQuestion("?", ("c", "a", "b"), "b")
    assert "Choose the right one" in text(app)
    next(box for box in app.selectbox if "right" in box.label).set_value("B").run()
    assert session(app).library.draft.steps[0].question == ChoiceQuestion("?", ("c", "B", "d"), "B")
    assert not app.error


def test_a_question_whose_data_were_left_out_is_neither_asked_nor_marked():
    step = Step(title="a", scenario="it", question=NumberQuestion("?", "posterior mean"))
    left_out = {"it": {"example": "chapter", "data": {"source": "withheld"}}}
    for mode in {}, {"present": "1"}:
        app = open_lecture(l=files.to_code(Lecture("A", left_out, (step,))), **mode)
        assert "This question is unavailable" in text(app)
        assert not {"commit", "tell", "ask-the-room"} & {button.key for button in app.button}


def test_the_formats_page_has_a_working_example_and_every_name():
    page = (ROOT / "docs" / "reference" / "lectures.md").read_text(encoding="utf-8")
    lecture = files.from_file(re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1].encode())
    assert lecture.title in page
    assert not open_lecture(l=files.to_code(lecture)).error
    fields = {
        name for form in (Step, ChoiceQuestion, NumberQuestion) for name in form.__struct_fields__
    }
    names = {re.sub("^(posterior|prior|next|difference) ", "", name) for name in measures.MEASURES}
    assert fields | names <= set(re.findall(r"`([^`\n]+)`", page))
