"""How much the answer depends on the prior, and for how long."""

from math import inf, isfinite

from bayesviz import lesson
from bayesviz.analysis import NoAnswerError, sensitivity
from bayesviz.analysis.conflict import CONFLICT, UNUSUAL, PriorCheck
from bayesviz.analysis.sensitivity import Agreement, Comparison
from bayesviz.charts import data_strip
from bayesviz.charts import sensitivity as charts
from bayesviz.charts.evidence import draw_prior_rows
from bayesviz.charts.frames import quantile_words
from bayesviz.charts.style import LOOKS
from bayesviz.charts.update import interval_name
from bayesviz.lesson import Axes, Blocks, Controls, Scene
from bayesviz.scenario import NamedPrior, Scenario
from bayesviz.stats.beliefs import Conjugate, Mixture
from bayesviz.stats.core.quantity import POSITIVE, decades
from bayesviz.text.notation import belief_text
from bayesviz.text.numbers import (
    chance,
    exact,
    interval_text,
    method,
    moment,
    number,
    percent,
    sentences,
)

LEVEL = lesson.level_slider(
    "The posterior probability that the parameter lies in each equal-tailed credible interval."
)


def page(scenario: Scenario, controls: Controls) -> Blocks:
    controls.add(LEVEL)
    yield lesson.Heading("Would another prior change the answer?")
    yield lesson.Hint(
        "Each colour is a different prior, with the posterior that it gives for the same "
        f"{scenario.words.trial.many}. If the posteriors are close together, the choice of prior "
        "hardly matters."
    )
    yield lesson.View(main_view, batched=True, batched_sliders=[LEVEL])
    if scenario.answered()[0]:
        yield lesson.Aside(lesson.Row(LEVEL), lesson.View(summary_table, live=False))
    if scenario.model.conjugate:
        yield lesson.Fold(
            "map", "Try many priors at once: a map of prior mean and sample size", map_fold
        )
    yield lesson.Fold("agreement", "How much data would make the posteriors agree?", agreement_fold)
    yield lesson.Fold("conflict", "Do the data conflict with a prior?", conflict_fold)
    yield lesson.Fold("power", "Which has more influence, the prior or the data?", power_fold)
    if not scenario.model.conjugate:
        yield lesson.try_this(
            "Make one prior narrow, and far from the data. Does its posterior reach the others?",
            "Give that prior heavy tails, with `StudentT` in place of `Normal`. What changes?",
        )
        return
    yield lesson.try_this(
        "Make one prior narrow, and far from the data. How much data does it take for its "
        "posterior to agree with the others?",
        "Under *Other kinds of prior*, make one prior a point hypothesis, which is certain of one "
        "value. Does it ever agree with the others?",
        "Turn the narrow prior into a mixture with a flat part. What happens when the data "
        "conflict with it?",
    )


def usable_priors(scenario: Scenario) -> list[NamedPrior]:
    priors, reasons = scenario.answered()
    if not priors:
        raise NoAnswerError(" ".join(reasons))
    return priors


def compared(scenario: Scenario) -> Comparison:
    posteriors = map(scenario.posterior_of, usable_priors(scenario))
    return Comparison([posterior.marginal(scenario.j) for posterior in posteriors])


def with_unit(scenario: Scenario, amount: str) -> str:
    return f"{amount} {scenario.words.unit_of(scenario.j)}".rstrip()


def main_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    priors, rivals, words = usable_priors(scenario), compared(scenario), scenario.words
    reasons = scenario.answered()[1]
    picture = axes.picture(charts.MAIN_TITLE, 340)
    charts.draw_rivals(picture, scenario, priors, controls["level"])
    strips = []
    if not scenario.data.empty:
        strip = axes.picture("The data", data_strip.HEIGHT)
        data_strip.draw_data(strip, scenario)
        strips.append([strip])

    def write(
        now: Scenario, level: float, medians: list[str], lowest: int, highest: int, overlap: bool
    ) -> Scene:
        numbers = [
            lesson.Number(f"{prior.name}: posterior median", median, LOOKS[prior.look].color)
            for prior, median in zip(priors, medians, strict=True)
        ]
        subject = words.subject(now.j)
        start = f"After {words.data(now.data.summary)}, the posterior median of {subject}"
        low, high = medians[lowest], with_unit(scenario, medians[highest])
        if len(medians) == 1:
            hint = len(now.priors) == 1 and "Add a prior in the sidebar to compare."
            verdict = sentences(f"{start} is {high}.", hint)
        else:
            same = low == medians[highest]
            reach = f"is {high} under each prior" if same else f"runs from {low} to {high}"
            agree = "all overlap" if overlap else "don't all overlap"
            verdict = f"{start} {reach}, and the {interval_name(level)}s {agree}."
        told = [lesson.Sentence(sentences(verdict, *reasons))]
        return [*numbers, picture, lesson.Beside([told, *strips], shares=(3, 2))]

    return lesson.by_frame(
        write,
        now=scenario,
        level=controls["level"],
        medians=[
            quantile_words(posterior, median, rivals.scale)
            for posterior, median in zip(rivals.distributions, rivals.medians, strict=True)
        ],
        lowest=rivals.medians.argmin(axis=0),
        highest=rivals.medians.argmax(axis=0),
        overlap=rivals.overlap(controls["level"]),
    )


def summary_table(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    j, level = scenario.j, controls["level"]
    rows, notes = [], []
    for prior in usable_priors(scenario):
        belief, after = prior.belief, scenario.posterior_of(prior).marginal(j)
        before = moment(belief.marginal(j), "mean") if belief.proper else "none: improper"
        rows.append([prior.name, before, moment(after, "mean"), interval_text(after, level)])
        notes.append(method(after) and f"“{prior.name}”: {method(after)}")
        if not scenario.model.conjugate:
            notes = [method(after)]
    header = ["Prior", "Prior mean", "Posterior mean", interval_name(level)]
    return [lesson.Table(header, rows), lesson.Note(sentences(*notes))]


def require_data(scenario: Scenario) -> None:
    if scenario.data.empty:
        raise NoAnswerError("This needs some data.")


def map_fold(scenario: Scenario, controls: Controls) -> Blocks:
    j, measures = scenario.j, list(sensitivity.MEASURES)
    shown = lesson.Choice("map", "Show", measures[0], "What the colours stand for.", measures)
    cut = lesson.Slider.like(
        scenario.model.point_field(scenario.typical, j),
        f"tail:{j}",
        f"Probability that {scenario.parameter.symbol} is above",
        scenario.landmark,
        "The map shows the posterior probability that the parameter is above this value.",
    )
    controls.add(shown)
    controls.add(cut)
    yield lesson.Row(shown, cut) if controls["map"] == "Tail probability" else lesson.Row(shown)
    yield lesson.View(map_view)


def map_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    j, like, measure = scenario.j, scenario.conjugate_like, controls["map"]
    places = {
        prior: place
        for prior in scenario.priors
        if (place := sensitivity.mean_and_strength(prior.belief, like, j))
    }
    picture, name = axes.picture("A map of priors", 420), measure.lower()
    cells = like.with_mean(j, *charts.lay_out_map(picture, scenario, [*places.values()]))
    values = sensitivity.measured(measure, cells, scenario.data.summary, j, controls[f"tail:{j}"])
    low, high = charts.draw_map(picture, name, values, 12 if name == "log evidence" else None)
    charts.mark_priors(picture, places)
    text = (
        f"Each point of the map is a conjugate prior, and its colour shows the {name}. Over the "
        f"whole map, that runs from {number(low, high - low)} to {number(high, high - low)}."
    )
    note = sentences(
        any(not isinstance(prior.belief, Conjugate) for prior in places)
        and "A prior that isn't conjugate is marked at the conjugate prior with its mean and "
        "variance.",
        len(places) < len(scenario.priors) and "Some of your priors have no place on this map.",
        len(scenario.model.parameters) > 1
        and f"Their other hyperparameters are those of {belief_text(like)}.",
    )
    return [*lesson.captioned(picture, text), lesson.Note(note)]


def agreement_fold(scenario: Scenario, controls: Controls) -> Blocks:
    require_data(scenario)
    start = compared(scenario).tolerance
    tolerance = lesson.Slider(
        f"tolerance:{scenario.j}",
        "Tolerance",
        start,
        "How close the posterior means must be to count as agreeing.",
        POSITIVE,
        decades(start),
        log=True,
    )
    yield lesson.Row(controls.add(tolerance))
    yield lesson.View(agreement_view, live=scenario.model.conjugate)


def agreement_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    require_data(scenario)
    j, words, priors = scenario.j, scenario.words, usable_priors(scenario)
    if len(priors) < 2:
        raise NoAnswerError("Add a second prior in the sidebar to compare.")
    tolerance = controls[f"tolerance:{j}"]
    found = Agreement.of([prior.belief for prior in priors], scenario.data.summary, j)
    needed = found.size(tolerance)
    picture = axes.picture("Disagreement as the data grow", 320)
    charts.draw_disagreement(picture, scenario, *found.until(needed or 1e4), tolerance)

    distributions = compared(scenario).distributions
    rough = [one for one in distributions if one.error or not scenario.model.conjugate]
    gap = f"about {number(found.now, digits=1)}" if rough else number(found.now)
    within = f"within {with_unit(scenario, exact(tolerance))}"
    if needed is None:
        forecast = f"they still wouldn't agree {within} after {words.size(found.n[-1])}"
    else:
        size = f"about {words.size(float(f'{needed:.0e}'))}" if rough else words.size(needed)
        forecast = f"they would stay {within} of each other from {size} onward"
    text = (
        f"The highest and lowest posterior means now differ by {gap}. If further data looked like "
        f"these, {forecast}."
    )
    return [*lesson.captioned(picture, text), lesson.Note(method(rough[0]) if rough else "")]


def tail_text(check: PriorCheck) -> str:
    predictive, observed = check.predictive, float(check.observed)
    if predictive.at_least(observed) < predictive.cdf(observed):
        return f"{chance(predictive, observed, inf)} (this high or higher)"
    return f"{chance(predictive, -inf, observed)} (this low or lower)"


def p_value_text(check: PriorCheck) -> str:
    p = float(check.p_value)
    # Above this, the allowance for near ties would make a figure mislead.
    if p >= UNUSUAL:
        return f"over {percent(UNUSUAL)}"
    return "under 0.1%" if p < 0.001 else f"about {exact(float(f'{100 * p:.2g}'))}%"


def conflict_verdict(name: str, check: PriorCheck) -> str:
    if check.p_value < CONFLICT:
        return f"The data conflict with the prior “{name}”."
    if check.p_value < UNUSUAL:
        return f"The data are unusual under the prior “{name}”."
    return f"This check finds no conflict with “{name}”."


def conflict_fold(scenario: Scenario, controls: Controls) -> Blocks:
    yield lesson.View(conflict_view)


def conflict_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    require_data(scenario)
    checks = {
        prior: PriorCheck.of(prior.belief, scenario.data.summary, scenario.j)
        for prior in scenario.priors
        if prior.belief.proper
    }
    if not checks:
        raise NoAnswerError("An improper prior predicts nothing, so nothing can conflict with it.")
    picture = axes.picture("The data in each prior predictive", 110 + 70 * len(checks))
    draw_prior_rows(picture, scenario, list(checks))
    text = sentences(*(conflict_verdict(prior.name, check) for prior, check in checks.items()))
    rows = [[p.name, p_value_text(check), tail_text(check)] for p, check in checks.items()]
    table = lesson.Table(["Prior", "Prior predictive p-value", "Tail probability"], rows)
    note = (
        "The chart shows each prior predictive distribution: the data that the prior expected. The "
        "p-value is the probability of data about as surprising as the real data, or more so. "
        f"Under {percent(UNUSUAL)} the data are unusual, and under {percent(CONFLICT)} they "
        "conflict with the prior. Unlike the tail probability, it also finds data that fall "
        "between two peaks."
    )
    return [*lesson.captioned(picture, text), table, lesson.Note(note)]


VERDICTS: dict[sensitivity.Verdict, str] = {
    "conflict": "The data conflict with this prior: it made data like these very improbable.",
    "strong prior": "The prior has a strong influence on where the posterior lies.",
    "weak data": "The prior narrows the posterior more than the data do: the data are weak.",
    "weak prior": "Raising the prior to a power hardly changes the posterior.",
    "some say": "So the prior has a moderate influence on the posterior.",
}


def power_fold(scenario: Scenario, controls: Controls) -> Blocks:
    yield lesson.Prose(
        "Raising the prior to the power 2 makes it twice as strong, and the power ½ makes it half "
        "as strong. The same can be done to the likelihood. If the posterior then moves, it is "
        "sensitive to that part."
    )
    yield lesson.View(power_view)


def shift_text(shift: float) -> str:
    way = "down" if shift < 0 else "up"
    return f"{way} by {number(abs(shift), digits=2)}"


def power_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    require_data(scenario)
    posterior = scenario.posterior.marginal(scenario.j)
    scaling = sensitivity.power_scaling(scenario.prior.belief, scenario.data.summary, scenario.j)
    picture = axes.picture("Prior and likelihood raised to a power", 320)
    charts.draw_power_scaling(picture, scenario, scaling)
    by_prior = shift_text(scaling.effect(scaling.prior)[0])
    by_data = shift_text(scaling.effect(scaling.likelihood)[0])
    text = (
        f"When the prior “{scenario.prior.name}” goes from half strength to double strength, the "
        f"posterior median moves {by_prior} standard deviations of the posterior. When the "
        f"likelihood does the same, the median moves {by_data} standard deviations. "
        f"{VERDICTS[scaling.verdict]}"
    )
    note = sentences(
        isinstance(scenario.prior.belief, Mixture)
        and "In a mixture each part is raised to the power, and the weights stay as they are.",
        not isfinite(posterior.std())
        and "This posterior has no standard deviation, so half the width of its 68% credible "
        "interval is used instead.",
        method(posterior),
    )
    return [*lesson.captioned(picture, text), lesson.Note(note)]


if __name__ == "__main__":
    from bayesviz.ui import start_from_page

    start_from_page()
