"""Predicting with the whole posterior, against plugging in one estimate."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import streamlit as st

from bayesviz import ui
from bayesviz.charts import PLUG_IN, POSTERIOR, PRIOR
from bayesviz.charts import prediction as charts
from bayesviz.charts.laws import Curve, draw_laws
from bayesviz.charts.ranges import outcome_axis
from bayesviz.core.quantity import LONGEST_HORIZON, REAL, Domain, rounded
from bayesviz.lessons import NoAnswerError, checking, prediction
from bayesviz.lessons.phrases import units_text
from bayesviz.marginals import Marginal
from bayesviz.scenario import Scenario
from bayesviz.wording import NUMERICAL, chance, exact, interval_text, number, percent

scenario = ui.begin()
model = scenario.model
# The total of the coordinate that the chosen parameter belongs to.
k = model.outcomes[model.outcome_for(scenario.j)].coordinate

horizon = ui.Slider(
    "horizon",
    f"Horizon m, {model.units}",
    10,
    "How much more data to predict.",
    Domain(1 if model.whole_units else 1e-6, LONGEST_HORIZON, model.whole_units),
    (1, 10_000),
    log=True,
)
estimate = ui.Choice(
    "estimate",
    "Plug in the",
    "posterior mean",
    "The one value treated as the truth. MAP is the posterior's peak; MLE is the likelihood's.",
    prediction.ESTIMATES,
)
log_axis = ui.Switch(
    "log", "Log axis", False, "Shows the tails, where the predictions differ most."
)
with_prior = ui.Switch("prior", "Prior predictive", True, "What was expected before any data.")


def plug_in(now: Scenario, m: float) -> Marginal:
    theta = prediction.estimate(estimate.value, now.posterior, now.data.summary, k)
    return model.sampling(theta, np.float64(m), k)


def predictions(now: Scenario, m: float) -> tuple[dict[str, Marginal], str]:
    """Whichever of the three exist, and why the plug-in doesn't, if it doesn't."""
    laws = (
        {"Prior predictive": now.prior.belief.predictive(m, k)} if now.prior.belief.proper else {}
    )
    posterior, missing = now.posterior.predictive(m, k), ""
    try:
        laws["Plug-in"] = plug_in(now, m)
    except NoAnswerError as error:
        missing = str(error)
    return laws | {"Posterior predictive": posterior}, missing


def future(m: float) -> str:
    return model.outcomes[k].describe(f"the next {units_text(model, m)}")


ui.question("What will happen next, and what does one best guess miss?")


@ui.live
def main_chart(now: Scenario) -> None:
    m = horizon.value
    laws, missing = predictions(now, m)
    prior = [laws.pop("Prior predictive")] if "Prior predictive" in laws else []
    prior, full = prior * with_prior.value, laws["Posterior predictive"]
    figure = ui.new_figure("Posterior predictive against plug-in", 390)
    figure.set_x(
        outcome_axis(future(m), list(laws.values()), prior, tail=1e-6 if log_axis.value else 1e-3)
    )
    curves = [Curve("Prior predictive", PRIOR, law) for law in prior]
    curves += [Curve("Plug-in", PLUG_IN, laws["Plug-in"])] if not missing else []
    draw_laws(
        figure,
        [*curves, Curve("Posterior predictive", POSTERIOR, full, filled=True)],
        log=log_axis.value,
    )
    sentence = f"The posterior predictive's 95% interval is {interval_text(full)}. "
    if missing:
        sentence += missing
    else:
        covered = percent(prediction.coverage(full, laws["Plug-in"]), approximate=full.approximate)
        sentence += (
            f"The plug-in's is {interval_text(laws['Plug-in'])}, which really covers {covered}."
        )
    ui.show(figure, sentence + (f" {NUMERICAL}" if full.approximate else ""))


ui.row(horizon, estimate, log_axis, with_prior)
m = horizon.value


@ui.folded("variance", "Where the variance comes from")
def variance() -> None:
    noise, uncertainty = prediction.variance_split(scenario.posterior, m, k)
    single = None
    with suppress(NoAnswerError):
        single = float(plug_in(scenario, m).var())
    figure = ui.new_figure("The variance, split", 190)
    charts.draw_variance_split(figure, noise, uncertainty, single)
    total = noise + uncertainty
    sentence = (
        f"The predictive variance, {number(total)}, is {number(noise)} of sampling noise plus "
        f"{number(uncertainty)} of parameter uncertainty."
    )
    if single is not None:
        relation = (
            "the same"
            if np.isclose(single, total, 1e-9, 0)
            else "smaller"
            if single < total
            else "larger"
        )
        sentence += f" The plug-in's is {relation}: {number(single)}."
    if uncertainty:
        sentence += (
            " Noise grows as m but uncertainty as m², because all m future observations share "
            "the parameter."
        )
    ui.show(figure, sentence)


@ui.folded("extreme", "The chance of an extreme")
def extreme() -> None:
    laws, _ = predictions(scenario, m)
    usual, (low, high) = (
        model.sampling(scenario.typical, np.float64(m), k),
        laws["Posterior predictive"].bulk(1e-5),
    )
    start = usual.isf(0.01) if usual.counts else rounded(usual.isf(0.01), usual.std())
    side = ui.Choice(
        "side", "Extreme", "At least", "Which tail to ask about.", ["At least", "At most"]
    )
    cut = ui.Slider(
        f"extreme:{k}",
        future(m),
        float(start),
        "Where the extreme begins.",
        replace(REAL, whole=usual.counts),
        (float(min(low, start)), float(max(high, start))),
    )
    ui.row(side, cut)
    ends = (cut.value, np.inf) if side.value == "At least" else (-np.inf, cut.value)
    ui.table(
        ["Prediction", f"Probability of {side.value.lower()} {exact(cut.value)}"],
        ([name, chance(law, *ends)] for name, law in laws.items()),
    )


@ui.folded("coverage", "What the plug-in's 95% interval really covers")
def coverage() -> None:
    horizons = 10.0 ** np.arange(5)
    shares = [
        prediction.coverage(scenario.posterior.predictive(size, k), plug_in(scenario, size))
        for size in horizons
    ]
    figure = ui.new_figure("Coverage of the plug-in's interval", 280)
    charts.draw_coverage(figure, horizons, shares)
    ui.show(
        figure,
        f"It covers {percent(shares[1])} at m = 10, {percent(shares[2])} at 100 and "
        f"{percent(shares[3])} at 1,000.",
    )
    ui.note(
        "Coverage is the posterior predictive probability of the interval. An interval of counts "
        "can hold more than 95%, because it can't split a count."
    )


@ui.folded("check", "Does the model fit? Replicated data beside the real")
def check() -> None:
    data = scenario.data
    replicates, names = (
        checking.replicate(scenario.posterior, data, k),
        checking.statistics_for(data),
    )
    statistic = ui.Choice(
        "statistic", "Statistic", names[0], "The feature of the data to check.", names, menu=True
    ).show()
    left, right = st.columns(2)
    with left:
        figure = ui.new_figure("Replicated data sets", 340)
        what = "the whole data set" if data.given is None else "one row"
        charts.draw_replicates(
            figure,
            replicates,
            model.outcomes[k].describe(what)
            if model.size_keyword
            else model.outcomes[k].name.replace("total", "value"),
        )
        drawn = (
            f"The real data run from {number(replicates.real.min())} to "
            f"{number(replicates.real.max())}."
        )
        ui.show(
            figure,
            f"{drawn} Each replicate draws a parameter from the posterior, then data like yours.",
        )
    with right:
        result, figure = (
            replicates.check(statistic),
            ui.new_figure("A statistic of the replicates", 340),
        )
        charts.draw_check(figure, result, statistic)
        (count, side), total = result.tail, len(result.replicated)
        verdict = (
            "The model can't explain this feature of the data."
            if count < 0.025 * total
            else "That is no surprise under the model."
        )
        ui.show(
            figure,
            f"{exact(count)} of {exact(total)} simulated data sets have a {statistic} as {side} "
            f"as the real {number(result.observed)}. {verdict}",
        )
    if data.given is None:
        ui.note(
            "Only a summary is known, so only the total can be checked. Give the rows for more."
        )


ui.try_this(
    "Drag the horizon up. Why does the plug-in get worse, when it has more data to average over?",
    "Set the horizon to 1 on the coin. Can you tell the two predictions apart?",
    "Open *Does the model fit?* on Newcomb's light times, then on the coal-mine disasters.",
)
