"""In an exponential family, updating is addition."""

from typing import Any

import numpy as np
import streamlit as st

from bayesviz import ui
from bayesviz.analysis.equations import latex
from bayesviz.analysis.exponential_family import (
    DRAWS,
    Compounding,
    Ratio,
    Walk,
    form_of,
    lookalikes,
)
from bayesviz.analysis.replay import Playback
from bayesviz.charts import LIKELIHOOD, LOOKS, POSTERIOR, PRIOR
from bayesviz.charts import exponential_family as charts
from bayesviz.charts.curves import Curve
from bayesviz.charts.extents import outcome_axis
from bayesviz.charts.frames import Frames, Words, each
from bayesviz.charts.replay import news_words
from bayesviz.scenario import Scenario
from bayesviz.stats.core.quantity import Domain
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.numerics import Numbers
from bayesviz.text.notation import belief_text
from bayesviz.text.numbers import bracketed, exact, from_log, interval_text, number, sentences

scenario = ui.begin()
model, data, j, words = scenario.model, scenario.data, scenario.j, scenario.words
prior = scenario.conjugate_like
posterior = prior.absorb(data.summary)
k = model.outcomes[model.outcome_for(j)].coordinate


def point(nu: Numbers, chi: Numbers) -> Words:
    return each(lambda x, y: bracketed(number(x, 10, 4), number(y, 10, 4), "()"), nu, chi)


def stand_in(now: Scenario) -> str:
    if now.conjugate_like is now.prior.belief:
        return ""
    return (
        f"“{now.prior.name}” is not a proper conjugate prior, so this page uses"
        f" {belief_text(now.conjugate_like)} in its place."
    )


ui.question("Why is the update always an addition?")
form = form_of(model)
ui.look_for(
    f"A belief is a point: ν counts {words.trial.many}, and χ totals a statistic T. Press Play. "
    "Each row moves it across by its size, and up by its T."
)


@ui.live
def main_chart(now: Scenario) -> ui.Scene:
    playback = Playback.whole(now.conjugate_like, now.data, j)
    running = playback.replay.running
    walk = Walk.of(now.conjugate_like, running, j)
    route = ui.picture("The update as a walk", 320)
    belief = ui.picture("The belief at each point of the walk", 320)
    charts.draw_walk(route, walk, words.trial.many)
    charts.draw_belief_steps(belief, now, playback)
    belief.description = f"The belief ends with 95% interval {interval_text(playback.final)}."
    names, start = f"({walk.nu_name}, {walk.chi_name})", point(walk.nu[0], walk.chi[0])
    added, reached = point(running.weight, walk.chi - walk.chi[0]), point(walk.nu, walk.chi)
    told = "The prior is the point {} = {}. The data add {}, so the posterior is {}."
    route.description = each(told.format, names, start, added, reached)
    small_print = sentences(
        now.data.order_note,
        len(running) <= running.count[-1] and "A long series is shown at a spread of steps.",
    )
    news = each(lambda saw: saw or "Before any data", news_words(now, playback))
    return [
        ui.Number(f"Prior {names}", start, PRIOR.color),
        ui.Number("+ the data's size and T", added, LIKELIHOOD.color),
        ui.Number("= posterior", reached, POSTERIOR.color),
        ui.Beside([[route], [belief]]),
        ui.Player(news),
        ui.Sentence(sentences(stand_in(now), now.data.empty and "There are no data to move it.")),
        ui.Note(small_print),
    ]


def listed(parts: list[Any]) -> str:
    comma = r",\ \allowbreak " if np.size(parts[-1]) > 1 else r",\ "
    inner = comma.join(map(latex, parts))
    return rf"\big({inner}\big)" if len(parts) > 1 else inner


def exponential(log_value: float) -> str:
    return latex(np.exp(log_value)) if abs(log_value) < 300 else rf"\exp({latex(log_value)})"


@ui.folded("form", "This model as an exponential family")
def pieces() -> None:
    theta, s = scenario.typical, data.running[-1]
    two = len(form.nu.value(prior.distribution)) > 1
    st.markdown("The sampling law and its conjugate prior share one shape:")
    power = r"g_1(\eta)^{\nu_1} g_2(\eta)^{\nu_2}" if two else r"g(\eta)^{\nu}"
    own = r"[g_1(\eta)\,g_2(\eta)]^n" if two else r"g(\eta)^n"
    ui.formulas(
        rf"p(y \mid \eta) = h(y)\,{own}\,e^{{\eta \cdot T(y)}}",
        rf"p(\eta \mid \chi, \nu) = f(\chi, \nu)\,{power}\,e^{{\eta \cdot \chi}}",
    )
    size = f"its {words.trial.many}" if model.kind.size_keyword else "always 1"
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
            (exponential if term is form.f else listed)(term.value(belief.distribution))
            for belief in (prior, posterior)
        )
        ui.formulas(rf"{symbol} = {term.latex} = {before} \;\to\; {after}")
    ui.note(form.scale)


def ratio_table(now: Scenario, place: int) -> ui.Scene:
    before, rows = now.conjugate_like, now.data.rows
    if now.data.empty:
        row = model.rows(model.simulate(now.typical, 1)).pooled()
        source = "There are no data, so y is one simulated row"
    else:
        place = min(place, len(rows))
        row, source = rows[place - 1 : place].pooled(), f"Here y is like row {exact(place)}"
    statistic = np.hstack([np.ravel(part) for part in form.statistic.value(row)])
    values = ", ".join(number(x, digits=4).replace(",", "") for x in statistic)
    found = {
        "Prior predictive of y": Ratio.of(before, row),
        "Posterior predictive of y": Ratio.of(before.absorb(now.data.summary), row),
        "Evidence: all rows at once": Ratio.of(before, now.data.running[-1]),
    }
    lines = [
        [
            name,
            *map(from_log, (r.log_h, r.log_f_before, r.log_f_after)),
            from_log(r.log_value) if r.agrees else "lost to rounding",
            from_log(r.closed_form),
        ]
        for name, r in found.items()
    ]
    lost = not all(r.agrees for r in found.values())
    return [
        ui.Sentence(
            f"{source}. Its size is n = {number(float(row.weight))}, and its T(y) is {values}."
        ),
        ui.Table(["", "h", "f before", "f after", "Ratio", "Closed form"], lines),
        ui.Note("Normalisers this extreme leave a computer too few digits for their ratio." * lost),
    ]


@ui.folded("ratio", "Every prediction is a ratio of normalisers")
def ratios() -> None:
    st.markdown("Integrate η out. What is left under the integral is the next belief's kernel, so:")
    ui.formulas(r"p(y) = h(y)\,\frac{f(\chi, \nu)}{f(\chi + T(y),\ \nu + n)}")
    choice = ui.Slider(
        "row", "Take y to be like row", 1, "Which row of the data to predict.",
        Domain(1, max(len(data.rows), 2), whole=True),
    )  # fmt: skip
    if len(data.rows) > 1:
        choice.show()
    ui.live(lambda now: ratio_table(now, int(choice.value)))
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
    ends = {name: point(walk.nu[-1], walk.chi[-1]) for name, walk in walks.items()}
    routes, beliefs = ui.picture("Three data sets' walks", 320), ui.picture("Their posteriors", 320)
    charts.draw_routes(routes, walks, words.trial.many)
    looks = (look.thick(width) for look, width in zip(LOOKS, (8, 5, 2.5), strict=False))
    curves = [Curve(name, look, laws[name]) for name, look in zip(names, looks, strict=True)]
    charts.draw_beliefs(beliefs, scenario, curves)
    routes.description = f"All three walks end at {ends[names[0]]}."
    beliefs.description = "So the three posteriors are one curve."
    ui.still(
        ui.Beside([[p, ui.Sentence(p.description)] for p in (routes, beliefs)], (11, 9)),
        ui.Table(
            [
                "Data",
                f"First rows: {words.tell(model.outcomes[k].name)}",
                "Ends at",
                "95% interval",
            ],
            [[name, opening(sets[name]), ends[name], interval_text(laws[name])] for name in names],
        ),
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
        "horizon", f"Horizon m, {words.trial.many}", 10 if prior.forecast(1, k).counts else 1,
        "How much data each sampling law describes.", Domain(1, 100, whole=True),
    )  # fmt: skip
    ui.row(source, horizon)

    @ui.live
    def averaging(now: Scenario) -> ui.Scene:
        belief, m = now.conjugate_like, horizon.value
        belief = belief if source.value == "prior" else belief.absorb(now.data.summary)
        law, picture = belief.forecast(m, k), ui.picture("Sampling laws and their average")
        axis = picture.set_axis("x", outcome_axis(words.outcome_axis(m, k), [law]))
        parts = Compounding.of(belief, m, k, charts.places(law, axis))
        charts.draw_compounding(picture, parts, law.counts)
        picture.description = (
            f"Each of {DRAWS} simulated draws from the {source.value} gives one sampling law. Their"
            f" average tends to the {source.value} predictive ({getattr(law, 'name', 'exact')})."
            f" {form.compound}"
        )
        captions = Frames(
            f"After {n} of {DRAWS} draws, the largest gap from exact is {number(gap, digits=2)}."
            for n, gap in zip(parts.draws, parts.gaps, strict=True)
        )
        return [picture, ui.Player(captions, from_start=True), ui.Sentence(picture.description)]


ui.try_this(
    "Drag a prior's slider. The start of the walk moves. Does its shape?",
    "Step through the coin's walk. Which way does a failure go, and what is the slope overall?",
    "Open Newcomb's light times and look at the variance. Where do the outliers show?",
    "In *Compounding*, draw from the posterior. Why are the sampling laws now so alike?",
)
