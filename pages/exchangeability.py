"""If order doesn't matter, the data behave as if there were a parameter."""

from dataclasses import replace

import numpy as np
import streamlit as st
from numpy.random import RandomState

from bayesviz import ui
from bayesviz.beliefs import Belief
from bayesviz.charts import POSTERIOR, PRIOR
from bayesviz.charts import exchangeability as charts
from bayesviz.charts.laws import Curve
from bayesviz.charts.ranges import parameter_support
from bayesviz.core.quantity import PROBABILITY, Domain
from bayesviz.lessons import NoAnswerError, urn
from bayesviz.lessons import exchangeability as lesson
from bayesviz.numerics import Floats
from bayesviz.scenario import Scenario
from bayesviz.ui.session import current, example_scenario
from bayesviz.wording import (
    NUMERICAL,
    bracketed,
    exact,
    from_log,
    interval_text,
    number,
    percent,
    sentences,
)

scenario = ui.begin()
model, j, symbol, data = scenario.model, scenario.j, scenario.parameter.symbol, scenario.data
SEEDS = Domain(1, 10**6, whole=True)
LONGEST_SEQUENCE = 8
# Made-up coins, as heads and flips.
COINS = ((4, 4), (17, 20), (7, 10), (46, 80), (18, 40), (3, 10), (1, 6), (0, 3))

start = ui.Choice(
    "start", "Start from", "Prior", "From the posterior, each run continues the real data.",
    ["Prior", "Posterior"],
)  # fmt: skip
seed = ui.Slider("seed", "Random seed", 1, "Another seed gives other runs.", SEEDS, (1, 50))


def starting_belief(now: Scenario) -> Belief:
    belief = now.prior.belief if start.value == "Prior" else now.posterior
    if not belief.proper:
        raise NoAnswerError(
            f"This {start.value.lower()} is improper, so nothing can be drawn from it. Choose a "
            "proper prior, or start from the posterior once the data have made it proper."
        )
    return belief


def fans_of(now: Scenario, belief: Belief) -> urn.Fans:
    """The last simulation is kept, so that opening a fold doesn't repeat it."""
    if now.example and start.value == "Prior":
        example = example_scenario(now.example)
        for shipped in example.priors:
            if example.model == now.model and shipped.spec == now.prior.spec:
                return urn.example_fan_out(shipped.belief, j, int(seed.value))
    drafts, key = current().drafts, (belief, j, int(seed.value))
    if drafts.get("fans", [None])[0] != key:
        drafts["fans"] = key, urn.fan_out(*key)
    return drafts["fans"][1]


def middle(estimates: Floats) -> str:
    ordered, tenth = np.sort(estimates), len(estimates) // 10
    low, high = ordered[[tenth, -1 - tenth]].tolist()
    return bracketed(*(number(end, (high - low) / 4) for end in (low, high)))


ui.question("If order doesn't matter, where does the parameter come from?")
drawn: list[urn.Fans] = []


@ui.live
def main_chart(now: Scenario) -> None:
    belief = starting_belief(now)
    fans, law = fans_of(now, belief), belief.marginal(j)
    drawn[:] = [fans]
    title = "running mean" if fans.is_mean else f"running estimate of {symbol}"
    axis = charts.fan_axis(title, law, fans, parameter_support(model, j))
    limit = Curve(f"{start.value} of {symbol}", PRIOR if start.value == "Prior" else POSTERIOR, law)
    generators = (
        ("Urn: predict, draw, update", charts.URN, fans.urn),
        (f"Draw {symbol}, then i.i.d. data", charts.IID, fans.iid),
    )
    for column, (name, style, runs) in zip(st.columns(2), generators, strict=True):
        figure = ui.new_figure(name, 330)
        charts.draw_fan(figure, name, style, runs, axis, limit)
        if runs is fans.iid:
            charts.mark_parameter(figure, fans)
        with column:
            ui.show(figure, f"{name}. The middle 80% of runs end in {middle(runs[-1])}.", True)


if drawn:
    fans, belief = drawn[0], starting_belief(scenario)
    steps, runs = fans.urn.shape
    ui.player(
        charts.FAN_PLAYER,
        [
            f"After draw {n}, the middle 80% of runs lie in {middle(a)} for the urn, and "
            f"{middle(b)} for i.i.d."
            for n, (a, b) in enumerate(zip(fans.urn, fans.iid, strict=True), 1)
        ],
    )
    ui.say(
        f"The urn never fixes {symbol}, yet its sequences have the same law as the i.i.d. ones. "
        f"Run for ever, both end spread as the {start.value.lower()}, whose middle 80% is "
        f"{interval_text(belief.marginal(j), 0.8)}. This is de Finetti's theorem at work."
    )
ui.row(start, seed)
if drawn:
    ui.note(
        f"Simulated: {runs} runs a side, tallied in the bars. The lines are an even spread of "
        f"them. After only {steps} draws, noise still blurs the bars. What lies beyond the axis is "
        f"cut off. The dashed level is the {symbol} that the bold i.i.d. run drew.",
        len(model.parameters) > 1 and "Each i.i.d. run draws the other parameters too.",
    )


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


def dependence(prior: Belief, sizes: Floats) -> str:
    coordinate = model.outcomes[model.outcome_for(j)].coordinate
    if len(sizes) < 2:
        return ""
    least, r = lesson.correlation_range(prior, coordinate, sizes)
    if not np.isfinite(r):
        return "These draws have no correlation to report: their variance is 0 or not finite."
    if r < (1e-5 if prior.forecast(1, coordinate).approximate else 1e-12):
        return (
            "Any two draws have a correlation of about 0. That alone doesn't make them "
            "independent: they may share an unknown spread."
        )
    low, high = number(least, 1 - least), number(r, 1 - r)
    amount = low if low == high else f"from {low} to {high}, by their sizes"
    return (
        f"Yet the rows aren't independent. Any two have correlation {amount}, because "
        "each tells you about the parameter behind the other."
    )


@ui.folded("permute", "Reorder a sequence, and its probability stays")
def permute() -> None:
    prior, rows = scenario.prior.belief, data.rows[:LONGEST_SEQUENCE]
    if len(rows) < 2:
        raise NoAnswerError("Reordering takes at least two rows of data.")
    shuffle = ui.Slider("shuffle", "Shuffle", 1, "Each number is one shuffle.", SEEDS, (1, 50))
    order = RandomState(int(shuffle.show())).permutation(len(rows))
    logs = {
        "As given": lesson.log_steps(prior, rows),
        "Shuffled": lesson.log_steps(prior, rows[order]),
    }
    unit = "density" if model.data_kind in ("numbers", "vectors") else "probability"
    figure = ui.new_figure("The same rows in two orders", 280)
    charts.draw_orders(figure, logs, unit)
    given, shuffled = (from_log(steps.sum()) for steps in logs.values())
    ui.show(
        figure,
        f"Each bar is one of the first {len(rows)} rows, predicted from those before it. As given, "
        f"the bars multiply to a {unit} of {given}. In the order "
        f"{', '.join(map(str, order + 1))}, they multiply to {shuffled}. "
        f"{dependence(prior, rows.weight[rows.weight > 0])}",
    )
    ui.note(data.order_note, prior.forecast(1, 0).approximate and NUMERICAL)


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
    law = make(setting.show())
    figure = ui.new_figure("Every sequence of four flips", 400)
    charts.draw_flips(figure, law)
    ui.show(figure, verdict(law))


@ui.folded("check", "Does order matter in these data? A permutation check")
def permutation_check() -> None:
    check = lesson.check_order(data, j)
    figure = ui.new_figure("The data's order among shuffled ones", 340)
    charts.draw_order_check(figure, check, "Made-up order" if data.order_note else "Real order")
    if data.order_note:
        meaning = f"{data.order_note} So this check says nothing about the real order."
    elif check.p_value <= 0.05:
        meaning = (
            "The data drift more than shuffling easily explains: doubt that they are exchangeable."
        )
    else:
        meaning = "That is no clear sign of drift. It doesn't prove that the data are exchangeable."
    ui.show(
        figure,
        f"The line adds up each row's {'squared ' * check.squared}departure from the average"
        f"{', less the usual one' * check.squared}. Of {lesson.SHUFFLES} random shuffles, "
        f"{check.as_extreme} stray as far from 0 (p = {number(check.p_value)}). {meaning}",
    )
    ui.note(
        "This check looks for drift, and can miss other patterns, such as alternation.",
        check.block > 1
        and f"Rows are shuffled in blocks of {exact(check.block)}; any left over are left out.",
        check.uneven and "Rows differ in size, so they are rescaled and the check is approximate.",
    )


@ui.folded("pooling", "Exchangeable groups: partial pooling")
def partial_pooling() -> None:
    st.markdown(
        "Groups can be exchangeable too. Eight made-up coins come from one mint. Each has its own "
        "bias, and they share one prior, centred here on their overall share of heads. Press Play "
        "to strengthen it."
    )
    heads, flips = np.array(COINS).T
    pooling = lesson.pool_coins(heads, flips, np.geomspace(0.1, 1000, 49))
    figure = ui.new_figure("Eight coins shrink toward a shared prior", 400)
    charts.draw_pooling(figure, pooling, [f"{y} of {n}" for y, n in COINS])
    best = pooling.strengths[pooling.log_evidence.argmax()]
    ending = (
        "A weak prior leaves each coin alone, and a strong one treats them as one coin. Coins "
        f"with few flips give way first. A strength near {number(best, digits=1)} predicts these "
        "data best. A hierarchical model learns the centre and the strength from the data."
    )
    ui.show(figure, ending, spoken_only=True)
    few, many = flips.min(), flips.max()
    captions = [
        f"Strength {number(s, digits=2)}: the coin with {few} flips moves {percent(s / (s + few))} "
        f"of the way to the centre, and the one with {many} moves {percent(s / (s + many))}."
        for s in pooling.strengths
    ]
    ui.player(charts.POOL_PLAYER, captions)
    ui.say(ending)


ui.try_this(
    "Play the runs. Does an urn run's fate depend more on its first five draws or its last five?",
    "Make the prior very strong. Why do the runs stop fanning out?",
    "Open the permutation check on the coal-mine example, then on the horse kicks.",
    "Put more balls in the finite urn. What happens to the correlation?",
)
