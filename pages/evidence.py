"""Which prior predicted the data best, and by how much."""

import numpy as np

from bayesviz import ui
from bayesviz.beliefs import mix
from bayesviz.charts import LOOKS, POSTERIOR
from bayesviz.charts import evidence as charts
from bayesviz.charts.laws import Curve, draw_laws
from bayesviz.charts.ranges import outcome_axis, parameter_axis
from bayesviz.core.quantity import NOT_NEGATIVE, Domain
from bayesviz.lessons import NoAnswerError, evidence
from bayesviz.lessons.evidence import evidence_of, verdict
from bayesviz.lessons.phrases import units_text
from bayesviz.scenario import NamedPrior, Scenario
from bayesviz.wording import exact, from_log, interval_text, moment, number, percent

scenario = ui.begin()
model, j, symbol, data = scenario.model, scenario.j, scenario.parameter.symbol, scenario.data
s = data.summary


def contenders(now: Scenario) -> list[NamedPrior]:
    if now.data.empty:
        raise NoAnswerError("With no data, every proper prior has evidence 1. Add some data.")
    if proper := [prior for prior in now.priors if prior.belief.proper]:
        return proper
    raise NoAnswerError(NO_EVIDENCE)


NO_EVIDENCE = (
    "An improper prior has no evidence: it could be multiplied by any constant, and its evidence "
    "would be multiplied too."
)

ui.question("Which prior predicted these data best?")


@ui.live
def main_chart(now: Scenario) -> None:
    priors, figure = contenders(now), ui.new_figure("What each prior predicted", 380)
    charts.draw_predictions(figure, now, priors)
    ranked = sorted(((now.log_evidence_of(p), p.name) for p in priors), reverse=True)
    if len(ranked) == 1:
        sentence = (
            f"“{ranked[0][1]}” has evidence {from_log(ranked[0][0])}. Add a proper prior to "
            "compare."
        )
    else:
        (best, first), (next_best, second) = ranked[:2]
        sentence = verdict(best - next_best, f"“{first}”", f"“{second}”")
    if len(model.parameters) > 1:
        sentence += " That uses all of the data; the chart shows one statistic."
    ui.show(figure, sentence)


priors = contenders(scenario)
logs = np.array([scenario.log_evidence_of(prior) for prior in priors])
weights = [
    ui.Slider(
        f"weight:{prior.look}",
        f"Prior weight of “{prior.name}”",
        0.5,
        "How plausible it was before the data. Weights are rescaled to add up to 1.",
        NOT_NEGATIVE,
        (0, 1),
    )
    for prior in priors
]


def probabilities() -> tuple[np.ndarray, np.ndarray]:
    before = np.array([weight.value for weight in weights], dtype=float)
    after = evidence.model_probabilities(logs, before)
    return before / before.sum(), after


with ui.explained():
    rows = []
    for prior, log, before, after in zip(priors, logs, *probabilities(), strict=True):
        sure = before == 0 or log == -np.inf or len(priors) == 1
        shown = number(log, 0.1) if log > -np.inf else "impossible"
        rows.append(
            [
                prior.name,
                shown,
                from_log(log - logs.max()),
                percent(before, certain=True),
                percent(after, certain=sure),
            ]
        )
    ui.table(
        [
            "Prior",
            "Log evidence",
            "Bayes factor against the best",
            "Probability before",
            "Probability after",
        ],
        rows,
    )
ui.row(*weights)
left_out = [f"“{prior.name}”" for prior in scenario.priors if prior not in priors]
numerical = any(prior.belief.marginal(0).approximate for prior in priors)
ui.note(
    f"The evidence shown is {evidence_of(data)}. Logs are natural. Evidence becomes the "
    "probability of a prior only through the weights that you set."
    + (f" Left out: {', '.join(left_out)}. {NO_EVIDENCE}" if left_out else "")
    + (" Some of it is computed by numerical integration." if numerical else "")
)


@ui.folded("accumulation", "Evidence, one prediction at a time")
def accumulation() -> None:
    if len(priors) < 2:
        raise NoAnswerError("Add a second proper prior to compare.")
    threshold = ui.Slider(
        "threshold",
        "Threshold",
        10,
        "A Bayes factor that would convince you, either way.",
        Domain(1.01, 1e12),
        (2, 1000),
        log=True,
    ).show()
    against = scenario.prior if scenario.prior in priors else priors[0]
    running = {prior: prior.belief.log_evidence_of(data.running) for prior in priors}
    if running[against][-1] == -np.inf:
        raise NoAnswerError(
            f"The data are impossible under “{against.name}”. Pick another prior in the sidebar."
        )
    rivals = {
        prior: log - running[against] for prior, log in running.items() if prior is not against
    }
    figure, n = ui.new_figure("The Bayes factor over time", 340), data.running.count
    charts.draw_accumulation(figure, n, rivals, against, threshold)
    sentences = []
    for prior in rivals:
        crossing = evidence.first_crossing(prior.belief, against.belief, data, threshold)
        if crossing is None:
            among = (
                " at any step checked"
                if n[-1] > min(evidence.EVERY_ROW_UP_TO, len(data.rows))
                else ""
            )
            sentences.append(
                f"Neither “{prior.name}” nor “{against.name}” leads the other by that much{among}."
            )
        else:
            winner, loser = (prior, against) if crossing.favours_first else (against, prior)
            when = f"{'first at' if crossing.exact else 'by'} observation {exact(crossing.n)}"
            sentences.append(
                f"The Bayes factor for “{winner.name}” against “{loser.name}” reaches "
                f"{exact(threshold)} {when}."
            )
    ui.show(figure, " ".join(sentences))
    ui.player(
        charts.PLAYER, evidence.prediction_captions({p.name: log for p, log in running.items()}, n)
    )
    product = (
        f"Each prior predicts the next observation from those before it. For “{against.name}” the "
        f"predictions multiply to {from_log(running[against][-1])}, the evidence of the sequence."
    )
    if not np.isclose(running[against][-1], logs[priors.index(against)], rtol=1e-9):
        product += (
            " The table's count has more evidence, as many sequences give it. That factor is the "
            "same for every prior, so Bayes factors agree."
        )
    ui.note(f"{product} {data.order_note}")


def width_chart(value: float) -> None:
    domain, like = scenario.parameter.domain, scenario.conjugate_like
    if not domain.low < value < domain.high:
        return
    strengths = np.geomspace(1e-3, np.clip(1e3 * s.weight, 1e3, 1e10), 70)
    factors = evidence.log_factor_by_strength(like, s, j, value, strengths)
    figure = ui.new_figure("The Bayes factor against prior width", 300)
    charts.draw_factor_by_width(figure, strengths, factors, model.units)
    ui.show(
        figure,
        "Against conjugate priors centred on the null, its Bayes factor runs from "
        f"{from_log(factors.min())} to {from_log(factors.max())}. A vague prior spreads its bets "
        "over values that the data rule out, and pays for it. When that makes a null win which a "
        "significance test rejects, it is Lindley's paradox.",
    )


@ui.folded("null", "Test a point null, or one side")
def null_test() -> None:
    null = ui.Slider.like(
        model.point_field(scenario.typical, j),
        f"null:{j}",
        f"Null value of {symbol}",
        scenario.landmark,
        "The value to test.",
    )
    value, prior = null.show(), scenario.prior
    log_whole = scenario.log_evidence_of(prior)
    before, after = prior.belief.marginal(j), scenario.posterior.marginal(j)
    if len(before.atoms()[0]) or not np.isfinite(before.logpdf(value)):
        raise NoAnswerError(
            "This test needs a prior without spikes, whose density at the null is finite and above "
            "zero. Pick another prior or null, or compare priors in the table above."
        )
    figure = ui.new_figure("The Savage-Dickey ratio", 300)
    charts.draw_two_dots(figure, scenario, value)
    ratio = (
        f"At the null the posterior's height is {from_log(after.logpdf(value))} and the prior's "
        f"{from_log(before.logpdf(value))}. Their ratio is the Bayes factor. "
    )
    ui.show(
        figure,
        ratio
        + verdict(
            after.logpdf(value) - before.logpdf(value),
            f"{symbol} = {exact(value)}",
            f"“{prior.name}”",
        ),
    )
    sides = {
        relation: float(belief.log_evidence_of(s))
        for relation, belief in evidence.hypotheses(prior.belief, j, value).items()
    }
    if {"<", "≥"} <= sides.keys():
        below, above = (f"{symbol} {relation} {exact(value)}" for relation in "<≥")
        ui.say(verdict(sides["<"] - sides["≥"], below, above))
    if "=" in sides:
        named = {f"{symbol} {relation} {exact(value)}": log for relation, log in sides.items()} | {
            "Either side": log_whole
        }
        ui.table(
            ["Hypothesis", "Log evidence", "Bayes factor against the null"],
            ([name, number(log, 0.1), from_log(log - sides["="])] for name, log in named.items()),
        )
    width_chart(value)


@ui.folded("average", "Don't choose: average over the priors")
def averaging() -> None:
    before, after = probabilities()
    what = ui.Choice(
        "averaged",
        "Average the",
        "Posteriors",
        "Beliefs about the parameter, or predictions of data.",
        ["Posteriors", "Predictions"],
    )
    stage = ui.Choice(
        "stage",
        "Show them",
        "Summed",
        "Each alone, times its probability, then added up.",
        ["Alone", "Weighted", "Summed"],
    )
    ui.row(what, stage)
    alive = [
        (prior, share)
        for prior, share, log in zip(priors, after, logs, strict=True)
        if log > -np.inf
    ]
    beliefs = [scenario.posterior_of(prior) for prior, _ in alive]
    beliefs.append(mix([prior.belief for prior in priors], before).absorb(s))
    figure, k = (
        ui.new_figure("Model averaging", 340),
        model.outcomes[model.outcome_for(j)].coordinate,
    )
    if what.value == "Posteriors":
        subject, laws = symbol, [belief.marginal(j) for belief in beliefs]
        figure.set_x(parameter_axis(model, j, scenario.typical, laws))
    else:
        subject = model.outcomes[k].describe(f"the next {units_text(model, 10)}")
        laws = [belief.predictive(10, k) for belief in beliefs]
        figure.set_x(outcome_axis(subject, laws))
    curves = [
        Curve(
            prior.name,
            LOOKS[prior.look],
            law,
            weight=1 if stage.value == "Alone" else max(share, 1e-300),
        )
        for (prior, share), law in zip(alive, laws, strict=False)
    ]
    draw_laws(
        figure,
        curves
        + ([Curve("Average", POSTERIOR, laws[-1], filled=True)] if stage.value == "Summed" else []),
    )
    ui.show(
        figure,
        f"Weighted by their posterior probabilities, the priors give {subject} a mean of "
        f"{moment(laws[-1], 'mean')} and a 95% interval of {interval_text(laws[-1])}.",
    )


ui.try_this(
    "Make a prior as vague as you can. Is a vague prior harmless here?",
    "Load *Lindley's paradox* and open the point-null test. Which widths favour the null?",
    "Give the best prior a weight of 0.01. Does it still end up the most probable?",
)
