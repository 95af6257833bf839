"""How much the answer depends on the prior, and for how long."""

from math import inf

from bayesviz import ui
from bayesviz.analysis import NoAnswerError, sensitivity
from bayesviz.analysis.conflict import CONFLICT, UNUSUAL, PriorCheck
from bayesviz.analysis.sensitivity import Agreement, Comparison
from bayesviz.charts import data_strip
from bayesviz.charts import sensitivity as charts
from bayesviz.charts.evidence import draw_prior_rows
from bayesviz.charts.frames import each, quantile_words
from bayesviz.charts.style import LOOKS
from bayesviz.scenario import Scenario
from bayesviz.stats.core.quantity import LEVELS, MOST_OBSERVATIONS, POSITIVE, decades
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

scenario = ui.begin()
j, words, symbol = scenario.j, scenario.words, scenario.parameter.symbol
unit = f" {words.unit_of(j)}".rstrip()

level = ui.Slider(
    "level",
    "Interval level",
    0.95,
    "The probability that each equal-tailed interval holds.",
    LEVELS,
    (0.5, 0.99),
)

ui.question("Would another prior change the answer?")
ui.look_for(
    f"Each colour is a prior that sees the same {words.trial.many}. Do their posteriors lie "
    "together? If not, the prior still matters."
)


def compared(now: Scenario) -> Comparison:
    priors = charts.timely(now).shown
    return Comparison([now.posterior_of(prior).marginal(j) for prior in priors])


def verdict(
    now: Scenario, p: float, overlap: bool, lowest: int, highest: int, *medians: str
) -> str:
    start = f"After {words.data(now.data.summary)}, the posterior median of {words.subject(j)}"
    low, high = medians[lowest], medians[highest]
    if len(medians) == 1:
        hint = len(now.priors) == 1 and "Add a prior in the sidebar to compare."
        return sentences(f"{start} is {low}{unit}.", hint)
    agree = "all overlap" if overlap else "don't all overlap"
    reach = f"is {low}{unit} under each" if low == high else f"runs from {low} to {high}{unit}"
    return f"{start} {reach}, and the {exact(100 * p)}% intervals {agree}."


@ui.live(batched=[level])
def main_chart(now: Scenario) -> ui.Scene:
    (priors, left_out, _), rivals = charts.timely(now), compared(now)
    slow = " and ".join(f"“{prior.name}”" for prior in left_out)
    reasons = [*now.answered()[1], slow and f"Showing {slow} as well would take too long."]
    picture = ui.picture(charts.MAIN_TITLE, 340)
    charts.sensitivity_picture(now, level=level.value, picture=picture)
    medians = [
        quantile_words(law, x, rivals.scale)
        for law, x in zip(rivals.laws, rivals.medians, strict=True)
    ]
    numbers = [
        ui.Number(f"{prior.name}: posterior median", median, LOOKS[prior.look].color)
        for prior, median in zip(priors, medians, strict=True)
    ]
    ends = rivals.medians.argmin(axis=0), rivals.medians.argmax(axis=0)
    sentence = each(verdict, now, level.value, rivals.overlap(level.value), *ends, *medians)
    beneath: list[ui.Scene] = [[ui.Sentence(each(sentences, sentence, *reasons))]]
    if not now.data.empty:
        strip = ui.picture("The data", data_strip.HEIGHT)
        data_strip.draw_data(strip, now)
        beneath.append([strip])
    return [*numbers, picture, ui.Beside(beneath, shares=(3, 2))]


@ui.aside
def summary_table() -> None:
    if not scenario.answered()[0]:
        return
    ui.row(level)
    rows, notes = [], []
    for prior in charts.timely(scenario).shown:
        belief, law = prior.belief, scenario.posterior_of(prior).marginal(j)
        before = moment(belief.marginal(j), "mean") if belief.proper else "none: improper"
        notes.append(method(law) and f"“{prior.name}”: {method(law)}")
        rows.append([prior.name, before, moment(law, "mean"), interval_text(law, level.value)])
    ui.table(
        ["Prior", "Prior mean", "Posterior mean", f"{exact(100 * level.value)}% interval"], rows
    )
    ui.note(*notes)


def need_time(now: Scenario) -> None:
    if now.answered()[0] and not charts.timely(now).time_to_spare:
        raise NoAnswerError(sensitivity.TOO_SLOW)


def need_data_and_time(now: Scenario) -> None:
    need_time(now)
    if now.data.empty:
        raise NoAnswerError("This needs some data.")


@ui.folded("map", "A map of every prior mean and strength")
def prior_map() -> None:
    measures = list(sensitivity.MEASURES)
    shown = ui.Choice("map", "Show", measures[0], "What the colours stand for.", measures)
    cut = ui.Slider.like(
        scenario.model.point_field(scenario.typical, j),
        f"tail:{j}",
        f"Tail: {words.name(j)} above",
        scenario.landmark,
        "Where the tail begins.",
    )
    ui.row(shown, *([cut] if shown.value == "Tail probability" else []))

    @ui.live
    def chart(now: Scenario) -> ui.Scene:
        need_time(now)
        like, name = now.conjugate_like, shown.value.lower()
        places = {
            p: at for p in now.priors if (at := sensitivity.mean_and_strength(p.belief, like, j))
        }
        picture = ui.picture("A map of priors", 420)
        cells = like.with_mean(j, *charts.lay_out_map(picture, now, [*places.values()]))
        values = sensitivity.measured(shown.value, cells, now.data.summary, j, cut.value)
        low, high = charts.draw_map(picture, name, values, 12 if name == "log evidence" else None)
        charts.mark_priors(picture, places)
        picture.description = (
            f"Over these conjugate priors, the {name} runs from {number(low, high - low)} to "
            f"{number(high, high - low)}."
        )
        note = sentences(
            "A prior of another kind is marked where a conjugate one has its mean and variance. "
            "One without a mean isn't marked.",
            len(now.model.parameters) > 1
            and f"All else about these priors is as in {belief_text(like)}.",
        )
        return [picture, ui.Sentence(picture.description), ui.Note(note)]


def forecast(needed: tuple[float, float] | None, tolerance: float, rough: bool) -> str:
    within = f"within {exact(tolerance)}{unit}"
    if not needed:
        return f"they still wouldn't agree {within} after {words.size(MOST_OBSERVATIONS)}"
    soonest, surely = needed
    size = f"about {words.size(float(f'{surely:.0e}'))}" if rough else words.size(surely)
    sooner = ", or a little sooner" if soonest < surely and not rough else ""
    return f"they would agree {within} from {size} on{sooner}"


@ui.folded("agreement", "How much data until they agree?")
def agreement() -> None:
    need_data_and_time(scenario)
    start = compared(scenario).tolerance
    tolerance = ui.Slider(
        f"tolerance:{j}",
        "Tolerance",
        start,
        "How close the posterior means must be to count as agreeing.",
        POSITIVE,
        decades(start),
        log=True,
    )
    ui.row(tolerance)

    @ui.live
    def chart(now: Scenario) -> ui.Scene:
        need_data_and_time(now)
        priors = charts.timely(now).shown
        if len(priors) < 2:
            raise NoAnswerError("Add a second prior in the sidebar to compare.")
        found = Agreement.of([prior.belief for prior in priors], now.data.summary, j)
        needed = found.size(tolerance.value)
        picture = ui.picture("Disagreement as the data grow", 320)
        n, gaps = found.until(needed[1] if needed else 1e4)
        charts.draw_disagreement(picture, now, n, gaps, tolerance.value)
        rough = [law for law in compared(now).laws if law.error]
        gap = f"about {number(found.now, digits=1)}" if rough else number(found.now)
        picture.description = (
            f"The gap between the posterior means is now {gap}. If the data kept this pattern, "
            f"{forecast(needed, tolerance.value, bool(rough))}."
        )
        return [
            picture,
            ui.Sentence(picture.description),
            ui.Note(method(rough[0]) if rough else ""),
        ]


def tail_text(check: PriorCheck) -> str:
    predictive, observed = check.predictive, float(check.observed)
    if predictive.at_least(observed) < predictive.cdf(observed):
        return f"{chance(predictive, observed, inf)} (this high or higher)"
    return f"{chance(predictive, -inf, observed)} (this low or lower)"


def p_value_text(check: PriorCheck) -> str:
    p = float(check.p_value)
    return "under 0.1%" if p < 0.001 else f"about {exact(float(f'{100 * p:.2g}'))}%"


def conflict_verdict(name: str, check: PriorCheck) -> str:
    if check.p_value < CONFLICT:
        return f"The data conflict with “{name}”."
    if check.p_value < UNUSUAL:
        return f"The data are unusual under “{name}”."
    return f"This check finds no conflict with “{name}”."


@ui.folded("conflict", "Do the data conflict with a prior?")
def conflict() -> None:
    @ui.live
    def chart(now: Scenario) -> ui.Scene:
        need_data_and_time(now)
        proper = [prior for prior in now.priors if prior.belief.proper]
        if not proper:
            raise NoAnswerError(
                "An improper prior predicts nothing, so nothing can conflict with it."
            )
        found = sensitivity.timely_checks([p.belief for p in proper], now.data.summary, j)
        checks = dict(zip(proper, found, strict=False))
        picture = ui.picture("The data in each prior predictive", 110 + 70 * len(checks))
        draw_prior_rows(picture, now, list(checks))
        picture.description = sentences(
            *(conflict_verdict(prior.name, check) for prior, check in checks.items()),
            len(checks) < len(proper) and "The other priors would take too long to check.",
        )
        rows = [[p.name, p_value_text(check), tail_text(check)] for p, check in checks.items()]
        table = ui.Table(["Prior", "Probability of data this improbable", "Tail probability"], rows)
        note = (
            "“This improbable” counts every outcome that the prior made at most twice as probable "
            f"as the real one. Under {percent(UNUSUAL)} is called unusual, and under "
            f"{percent(CONFLICT)} a conflict. A tail probability alone would miss data that fall "
            "between two peaks."
        )
        return [picture, ui.Sentence(picture.description), table, ui.Note(note)]


VERDICTS: dict[sensitivity.Verdict, str] = {
    "conflict": "The data conflict with this prior: it made data like these very improbable.",
    "strong prior": "The prior has a strong influence on where the posterior lies.",
    "weak data": "The prior narrows the posterior more than the data do: the data are weak.",
    "weak prior": "Raising the prior to a power hardly changes the posterior.",
    "some say": "The prior has some influence on the posterior's centre or width.",
}


@ui.folded("power", "Conflict, or just weak data?")
def power() -> None:
    @ui.live
    def chart(now: Scenario) -> ui.Scene:
        need_data_and_time(now)
        law = now.posterior.marginal(j)
        scaling = sensitivity.power_scaling(now.prior.belief, now.data.summary, j)
        picture = ui.picture("Prior and likelihood raised to a power", 320)
        charts.draw_power_scaling(picture, now, scaling)
        by_prior, by_data = (
            number(scaling.effect(quantiles)[0], digits=2)
            for quantiles in (scaling.prior, scaling.likelihood)
        )
        picture.description = (
            f"Counting “{now.prior.name}” twice instead of half moves the median by {by_prior} "
            f"posterior standard deviations; doing so to the data moves it by {by_data}. "
            f"{VERDICTS[scaling.verdict]}"
        )
        note = sentences(
            "To count one twice is to raise it to the power 2. In a mixture each part is raised, "
            "and the weights stay. Where the posterior has no standard deviation, half of its "
            "band stands in.",
            method(law),
        )
        return [picture, ui.Sentence(picture.description), ui.Note(note)]


ui.try_this(
    "Make one prior confident and wrong. How much data does it take to bring it round?",
    "Turn one prior into a point hypothesis. Does it ever agree with the others?",
    "Turn the confident prior into a mixture with a flat part. What happens when the data "
    "conflict with it?",
)
