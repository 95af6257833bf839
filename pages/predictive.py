"""Predicting with the whole posterior, against plugging in one estimate."""

from dataclasses import replace

import numpy as np

from bayesviz import ui
from bayesviz.analysis import checking, prediction
from bayesviz.analysis.prediction import PlugIn, Predictions
from bayesviz.charts import PLUG_IN, POSTERIOR, histograms
from bayesviz.charts import prediction as charts
from bayesviz.charts.bands import draw_bands
from bayesviz.charts.frames import Words, each, interval_words, moment_words, spread
from bayesviz.charts.picture import Picture
from bayesviz.charts.update import interval_name
from bayesviz.scenario import Scenario
from bayesviz.stats.beliefs import Belief
from bayesviz.stats.core.quantity import LEVELS, REAL
from bayesviz.stats.distributions import Marginal
from bayesviz.text.numbers import chance, exact, method, number, percent, sentences
from bayesviz.text.story import capital

scenario = ui.begin()
model, words = scenario.model, scenario.words
k = prediction.total_for(model, scenario.j)

horizon = ui.Slider(
    "horizon",
    f"Horizon m, {words.trial.many} to predict",
    prediction.usual_horizon(model),
    "How much more data to predict.",
    model.kind.horizon,
    (1, 10_000),
    log=True,
)
level = ui.Slider(
    "level",
    "Interval level",
    0.95,
    "The probability that each interval claims to hold.",
    LEVELS,
    (0.5, 0.99),
    color=PLUG_IN.color,
)
# Data that come with an x are predicted at one.
place = model.kind.place(scenario.data.summary)
about = "Where the next observations are made."
at = place and ui.Slider("at", f"Predict at {words.x_axis}", place.start, about, REAL, place.span)
# A typed x can lie beyond the slider's range.
drawn = (min(*place.span, at.value), max(*place.span, at.value)) if place and at else (0, 0)
sliders = [slider for slider in (at, horizon, level) if slider]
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
with_prior = ui.Switch("prior", "Prior predictive", False, "What was expected before any data.")


def here(belief: Belief) -> Belief:
    return prediction.placed(belief, at.value) if at else belief


def predictions(now: Scenario, before: bool = False) -> Predictions:
    prior, s = here(now.prior.belief) if before else None, now.data.summary
    return Predictions.of(
        prior, here(now.posterior), s, horizon.value, k, estimate.value, level.value
    )


def moments(law: Marginal) -> Words:
    return each("mean {} and variance {}".format, *(moment_words(law, n) for n in ("mean", "var")))


def plugged_in(single: PlugIn) -> Words:
    used = prediction.entries_used(model, k)
    equations = ", ".join(f"{model.point_fields[j].symbol} = {{}}" for j in used)
    values = (each(number, single.point[..., j][()], None, 4) for j in used)
    return each(equations.format, *values)


def comparison(found: Predictions) -> Words:
    where = each(charts.place_text, words, at.value) if at else ""
    subject = each(lambda m, x: capital(words.outcome(m, k)) + x, horizon.value, where)
    parts = [each("{}: the predictive has {}.".format, subject, moments(found.posterior))]
    if single := found.plug_in:
        text = "Plugging in the {} ({}) gives mean {} and variance {}."
        # Equal means must be rounded alike.
        mean = each(number, single.law.mean(), spread(found.posterior))
        variance = moment_words(single.law, "var")
        parts.append(each(text.format, estimate.value, plugged_in(single), mean, variance))
    if found.prior:
        parts.append(each("The prior predictive had {}.".format, moments(found.prior)))
    return each(sentences, *parts, found.missing, method(found.posterior))


def band_chart(now: Scenario, found: Predictions, at: ui.Slider) -> Picture:
    picture, m = ui.picture("Predictions along the line", 280), horizon.value
    point = found.plug_in.point if found.plug_in else None
    bands = prediction.bands(now.posterior, point, drawn, m, level.value)
    draw_bands(picture, bands, now.data, words, m, at.value, level.value)
    picture.description = "Each prediction's interval at every x. The plug-in's edges are parallel."
    return picture


ui.question("What will happen next, and what does one best guess miss?")
ui.look_for(
    f"The posterior predictive allows for not knowing {words.subject(scenario.j)}. The plug-in "
    "takes one best guess for the truth. Drag "
    f"{'x away from the data' if at else 'the horizon up'}, and watch how much of the "
    "predictive stays inside the plug-in's interval."
)


@ui.live(batched=sliders)
def main_chart(now: Scenario) -> ui.Scene:
    found, claimed = predictions(now, with_prior.value), each(percent, level.value)
    across = [[band_chart(now, found, at)]] if at else []
    picture = ui.picture("Posterior predictive against plug-in", 280)
    charts.draw_prediction(picture, found, words, horizon.value, k, log_axis.value)
    picture.description = comparison(found)
    full, single = found.posterior, found.plug_in
    label = each("{} predictive interval".format, claimed)
    answers = [ui.Number(label, interval_words(full, level.value), POSTERIOR.color)]
    if single:
        label = each("{} plug-in interval".format, claimed)
        answers += [
            ui.Number(label, interval_words(single.law, level.value), PLUG_IN.color),
            ui.Number("Its real coverage", charts.coverage_text(found), POSTERIOR.color),
        ]
    pictures = ui.Beside([*across, [picture]], (11, 9)) if across else picture
    # A presenter needs the sentence's room for the sliders.
    return [pictures, *answers, *[ui.Sentence(picture.description)] * (not ui.presenting())]


ui.row(*sliders)
ui.row(estimate, log_axis, with_prior)


@ui.folded("variance", "Where the variance comes from")
def variance() -> None:
    @ui.live
    def split(now: Scenario) -> ui.Scene:
        noise, uncertainty = prediction.variance_split(here(now.posterior), horizon.value, k)
        total, plug_in = noise + uncertainty, predictions(now).plug_in
        single, against = None, ""
        if plug_in:
            single = float(plug_in.law.var())
            relation = "smaller" if single < total else "larger"
            relation = "the same" if np.isclose(single, total, 1e-9, 0) else relation
            against = f"The plug-in's is {relation}: {number(single)}."
        picture = ui.picture("The variance, split", 190)
        charts.draw_variance_split(picture, noise, uncertainty, single)
        picture.description = sentences(
            f"The predictive variance, {number(total)}, is {number(noise)} of sampling noise plus "
            f"{number(uncertainty)} of parameter uncertainty.",
            against,
            bool(uncertainty)
            and f"Noise grows as m but uncertainty as m², because all m {words.trial.many} share "
            "the parameter.",
        )
        return [picture, ui.Sentence(picture.description)]


@ui.folded("extreme", "The chance of an extreme")
def extreme() -> None:
    usual = here(scenario.posterior).model.sampling(scenario.typical, np.float64(horizon.value), k)
    rare, reach = prediction.extreme(usual, predictions(scenario).posterior)
    side = ui.Choice(
        "side", "Extreme", "At least", "Which tail to ask about.", ["At least", "At most"]
    )
    cut = ui.Slider(
        f"extreme:{k}",
        capital(words.outcome_axis(horizon.value, k)),
        rare,
        "Where the extreme begins.",
        replace(REAL, whole=usual.counts),
        reach,
    )
    ui.row(side, cut)

    @ui.live
    def chances(now: Scenario) -> ui.Scene:
        found = predictions(now, before=True)
        laws = {
            "Prior predictive": found.prior,
            "Plug-in": found.plug_in.law if found.plug_in else None,
            "Posterior predictive": found.posterior,
        }
        ends = (cut.value, np.inf) if side.value == "At least" else (-np.inf, cut.value)
        header = ["Prediction", f"Probability of {side.value.lower()} {exact(cut.value)}"]
        return [ui.Table(header, [[name, chance(law, *ends)] for name, law in laws.items() if law])]


@ui.folded("coverage", "What the plug-in's interval really covers")
def coverage() -> None:
    posterior = here(scenario.posterior)
    point = prediction.estimate(estimate.value, posterior, scenario.data.summary, k)
    found = prediction.by_horizon(posterior, point, k, level.value)
    picture = ui.picture("Coverage of the plug-in's interval", 280)
    charts.draw_coverage(picture, found, level.value, words.trial.many)
    listed = ", ".join(
        f"{charts.coverage_text(one)} for {words.size(m)}" for m, one in found.items()
    )
    picture.description = f"Its {interval_name(level.value)} covers {listed}."
    note = sentences(
        "Coverage is the posterior predictive probability of the interval. An interval of counts "
        "can hold more than it claims, because it can't split a count.",
        len(found) < len(prediction.HORIZONS) and "Longer horizons are too slow for this prior.",
    )
    ui.still(picture, ui.Sentence(picture.description), ui.Note(note))


VERDICTS: dict[checking.Fit, str] = {
    "surprising": "The model rarely produces this feature of the data.",
    "unusual": "That is unusual under the model, though chance could explain it.",
    "ordinary": "The model reproduces this feature of the data.",
    "unknown": "There are too few replicates to tell whether that is unusual.",
}


@ui.folded("check", "Does the model fit? Replicated data beside the real")
def check() -> None:
    data, names = scenario.data, checking.statistics_for(scenario.data)
    replicates = checking.replicate(scenario.posterior, data, model.outcomes[k].coordinate)
    statistic = ui.Choice(
        "statistic", "Statistic", names[0], "The feature of the data to check.", names, menu=True
    ).show()
    result = replicates.check(statistic)

    sets, summary = (
        ui.picture(title, 340)
        for title in ("Replicated data sets", "A statistic of the replicates")
    )
    each_row = words.outcome_axis(replicates.size, k, more=False) if replicates.size else ""
    histograms.draw_replicates(
        sets, replicates, each_row or f"{words.tell(model.outcomes[k].name)} in a row"
    )
    sets.description = (
        f"The real data run from {number(replicates.real.min())} to "
        f"{number(replicates.real.max())}. Each replicate draws a parameter from the posterior, "
        "then data like yours."
    )
    histograms.draw_check(summary, result, statistic)
    count, side = result.tail
    summary.description = (
        f"{exact(count)} of {exact(len(result.replicated))} simulated data sets have a {statistic} "
        f"as {side} as the real {number(result.observed)}. {VERDICTS[result.fit]}"
    )
    ui.still(
        ui.Beside([[picture, ui.Sentence(picture.description)] for picture in (sets, summary)])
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
