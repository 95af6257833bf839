"""A lecture's text gives emphasis, mathematics, code and links, and nothing that acts unasked."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bayesviz.course.lectures import prose
from bayesviz.scenario import Scenario
from bayesviz.scenario.links import Saved
from bayesviz.text import markup


def shown(text):
    return MarkdownIt().render(prose.markdown(text)).replace("\u2060", "").strip()


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("a **b** *c*, d", "<p>a <strong>b</strong> <em>c</em>, d</p>"),
        ("**(26.9%)**.", "<p><strong>(26.9%)</strong>.</p>"),
        ("2*3 and 4*5 or a * b", "<p>2*3 and 4*5 or a * b</p>"),
        ("one\ntwo\n\n> 50", "<p>one two</p>\n<p>&gt; 50</p>"),
        ("`d$x * d$y <b>` \\`a\\`", "<p><code>d$x * d$y &lt;b&gt;</code> `a`</p>"),
        (
            "```R\nd$x\n\n  $$ *a* $$\n```",
            '<pre><code class="language-r">d$x\n\n  $$ *a* $$\n</code></pre>',
        ),
        ("```mermaid\na\n```", '<pre><code class="language-text">a\n</code></pre>'),
        (
            "See [the *book*](https://a.example/Beta_(x)?a=1#b).",
            '<p>See <a href="https://a.example/Beta_%28x%29?a=1#b">the book</a> (a.example).</p>',
        ),
        (
            "At https://a.example/b.",
            '<p>At <a href="https://a.example/b">https://a.example/b</a>.</p>',
        ),
        ("![a](http://b.example)", '<p>!<a href="http://b.example">a</a> (b.example)</p>'),
        ("[a](javascript:b)", "<p>[a](javascript:b)</p>"),
        ("[a](https://a.example@b.example)", "<p>[a](https://a.example@b.example)</p>"),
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
    "\\", "*", "**", "\n", "\n\n", " ", "- ", "# ", "![a]", "(b)", "a", "!", "```\n", "\n```", "\r",
    "(https://a.example)", "(//a.example)", "(data:a)",
]  # fmt: skip


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_no_text_makes_an_image_html_or_another_link_even_where_mathematics_is_not_understood(text):
    assert not re.search(r'<(?:img|b|a(?! href="https://a.example))\b', shown(text))
    assert not re.search(r"<(?:img|b|a)\b", MarkdownIt().render(prose.line(text)))


def test_a_handout_has_the_same_links_and_code():
    text = "[a](https://a.example) ![b](b.png) `d$x + d$y`\n\n```r\n<b>$x$\n```"
    assert markup.paragraphs(prose.markdown(text)).replace("\u2060", "").strip() == shown(text)
    assert "<a" not in markup.paragraphs("[a](b.html) [a](mailto:b)")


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
