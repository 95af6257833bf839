"""Predicting with the whole posterior, against plugging in one estimate."""

from dataclasses import replace
from typing import Any

import numpy as np

from bayesviz import lesson
from bayesviz.analysis import NoAnswerError, checking, prediction
from bayesviz.analysis.prediction import Predictions
from bayesviz.charts import PLUG_IN, POSTERIOR, histograms
from bayesviz.charts import prediction as charts
from bayesviz.charts.bands import draw_bands
from bayesviz.charts.frames import Words, interval_words, moment_words, scenarios, spread
from bayesviz.charts.picture import Picture
from bayesviz.lesson import Axes, Blocks, Controls, Scene
from bayesviz.scenario import Scenario
from bayesviz.stats.beliefs import Belief
from bayesviz.stats.core.contract import SamplingModel
from bayesviz.stats.core.quantity import REAL
from bayesviz.stats.distributions import Marginal
from bayesviz.text.numbers import chance, exact, method, number, percent, sentences
from bayesviz.text.story import capital

LEVEL = lesson.level_slider(
    "The probability that each prediction gives to its own interval.", PLUG_IN.color
)
ESTIMATE = lesson.Choice(
    "estimate",
    "Estimate to plug in",
    "posterior mean",
    "The one value that is treated as the truth. The MAP estimate is where the posterior peaks, "
    "and the MLE is where the likelihood peaks.",
    prediction.ESTIMATES,
)
LOG_AXIS = lesson.Switch(
    "log", "Log axis", False, "Puts the heights on a log scale, so that the tails can be compared."
)
WITH_PRIOR = lesson.Switch(
    "prior", "Prior predictive", False, "Also shows what the prior alone predicts."
)


def page(scenario: Scenario, controls: Controls) -> Blocks:
    model, words = scenario.model, scenario.words
    horizon = lesson.Slider(
        "horizon",
        f"{capital(words.trial.many)} to predict in total (horizon)",
        prediction.usual_horizon(model),
        "The prediction is for the total of this many future observations.",
        model.kind.horizon,
        (1, 10_000),
        log=True,
    )
    sliders, to_drag = [horizon, LEVEL], "the horizon up"
    # Data that come with an x are predicted at one.
    if place := model.kind.place(scenario.data.summary):
        about = "Where the next observations are made."
        at = lesson.Slider("at", f"Predict at {words.x_axis}", place.start, about, REAL, place.span)
        sliders, to_drag = [at, *sliders], "x away from the data"

    named = [
        lesson.Slider(
            f"at:{name}",
            f"Predict at {name}",
            place.start,
            f"The value of {name} for the next observations.",
            replace(REAL, whole=place.whole),
            place.span,
        )
        for name, place in model.kind.places(scenario.data.summary).items()
    ]
    sliders = [*named, *sliders]
    if model.kind.horizon.high == 1:
        # The total of several has no closed form under this distribution.
        sliders.remove(controls.add(horizon))
        to_drag = "a prior until it is wide"

    yield lesson.Heading("What will the next data be?")
    yield lesson.Hint(
        "The posterior predictive distribution averages over every plausible value of "
        f"{words.subject(scenario.j)}. The plug-in prediction treats one estimate as the truth. "
        f"Drag {to_drag}, and compare their widths."
    )
    yield lesson.View(
        main_view, batched=True, batched_sliders=sliders if model.conjugate else [LEVEL]
    )
    yield lesson.Row(*map(controls.add, sliders))
    yield lesson.Row(controls.add(ESTIMATE), controls.add(LOG_AXIS), controls.add(WITH_PRIOR))
    yield lesson.Fold("variance", "Where the variance comes from", variance_fold)
    yield lesson.Fold("extreme", "The probability of an extreme result", extreme_fold)
    yield lesson.Fold(
        "coverage", "How often will new data fall in the plug-in's interval?", coverage_fold
    )
    yield lesson.Fold("check", "Does the model fit? A posterior predictive check", check_fold)
    yield lesson.try_this(
        "Drag the horizon up. Why does the plug-in's interval become more and more overconfident?",
        "Set the horizon to 1 on the coin. Can you tell the two predictions apart?",
        "Open *Does the model fit?* on Newcomb's light times, then on the coal-mine disasters.",
    )


def outcome(scenario: Scenario) -> int:
    """Which of the model's outcomes is predicted."""
    return prediction.total_for(scenario.model, scenario.j)


def here(belief: Belief, controls: Controls) -> Belief:
    """The belief, set to predict at the chosen x if the model has one."""
    return prediction.placed(belief, where(belief.model, controls))


def where(model: SamplingModel, controls: Controls) -> Any:
    """The chosen x of a line, or the chosen values of a written model's other columns."""
    return {name: controls[f"at:{name}"] for name in model.data_columns[1:]} or controls.get("at")


def predictions(scenario: Scenario, controls: Controls, with_prior: bool = False) -> Predictions:
    return Predictions.of(
        here(scenario.prior.belief, controls) if with_prior else None,
        here(scenario.posterior, controls),
        scenario.data.summary,
        controls["horizon"],
        outcome(scenario),
        controls["estimate"],
        controls["level"],
    )


def moments(distribution: Marginal | None) -> list[Words]:
    return [moment_words(distribution, name) for name in ("mean", "var")] if distribution else []


def band_chart(scenario: Scenario, controls: Controls, axes: Axes, found: Predictions) -> Picture:
    at, m, level = controls["at"], controls["horizon"], controls["level"]
    datasets = [stop.data for stop in scenarios(scenario)]
    place = scenario.model.kind.place(datasets[0].summary)
    assert place is not None
    # A typed x can lie beyond the slider's range.
    span = min(*place.span, np.min(at)), max(*place.span, np.max(at))
    point = found.plug_in.point if found.plug_in else None
    bands = prediction.bands(scenario.posterior, point, span, m, level)
    picture = axes.picture("Predictions along the line", 280)
    draw_bands(picture, bands, datasets, scenario.words, m, at, level)
    picture.description = "The predictive interval at every x. The plug-in's has a constant width."
    return picture


def main_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    model, words, k = scenario.model, scenario.words, outcome(scenario)
    found, level = predictions(scenario, controls, controls["prior"]), controls["level"]
    full, single, how = found.posterior, found.plug_in, method(found.posterior)
    band = None if controls.get("at") is None else band_chart(scenario, controls, axes, found)
    picture = axes.picture("Posterior predictive against plug-in", 280)
    charts.draw_prediction(picture, found, words, controls["horizon"], k, controls["log"])
    used = prediction.entries_used(scenarios(scenario)[0].model, k)

    def write(
        m: float,
        x: Any,
        level: float,
        interval: str,
        scale: float,
        after: list[str],
        before: list[str],
        plug_in: list,
    ) -> Scene:
        subject = capital(words.outcome(m, k)) + charts.place_text(words, x)
        told = [f"{subject}: the posterior predictive has mean {after[0]} and variance {after[1]}."]
        claimed = percent(level)
        numbers = [lesson.Number(f"{claimed} predictive interval", interval, POSTERIOR.color)]
        if plug_in:
            point, mean, variance, its_interval, coverage = plug_in
            values = ", ".join(
                f"{model.point_fields[j].symbol} = {number(value, digits=4)}"
                for j, value in zip(used, point, strict=True)
            )
            # Equal means must be rounded alike.
            told.append(
                f"Plugging in the {controls['estimate']} ({values}) gives mean "
                f"{number(mean, scale)} and variance {variance}."
            )
            numbers += [
                lesson.Number(f"{claimed} plug-in interval", its_interval, PLUG_IN.color),
                lesson.Number(charts.COVERAGE, coverage, POSTERIOR.color),
            ]
        if before:
            told.append(f"The prior predictive had mean {before[0]} and variance {before[1]}.")
        text = sentences(*told, found.missing, how)
        chart = lesson.described(picture, text)
        both = lesson.Beside([[band], [chart]], (11, 9)) if band else chart
        # A presenter needs the sentence's room for the sliders.
        return [both, *numbers] if controls.presenting else [both, *numbers, lesson.Sentence(text)]

    plug_in = []
    if single:
        plug_in = [
            [single.point[..., j][()] for j in used],
            single.distribution.mean(),
            moment_words(single.distribution, "var"),
            interval_words(single.distribution, level),
            charts.coverage_text(found),
        ]
    return lesson.by_frame(
        write,
        m=controls["horizon"],
        x=where(model, controls),
        level=level,
        interval=interval_words(full, level),
        scale=spread(full),
        after=moments(full),
        before=moments(found.prior),
        plug_in=plug_in,
    )


def variance_fold(scenario: Scenario, controls: Controls) -> Blocks:
    yield lesson.View(variance_view)


def variance_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    posterior, m = here(scenario.posterior, controls), controls["horizon"]
    noise, uncertainty = prediction.variance_split(posterior, m, outcome(scenario))
    total, single, against = noise + uncertainty, None, ""
    if plug_in := predictions(scenario, controls).plug_in:
        single = float(plug_in.distribution.var())
        relation = "smaller" if single < total else "larger"
        if np.isclose(single, total, 1e-9, 0):
            relation = "the same"
        against = f"The plug-in's variance is {relation}: {number(single)}."
    picture = axes.picture("The variance, split", 190)
    charts.draw_variance_split(picture, noise, uncertainty, single)
    text = sentences(
        f"The predictive variance, {number(total)}, is the sum of {number(noise)} from sampling "
        f"noise and {number(uncertainty)} from uncertainty about the parameter.",
        against,
        uncertainty > 0
        and "Doubling the horizon doubles the first part. It multiplies the second by four, "
        f"because all the new {scenario.words.trial.many} share the same parameter.",
    )
    return lesson.captioned(picture, text)


def extreme_fold(scenario: Scenario, controls: Controls) -> Blocks:
    m, k = controls["horizon"], outcome(scenario)
    usual = here(scenario.posterior, controls).model.sampling(scenario.typical, np.float64(m), k)
    rare, reach = prediction.extreme(usual, predictions(scenario, controls).posterior)
    sides = ["At least", "At most"]
    side = lesson.Choice("side", "Tail", sides[0], "Which tail to ask about.", sides)
    cut = lesson.Slider(
        f"extreme:{k}",
        capital(scenario.words.outcome_axis(m, k)),
        rare,
        "Results from this value outward count as extreme.",
        replace(REAL, whole=usual.counts),
        reach,
    )
    yield lesson.Row(controls.add(side), controls.add(cut))
    yield lesson.View(extreme_view)


def extreme_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    found = predictions(scenario, controls, with_prior=True)
    side, cut = controls["side"], controls[f"extreme:{outcome(scenario)}"]
    predictives = {
        "Prior predictive": found.prior,
        "Plug-in": found.plug_in.distribution if found.plug_in else None,
        "Posterior predictive": found.posterior,
    }
    ends = (cut, np.inf) if side == "At least" else (-np.inf, cut)
    rows = [[name, chance(one, *ends)] for name, one in predictives.items() if one]
    return [lesson.Table(["Prediction", f"Probability of {side.lower()} {exact(cut)}"], rows)]


def coverage_fold(scenario: Scenario, controls: Controls) -> Blocks:
    yield lesson.View(coverage_view, live=False)


def coverage_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    words, k, level = scenario.words, outcome(scenario), controls["level"]
    posterior = here(scenario.posterior, controls)
    point = prediction.estimate(controls["estimate"], posterior, scenario.data.summary, k)
    found = prediction.by_horizon(posterior, point, k, level)
    picture = axes.picture("Coverage of the plug-in's interval", 280)
    charts.draw_coverage(picture, found, level, words.trial.many)
    listed = ", ".join(
        f"{charts.coverage_text(one)} for {words.size(m)}" for m, one in found.items()
    )
    text = (
        f"Take the total of several new {words.trial.many}. Under the posterior predictive, it "
        f"falls in the plug-in's {exact(100 * level)}% interval with probability {listed}."
    )
    counts = any(one.posterior.counts for one in found.values())
    note = "An interval for a count has whole-number ends, so its probability can exceed its level."
    return [*lesson.captioned(picture, text), lesson.Note(note if counts else "")]


VERDICTS: dict[checking.Fit, str] = {
    "surprising": "The model rarely or never produces this feature of the data.",
    "unusual": "That is unusual under the model, though chance could explain it.",
    "ordinary": "The model reproduces this feature of the data.",
    "unknown": "There are too few replicates to tell whether that is unusual.",
}


OWN_STATISTIC = "write your own"
WRITTEN_STATISTIC = lesson.TextBox(
    "written statistic",
    "Statistic of the data y",
    "mean(y) / sd(y)",
    "Use arithmetic, comparisons, and mean, median, sd, var, min, max, sum or quantile(y, p).",
)


def check_fold(scenario: Scenario, controls: Controls) -> Blocks:
    if scenario.data.empty:
        raise NoAnswerError("There are no data to check the model against.")
    names = checking.statistics_for(scenario.data)
    about = "The feature of the data to check."
    if scenario.data.given is not None:
        names.append(OWN_STATISTIC)
    statistic = controls.add(
        lesson.Choice("statistic", "Statistic", names[0], about, names, menu=True)
    )
    if controls["statistic"] == OWN_STATISTIC:
        yield lesson.Row(statistic, controls.add(WRITTEN_STATISTIC))
    else:
        yield lesson.Row(statistic)
    yield lesson.View(check_view, live=False)
    if scenario.data.given is None:
        yield lesson.Note(
            "Only a summary of the data is known, so only their total can be checked. To check "
            "more, enter the individual observations."
        )


def check_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    words, k, statistic = scenario.words, outcome(scenario), controls["statistic"]
    if statistic == OWN_STATISTIC:
        statistic = controls["written statistic"]
    predicted = scenario.model.outcomes[k]
    replicates = checking.replicate(scenario.posterior, scenario.data, predicted.coordinate)
    result = replicates.check(statistic)

    sets = axes.picture("Replicated data sets", 340)
    if replicates.size:
        title = words.outcome_axis(replicates.size, k, more=False)
    else:
        title = f"{words.tell(predicted.name)} in a row"
    histograms.draw_replicates(sets, replicates, title)
    about_sets = (
        f"The real data run from {number(replicates.real.min())} to "
        f"{number(replicates.real.max())}. Each replicate is a simulated data set of the same "
        "size, made with parameter values drawn from the posterior."
    )
    summary = axes.picture("A statistic of the replicates", 340)
    histograms.draw_check(summary, result, statistic)
    count, side = result.tail
    verdict = (
        f"{exact(count)} of {exact(len(result.replicated))} simulated data sets have a {statistic} "
        f"as {side} as the real {number(result.observed)}. {VERDICTS[result.fit]}"
    )
    return [lesson.Beside([lesson.captioned(sets, about_sets), lesson.captioned(summary, verdict)])]


if __name__ == "__main__":
    from bayesviz.ui import start_from_page

    start_from_page()
