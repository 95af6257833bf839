"""The pages that run and list lectures, without a browser."""

import re
from urllib.parse import parse_qsl, urlsplit

import pytest
from streamlit.testing.v1 import AppTest

from bayesviz.course.lectures import Choice, Lecture, Number, Sketch, Step, files, measures
from tests.pages.driving import ROOT, session, text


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
        ({"question": Sketch("?"), "prior": "Null"}, "can't be sketched"),
        ({"question": Number("?", "bayes factor against Nobody")}, "no prior 'Nobody'"),
        ({"fold": "missing"}, "no fold “missing”"),
        ({"controls": {"level": "high"}}, "isn't valid"),
        ({"controls": {"levle": 0.8}}, "Did you mean “level”?"),
        ({"controls": {"Zoom": True}}, "Did you mean “zoom”?"),
    ],
)
def test_a_faulty_step_says_what_is_wrong(fields, reason):
    assert reason in text(linked(Step(title="a", scenario="it", **fields), example="lindley"))


def test_a_question_comes_before_anything_that_answers_it():
    question = Number("Mean?", "posterior mean")
    app = linked(Step(title="a", scenario="it", question=question, after="So!", note="Psst"))
    app.button("commit").click().run()
    assert "A number is needed" in text(app)
    assert not re.search("0.667|So!", text(app))
    assert "Prior mean 0.5" in text(app)
    assert "The prior “Gentle” is Beta(2, 2). 14 heads in 20 flips." in text(app)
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


def test_the_formats_page_has_a_working_example_and_every_name():
    page = (ROOT / "docs" / "lectures.md").read_text(encoding="utf-8")
    lecture = files.from_file(re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1].encode())
    assert lecture.title in page
    assert not open_lecture(l=files.to_code(lecture)).error
    fields = {name for form in (Step, Choice, Number) for name in form.__struct_fields__}
    names = {re.sub("^(posterior|prior|next|difference) ", "", name) for name in measures.MEASURES}
    assert fields | names <= set(re.findall(r"`([^`\n]+)`", page))
