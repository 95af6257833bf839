"""Going through a lecture: its reveals, its address, and the progress that a browser keeps."""

import json
from pathlib import Path

import pytest
from msgspec.structs import replace

from bayesviz.course.lectures import (
    ChoiceQuestion,
    Lecture,
    NumberQuestion,
    SketchQuestion,
    Step,
    files,
    prose,
    uploads,
)
from bayesviz.course.lectures.drafts import Library
from bayesviz.course.lectures.givens import givens
from bayesviz.course.lectures.progress import FirstTry
from bayesviz.course.lectures.visit import Visit
from pages.groups import HIERARCHICAL

RELEASED = Path(__file__).parent / "version_1"
MEAN = NumberQuestion("What will the posterior mean be?", "posterior mean")


def coin(heads):
    data = {"source": "summary", "values": {"successes": heads, "trials": 25}}
    return {"example": "chapter", "data": data}


def about(*heads):
    steps = tuple(Step(title="Update", scenario=str(count), question=MEAN) for count in heads)
    return Lecture("My lecture", {str(count): coin(count) for count in heads}, steps)


def arrived(lecture, library=None, **query):
    visit = Visit(lecture, library or Library(), {}, projected="present" in query)
    visit.arrive(query)
    return visit


def answer(visit, entry):
    visit.entry = entry
    visit.commit()


def holding(texts):
    library = Library()
    for key, text in texts.items():
        library.store.put(key, text)
    return library


def test_a_clicker_retraces_its_presses():
    choice = ChoiceQuestion("?", ("a", "b"), "a")
    steps = Step(title="a", question=choice, curves=1), Step(title="b", after="!"), Step(title="c")
    visit = Visit(Lecture("A", steps=steps), Library(), {}, projected=True)
    visit.open(0)

    def state():
        return visit.place, min(visit.curves, 3), visit.told

    states = [state()]
    for _ in range(5):
        visit.forward(3, player_waits=False)
        states.append(state())
    assert states == [
        (0, 1, False), (0, 2, False), (0, 3, True), (1, 3, False), (1, 3, True), (2, 3, True),
    ]  # fmt: skip
    for earlier in reversed(states[:-1]):
        visit.back(3, played=False)
        assert state() == earlier
    assert not visit.library.store.texts


def test_at_home_the_player_goes_to_the_end_that_the_closing_words_are_about():
    step = Step(title="a", player=0, until=4, question=ChoiceQuestion("?", ("a", "b"), "a"))
    visit = Visit(Lecture("A", steps=(step,)), Library(), {})
    for move, frame in (
        (lambda: visit.open(0), 0),
        (visit.tell, 4),
        (lambda: visit.open(0), 4),
        (visit.ask_again, 0),
    ):
        move()
        assert visit.cue[1] == frame


@pytest.mark.parametrize("mode", [{"present": "1"}, {}])
def test_the_address_brings_back_every_state(mode):
    steps = (
        Step(title="a", curves=1, after="!"),
        Step(title="b", player=0, after="!"),
        Step(title="c", curves=0),
        Step(title="d", question=ChoiceQuestion("?", ("a", "b"), "a"), curves=2),
    )
    visit = arrived(Lecture("A", steps=steps), **mode)
    for press in [visit.forward] * 11 + [visit.back] * 11:
        press(3, False)
        again = arrived(visit.lecture, visit.library, **visit.address)
        assert (again.place, again.curves, again.told) == (visit.place, visit.curves, visit.told)


def test_leaving_present_by_mistake_rewinds_nothing_and_shows_a_student_nothing():
    visit = arrived(about(7), present="1", step="1", shown="all")
    visit.present(False)
    assert visit.asking
    visit.present(True)
    assert visit.told
    assert arrived(about(7), step="1", shown="all").asking


@pytest.mark.parametrize("heads", [(7, 20), (7, 7)])
def test_steps_with_one_title_have_their_own_marks(heads):
    visit = arrived(about(*heads))
    answer(visit, "0.31")
    visit.turn(1)
    assert visit.asking
    assert visit.outcomes() == [FirstTry("0.31", True), None]


def test_lectures_with_one_title_have_their_own_marks_and_places():
    first, second, library = about(7, 8), about(20, 21, 22), Library()
    visit = arrived(first, library, step="2")
    answer(visit, "0.9")
    other = arrived(second, library)
    assert (other.place, other.outcomes()) == (0, [None] * 3)
    other.turn(2)
    assert [arrived(one, library).place for one in (first, second)] == [1, 2]
    assert arrived(first, library).entry == "0.9"


def test_progress_outlasts_new_words_a_new_step_and_another_way_of_sharing():
    visit = arrived(about(7, 8), step="2")
    answer(visit, "0.9")
    reworded = [replace(step, text="Now clearer.") for step in visit.lecture.steps]
    revised = visit.lecture.revised([Step(title="First", page="events"), *reworded])
    for lecture in files.from_file(files.to_file(revised)), files.from_code(files.to_code(revised)):
        again = arrived(lecture, visit.library)
        assert (again.place, again.entry) == (2, "0.9")


@pytest.mark.parametrize("first", [None, "0.9"])
def test_an_answer_that_was_shown_never_counts_as_right(first):
    visit = arrived(about(7))
    visit.entry = first
    visit.commit() if first else visit.tell()
    visit.ask_again()
    answer(visit, "0.310")
    assert visit.practising
    assert arrived(visit.lecture, visit.library).outcomes() == [FirstTry(first, False)]


def test_progress_of_version_1_is_kept_whole():
    library = holding(json.loads((RELEASED / "progress.json").read_text()))
    lecture = files.from_file((RELEASED / "lecture.toml").read_bytes())
    for _ in range(2):
        visit = arrived(lecture, library)
        assert visit.place == 3
        assert visit.outcomes() == [FirstTry("0.31", True), None, FirstTry(0, False), FirstTry()]
        visit.turn(visit.place)
    shipped = arrived(files.named("chapter"), library).outcomes()
    assert [outcome for outcome in shipped if outcome] == [
        FirstTry("27%", True),
        FirstTry(0, False),
    ]


@pytest.mark.parametrize("name", ["chapter", "deeper"])
def test_answers_to_the_released_lectures_outlast_their_rewording(name):
    """Version 0.2.0 stored these: a right answer to each question but the sketch."""
    stored = json.loads((RELEASED / "shipped_progress.json").read_text())[name]
    visit = arrived(files.named(name), holding(stored))
    (answers,) = (json.loads(text)["answers"] for text in stored.values())
    outcomes = [outcome for outcome in visit.outcomes() if outcome]
    assert [outcome.entry for outcome in outcomes] == list(answers.values())
    assert all(outcome.right for outcome in outcomes)
    assert visit.committed
    assert visit.entry == outcomes[-1].entry


@pytest.mark.parametrize("damage", ["{", "[]", '{"place": -99, "left_at": ["x"]}'])
def test_damaged_progress_starts_at_the_beginning(damage):
    keys = json.loads((RELEASED / "progress.json").read_text())
    library = holding({version + key[1:]: damage for key in keys for version in "12"})
    assert arrived(files.named("chapter"), library).place == 0


@pytest.mark.parametrize("question", [MEAN, NumberQuestion("?", "prior mean"), SketchQuestion("?")])
def test_what_needs_data_that_were_left_out_is_unavailable(question):
    upload = {"example": "chapter", "data": {"source": "uploaded", "values": [1] * 7 + [0] * 18}}
    step = Step(title="a", scenario="it", question=question, after="It is {{posterior mean}}.")
    whole = Lecture("A", {"it": upload}, (step,))
    assert prose.with_figures(step.after, whole.views[0]) == "It is 0.310."
    visit = arrived(files.from_code(files.to_code(uploads.withheld(whole))))
    assert prose.with_figures(step.after, visit.view) == "It is (unavailable)."
    assert "unavailable" in visit.problem
    assert not visit.asking
    with pytest.raises(ValueError, match="left out"):
        question.mark("0.31", visit.view)


@pytest.mark.parametrize(
    ("fields", "stated"),
    [
        (
            {"page": "predictive", "question": NumberQuestion("?", "next mean"), "curves": 0},
            ["2, 2"],
        ),
        ({"page": "sequential", "question": SketchQuestion("?"), "prior": "Firm"}, ["20, 20"]),
        ({"question": NumberQuestion("?", "bayes factor against Firm")}, ["2, 2", "20, 20"]),
        (
            {"page": "sensitivity", "question": ChoiceQuestion("?", ("a", "b"), "a")},
            ["2, 2", "1, 1", "20, 20"],
        ),
    ],
)
def test_a_question_states_the_priors_that_its_answer_needs(fields, stated):
    lecture = Lecture("A", {"it": coin(7)}, (Step(title="a", scenario="it", **fields),))
    given = givens(lecture.steps[0], lecture.views[0])
    assert given.endswith("7 heads in 25 flips.")
    assert given.count("Beta") == len(stated)
    assert all(f"Beta({shapes})" in given for shapes in stated)


@pytest.mark.parametrize(("view", "stated"), [("Two groups", True), (HIERARCHICAL, False)])
def test_a_prior_that_the_view_ignores_is_not_stated(view, stated):
    question = ChoiceQuestion("?", ("a", "b"), "a")
    step = Step(title="a", page="groups", scenario="it", controls={"view": view}, question=question)
    lecture = Lecture("A", {"it": {"example": "beta-blocker"}}, (step,))
    assert ("The prior" in givens(step, lecture.views[0])) == stated
