"""A lecture's file and link: read back whole, and refused with the place and the cause."""

import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayesviz.course.lectures import Lecture, Step, files

SMALL = r"""
version = 1
title = "Coins"

[scenarios.coin]
example = "chapter"
data = { source = "summary", values = { successes = 3, trials = 10 } }

[[steps]]
title = "First"
scenario = "coin"
prior = "Firm"
text = '$\theta$ is unknown'

[[steps]]
title = "Second"
scenario = "coin"
priors = [{ name = "Mine", prior = { kind = "conjugate", hyperparameters = { alpha = 1, beta = 5 } } }]
controls = { "to:0" = inf }
question = { kind = "choice", ask = "Which?", options = ["a", "b"], answer = "b" }
"""  # noqa: E501


def posteriors(lecture):
    return [tuple(view.scenario.posterior.hyperparameters.values()) for view in lecture.views]


def test_steps_share_their_data_whatever_their_priors():
    assert posteriors(files.from_file(SMALL.encode())) == [(23, 27), (4, 12)]
    corrected = SMALL.replace("successes = 3", "successes = 4")
    assert posteriors(files.from_file(corrected.encode())) == [(24, 26), (5, 11)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_is_the_same_lecture(encoding):
    saved = SMALL.replace("\n", "\r\n").encode(encoding)
    assert files.from_file(saved) == files.from_file(SMALL.encode())


@pytest.mark.parametrize("name", ["small", *files.by_name()])
def test_a_file_and_a_link_give_back_the_lecture(name):
    lecture = files.from_file(SMALL.encode()) if name == "small" else files.named(name)
    assert files.from_file(files.to_file(lecture)) == lecture
    seven = lecture.revised(lecture.steps[:7])
    assert files.from_code(files.to_code(seven)).fingerprint == seven.fingerprint


def test_an_escape_that_is_meant_stays_one():
    meant = SMALL.replace(r"""'$\theta$ is unknown'""", r'"$5 and\nthen $6:\n$$\np \\neq q\n$$"')
    assert files.from_file(meant.encode()).steps[0].text == "$5 and\nthen $6:\n$$\np \\neq q\n$$"
    awkward = Lecture("A", steps=(Step(title="a", text="\t$$\nab\ttan\r$$"),))
    assert files.from_file(files.to_file(awkward)) == awkward


def test_a_file_and_a_link_of_version_1_open_whole():
    folder = Path(__file__).parent / "version_1"
    lecture = files.from_file((folder / "lecture.toml").read_bytes())
    assert files.from_code((folder / "link.txt").read_text().strip()) == lecture
    assert posteriors(lecture) == [(9, 20), (22, 7), (9, 20), (9, 20)]
    assert lecture.steps[0].text == "A tab\tand a formula:\n$$\np(\\theta) \\neq 0\n$$"


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text(st.sampled_from("'\"\\\n\t $a\x7f\x00θ😀#") | st.characters(codec="utf-8")))
def test_any_text_is_written_as_it_is(text):
    lecture = Lecture(text, steps=(Step(title="a", text=text, controls={text: text}),))
    assert tomllib.loads(files.to_file(lecture).decode())["steps"] == [*lecture.document["steps"]]


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("version = 1", "version = 2", "format version 2"),
        ("version = 1", "", "'version' is missing"),
        ('title = "First"', 'titel = "First"', "Step 1: There is no field 'titel'"),
        ('title = "First"', "title = 2027-01-01", "between quotes"),
        ('title = "First"', 'title = "First', "line 10"),
        ('title = "First"', f'title = "{"x" * 101}"', "Step 1: 'title' is too long"),
        (r"'$\theta$ is unknown'", r'"$\theta$ is unknown"', "A backslash would be lost"),
        *(
            (r"'$\theta$ is unknown'", f'"So {tex} here"', "A backslash would be lost in “So")
            for tex in (r"$a \neq b$", r"$$a \ne b$$", r"$\nabla$", r"$\\pi \to \tan x$", r"\beta")
        ),
        (r"'$\theta$ is unknown'", r'"$\mu$ is unknown"', "between single quotes"),
        ('prior = "Firm"', 'prior = "firm"', "Step 1: There is no prior 'firm'"),
        ('prior = "Firm"', "parameter = 3", "Step 1"),
        ("[scenarios.coin]", "[scenarios.die]", "Step 1: There is no scenario 'coin'"),
        ("successes = 3", "successes = 30", "Scenario “coin”"),
        ("alpha = 1", "alpha = -1", "Step 2"),
        ('answer = "b"', 'answer = "c"', "Step 2: The answer must be one of the options"),
        ('"choice"', '"essay"', "choice, number or sketch"),
        ('"choice", ask = "Which?", options = ["a", "b"]', '"number", ask = "?"', "can't work out"),
        ("= inf", "= " + "[" * 2000 + "]" * 2000, "deeply nested"),
        ('title = "First"', 'title = "a"\n[[steps]]\n' * 60 + 'title = "b"', "the limit is 60"),
        ("Coins", "x" * files.LARGEST_FILE, "larger than the limit"),
    ],
    ids=lambda value: value[:24],
)
def test_a_fault_is_named(old, new, reason):
    with pytest.raises(ValueError, match=reason):
        files.from_file(SMALL.replace(old, new).encode())


def test_a_hosts_folder_is_served_by_name_and_nothing_beyond_it(tmp_path, monkeypatch):
    (folder := tmp_path / "course").mkdir()
    for path in folder / "week-1.toml", tmp_path / "beside.toml":
        path.write_text(SMALL)
    monkeypatch.setenv(files.FOLDER, str(folder))
    assert files.named("week-1").title == "Coins"
    assert {"chapter", "week-1"} <= files.by_name().keys()
    with pytest.raises(ValueError, match="no lecture named"):
        files.named("../beside")
