"""In an exponential family, updating is addition."""

from typing import Any

import numpy as np
import streamlit as st

from bayesviz import ui
from bayesviz.charts import exponential_family as charts
from bayesviz.charts import sequential
from bayesviz.charts.laws import Curve, draw_laws
from bayesviz.charts.ranges import outcome_axis, parameter_axis
from bayesviz.charts.style import LOOKS
from bayesviz.core.quantity import Domain
from bayesviz.core.summary import Summary
from bayesviz.lessons.equations import latex
from bayesviz.lessons.exponential_family import DRAWS, Compounding, Ratio, Walk, lookalikes
from bayesviz.lessons.phrases import units_text
from bayesviz.lessons.sequence import Series, step_texts
from bayesviz.scenario import Scenario
from bayesviz.wording import bracketed, exact, from_log, interval_text, number, sentences

scenario = ui.begin()
model, data, j = scenario.model, scenario.data, scenario.j
form, prior = model.natural_form, scenario.conjugate_like
posterior = prior.absorb(data.summary)
k = model.outcomes[model.outcome_for(j)].coordinate


def point(nu: float, chi: float) -> str:
    return bracketed(number(nu, 10, 4), number(chi, 10, 4), "()")


def pair(walk: Walk, i: int) -> str:
    return point(walk.nu[i], walk.chi[i])


def stand_in(now: Scenario) -> str:
    if now.conjugate_like is now.prior.belief:
        return ""
    return (
        f"“{now.prior.name}” is not a proper conjugate prior, so this page uses"
        f" {now.conjugate_like!r} in its place."
    )


ui.question("Why is the update always an addition?")


@ui.live
def main_chart(now: Scenario) -> None:
    belief, running = now.conjugate_like, now.data.running
    walk, series = Walk.of(belief, running, j), Series.of(belief, running, j)
    names = f"({walk.nu_name}, {walk.chi_name})"
    added = point(running.weight[-1], walk.chi[-1] - walk.chi[0])
    sentence = (
        f"The prior is the point {names} = {pair(walk, 0)}. There are no data to move it."
        if now.data.empty
        else f"The prior is the point {names} = {pair(walk, 0)}. The data add their size and"
        f" their summed statistic, {added}, so the posterior is {pair(walk, -1)}."
    )
    left, right = st.columns(2)
    with left:
        figure = ui.new_figure("The update as a walk", 360)
        charts.draw_walk(figure, walk, model.units, sequential.PLAYER)
        ui.show(figure, sentence, spoken_only=True)
    with right:
        figure = ui.new_figure("The belief at each point of the walk", 360)
        final = belief.absorb(now.data.summary).marginal(j)
        axis = sequential.parameter_range(series, final, now.data, j, now.typical)
        sequential.draw_steps(figure, series, axis, now.data, j)
        ending = interval_text(final)
        ui.show(figure, f"The belief ends with 95% interval {ending}.", spoken_only=True)
    ui.say(sentences(stand_in(now), sentence))


walk = Walk.of(prior, data.running, j)
ui.player(
    sequential.PLAYER,
    [
        f"{event}: ({walk.nu_name}, {walk.chi_name}) = {pair(walk, i)}."
        for i, event in enumerate(["Before any data", *step_texts(data)])
    ],
)
ui.note(
    form.scale,
    data.order_note,
    len(data.steps) <= data.running.count[-1] and "A long series is shown at a spread of steps.",
)


def listed(parts: list[Any]) -> str:
    comma = r",\ \allowbreak " if np.size(parts[-1]) > 1 else r",\ "
    inner = comma.join(map(latex, parts))
    return rf"\big({inner}\big)" if len(parts) > 1 else inner


def exponential(log_value: float) -> str:
    return latex(np.exp(log_value)) if abs(log_value) < 300 else rf"\exp({latex(log_value)})"


@ui.folded("form", "This model as an exponential family")
def pieces() -> None:
    theta, s = scenario.typical, data.running[-1]
    two = len(form.nu.value(prior.h)) > 1
    st.markdown("The sampling law and its conjugate prior share one shape:")
    power = r"g_1(\eta)^{\nu_1} g_2(\eta)^{\nu_2}" if two else r"g(\eta)^{\nu}"
    own = r"[g_1(\eta)\,g_2(\eta)]^n" if two else r"g(\eta)^n"
    ui.formulas(
        rf"p(y \mid \eta) = h(y)\,{own}\,e^{{\eta \cdot T(y)}}",
        rf"p(\eta \mid \chi, \nu) = f(\chi, \nu)\,{power}\,e^{{\eta \cdot \chi}}",
    )
    size = f"its {model.units}" if model.size_keyword else "always 1"
    ui.say(
        f"Here y is one row of data, and n is its size: {size}. Multiply the two lines, and the"
        f" exponents add: χ gains T(y), and {'each count' if two else 'ν'} gains n."
    )
    at = ", ".join(
        f"{f.symbol} = {number(x)}" for f, x in zip(model.point_fields, theta, strict=True)
    )
    ui.note(f"The sampling law's pieces, at {at} and over all of the data:")
    g = r",\ ".join(map(exponential, form.g.value(theta)))
    total, product = listed(form.statistic.value(s)), exponential(form.h.value(s))
    ui.formulas(
        rf"\eta = {form.eta.latex} = {listed(form.eta.value(theta))}",
        rf"g(\eta) = {form.g.latex} = {f'({g})' if two else g}",
        rf"T(y) = {form.statistic.latex},\quad\allowbreak {{\textstyle\sum}} T = {total}",
        rf"h(y) = {form.h.latex},\quad\allowbreak {{\textstyle\prod}} h = {product}",
    )
    ui.note("The belief's pieces, from prior to posterior:")
    for symbol, term in (r"\chi", form.chi), (r"\nu", form.nu), (r"f(\chi, \nu)", form.f):
        before, after = (
            (exponential if term is form.f else listed)(term.value(belief.h))
            for belief in (prior, posterior)
        )
        ui.formulas(rf"{symbol} = {term.latex} = {before} \;\to\; {after}")
    ui.note(form.scale)


@ui.folded("ratio", "Every prediction is a ratio of normalisers")
def ratios() -> None:
    st.markdown("Integrate η out. What is left under the integral is the next belief's kernel, so:")
    ui.formulas(r"p(y) = h(y)\,\frac{f(\chi, \nu)}{f(\chi + T(y),\ \nu + n)}")
    if data.empty:
        row = model.rows(model.simulate(scenario.typical, 1)).pooled()
        source = "There are no data, so y is one simulated row"
    else:
        choice = ui.Slider(
            "row", "Take y to be like row", 1, "Which row of the data to predict.",
            Domain(1, max(len(data.rows), 2), whole=True),
        )  # fmt: skip
        i = int(choice.show()) if len(data.rows) > 1 else 1
        row, source = data.rows[i - 1 : i].pooled(), f"Here y has the values of row {exact(i)}"
    ui.note(f"{source}:")
    statistic = listed(form.statistic.value(row))
    ui.formulas(rf"T(y) = {statistic},\quad\allowbreak n = {latex(row.weight)}")
    found = {
        "Prior predictive of y": Ratio.of(prior, row),
        "Posterior predictive of y": Ratio.of(posterior, row),
        "Evidence: all rows at once": Ratio.of(prior, data.running[-1]),
    }
    ui.table(
        ["", "h", "f before", "f after", "Ratio", "Closed form"],
        (
            [
                name,
                *map(from_log, (r.log_h, r.log_f_before, r.log_f_after)),
                from_log(r.log_value) if r.agrees else "lost to rounding",
                from_log(r.closed_form),
            ]
            for name, r in found.items()
        ),
    )
    ui.say(
        "The posterior predictive is the same ratio, started from the updated χ and ν. Predict"
        " every row in turn and multiply: each f cancels the next, and the evidence remains."
    )
    ui.note(
        f"The closed form for one observation is the {model.formulas.predictive} law.",
        not np.isclose(data.summary.log_h, data.running.log_h[-1])
        and "This is the evidence of the rows in order. That of their total is larger by a factor"
        f" of {from_log(data.summary.log_h - data.running.log_h[-1])}, as many orders give it.",
        not prior.forecast(1, k).counts and "These are densities, so they can exceed 1.",
        not all(r.agrees for r in found.values())
        and "Normalisers this extreme leave a computer too few digits for their ratio.",
    )


def opening(running: Summary) -> str:
    """The first few rows' values."""
    values = np.diff(running.total[:9, k])
    spread = float(np.ptp(values)) or None
    return ", ".join(number(x, spread) for x in values) + ", …" * (len(running) > 9)


@ui.folded("sufficiency", "Sufficiency: different data, same T, same posterior")
def sufficiency() -> None:
    names = ["These data", "Made-up A", "Made-up B"]
    sets = dict(zip(names, [data.running, *lookalikes(data, 2)], strict=True))
    walks = {name: Walk.of(prior, running, j) for name, running in sets.items()}
    laws = {name: prior.absorb(running[-1]).marginal(j) for name, running in sets.items()}
    left, right = st.columns([11, 9])
    with left:
        figure = ui.new_figure("Three data sets' walks", 320)
        charts.draw_routes(figure, walks, model.units)
        ui.show(figure, f"All three walks end at {pair(walk, -1)}.")
    with right:
        figure = ui.new_figure("Their posteriors", 320)
        figure.set_x(parameter_axis(model, j, scenario.typical, list(laws.values())))
        looks = (look.thick(width) for look, width in zip(LOOKS, (8, 5, 2.5), strict=False))
        curves = zip(laws.items(), looks, strict=True)
        draw_laws(figure, [Curve(name, look, law, labelled=False) for (name, law), look in curves])
        ui.show(figure, "So the three posteriors are one curve.")
    ui.table(
        ["Data", f"First rows: {model.outcomes[k].name}", "Ends at", "95% interval"],
        ([n, opening(sets[n]), pair(walks[n], -1), interval_text(laws[n])] for n in names),
    )
    ui.note(
        "The made-up rows are random, but built to have the same size and the same sum of T.",
        "Whatever else differs, the model can't see. That holds under any prior.",
    )


@ui.folded("compounding", "Compounding: sampling laws average into the predictive")
def compounding() -> None:
    source = ui.Choice(
        "source", "Draw from the", "prior", "The belief that parameters are drawn from.",
        ["prior", "posterior"],
    )  # fmt: skip
    horizon = ui.Slider(
        "horizon", f"Horizon m, {model.units}", 10 if prior.forecast(1, k).counts else 1,
        "How much data each sampling law describes.", Domain(1, 100, whole=True),
    )  # fmt: skip
    ui.row(source, horizon)
    belief, m = prior if source.value == "prior" else posterior, horizon.value
    law = belief.forecast(m, k)
    figure = ui.new_figure("Sampling laws and their average", 340)
    axis = figure.set_x(outcome_axis(model.outcomes[k].describe(units_text(model, m)), [law]))
    parts = Compounding.of(belief, m, k, charts.places(law, axis))
    charts.draw_compounding(figure, parts, law.counts)
    ui.show(
        figure,
        f"Each of {DRAWS} simulated draws from the {source.value} gives one sampling law. Their"
        f" average tends to the {source.value} predictive ({getattr(law, 'name', 'exact')})."
        f" {form.compound}",
    )
    ui.player(
        charts.COMPOUNDING,
        [
            f"After {n} of {DRAWS} draws, the largest gap from exact is {number(gap, digits=2)}."
            for n, gap in zip(parts.draws, parts.gaps, strict=True)
        ],
        from_start=True,
    )


ui.try_this(
    "Drag a prior's slider. The start of the walk moves. Does its shape?",
    "Step through the coin's walk. Which way does a failure go, and what is the slope overall?",
    "Open Newcomb's light times and look at the variance. Where do the outliers show?",
    "In *Compounding*, draw from the posterior. Why are the sampling laws now so alike?",
)
