"""Question banks, read back as a course's system reads them, with every answer worked out anew."""

import io
import re
import zipfile
from functools import cache
from html import unescape
from xml.etree import ElementTree

import pytest
from scipy import stats

from bayesviz.course.exercises import EXERCISES
from bayesviz.course.exercises.parts import ChoicePart
from bayesviz.course.homework import FORMATS, command, moodle, qti, worksheet
from bayesviz.course.homework.bank import of_exercises
from bayesviz.course.homework.from_lecture import of_lecture
from bayesviz.course.lectures import files
from tests.analysis.test_exercises import expected_answers

VARIANTS, SEED = 6, "private"
LECTURE = r"""
version = 1
title = "Week 3/4"

[scenarios.coin]
example = "chapter"

[scenarios.light]
example = "michelson"

[[steps]]
title = "The coin"
scenario = "coin"
text = "We saw 14 heads."
question = { kind = "number", ask = "Is it biased to heads?", answer = "posterior above 0.5" }

[[steps]]
title = "Light"
scenario = "light"
question = { kind = "number", ask = "What is the posterior mean?", answer = "posterior mean" }

[[steps]]
title = "Quoted"
scenario = "coin"
question = { kind = "number", ask = "The mean after 14 heads?", answer = "posterior mean" }

[[steps]]
title = "Awkward <b>"
scenario = "coin"
text = '<script>x</script> {1:NUMERICAL:=3} {#1} [a](http://b.c) `d$x + e$y` [f](javascript:g)'
[steps.question]
kind = "choice"
ask = 'Is $\frac{a}{b} < 1$?'
options = ['=50% ~ #1 }', '$\{\theta\}$ & <img src=x>', 'a \']
answer = '$\{\theta\}$ & <img src=x>'

[[steps]]
title = "Drawn"
scenario = "coin"
question = { kind = "sketch", ask = "Sketch it." }
"""


@cache
def exported():
    """The bank of exercises, and the problem behind each variant's statement and labels."""
    problems = {}

    class Recorded:
        def __init__(self, exercise):
            self.title, self.exercise = exercise.title, exercise

        def pose(self, seed, homework):
            problem = self.exercise.pose(seed, homework)
            known = problems.setdefault(self.title, [])
            if not any((p.given, p.parts) == (problem.given, problem.parts) for p in known):
                known.append(problem)
            return problem

    return of_exercises(map(Recorded, EXERCISES.values()), VARIANTS, SEED), problems


def read_moodle(file):
    """Each category's questions, as (text, blanks). A blank lists (right, answer, feedback)."""
    categories = {}
    for question in ElementTree.fromstring(file):
        if question.get("type") == "category":
            questions = categories[question.findtext("category/text")] = []
            continue
        assert question.get("type") == "cloze"
        assert question.findtext("name/text")
        assert "Answer:" in question.findtext("generalfeedback/text")
        text, blanks = question.findtext("questiontext/text"), []
        for body in re.findall(r"\{1:(?:NUMERICAL|MULTICHOICE_V):(.*?)(?<!\\)\}", text):
            answers = []
            for answer in re.split(r"(?<![\\&])~", body):
                grade, given, feedback = re.fullmatch(
                    r"(=|%0%|)(.+?)(?:(?<!&)#(.*))?", answer
                ).groups("")
                answers.append(
                    (grade == "=", unescape(given).replace(r"\}", "}"), unescape(feedback))
                )
            assert sum(right for right, _, _ in answers) == 1
            blanks.append(answers)
        questions.append((text, blanks))
    return categories


def moodle_mark(answers, guess):
    """Whether a number is right, and its feedback. The first answer that matches decides."""
    for right, given, feedback in answers:
        value, margin = map(float, given.split(":"))
        if abs(guess - value) <= margin:
            return right, feedback
    return False, ""


def read_qti(file):
    """The groups of the assessment that the manifest names."""
    with zipfile.ZipFile(io.BytesIO(file)) as package:
        manifest = ElementTree.fromstring(package.read("imsmanifest.xml"))
        path = manifest.find(".//{*}resource[@type='imsqti_xmlv1p2']/{*}file").get("href")
        root = ElementTree.fromstring(package.read(path))
    for element in root.iter():
        element.tag = element.tag.partition("}")[2]
    return root.findall("assessment/section/section")


def numbers_in(text):
    return set(re.findall(r"\d+(?:\.\d+)?", re.sub(r"<img[^>]*alt=\"([^\"]*)[^>]*>", r"\1", text)))


@pytest.mark.parametrize("title", EXERCISES)
def test_every_moodle_answer_and_slip(title):
    bank, problems = exported()
    questions = read_moodle(moodle.write(bank))[f"$course$/top/Bayesian updating/{title}"]
    assert len({text for text, _ in questions}) == VARIANTS
    for (text, blanks), problem in zip(questions, problems[title], strict=True):
        assert numbers_in(problem.statement) <= numbers_in(text)
        assert "$" not in text
        expected = expected_answers(title, problem)
        for answers, part, truth in zip(blanks, problem.parts, expected, strict=True):
            if isinstance(part, ChoicePart):
                assert answers[truth][0]
                continue
            assert moodle_mark(answers, float(f"{truth:.3g}"))[0]
            assert not any(moodle_mark(answers, truth * off)[0] for off in (0.98, 1.02))
            for slip in part.slips.values():
                right, feedback = moodle_mark(answers, float(slip) if slip % 1 else round(slip))
                assert not right
                assert feedback
            for slip in part.close_slips.values():
                guess = float(f"{slip:.4g}")
                assert moodle_mark(answers, guess)[0] == part.mark(guess).right


def test_every_qti_answer():
    bank, problems = exported()
    groups = iter(read_qti(qti.write(bank)))
    for title in EXERCISES:
        expected = [expected_answers(title, problem) for problem in problems[title]]
        for part in range(len(expected[0])):
            group = next(groups)
            assert group.get("title").startswith(title)
            assert group.findtext(".//selection_number") == "1"
            for item, truths in zip(group.findall("item"), expected, strict=True):
                # Canvas gives full marks to any condition on a number, so there must be one only.
                (right,) = item.findall(".//respcondition[setvar]")
                assert len(item.findall(".//varequal")) == 1
                truth, key = truths[part], right.findtext(".//varequal")
                if options := item.findall(".//render_choice/response_label"):
                    assert options[truth].get("ident") == key
                else:
                    low, high = (float(right.findtext(f".//{end}")) for end in ("vargte", "varlte"))
                    assert float(key) == pytest.approx(truth, rel=1e-6)
                    assert truth * 0.989 < low <= float(f"{truth:.3g}") <= high < truth * 1.011
    assert next(groups, None) is None


def test_the_qti_has_the_shape_of_text2qtis():
    pytest.importorskip("text2qti")
    from text2qti.config import Config
    from text2qti.qti import QTI
    from text2qti.quiz import Quiz

    number = "1.  Number?\n... Solution\n-   Slip\n=   0.5 +- 0.005\n"
    choice = "1.  Choice?\n... Solution\n*a) Yes\nb)  No\n"
    text = "".join(f"GROUP\n{question}END_GROUP\n" for question in (number, choice))
    theirs = read_qti(QTI(Quiz(text, config=Config())).zip_bytes())
    chosen = [EXERCISES["A positive test"], EXERCISES["Exchangeable or i.i.d.?"]]
    ours = read_qti(qti.write(of_exercises(chosen, 1, SEED)))

    def shape(element):
        named = {k: v for k, v in element.attrib.items() if k not in ("ident", "title")}
        children = [shape(child) for child in element if child.tag != "itemmetadata"]
        return element.tag, named, children

    for mine, other in zip((ours[0], ours[-1]), theirs, strict=True):
        assert shape(mine) == shape(other)
        assert mine.findtext(".//fieldentry") == other.findtext(".//fieldentry")


def test_mathematics_is_written_as_each_system_draws_it():
    bank = exported()[0]
    assert r"\(P(\text{ill} \mid +) = " in moodle.write(bank).decode()
    solution = read_qti(qti.write(bank))[0].findtext(".//itemfeedback//mattext")
    assert r'data-equation-content="P(\text{ill} \mid +) = ' in solution
    printed = worksheet.write(bank).decode()
    assert "<math" in printed
    assert "<code>" not in printed
    assert "$" not in printed


def test_worksheets_hold_the_same_variants_and_keep_their_keys_apart():
    bank, problems = exported()
    sections = worksheet.write(bank).decode().split("<section>")[1:]
    sheets, keys = sections[:VARIANTS], sections[VARIANTS:]
    for sheet, key, problem in zip(sheets, keys, problems["Gamma-Poisson"], strict=True):
        assert f"<strong>shape {problem.given['shape']}</strong>" in sheet
        assert "Answer:" not in sheet
        shape = expected_answers("Gamma-Poisson", problem)[0]
        assert re.search(rf"Shape of the posterior .*?Answer:</strong> {round(shape)}<", key)


def test_the_seed_decides_the_variants_and_the_app_sets_none_of_them():
    bank, problems = exported()
    first = [EXERCISES["Gamma-Poisson"]]
    assert of_exercises(first, 3, SEED).categories[0].variants == bank.categories[1].variants[:3]
    assert of_exercises(first, 3, "other") != of_exercises(first, 3, SEED)
    for title in "A positive test", "Three priors", "A winning streak":
        in_app = [EXERCISES[title].pose(seed).given for seed in range(1, 200)]
        assert not any(problem.given in in_app for problem in problems[title])


@cache
def from_lecture():
    bank, notes = of_lecture(files.from_file(LECTURE.encode()), 4, SEED, ["coin", "light"])
    return list(read_moodle(moodle.write(bank)).items()), notes, bank


def test_a_lectures_varied_answers_follow_from_the_numbers_that_are_stated():
    ((path, coins), (_, lights), *_), _, _ = from_lecture()
    assert path == "$course$/top/Week 3//4/01 The coin"
    assert len(coins) == len(lights) == 4
    for text, (answers,) in coins:
        heads, flips = map(int, re.search(r"heads = (\d+), flips = (\d+)", text).groups())
        assert "Beta(2, 2)" in text
        assert "We saw" not in text
        truth = stats.beta(2 + heads, 2 + flips - heads).sf(0.5)
        assert float(answers[0][1].split(":")[0]) == pytest.approx(truth)
    for text, (answers,) in lights:
        n, mean = map(float, re.search(r"= (\d+), sample mean = ([\d.]+\d)", text).groups())
        sd = float(re.search(r"one value is (\d+)", text)[1])
        assert "Normal(800, 50²)" in text
        truth = (800 / 50**2 + n * mean / sd**2) / (1 / 50**2 + n / sd**2)
        assert float(answers[0][1].split(":")[0]) == pytest.approx(truth)


def test_questions_that_new_data_would_make_wrong_keep_their_data():
    categories, notes, _ = from_lecture()
    ((_, (answers,)),) = categories[2][1]
    assert moodle_mark(answers, 16 / 24)[0]
    assert [note.partition(".")[0] for note in notes] == [
        "Step 3 keeps its own data",
        "Step 4 keeps its own data",
        "Step 5 is left out",
    ]


def test_a_lectures_words_stay_text():
    categories, _, bank = from_lecture()
    ((text, (options,)),) = categories[3][1]
    assert [right for right, _, _ in options] == [False, True, False]
    assert options[0][1].replace("\u2060", "") == "=50% ~ #1 }"
    assert r"\(\{\theta\}" in options[1][1]
    assert "&lt;img" in options[1][1]
    assert "{#" not in text
    html = "".join(element.text for g in read_qti(qti.write(bank)) for element in g.iter("mattext"))
    for written in text, html, worksheet.write(bank).decode():
        assert not re.search('<script|<img src|<b>|href="java', written)
        assert '<a href="http://b.c">a</a>' in written
        assert "<code>d$x + e$y</code>" in written


def test_the_shipped_lectures_export():
    bank, _ = of_lecture(files.named("chapter"), 2, SEED)
    (_, (answers,)), *_ = next(iter(read_moodle(moodle.write(bank)).values()))
    assert moodle_mark(answers, 0.018 / (0.018 + 0.049))[0]
    assert not moodle_mark(answers, 0.9)[0]
    assert read_qti(qti.write(of_lecture(files.named("deeper"), 2, SEED)[0]))


@pytest.mark.parametrize("name", FORMATS)
def test_the_command_prints_a_seed_that_makes_the_same_file(name, tmp_path, capsys):
    words = ["--format", name, "--variants", "2", "--exercise", "Three priors"]
    command.main([*words, str(tmp_path / "first")])
    seed = re.search(r"--seed (\w+)", capsys.readouterr().out)[1]
    command.main([*words, "--seed", seed, str(tmp_path / "second")])
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("--variants 0 out", "from 1 to 200"),
        ("--variants 999999 out", "from 1 to 200"),
        ("--vary coin out", "needs --lecture"),
        ("--lecture missing.toml out", "can't be exported"),
        ("--lecture chapter --vary none out", "no scenario 'none'"),
        ("--lecture chapter missing/out", "can't be written"),
        ("week3.toml", "--lecture"),
    ],
)
def test_the_command_says_what_is_wrong(words, reason, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit) as stop:
        command.main(["--format", "moodle", *words.split()])
    assert reason in f"{stop.value} {capsys.readouterr().err}"
    assert not list(tmp_path.iterdir())
