"""If order doesn't matter, the data behave as if there were a parameter."""

from dataclasses import replace

import numpy as np
import streamlit as st

from bayesviz import ui
from bayesviz.analysis import exchangeability as lesson
from bayesviz.analysis import require_meaning, urn
from bayesviz.charts import POSTERIOR, PRIOR
from bayesviz.charts import exchangeability as charts
from bayesviz.charts import urn as urn_charts
from bayesviz.charts.frames import Frames, Words, each
from bayesviz.scenario import Scenario
from bayesviz.stats.beliefs import Belief
from bayesviz.stats.core.quantity import PROBABILITY, Domain
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.numerics import Array
from bayesviz.text.numbers import (
    bracketed,
    exact,
    from_log,
    interval_text,
    method,
    number,
    sentences,
)
from bayesviz.ui import menu

scenario = ui.begin()
model, j, symbol, words = scenario.model, scenario.j, scenario.parameter.symbol, scenario.words
SEEDS = Domain(1, 10**6, whole=True)
LONGEST_SEQUENCE = 20


start = ui.Choice(
    "start", "Start from", "Prior", "From the posterior, each run continues the real data.",
    ["Prior", "Posterior"],
)  # fmt: skip
seed = ui.Slider("seed", "Random seed", 1, "Another seed gives other runs.", SEEDS, (1, 50))


def middle(runs: Array) -> Words:
    def between(low: float, high: float) -> str:
        return bracketed(*(number(end, (high - low) / 4) for end in (low, high)))

    return each(between, *urn.middle(runs))


ui.question("If order doesn't matter, where does the parameter come from?")
require_meaning(model, "urn")
ui.look_for(
    f"The urn draws each {words.trial.one} from its prediction, then updates. The other side draws "
    f"{symbol} first. Press Play: both fan out alike."
)


@ui.live
def main_chart(now: Scenario) -> ui.Scene:
    source, continued = start.value.lower(), start.value == "Posterior"
    fans = urn.fan_out(now.posterior if continued else now.prior.belief, j, int(seed.value))
    picture, (draws, runs) = ui.picture("Two ways to one law", 320), fans.urn.shape
    urn_charts.draw_fans(picture, now, fans, continued)
    by_urn, by_iid = middle(fans.urn), middle(fans.iid)
    told = "The middle 80% of runs lie in {} for the urn, and {} for i.i.d. draws."
    picture.description = each(told.format, by_urn, by_iid)
    small_print = sentences(
        f"Simulated: {runs} runs a side, tallied in the bars. The lines are an even spread of them,"
        f" and the outline is the {source}'s probability of each bar. After only"
        f" {words.size(draws)}, noise still blurs the bars. What lies beyond the axis is cut off."
        " Each range above the chart leaves out a tenth on either side.",
        (runs, draws) != urn.FULL_SIZE and "This prior is slow to update, so the runs are fewer.",
        len(model.parameters) > 1 and "Each i.i.d. run draws the other parameters too.",
    )
    return [
        ui.Number("Four in five urn runs", by_urn, urn_charts.URN.color),
        ui.Number("Four in five i.i.d. runs", by_iid, urn_charts.IID.color),
        ui.Number(
            f"Four fifths of the {source}",
            interval_text(fans.limit, 0.8),
            (POSTERIOR if continued else PRIOR).color,
        ),
        picture,
        ui.Player(Frames(f"After {words.size(n)}" for n in range(1, draws + 1))),
        ui.Sentence(
            f"The urn's sequences have the same law as the i.i.d. ones. Run for ever, both end "
            f"spread as the {source}. This is de Finetti's theorem at work."
        ),
        ui.Note(small_print),
    ]


ui.aside(lambda: ui.row(start, seed))


def row_text(row: Summary) -> str:
    return words.tell(model.kind.describe_row(row.total, float(row.weight)))


def dependence(prior: Belief, sizes: Array) -> str:
    k = model.outcomes[model.outcome_for(j)].coordinate
    if len(sizes) < 2:
        return ""
    least, most = lesson.correlation_range(prior, k, sizes)
    if not np.isfinite(least + most):
        return "Under this prior the rows have no correlation: their variance is 0 or infinite."
    law = prior.forecast(1, k)
    if most < max(10 * law.error, 1e-5 if law.approximate else 1e-12):
        return (
            "Any two rows have a correlation of about 0. That alone doesn't make them "
            "independent: they may share an unknown spread."
        )
    low, high = (number(r, digits=2) if law.simulated else number(r, 1 - r) for r in (least, most))
    amount = low if low == high else f"from {low} to {high}, by their sizes"
    which = f" in “{model.outcomes[k].name}”" if model.kind.names else ""
    return sentences(
        f"Yet the rows aren't independent. Before any is seen, any two have correlation {amount}"
        f"{which}, because each tells you about the parameter behind the other.",
        method(law),
    )


@ui.folded("permute", "Shuffle the data: their probability stays")
def permute() -> None:
    shuffle = ui.Slider("shuffle", "Shuffle", 1, "Each number is one shuffle.", SEEDS, (1, 50))
    ui.action(
        "Shuffle the data", "shuffle-data", lambda: shuffle.set(shuffle.value % SEEDS.high + 1),
        type="primary",
    )  # fmt: skip

    @ui.live
    def two_orders(now: Scenario) -> ui.Scene:
        prior, rows = now.prior.belief, now.data.rows[:LONGEST_SEQUENCE]
        order, logs = lesson.shuffle(prior, rows, int(shuffle.value))
        unit = "probability" if model.kind.discrete else "density"
        picture = ui.picture("The same rows in two orders", 50 + 19 * len(rows))
        charts.draw_orders(
            picture, [row_text(rows[i]) for i in range(len(rows))], order, logs, unit
        )
        given, shuffled = (from_log(steps.sum()) for steps in logs)
        picture.description = f"The rows' {unit} is {given} as given, and {shuffled} shuffled."
        which = "a row" if len(rows) == len(now.data.rows) else f"one of the first {len(rows)} rows"
        return [
            ui.Number("Product, as given", given, charts.GIVEN.color),
            ui.Number("Product, shuffled", shuffled, charts.SHUFFLED.color),
            picture,
            ui.Sentence(
                f"Each bar is the {unit} of {which}, predicted from those above it. Shuffling "
                f"can change the bars, but never their product. "
                f"{dependence(prior, rows.weight[rows.weight > 0])}"
            ),
            ui.Note(now.data.order_note),
        ]


@ui.folded("theorem", "The urn, and what de Finetti's theorem says")
def theorem() -> None:
    st.markdown(
        "**Pólya's urn** holds balls of two colours. Draw one, then put it back with another of "
        "its colour. With α and β balls at the start, this is exactly a Beta(α, β) prior's "
        "prediction and update. For any other model, do the same: draw from your own prediction, "
        "and update as if the draw were data. Early luck gets built in."
    )
    st.markdown(
        "A sequence is **exchangeable** if every reordering is equally probable. It is **i.i.d.** "
        "if its draws are independent and share one law. De Finetti proved that an endless "
        "exchangeable sequence is i.i.d. given some unknown θ:"
    )
    ui.formulas(r"p(y_1, \dots, y_n) = \int \prod_{i=1}^n p(y_i \mid \theta)\; dP(\theta)")
    st.markdown(
        "So a parameter and a prior $P$ follow from a judgement that order doesn't matter. For "
        "coins, θ is the long-run share of heads. In general it is the whole long-run "
        "distribution, and taking that to be Poisson or normal is a further assumption."
    )


BALLS = Domain(2, 1000, whole=True)
PROCESSES = {
    "Markov chain": (
        lesson.markov_chain,
        ui.Slider(
            "repeat", "Chance of repeating the last flip", 0.8,
            "The first flip is fair. Each later one depends on the one before.", PROBABILITY,
        ),
    ),
    "Different coins": (
        lesson.different_coins,
        ui.Slider(
            "gap", "Gap between the first and last coins' biases", 0.6,
            "Four coins, flipped once each. Their chances of heads rise evenly around 0.5.",
            Domain(0, 0.99),
        ),
    ),
    "Finite urn": (
        lesson.finite_urn,
        ui.Slider(
            "balls", "Balls of each kind, never put back", 3,
            "Each ball says H or T, and stays out once it is drawn.", BALLS, (2, 30),
        ),
    ),
    "Pólya urn": (
        lesson.polya_urn,
        ui.Slider(
            "polya", "Balls of each kind at the start", 2,
            "Each drawn ball goes back with another like it.", replace(BALLS, low=1), (1, 30),
        ),
    ),
}  # fmt: skip


def verdict(law: lesson.FlipLaw) -> str:
    if not law.exchangeable:
        pair = law.widest_gap
        high, low = law.probabilities[list(pair)]
        first, second = map(charts.flips_text, pair)
        return sentences(
            f"Not exchangeable: {first} has probability {number(high, high - low)}, but {second}, "
            f"with the same flips, has {number(low, high - low)}.",
            law.independent and "Yet the flips are independent, so independence isn't enough.",
        )
    level = "Exchangeable: the bars in each group are level."
    if law.independent:
        return f"{level} With this setting the flips are also i.i.d."
    meaning = (
        "A mixture of i.i.d. flips never has a negative one, so no prior gives this law. De "
        "Finetti's theorem needs a sequence that could go on for ever, and this urn runs out."
        if law.correlation < 0
        else "So they aren't independent: exchangeable is weaker than i.i.d."
    )
    return f"{level} Two flips have correlation {number(law.correlation)}. {meaning}"


@ui.folded("counterexamples", "Counterexamples: where the theorem doesn't apply")
def counterexamples() -> None:
    process = ui.Choice(
        "process", "Four flips from", "Markov chain",
        "Three counterexamples, and Pólya's urn to compare them with.", list(PROCESSES),
    )  # fmt: skip
    make, setting = PROCESSES[process.show()]
    setting.show()

    @ui.live
    def every_sequence(_: Scenario) -> ui.Scene:
        law, picture = make(setting.value), ui.picture("Every sequence of four flips", 380)
        charts.draw_flips(picture, law)
        picture.description = verdict(law)
        return [picture, ui.Sentence(picture.description)]


@ui.folded("check", "Does order matter in these data? A permutation check")
def permutation_check() -> None:
    data, picture = scenario.data, ui.picture("The data's order among shuffled ones")
    check = lesson.check_order(data, j)
    charts.draw_order_check(picture, check, "Made-up order" if data.order_note else "Real order")
    if data.order_note:
        meaning = f"{data.order_note} So this check says nothing about the real order."
    elif check.p_value <= 0.05:
        meaning = (
            "The data drift more than shuffling easily explains: doubt that they are exchangeable."
        )
    else:
        meaning = "That is no clear sign of drift. It doesn't prove that the data are exchangeable."
    picture.description = (
        f"The bold line adds up each row's {'squared ' * check.squared}departure from the average"
        f"{', less the usual one' * check.squared}. Of {lesson.SHUFFLES} random shuffles, "
        f"{check.as_extreme} stray as far from 0 (p = {number(check.p_value)}). {meaning}"
    )
    ui.still(picture, ui.Sentence(picture.description))
    ui.note(
        "This check looks for drift, and can miss other patterns, such as alternation.",
        check.block > 1
        and f"Rows are shuffled in blocks of {exact(check.block)}; any left over are left out.",
        check.uneven and "Rows differ in size, so they are rescaled and the check is approximate.",
    )


@ui.aside
def partial_pooling() -> None:
    menu.link("groups", "Groups can be exchangeable too. That leads to **partial pooling** →")


ui.try_this(
    "Play the runs. Does an urn run's fate depend more on its first five draws or its last five?",
    "Make the prior very strong. Why do the runs stop fanning out?",
    "Open the permutation check on the coal-mine example, then on the horse kicks.",
    "Put more balls in the finite urn. What happens to the correlation?",
)
