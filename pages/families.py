"""In an exponential family, updating is addition."""

from typing import Any

import numpy as np

from bayesviz import lesson
from bayesviz.analysis.equations import latex
from bayesviz.analysis.exponential_family import (
    DRAWS,
    Compounding,
    NormaliserRatio,
    Walk,
    form_of,
    lookalikes,
)
from bayesviz.analysis.replay import Playback
from bayesviz.charts import LIKELIHOOD, LOOKS, POSTERIOR, PRIOR
from bayesviz.charts import exponential_family as charts
from bayesviz.charts.curves import Curve
from bayesviz.charts.extents import outcome_axis
from bayesviz.charts.frames import Frames
from bayesviz.charts.replay import news_words
from bayesviz.lesson import Axes, Blocks, Controls, Scene
from bayesviz.scenario import Scenario
from bayesviz.stats.core.quantity import MOST_OBSERVATIONS, Domain
from bayesviz.stats.core.summary import Summary
from bayesviz.text.notation import belief_text
from bayesviz.text.numbers import bracketed, exact, from_log, interval_text, number, sentences


def page(scenario: Scenario, controls: Controls) -> Blocks:
    yield lesson.Heading("Why does a conjugate update only need addition?")
    # This gives the reason if the model has no such form.
    form_of(scenario.model)
    yield lesson.Hint(
        f"The posterior needs only two totals: ν (nu) counts the {scenario.words.trial.many}, and "
        f"χ (chi) adds up a sufficient statistic T{meaning_of_t(scenario)}. A conjugate prior is a "
        "starting value for each. Press Play to add the data."
    )
    yield lesson.View(main_view)
    yield lesson.Fold("form", "This model as an exponential family", form_fold)
    yield lesson.Fold("ratio", "Every prediction is a ratio of normalising constants", ratio_fold)
    yield lesson.Fold(
        "sufficiency",
        "Sufficiency: data with the same totals give the same posterior",
        sufficiency_fold,
    )
    yield lesson.Fold(
        "compounding",
        "Compounding: the predictive is an average of sampling distributions",
        compounding_fold,
    )
    yield lesson.try_this(
        "With a conjugate prior, drag one of its sliders. The start of the path moves. Does its "
        "shape change?",
        "Step through the coin's flips. Which way does the path go after a tail? What does its "
        "overall slope estimate?",
        "Open Newcomb's light times and look at the variance. Where do the outliers show?",
        "In *Compounding*, draw from the posterior. Why are the sampling distributions now so "
        "alike?",
    )


def meaning_of_t(scenario: Scenario) -> str:
    counted = scenario.words.counted
    return f", here the number of {counted.many}" if counted else ""


def coordinate(scenario: Scenario) -> int:
    """Which of an observation's numbers says most about the parameter in view."""
    return scenario.model.outcomes[scenario.model.outcome_for(scenario.j)].coordinate


def point(nu: float, chi: float) -> str:
    return bracketed(number(nu, 10, 4), number(chi, 10, 4), "()")


def main_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    prior, data = scenario.conjugate_like, scenario.data
    playback = Playback.whole(prior, data, scenario.j)
    walk = Walk.of(prior, playback.replay.running, scenario.j)
    route = axes.picture("The two totals after each observation", 320)
    charts.draw_walk(route, walk, scenario.words.trial.many)
    belief = axes.picture("The posterior at each step", 320)
    charts.draw_belief_steps(belief, scenario, playback)
    belief.description = (
        f"The final posterior has the 95% credible interval {interval_text(playback.final)}."
    )

    names, start = f"({walk.nu_name}, {walk.chi_name})", point(walk.nu[0], walk.chi[0])
    remark = sentences(
        prior is not scenario.prior.belief
        and f"“{scenario.prior.name}” is not a proper conjugate prior, so this page uses "
        f"{belief_text(prior)} in its place.",
        data.empty and "There are no data yet, so the posterior is the prior.",
    )
    small_print = sentences(
        data.order_note,
        playback.skips_steps(data) and "The player skips some steps of this long series.",
    )

    def write(size: float, nu: float, chi: float, saw: str) -> Scene:
        added, reached = point(size, chi - walk.chi[0]), point(nu, chi)
        text = (
            f"The prior is the point {names} = {start}. The data add {added}, so the posterior is "
            f"{reached}."
        )
        return [
            lesson.Number(f"Prior {names}", start, PRIOR.color),
            lesson.Number("+ data (size, sum of T)", added, LIKELIHOOD.color),
            lesson.Number(f"= posterior {names}", reached, POSTERIOR.color),
            lesson.Beside([[lesson.described(route, text)], [belief]]),
            lesson.Player(saw or "Before any data"),
            lesson.Sentence(remark),
            lesson.Note(small_print),
        ]

    return lesson.by_frame(
        write,
        size=playback.replay.running.weight,
        nu=walk.nu,
        chi=walk.chi,
        saw=news_words(scenario, playback),
    )


def listed(parts: list[Any]) -> str:
    comma = r",\ \allowbreak " if np.size(parts[-1]) > 1 else r",\ "
    inner = comma.join(map(latex, parts))
    return rf"\big({inner}\big)" if len(parts) > 1 else inner


def exponential(log_value: float) -> str:
    return latex(np.exp(log_value)) if abs(log_value) < 300 else rf"\exp({latex(log_value)})"


def form_fold(scenario: Scenario, controls: Controls) -> Blocks:
    model, form, theta = scenario.model, form_of(scenario.model), scenario.typical
    prior, data = scenario.conjugate_like, scenario.data.running[-1]
    two = len(form.nu.value(prior.distribution)) > 1
    power = r"g_1(\eta)^{\nu_1} g_2(\eta)^{\nu_2}" if two else r"g(\eta)^{\nu}"
    own = r"[g_1(\eta)\,g_2(\eta)]^n" if two else r"g(\eta)^n"
    yield lesson.Prose("The sampling distribution and its conjugate prior have the same form:")
    yield lesson.Equations(
        rf"p(y \mid \eta) = h(y)\,{own}\,e^{{\eta \cdot T(y)}}",
        rf"p(\eta \mid \chi, \nu) = f(\chi, \nu)\,{power}\,e^{{\eta \cdot \chi}}",
    )
    size = f"the number of {scenario.words.trial.many} in it" if model.kind.size_keyword else "1"
    yield lesson.Sentence(
        f"Here y is one observation, not the whole data set, and n is {size}. η (eta) is the "
        "natural parameter, g and f make each line's total 1, and h is the part that doesn't "
        "depend on η. Multiply the two lines, and the exponents add: χ gains T(y), and "
        f"{'each count' if two else 'ν'} gains n."
    )

    fields = zip(model.point_fields, theta, strict=True)
    at = ", ".join(f"{field.symbol} = {number(value)}" for field, value in fields)
    g = r",\ ".join(map(exponential, form.g.value(theta)))
    total, product = listed(form.statistic.value(data)), exponential(form.h.value(data))
    yield lesson.Note(
        f"Here are the terms of the sampling distribution, at {at} and for all of the data."
    )
    yield lesson.Equations(
        rf"\eta = {form.eta.latex} = {listed(form.eta.value(theta))}",
        rf"g(\eta) = {form.g.latex} = {f'({g})' if two else g}",
        rf"T(y) = {form.statistic.latex},\quad\allowbreak {{\textstyle\sum}} T = {total}",
        rf"h(y) = {form.h.latex},\quad\allowbreak {{\textstyle\prod}} h = {product}",
    )

    yield lesson.Note("Here are the terms of the prior, and what they become in the posterior.")
    beliefs = prior, prior.absorb(scenario.data.summary)
    for symbol, term in (r"\chi", form.chi), (r"\nu", form.nu), (r"f(\chi, \nu)", form.f):
        write = exponential if term is form.f else listed
        before, after = (write(term.value(belief.distribution)) for belief in beliefs)
        yield lesson.Equations(rf"{symbol} = {term.latex} = {before} \;\to\; {after}")
    yield lesson.Note(form.scale)


def ratio_fold(scenario: Scenario, controls: Controls) -> Blocks:
    data = scenario.data
    yield lesson.Prose(
        "To predict y, integrate over η. The function being integrated has the form of the updated "
        "posterior, without its normalising constant f. So:"
    )
    yield lesson.Equations(r"p(y) = h(y)\,\frac{f(\chi, \nu)}{f(\chi + T(y),\ \nu + n)}")
    row = lesson.Slider(
        "row",
        "Predict a repeat of observation number",
        1,
        "The table gives the probability, or density, of seeing that observation's value again.",
        Domain(1, MOST_OBSERVATIONS, whole=True),
        (1, max(len(data.rows), 2)),
    )
    controls.add(row)
    if len(data.rows) > 1:
        yield lesson.Row(row)
    yield lesson.View(ratio_view)
    yield lesson.Sentence(
        "The posterior predictive is the same ratio, started from the updated χ and ν. Predict "
        "every observation in turn and multiply: each f cancels the next, and what remains is the "
        "marginal likelihood (evidence)."
    )
    orders = data.summary.log_h - data.running.log_h[-1]
    note = sentences(
        "The last column checks the ratio against the usual formula, which for one observation is "
        f"the {scenario.model.formulas.predictive} distribution.",
        not np.isclose(data.summary.log_h, data.running.log_h[-1])
        and "The table's evidence is for the observations in their order. The evidence of their "
        f"total is {from_log(orders)} times as large, because many sequences have that total.",
        not scenario.conjugate_like.forecast(1, coordinate(scenario)).counts
        and "These are densities, so they can exceed 1.",
    )
    yield lesson.Note(note)


def ratio_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    model, prior, data = scenario.model, scenario.conjugate_like, scenario.data
    if data.empty:
        row = model.rows(model.simulate(scenario.typical, 1)).pooled()
        source = "There are no data, so y is one simulated observation"
    else:
        place = min(int(controls["row"]), len(data.rows))
        row, source = (
            data.rows[place - 1 : place].pooled(),
            f"Here y repeats observation {exact(place)}",
        )
    statistic = np.hstack([np.ravel(part) for part in form_of(model).statistic.value(row)])
    values = ", ".join(number(x, digits=4).replace(",", "") for x in statistic)
    ratios = {
        "Prior predictive of y": NormaliserRatio.of(prior, row),
        "Posterior predictive of y": NormaliserRatio.of(prior.absorb(data.summary), row),
        "Evidence of all the data": NormaliserRatio.of(prior, data.running[-1]),
    }
    lines = [
        [
            name,
            *map(from_log, (ratio.log_h, ratio.log_f_before, ratio.log_f_after)),
            from_log(ratio.log_value) if ratio.agrees else "lost to rounding",
            from_log(ratio.closed_form),
        ]
        for name, ratio in ratios.items()
    ]
    note = sentences(
        not all(ratio.agrees for ratio in ratios.values())
        and "These constants are so extreme that rounding errors spoil their ratio."
    )
    return [
        lesson.Sentence(
            f"{source}. Its size is n = {number(float(row.weight))}, and its T(y) is {values}."
        ),
        lesson.Table(["", "h", "f before", "f after", "h × before ÷ after", "Closed form"], lines),
        lesson.Note(note),
    ]


def sufficiency_fold(scenario: Scenario, controls: Controls) -> Blocks:
    yield lesson.View(sufficiency_view, live=False)


def first_values(running: Summary, k: int) -> str:
    values = np.diff(running.total[:9, k])
    spread = float(np.ptp(values)) or None
    text = ", ".join(number(x, spread) for x in values)
    return f"{text}, …" if len(running) > 9 else text


def sufficiency_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    prior, j, k, words = scenario.conjugate_like, scenario.j, coordinate(scenario), scenario.words
    names = ["These data", "Made-up A", "Made-up B"]
    sets = dict(zip(names, [scenario.data.running, *lookalikes(scenario.data, 2)], strict=True))
    walks = {name: Walk.of(prior, running, j) for name, running in sets.items()}
    posteriors = {name: prior.absorb(running[-1]).marginal(j) for name, running in sets.items()}
    ends = {name: point(walk.nu[-1], walk.chi[-1]) for name, walk in walks.items()}

    routes = axes.picture("The totals of three data sets", 320)
    charts.draw_routes(routes, walks, words.trial.many)
    beliefs = axes.picture("Their posteriors", 320)
    looks = (look.thick(width) for look, width in zip(LOOKS, (8, 5, 2.5), strict=False))
    curves = [Curve(name, look, posteriors[name]) for name, look in zip(names, looks, strict=True)]
    charts.draw_beliefs(beliefs, scenario, curves)
    columns = [
        lesson.captioned(routes, f"All three paths end at {ends[names[0]]}."),
        lesson.captioned(beliefs, "So the three posteriors are identical."),
    ]
    first_rows = f"First observations: {words.tell(scenario.model.outcomes[k].name)}"
    rows = [
        [name, first_values(sets[name], k), ends[name], interval_text(posteriors[name])]
        for name in names
    ]
    return [
        lesson.Beside(columns, (11, 9)),
        lesson.Table(["Data", first_rows, "Ends at", "95% credible interval"], rows),
        lesson.Note(
            "The made-up data are random, but built to have the same size and the same sum of T. "
            "The posterior depends on nothing else about the data, under any prior."
        ),
    ]


def compounding_fold(scenario: Scenario, controls: Controls) -> Blocks:
    source = lesson.Choice(
        "source", "Draw from the", "prior", "The distribution that the parameters are drawn from.",
        ["prior", "posterior"],
    )  # fmt: skip
    counts = scenario.conjugate_like.forecast(1, coordinate(scenario)).counts
    horizon = lesson.Slider(
        "horizon", f"Number of {scenario.words.trial.many} to predict", 10 if counts else 1,
        "How much data each sampling distribution describes.", Domain(1, 100, whole=True),
    )  # fmt: skip
    yield lesson.Row(controls.add(source), controls.add(horizon))
    yield lesson.View(compounding_view)


def compounding_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    source, m, k = controls["source"], controls["horizon"], coordinate(scenario)
    belief = scenario.conjugate_like
    if source == "posterior":
        belief = belief.absorb(scenario.data.summary)
    predictive = belief.forecast(m, k)
    picture = axes.picture("Sampling distributions and their average")
    axis = picture.set_axis("x", outcome_axis(scenario.words.outcome_axis(m, k), [predictive]))
    parts = Compounding.of(belief, m, k, charts.places(predictive, axis))
    charts.draw_compounding(picture, parts, predictive.counts)
    picture.description = (
        f"Each of {DRAWS} simulated draws from the {source} gives one sampling distribution. Their "
        f"average approaches the {source} predictive ({getattr(predictive, 'name', 'exact')}). "
        f"{form_of(scenario.model).compound}"
    )
    captions = Frames(
        f"After {n} of {DRAWS} draws, the average differs from the exact predictive by at most "
        f"{number(gap, digits=2)}."
        for n, gap in zip(parts.draws, parts.gaps, strict=True)
    )
    return [picture, lesson.Player(captions, from_start=True), lesson.Sentence(picture.description)]


if __name__ == "__main__":
    from bayesviz.ui import start_from_page

    start_from_page()
