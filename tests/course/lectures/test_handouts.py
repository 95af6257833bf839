"""Handouts, as files. What they do in a browser is in tests/browser/test_handouts.py."""

import gzip
import json
import re
import struct
from base64 import b64decode
from html.parser import HTMLParser

import pytest

from bayesviz.course.handouts import command
from bayesviz.course.lectures import Lecture, Step, files, prose
from bayesviz.text import markup
from tests.pages.driving import open_page

HOSTILE = [
    "</title></script><script>alert(1)</script><img src=x onerror=alert(1)>",
    "[a](https://example.invalid) ![b](https://example.invalid/b.png) <https://example.invalid>",
    r"$\text{<img src=x onerror=alert(1)>}$ $\text{&#x3c;b&#x3e;}$ $\unicode{x3C}b>$",
    r'$\href{https://example.invalid}{x}$ $\color{red" onclick="alert(1)}{x}$ $\class{a}{x}$',
    r"$\style{background:url(https://example.invalid)}{x}$ $\colorbox{url(x)}{y}$",
    r"$\def\a{\b\b}\def\b{\a\a}\a$ $\newcommand{\a}[999999999]{x}\a$ $\frac{$ $\left($",
    r"$\text{<b>x</b>}$ $\operatorname{<b>}$ $\eqref{a}$ $\begin{align}a\tag{<b>}\end{align}$",
    "$" + "(" * 2900 + "$",
    "$" + "{" * 1400 + "x" + "}" * 1400 + "$",
]


class Tags(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.names, self.attributes, self.text = set(), set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.names.add(tag)
        self.attributes |= {name for name, _ in attrs}

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def hand_out(tmp_path):
    def written(lecture, *flags):
        if isinstance(lecture, Lecture):
            (tmp_path / "own.toml").write_bytes(files.to_file(lecture))
            lecture = str(tmp_path / "own.toml")
        command.main([lecture, str(tmp_path / "out.html"), *flags])
        return (tmp_path / "out.html").read_text(encoding="utf-8")

    return written


def packets(html):
    """The JSON of each packet, sheet by sheet."""
    for packed in re.findall(r'<script type="text/plain">(.*?)</script>', html):
        data, found = gzip.decompress(b64decode(packed)), []
        while data:
            text, arrays = struct.unpack_from("<II", data)
            found.append(json.loads(data[8 : 8 + text]))
            data = data[8 + text + arrays :]
        yield found


def everything(html):
    return html + json.dumps(list(packets(html)), ensure_ascii=False)


def lecture_of(*steps, **scenario):
    return Lecture.from_document(
        {
            "version": 1,
            "title": "Own",
            "scenarios": {"own": {"example": "chapter", **scenario}},
            "steps": [{"title": "A step", "scenario": "own", **step} for step in steps],
        }
    )


@pytest.mark.parametrize("text", HOSTILE, ids=range(len(HOSTILE)))
def test_hostile_text_makes_no_markup_of_its_own(text):
    for html in markup.paragraphs(prose.markdown(text)), markup.paragraphs(text):
        # A link to a web page is the one markup that a text may ask for.
        tags = Tags(re.sub(r'<a href="https://example.invalid[/\w.]*">', "", html))
        assert {name for name in tags.names if name[0] != "m"} <= {"p", "span", "code"}
        assert not {n for n in tags.attributes if re.match("on|href|src|id|xlink", n)}
        assert not re.search(r'style="[^"]*[(\\]', html)
        assert tags.text.strip()


def test_the_pages_own_ways_of_writing_tex_are_understood():
    tex = r"y \mid\nobreak x \sim \mathcal N, \allowbreak \begin{aligned}a&=b\\&=c\end{aligned}"
    html = markup.paragraphs(f"$$\n{tex}\n$$")
    assert re.search("<mo[^>]*>∼</mo>.*𝒩", html)
    assert html.count("<mtr>") == 2


def test_words_and_mathematics_are_kept():
    text = r"**Bold** <b> & $5 or $10, $\frac{\alpha}{2} < 1$ $$\sum_i y_i$$"
    html = markup.paragraphs(prose.markdown(text))
    assert "<strong>Bold</strong> &lt;b&gt; &amp; $5 or $10" in html
    assert re.search("<mfrac>.*α.*2.*</mfrac>.*&lt;", html)
    assert '<math display="block">' in html


@pytest.mark.parametrize("name", ["chapter", "deeper"])
def test_a_shipped_lecture_is_whole_small_and_without_its_notes(hand_out, capsys, name):
    html, lecture = hand_out(name), files.named(name)
    assert len(html.encode()) < 5e6
    assert html.count("<section") == len(lecture.steps)
    assert "It has no" not in capsys.readouterr().err
    assert "<code>" not in html
    told = everything(html)
    assert not [step.note for step in lecture.steps if step.note and step.note[:30] in told]


def test_ten_heavy_steps_would_stay_under_five_megabytes(hand_out):
    html = hand_out(lecture_of({"page": "sequential", "player": 0, "after": "So."}, example="coal"))
    step = len(re.search("(?s)<section.*</section>", html)[0].encode())
    assert len(html.encode()) + 9 * step < 5e6
    [[plan, *_]] = packets(html)
    assert len(plan["slider"]["stops"]) > 20


def test_a_question_comes_before_anything_that_answers_it(hand_out):
    question = {"kind": "number", "ask": "The mean?", "answer": "posterior mean"}
    [[plan, asking, told, *_]] = packets(hand_out(lecture_of({"question": question})))
    assert (asking["state"], told["state"]) == (0, 1)
    # Beta(2, 2) and 14 of 20 give 16/24.
    assert "0.667" in json.dumps(told)
    assert "0.667" not in json.dumps([asking, plan["states"][0]])


def test_a_figure_whose_data_were_left_out_is_unavailable(hand_out):
    step = {"text": "It is {{posterior mean}}."}
    html = hand_out(lecture_of(step, data={"source": "uploaded", "values": [1, 0, 0]}))
    assert "It is (unavailable)." in html


def test_uploads_enter_only_with_consent(hand_out):
    data = {"source": "uploaded", "values": [1] * 173 + [0] * 44}
    lecture = lecture_of({"text": "My words"}, data=data, private=True)
    without = hand_out(lecture)
    assert "My words" in without
    assert not list(packets(without))
    assert "173 heads" in everything(hand_out(lecture, "--with-uploads"))


def test_export_offers_no_handout_of_an_upload_before_consent():
    def labels(scenario):
        app = open_page("update", scenario)
        next(button for button in app.button if button.label == "Export").click().run()
        return " ".join(widget.label for widget in [*app.button, *app.checkbox])

    assert "Make a handout" in labels("chapter")
    data = {"source": "uploaded", "values": [1, 0, 1]}
    offered = labels(lecture_of({}, data=data, private=True).views[0].scenario)
    assert "hold my uploaded data" in offered
    assert "Make a handout" not in offered


def test_an_unknown_slider_is_reported_with_those_that_there_are(hand_out, capsys):
    hand_out(lecture_of({"slider": "nothing"}))
    assert re.search("no slider “nothing”.*update:level", capsys.readouterr().err)


def test_the_command_says_why_it_cannot_open_a_lecture(hand_out):
    with pytest.raises(SystemExit, match="can't be opened"):
        hand_out("missing.toml")
    with pytest.raises(SystemExit, match="no page 'nowhere'"):
        hand_out(Lecture("Own", steps=(Step(title="A", page="nowhere"),)))
