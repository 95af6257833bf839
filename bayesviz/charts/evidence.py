"""Pictures of evidence."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np
from numpy.typing import ArrayLike

from bayesviz.analysis import NoAnswerError
from bayesviz.analysis.evidence import NO_EVIDENCE, not_stated, telling_outcome
from bayesviz.analysis.prediction import alongside
from bayesviz.charts import encodings as enc
from bayesviz.charts.axis import Axis
from bayesviz.charts.curves import Curve, distribution_layers, draw_distributions
from bayesviz.charts.extents import axis_over, parameter_axis
from bayesviz.charts.frames import each, one_row
from bayesviz.charts.naming import Label, add_labels
from bayesviz.charts.outlines import count_stride, density_outline, mass_outline
from bayesviz.charts.picture import Picture, design
from bayesviz.charts.style import LOOKS, MARK, MUTED, POSTERIOR, PRIOR, TRUTH
from bayesviz.scenario import NamedPrior, Scenario
from bayesviz.stats.dataset import LONG_SERIES
from bayesviz.stats.distributions import Atoms, Marginal
from bayesviz.stats.numerics import Array, Numbers, quiet, stack
from bayesviz.text.numbers import exact, from_log, number, percent
from bayesviz.text.story import Words

# The share of its row that a prediction may fill. Its name goes above.
ROW_FILL = 0.7


def contenders(scenario: Scenario) -> list[NamedPrior]:
    """The priors that somebody stated and that have an evidence, and so a row."""
    if scenario.data.empty:
        raise NoAnswerError("With no data, every proper prior has evidence 1. Add some data.")
    if fit := [prior for prior in scenario.priors if not why_left_out(prior)]:
        return fit
    raise NoAnswerError(why_left_out(scenario.prior))


def why_left_out(prior: NamedPrior) -> str:
    """Why this prior can't be judged by how well it predicted the data, if it can't."""
    if not prior.stated:
        return not_stated(prior.name)
    return "" if np.all(prior.belief.proper) else f"“{prior.name}” is improper. {NO_EVIDENCE}"


@design
def _rows_design() -> Any:
    x, left, y = enc.x("value"), enc.x("left"), enc.y("top", hidden=True)
    for across in x, left:
        # Room for the bars at either end.
        across["scale"]["padding"] = alt.ExprRef("width / 24")

    def in_rows(table: str, field: str) -> alt.Chart:
        """All rows share one scale of height, so that they can be compared."""
        share = f"min(datum.{field} / height_domain[1], 1)"
        return enc.table(table).transform_calculate(top=f"datum.row + {ROW_FILL} * {share}")

    def bars(table: str) -> alt.Chart:
        readout = enc.readout("series", count="count", probability="probability")
        ends = {"left": "datum.count / size - half_bar", "right": "datum.count / size + half_bar"}
        marks = in_rows(table, "probability").transform_calculate(**ends).mark_rect(clip=True)
        return marks.encode(
            left, y, enc.color(), enc.opacity(), x2="right:Q", y2="row:Q", tooltip=readout
        )

    readout = enc.readout("series", value="{x_title}", density="density")
    curves = in_rows("curves", "density")
    floors = enc.table("floor guides").mark_rule()
    observed = enc.table("observed guides").mark_rule(clip=True)
    return alt.layer(
        floors.encode(y, **enc.stroke()),
        observed.encode(x, **enc.stroke()),
        curves.mark_area(clip=True, order=False, opacity=0.15).encode(
            x, y.stack(None), enc.color(), y2="row:Q", detail="series:N"
        ),
        curves.mark_line(clip=True, order=False).encode(
            x, y, detail="series:N", **enc.stroke(), tooltip=readout
        ),
        bars("bars"),
        bars("observed bars"),
        in_rows("observed heights", "density")
        .mark_rule(clip=True, strokeWidth=5)
        .encode(x, y, enc.color(), y2="row:Q", tooltip=readout),
        enc.texts("labels", x, y),
    )


def _average_title(words: Words, k: int, counts: bool) -> str:
    outcome, outcomes = words.model.outcomes[k], words.model.outcomes
    if counts:
        return f"{words.counted.many if words.counted else outcome.name} per {words.trial.one}"
    if not outcome.unit_power:
        return f"{outcome.phrase} the data"
    what = outcomes[outcome.coordinate].name if words.model.names_are else words.values_axis
    return f"mean {what}" if outcome.is_total else f"mean squared deviation of {what}"


def _rows_axis(
    title: str, distributions: Sequence[Marginal], observed: Numbers, per: Numbers
) -> Axis:
    """What was observed and all of the narrowest predictive, with what fits of the others."""
    lows, highs = (
        stack(*ends, observed)[:-1]
        for ends in zip(*(distribution.bulk() for distribution in distributions), strict=True)
    )
    narrowest = np.argmin(highs - lows, axis=0)[None]
    low, high = (np.take_along_axis(ends, narrowest, axis=0)[0] for ends in (lows, highs))
    low, high = np.minimum(low, observed), np.maximum(high, observed)
    reach = 1.5 * (high - low)
    low, high = (
        np.maximum(lows.min(axis=0), low - reach),
        np.minimum(highs.max(axis=0), high + reach),
    )
    ends = np.minimum(low, observed) / per, np.maximum(high, observed) / per
    first, last = distributions[0].support
    return axis_over(title, ends, (first / per, last / per))


def _row_name(name: str, log_height: float, counts: bool) -> str:
    gave = percent(np.exp(log_height), certain=log_height in (0, -np.inf))
    return f"{name} gave it {gave}" if counts else f"{name}: density {from_log(log_height)}"


def _observed_text(total: float, size: float, counts: bool, spread: float) -> str:
    seen = f"{exact(total)} in {exact(size)}" if counts else number(total / size, spread / 10)
    return f"observed: {seen}"


@quiet
def draw_prior_rows(picture: Picture, scenario: Scenario, priors: Sequence[NamedPrior]) -> None:
    """A row for what each prior expected of a data set this size, with the real outcome lit.

    Outcomes are per unit of data, so that the axis outlasts a change in their number.
    """
    model, s = scenario.model, scenario.data.summary
    k, per = telling_outcome(model, s, scenario.j), s.weight
    distributions, observed = (
        [alongside(p.belief, s).forecast(per, k) for p in priors],
        model.observed(s, k),
    )
    counts = distributions[0].counts
    picture.design = _rows_design()
    title = _average_title(scenario.words, k, counts)
    x = picture.set_axis("x", _rows_axis(title, distributions, observed, per))
    picture.set_axis("y", Axis("", 0, len(priors), ticks=()))
    own, stretch = x.over(x.low * per, x.high * per), 1 if counts else per
    lines = [
        (mass_outline if counts else density_outline)(distribution, own)
        for distribution in distributions
    ]
    logs = stack(
        *(
            (distribution.logpmf if counts else distribution.logpdf)(observed)
            for distribution in distributions
        ),
        per,
    )[:-1]
    logs, tops = logs + np.log(stretch), stack(*(line.top * stretch for line in lines), per)[:-1]
    # A needle is cut off, where it would flatten both a broader distribution and what was observed.
    enough = 6 * np.maximum(tops.min(axis=0), np.exp(logs).max(axis=0))
    tallest = np.where(tops <= enough, tops, 0).max(axis=0)
    tallest = np.maximum(tallest, np.minimum(tops.max(axis=0), enough / 2))
    wanted = Axis("height", 0, np.clip(tallest, 1e-280, 1e300), within=(0, np.inf))
    ceiling = picture.set_axis("height", wanted).high
    half = np.minimum(0.43 * count_stride(own) / per, (x.high - x.low) / 24)
    at = observed / per
    picture.params |= {"size": each(float, per), "half_bar": each(float, half)}
    picture.add("observed guides", TRUTH.faded(0.5), value=one_row(at))
    for place, (prior, line) in enumerate(zip(priors, lines, strict=True)):
        style, row, height = LOOKS[prior.look], len(priors) - 1 - place, np.exp(logs[place])
        lit: dict[str, Any] = {"series": f"{prior.name}: observed", "row": row}
        picture.series[prior.name] = style.color
        picture.add("floor guides", MUTED, top=row)
        points, heights = (v.reshape(len(v), -1) for v in (line.x, line.y))
        if counts:
            # A browser is spared the bars that are too low to see.
            count = np.where(heights > 0.004 * ceiling, points, np.nan)
            bars: dict[str, Any] = {"count": count, "probability": heights}
            picture.add("bars", style.faded(0.4), series=prior.name, row=row, **bars)
            bar = {"count": one_row(observed), "probability": one_row(height)}
            picture.add("observed bars", style, **lit, **bar)
        else:
            curve: dict[str, Any] = {"value": points / per, "density": heights * per}
            picture.add("curves", style.thick(2), series=prior.name, row=row, **curve)
            picture.add(
                "observed heights", style, value=one_row(at), density=one_row(height), **lit
            )
        name = each(_row_name, prior.name, logs[place], counts)
        cut = each(lambda tall: "(peak cut off)" * bool(tall), tops[place] > 1.001 * ceiling)
        # On the side that the observed line leaves free, just above what the row has there.
        on_left = x.place(at) > 0.5
        beneath = abs(x.place(points / per) - ~on_left) < 0.42
        clear = np.max(np.where(beneath, heights * stretch, 0), axis=0).squeeze()
        for text, lift in (name, 9), (cut, 25):
            picture.add(
                "labels",
                color=style.color,
                text=text,
                value=one_row(x.at(np.where(on_left, 0.0, 1.0))),
                align=one_row(np.where(on_left, "left", "right")[()]),
                top=one_row(row + ROW_FILL * np.minimum(clear / ceiling, 1)),
                lift=lift,
            )
    seen = each(_observed_text, observed, per, counts, x.high - x.low)
    seen = each(
        lambda text, gaps: text + " (not every possible count has a bar)" * bool(gaps),
        seen,
        counts & (count_stride(own) > 1),
    )
    middle = x.at(np.clip(x.place(at), 0.2, 0.8))
    picture.add("labels", text=seen, value=one_row(middle), top=len(priors), lift=9)


def factor_axis(title: str, *logs: ArrayLike) -> Axis:
    """An axis in natural logs, labelled with the factors, which may be beyond the floats."""
    decades = Axis.covering(
        title, np.concatenate([np.ravel(part) for part in logs]) / np.log(10), [-1, 1], whole=True
    )
    beyond = max(-decades.low, decades.high) >= 250
    ticks = tuple(
        (power * np.log(10), f"10^{text}" if beyond and power else from_log(power * np.log(10)))
        for power, text in decades.marks()
    )
    return Axis(title, decades.low * np.log(10), decades.high * np.log(10), ticks=ticks)


@design
def _factor_design(across: str, log: bool) -> Any:
    x, y = enc.x(across, log=log), enc.y("log_factor", named=True)
    readout = enc.readout("series", **{across: "{x_title}"}, factor="Bayes factor")
    lines = enc.lines("factors", x, y).transform_calculate(factor="exp(datum.log_factor)")
    return alt.layer(
        enc.table("guides").mark_rule(clip=True).encode(y, **enc.stroke()),
        lines.encode(tooltip=readout),
        enc.texts("labels", x, y),
    )


def draw_accumulation(
    picture: Picture,
    n: Array,
    rivals: dict[NamedPrior, Array],
    against: NamedPrior,
    threshold: float,
) -> None:
    """Each rival's running log Bayes factor against one prior."""
    log, bound = bool(n[-1] > LONG_SERIES), np.log(threshold)
    picture.design, picture.frames = _factor_design("observations", log), len(n)
    x = picture.set_axis(
        "x", Axis("observations so far", float(log), max(n[-1], 1), log=log, whole=True)
    )
    title = f"Bayes factor: evidence ÷ that of “{against.name}”"
    y = picture.set_axis("y", factor_axis(title, *rivals.values(), [-bound, bound]))
    picture.add("guides", LOOKS[against.look].thick(1.5), log_factor=0)
    picture.add("guides", TRUTH, log_factor=[-bound, bound])
    seen, labels = np.maximum(n, 0.999 * log), []
    lines = [(seen, level + 0 * seen) for level in (-bound, 0, bound)]
    for prior, logs in rivals.items():
        style, shown = LOOKS[prior.look], np.maximum(logs, y.at(-1))
        picture.add(
            "factors",
            style,
            since=np.arange(len(n)),
            series=prior.name,
            observations=seen,
            log_factor=np.where(np.isfinite(logs), logs, shown),
        )
        labels.append(Label(prior.name, np.maximum(n, x.low), shown, style))
        lines.append((seen, shown))
    name = f"thresholds: {exact(threshold)} and 1/{exact(threshold)}"
    labels += [
        Label(name, x.low, bound, MARK),
        Label(against.name, x.at(0.5), 0, LOOKS[against.look]),
    ]
    add_labels(picture, labels, lines, fields=("observations", "log_factor"))


def draw_factor_by_width(picture: Picture, strengths: Array, logs: Array) -> None:
    picture.design = _factor_design("strength", True)
    picture.set_axis(
        "x",
        Axis.covering("← wider prior · prior sample size · narrower prior →", strengths, log=True),
    )
    reached = np.maximum(logs, min(-25, logs.max() - 10))
    picture.set_axis("y", factor_axis("Bayes factor for the null", reached))
    picture.add("guides", MUTED.thick(1.5), log_factor=0)
    picture.add("factors", POSTERIOR, series="For the null", strength=strengths, log_factor=logs)


@design
def _two_dots_design() -> Any:
    dots = enc.points("null", enc.x("value"), enc.y("height"))
    readout = enc.readout("series", value="{x_title}", height="density")
    return alt.layer(*distribution_layers(), dots.encode(tooltip=readout))


def draw_two_dots(picture: Picture, scenario: Scenario, null: float) -> None:
    """The Savage-Dickey ratio: the posterior's height at the null over the prior's."""
    j, picture.design = scenario.j, _two_dots_design()
    before, after = scenario.prior.belief.marginal(j), scenario.posterior.marginal(j)
    focus, title = [after, Atoms.at(null)], scenario.words.axis(j)
    picture.set_axis(
        "x", parameter_axis(scenario.model, j, scenario.typical, focus, [before], title)
    )
    curves = [Curve("Prior", PRIOR, before), Curve("Posterior", POSTERIOR, after, filled=True)]
    draw_distributions(picture, curves, mark=(null, "null"))
    for curve, distribution in zip(curves, (before, after), strict=True):
        name = f"{curve.name} at the null"
        picture.add(
            "null", curve.style.thick(4), series=name, value=null, height=distribution.pdf(null)
        )
