"""A lecture's text gives emphasis and mathematics, and nothing that could act or fetch."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bayesviz.course.lectures import prose
from bayesviz.scenario import Scenario
from bayesviz.scenario.links import Saved


def shown(text):
    return MarkdownIt().render(prose.markdown(text)).replace("\u2060", "").strip()


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("a **b** *c*, d", "<p>a <strong>b</strong> <em>c</em>, d</p>"),
        ("**(26.9%)**.", "<p><strong>(26.9%)</strong>.</p>"),
        ("2*3 and 4*5 or a * b", "<p>2*3 and 4*5 or a * b</p>"),
        ("one\ntwo\n\n> 50", "<p>one two</p>\n<p>&gt; 50</p>"),
    ],
)
def test_simple_markup(text, html):
    assert shown(text) == html


def test_mathematics_is_told_from_money():
    paragraph, formula, item = prose.blocks(r"$5 and $10 buy $\theta^*$: $$a*b$$" "\n- x")
    assert [span.text for span in paragraph.spans if span.math] == [r"\theta^*"]
    assert (formula.kind, formula.spans[0].text, item.kind) == ("formula", "a*b", "bullet")


PIECES = [
    "![a](b.png)", "[a](b)", "[a]: b", "<img src=b>", "<b>", "<https://a.example>", "`", "$", "$$",
    "\\", "*", "**", "\n", "\n\n", " ", "- ", "# ", "![a]", "(b)", "a",
]  # fmt: skip


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_no_text_makes_a_link_an_image_or_html_even_where_mathematics_is_not_understood(text):
    assert not re.search(r"<(?:a|img|b|code)\b", shown(text))


def test_figures_follow_the_scenario():
    view = Saved(Scenario.from_example("chapter"), "update", {})
    text = prose.with_figures("{{prior mean}}, $x^{{2}}$, {{bayes factor against Nobody}}", view)
    assert text == "0.5, $x^{{2}}$, undefined"


def test_a_percentage_in_mathematics_keeps_its_sign():
    inline, displayed = prose.blocks(r"$p = 5% < 6\%$ $$7% \\% 8$$")
    assert (inline.spans[0].text, displayed.spans[0].text) == (r"p = 5\% < 6\%", r"7\% \\\% 8")


def test_a_misspelt_figure_is_noticed():
    text = r"{{posterior meen}} {{prior mean}} $x^{{2}} {{\theta}}$"
    assert prose.figures(text) == ["posterior meen", "prior mean"]


def test_notes_and_lists_show_greek_letters():
    assert prose.bare(r"**Is** $\theta \le \Lambda, 5%$?") == r"Is θ \le Λ, 5%?"
