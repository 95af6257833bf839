"""Numbers read back as what they stand for, and a visitor's words stay words."""

import math
import random
import re
from decimal import Decimal

import numpy as np
import pytest
from markdown_it import MarkdownIt
from numpy.random import RandomState

import bayesviz as bv
from bayesviz.text import numbers
from bayesviz.text.escaping import plain
from bayesviz.text.numbers import chance, exact, from_log, interval_text, number, percent

coin = bv.Binomial()


def read(text):
    return float(text.replace(",", "").replace("−", "-"))


@pytest.mark.parametrize(
    ("x", "text"),
    [
        (2 / 3, "0.667"),
        (0.5, "0.5"),
        (0.50004, "0.500"),
        (-1234.56, "−1,235"),
        (999.7, "1,000"),
        (1e-7, "1e−7"),
        (9.999e20, "1e21"),
        (-0.0, "0"),
        (math.nan, "undefined"),
        (math.inf, "infinite"),
    ],
)
def test_number(x, text):
    assert number(x) == text


def test_a_number_has_three_digits_and_resolves_its_scale():
    rng = RandomState(0)
    for x in rng.normal(size=3000) * 10 ** rng.uniform(-20, 20, 3000):
        scale = abs(x) * 10 ** rng.uniform(-11, 1)
        assert read(number(x)) == pytest.approx(x, rel=5.01e-3, abs=0)
        assert abs(read(number(x, scale)) - x) <= scale / 10


@pytest.mark.parametrize(
    "x", [0, -3, 1e9 + 1, 0.1, 0.485, 1e-9, 1e9 + 0.25, 1e9 + 0.001, 123456789012.5, 1e30]
)
def test_what_the_user_gave_keeps_its_digits(x):
    assert read(exact(x)) == x


def test_exact_hides_the_noise_of_arithmetic():
    assert [exact(100 * 0.55), exact(0.1 + 0.2), exact(sum([0.1] * 1000))] == ["55", "0.3", "100"]


@pytest.mark.parametrize(
    ("p", "options", "text"),
    [
        (0.923, {}, "92.3%"),
        (0.00123, {}, "0.12%"),
        (0.99962, {}, "99.962%"),
        (3e-7, {}, "3e−5%"),
        (0, {}, "< 1e−298%"),
        (1, {}, "> 99.99%"),
        (1e-20, {"approximate": True}, "< 1e−10%"),
        (0, {"certain": True}, "0%"),
        (1, {"certain": True}, "100%"),
        (math.nan, {}, "undefined"),
    ],
)
def test_percent(p, options, text):
    assert percent(p, **options) == text


def test_no_probability_is_rounded_to_certainty():
    for p in np.geomspace(1e-18, 0.5, 2000):
        for text in percent(p), percent(1 - p):
            assert 0 < read(text.strip(">% ")) < 100


def test_impossible_is_told_from_too_small():
    sharp = coin.prior(alpha=1e6, beta=1e6).marginal()
    assert [chance(sharp, 0, 0.1), chance(sharp, 0.1, 1)] == ["< 1e−298%", "> 99.99%"]
    assert [chance(sharp, 1, 2), chance(sharp, 0.5, 0.5), chance(sharp, 0, 1)] == [
        "0%",
        "0%",
        "100%",
    ]
    points = coin.points([0.2, 0.8]).update(8000, trials=10_000).marginal()
    assert [chance(points, 0.3, 0.7), chance(points, 0, 0.3)] == ["0%", "< 1e−298%"]


@pytest.mark.parametrize(
    "prior",
    [coin.points([0.1]), coin.prior(alpha=1e6, beta=9e6), coin.free_form([0.05, 0.1], [1, 1])],
    ids=repr,
)
def test_all_successes_are_unlikely_but_possible(prior):
    distribution = prior.predictive(1000)
    assert chance(distribution, 1000, math.inf).startswith("<")
    assert chance(distribution, 1001, math.inf) == "0%"


def test_from_log_beyond_the_floats():
    for log in [*RandomState(0).uniform(-1e5, 1e5, 1000), 400 * math.log(10) - 1e-3]:
        text = from_log(log).replace("−", "-")
        assert abs(float(Decimal(text).ln()) - log) < 0.05
        assert not re.match(r"10\.0e", text)
    assert [from_log(-math.inf), from_log(0), from_log(1e9)] == ["0", "1", "10^(4.34e8)"]


def test_intervals_give_bounds_where_the_floats_end():
    assert interval_text(coin.prior(alpha=16, beta=8).marginal()) == "[0.471, 0.836]"
    poles = coin.prior(alpha=0.001, beta=0.001).marginal()
    assert interval_text(poles) == "[< 1e−300, > 0.999999999999]"
    heavy = bv.NormalVariance(mean=0).prior(shape=0.001, scale=0.001).marginal()
    assert interval_text(heavy).endswith("> 1e300]")
    assert numbers.moment(heavy, "mean") == "infinite"
    assert interval_text(coin.points([0, 1]).marginal()) == "[0, 1]"


@pytest.mark.parametrize(
    "belief",
    [coin.prior(alpha=7e8, beta=3e8), coin.prior(alpha=1e9, beta=2),
     bv.NormalMean(sd=1).prior(mean=1e9, sd=0.01)],
    ids=repr,
)  # fmt: skip
def test_a_narrow_interval_keeps_its_width(belief):
    low, high = belief.marginal().interval(0.95)
    shown = [read(end) for end in interval_text(belief.marginal())[1:-1].split(", ")]
    assert shown == pytest.approx([low, high], abs=(high - low) / 40, rel=0)


def test_regions_and_ranges():
    spike = bv.mix([coin.points([0.1]), coin.prior(alpha=50, beta=1)]).marginal()
    assert re.fullmatch(r"\{0\.1\} and \[0\.9\d+, 1\]", numbers.region_text(spike, spike.hdi(0.9)))
    ranges = [(0.5, math.inf), (-math.inf, 2), (1, 2), (-math.inf, math.inf)]
    expected = ["θ ≥ 0.5", "θ ≤ 2", "1 ≤ θ ≤ 2", "θ takes any value"]
    assert [numbers.range_text("θ", *ends) for ends in ranges] == expected


MARKDOWN = MarkdownIt().enable(["table", "strikethrough"])
PIECES = [*"*_`~#>-+=|\\[]()!<>&$:.1a ", "1.", "2)", "**", "---", "&amp;", "<b>", "![a](b)", "\n"]


def test_plain_text_comes_through_markdown_as_typed():
    rng = random.Random(0)
    for _ in range(4000):
        typed = "".join(rng.choices(PIECES, k=rng.randint(1, 6)))
        if not typed.strip():
            continue
        for source in plain(typed), f"| {plain(typed)} |\n| --- |":
            tokens = MARKDOWN.parse(source)
            assert tokens[0].type in ("paragraph_open", "table_open"), typed
            (inline,) = (token for token in tokens if token.type == "inline")
            assert {child.type for child in inline.children} == {"text"}, typed
            shown = "".join(child.content for child in inline.children)
            assert shown.replace("\u2060", "") == " ".join(typed.split())


@pytest.mark.parametrize(
    "trigger",
    ["http://", "www.", "a@b", ":smile:", ":+1:", ":100:", ":material/home:", "->", "<-", "--",
     ">=", "<=", "~="],
)  # fmt: skip
def test_what_streamlit_finds_after_escapes_is_broken_up(trigger):
    shown = re.sub(r"\\(.)", r"\1", plain(f"see {trigger} here"))
    assert trigger not in shown
    assert shown.replace("\u2060", "") == f"see {trigger} here"


@pytest.mark.parametrize(
    ("names", "short"),
    [
        (["School A", "School B", "Control"], ["School A", "School B", "Control"]),
        (["Untreated control plot north", "Untreated control plot south"],
         ["Untr… north", "Untr… south"]),
        (["Fertiliser, low dose, dry", "Fertiliser, low dose, wet", "Fertiliser, high dose, dry"],
         ["Fert… low dry", "Fert… low wet", "Fert… high dry"]),
        (["x" * 30 + "a", "x" * 30 + "b"], ["x" * 12 + "… 1", "x" * 12 + "… 2"]),
    ],
)  # fmt: skip
def test_long_names_keep_what_tells_them_apart(names, short):
    assert numbers.told_apart(names, 16) == short
