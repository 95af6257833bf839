"""Is A better than B? Comparing groups, and pooling them."""

from functools import partial

import numpy as np
import streamlit as st

from bayesviz import ui
from bayesviz.analysis import NoAnswerError, comparison, pooling
from bayesviz.analysis.comparison import CONTRASTS, Overlap, Pair
from bayesviz.charts import group_rows as rows
from bayesviz.charts import groups as charts
from bayesviz.charts.frames import Frames, Words, each, interval_words, quantile_words
from bayesviz.charts.style import LIKELIHOOD, POSTERIOR, PRIOR
from bayesviz.charts.update import interval_name
from bayesviz.scenario import Scenario
from bayesviz.scenario.comparing import (
    chosen_priors,
    group_prior,
    groups_of,
    hierarchy_of,
    pair_of,
    ranking_of,
)
from bayesviz.stats.core.quantity import LEVELS, NOT_NEGATIVE, SHAPE, Domain, decades, rounded
from bayesviz.stats.distributions import Marginal
from bayesviz.stats.models import SEED
from bayesviz.stats.numerics import Numbers
from bayesviz.text.notation import belief_text
from bayesviz.text.numbers import (
    bracketed,
    chance,
    exact,
    from_log,
    number,
    percent,
    sentences,
    short_percent,
    told_apart,
)
from bayesviz.text.story import capital
from bayesviz.ui.widgets.groups import Pick, Tabs, offer_examples, offer_simpler_models

scenario = ui.begin()
model, j, words = scenario.model, scenario.j, scenario.words
subject, names = words.subject(j), scenario.groups.names if scenario.groups else ()
unit = f" {words.unit_of(j)}".rstrip()
# An estimate stands for a whole study, so a prior's worth is counted in typical ones.
units = "typical estimates" if scenario.sd_is_given else words.trial.many
SELECTED = -1

level = ui.Slider(
    "level",
    "Interval level",
    0.95,
    "The probability that each interval holds. It leaves the same on each side.",
    LEVELS,
    (0.5, 0.99),
    color=POSTERIOR.color,
)


def two_picks() -> tuple[Pick, Pick]:
    places = dict(enumerate(told_apart(names, 16)))
    a = Pick("a", "Group A", 0, "The first of the two.", places)
    others = {place: name for place, name in places.items() if place != a.value}
    return a, Pick("b", "Group B", min(others), "The one that it is set against.", others)


def chance_words(law: Marginal, low: Numbers, high: Numbers) -> Words:
    if not np.ndim(law.batch + low):
        return chance(law, float(low), float(high))
    if law.error or len(law.atoms()[0]):
        return each(partial(chance, law), low, high)
    return each(
        lambda p, width: percent(p, approximate=True) if width else "0%",
        law.between(low, high),
        np.subtract(high, low),
    )


def new_observations(pair: Pair, of_parameters: Overlap) -> tuple[list[ui.Number], Words]:
    if scenario.sd_is_given:
        return [], "Estimates don't say how individuals vary, so new ones can't be compared."
    if reason := model.meaningless.get("new observations"):
        return [], reason
    new, (a, b) = pair.new_observations, charts.short_names(pair)
    outcome, ties = words.outcome(1, model.outcome_for(j), more=False), bool(np.any(new.tied))
    above, tied = (each(partial(percent, approximate=True), p) for p in (new.above, new.tied))

    def told(above: str, tied: str, nearer: float) -> str:
        return sentences(
            f"Now compare the {outcome} from each group.",
            f"{a} gives more than {b} with probability {above}.",
            ties and f"They tie with probability {tied}.",
            nearer > 0.05
            and "The order is less certain here, because observations vary more than a parameter.",
        )

    nearer = abs(of_parameters.share - 0.5) - abs(new.share - 0.5)
    numbers = [ui.Number(f"A new {words.trial.one}: {a} higher", above, LIKELIHOOD.color)]
    if ties:
        numbers.append(ui.Number(f"A new {words.trial.one}: a tie", tied, LIKELIHOOD.color))
    return numbers, each(told, above, tied, nearer)


def two_groups() -> None:
    groups, (a, b) = groups_of(scenario), two_picks()
    offered = [way.name for way in comparison.contrasts_for(groups.model, groups.summaries, j)]
    way = ui.Choice(
        "contrast", "Compare by", offered[0], "A − B, A ÷ B, or the same of their odds.", offered
    )
    contrast = CONTRASTS[way.value]
    its_unit = "" if contrast.null else unit
    small = comparison.small_difference(groups.model, groups.for_scale.typical, j)
    margin = (
        ui.Slider(
            "factor",
            "Too small to matter: within a factor of",
            1.1,
            "Your judgement, not the data's. It is the grey band.",
            Domain(1, 1e6),
            (1, 2),
            color=PRIOR.color,
        )
        if contrast.null
        else ui.Slider(
            f"margin:{j}",
            "Too small to matter: within ±",
            small,
            "Your judgement, not the data's. It is the grey band.",
            NOT_NEGATIVE,
            (0, 10 * small),
            color=PRIOR.color,
        )
    )
    choices = {SELECTED: "As selected"} | {p.look: f"“{p.name}”" for p in scenario.priors}
    own_priors = [
        Pick(f"prior:{key}", f"Prior for {key.upper()}", SELECTED, "One of the sidebar's.", choices)
        for key in "ab"
    ]

    def pair_in(now: Scenario) -> Pair:
        return pair_of(now, a.value, b.value, chosen_priors(now, (p.value for p in own_priors)))

    ui.question(f"Is {subject} higher in one group than in the other?")
    ui.look_for(
        "Each group updates the prior on its own. Overlapping curves can mislead, so read the "
        "answer from the curve that compares them."
    )

    @ui.live(batched=[level, margin])
    def compared(now: Scenario) -> ui.Scene:
        pair = pair_in(now)
        law, (first, second) = pair.law(contrast), charts.short_names(pair)
        both, result = ui.picture(charts.POSTERIORS, 250), ui.picture(charts.CONTRAST_TITLE, 250)
        charts.draw_pair(both, now, pair)
        charts.draw_contrast(result, now, pair, contrast, level.value, margin.value)
        # A ratio above 1 doesn't mean that A is above B, if B can be negative.
        gap = pair.law(comparison.DIFFERENCE)
        order, above = Overlap.about(gap), chance_words(gap, np.nextafter(0, 1), np.inf)
        slight = chance_words(law, *contrast.negligible(margin.value))
        interval = interval_words(law, level.value)
        median = quantile_words(law, *pair.median(contrast))
        tie = np.any(order.tied) and chance(gap, 0, 0)
        both.description = f"The posteriors of {subject} in {first} and in {second}."
        result.description = each(
            lambda above, median: sentences(
                f"{capital(subject)} is higher in {first} with probability {above}.",
                tie and f"They are exactly equal with {tie}.",
                f"The {contrast.name.lower()} has the median {median}{its_unit}.",
            ),
            above,
            median,
        )
        interval_label = each(f"{contrast.name}: {{}}".format, interval_name(level.value))
        new_number, new_text = new_observations(pair, order)
        return [
            ui.Beside([[both], [result]]),
            ui.Number(f"{first} above {second}", above, charts.CONTRAST.color),
            ui.Number(interval_label, interval, charts.CONTRAST.color),
            ui.Number("Too small to matter", slight, PRIOR.color),
            *new_number,
            ui.Sentence(each(sentences, result.description, new_text)),
        ]

    ui.row(*[way] * (len(offered) > 1), a, b, *own_priors * (len(scenario.priors) > 1))
    ui.row(margin, level)

    @ui.folded("simulation", "The same answer by simulation")
    def by_simulation() -> None:
        seed = ui.Slider("seed", "Seed", 1, "Each seed gives other draws.", SEED, (0, 100))
        ui.say(
            "Draw a value from each posterior, compare the two, and repeat. The share of draws in "
            "which A is higher settles on the exact chance, and mostly stays in the grey band: "
            "two standard errors. Halving the band takes four times the draws."
        )
        pair = pair_in(scenario)
        run, first = (
            comparison.Simulation.of(pair, contrast, int(seed.value)),
            charts.short_names(pair)[0],
        )
        draws, settling = ui.picture("The draws", 260), ui.picture("The answer settling", 260)
        charts.draw_draws(draws, pair, contrast, run)
        charts.draw_settling(settling, run, f"chance that {first} is higher")
        captions = Frames(
            f"{first} is higher in {exact(wins)} of {exact(size)} draws: "
            f"{percent(wins / size, certain=True)}. "
            f"Exactly: {percent(run.exact, approximate=True)}."
            for wins, size in zip(run.wins, run.sizes, strict=True)
        )
        draws.description, settling.description = "The draws so far, under the exact law.", captions
        ui.still(ui.Player(captions, from_start=True), ui.Beside([[draws], [settling]]))
        seed.show()

    ui.try_this(
        "Widen the grey band until the difference is probably too small to matter. Would you "
        "accept that band?",
        "Give both groups a strong prior. Why does that pull the difference toward nothing?",
        "Multiply the data by ten. Which chance goes to certainty, and which hardly moves?",
    )


def same_or_different() -> None:
    picks = two_picks()
    only_two = ui.Switch("only two", "Only two of the groups", False, "Set the others aside.")
    narrowed = len(names) > 2 and only_two.value
    places = [pick.value for pick in picks] if narrowed else list(range(len(names)))
    before = ui.Slider(
        "before",
        "Probability beforehand that they differ",
        0.5,
        "The Bayes factor doesn't depend on it. The probability afterwards does.",
        Domain(1e-9, 1 - 1e-9),
        (0.01, 0.99),
        color=PRIOR.color,
    )
    shared = "the parameters" if len(model.parameters) > 1 else subject
    ui.question(f"Do the groups share {shared}, or has each its own?")
    ui.look_for(
        "“Same” draws once from the prior for all groups. “Different” draws afresh for each, and "
        "pays for that freedom: heavily, if the prior is far too vague or far from the data."
    )

    @ui.live
    def weighed(now: Scenario) -> ui.Scene:
        prior, data = group_prior(now, now.prior), groups_of(now).summaries[places]
        same, different = map(float, comparison.log_evidences(prior, data))
        if same == different == -np.inf:
            raise NoAnswerError(f"The data are impossible under “{now.prior.name}”.")
        after = float(comparison.chance_different(same, different, before.value))
        winner, loser = ("different", "the same") if different > same else ("the same", "different")
        factor, ranking = from_log(abs(different - same)), ranking_of(now, tuple(places))
        verdict = sentences(
            f"Under “{now.prior.name}”, the data are {factor} times as probable if the groups are "
            f"{winner} as if they are {loser}."
            if np.isfinite(different - same)
            else f"Under “{now.prior.name}”, the data are impossible if the groups are the same.",
            f"That takes the probability that they differ from {percent(before.value)} to "
            f"{percent(after)}.",
        )
        picture = ui.picture(
            "One shared, or one each", min(rows.rows_height(len(places) + 1), 1600)
        )
        labels, apart = [names[place] for place in places], ranking.intervals(level.value)
        together = ranking.shared_interval(level.value)
        ends = np.hstack([together, apart])
        rows.lay_out_rows(picture, now, ["Shared", *labels], ends, np.empty(0))
        rows.add_intervals(
            picture,
            "One shared",
            ["Shared"][: together.shape[1]],
            together,
            "median",
            charts.SECOND,
        )
        rows.add_intervals(picture, "One each", labels, apart, "median", first_row=1)
        picture.description = f"Each {interval_name(level.value)}, shared and apart. {verdict}"
        columns: list[ui.Scene] = [[picture]]
        if swept := comparison.by_strength(prior, data, j):
            strengths, others, own_strength = swept
            curve = ui.picture("The verdict under other strengths", 250)
            chances = comparison.chance_different(
                *comparison.log_evidences(others, data), before.value
            )
            yours = own_strength, after
            charts.draw_verdicts(curve, units, strengths, chances, yours, before.value)
            curve.description = (
                "Priors with the same mean and other strengths give probabilities from "
                f"{short_percent(chances.min())} to {short_percent(chances.max())}."
            )
            columns.append([curve])
            verdict = sentences(verdict, curve.description)
        return [
            ui.Number(
                f"Bayes factor for “{winner.removeprefix('the ')}”", factor, charts.CONTRAST.color
            ),
            ui.Number("Probability that they differ", percent(after), charts.CONTRAST.color),
            ui.Beside(columns),
            ui.Sentence(verdict),
        ]

    ui.row(before, level)
    if len(names) > 2:
        ui.row(only_two, *picks * narrowed)
    ui.try_this(
        "Make the prior very vague. The intervals hardly move, so why does “same” come to win?",
        "Make it very strong. Why can the data then not tell the two apart?",
    )


def all_groups() -> None:
    best = ui.Choice(
        "best",
        "The best is the",
        "Highest",
        "Is more of it better, or less?",
        ["Highest", "Lowest"],
    )
    end = best.value.lower()
    ui.question(f"Which group has the {end} {subject.removeprefix('the ')}?")
    ui.look_for(
        "Each group updates the prior on its own. A group with few data has a wide interval, and "
        "so a real chance of being best."
    )

    def verdict(chances: list[float], interval: str) -> str:
        texts, leader = [*map(short_percent, chances)], int(np.argmax(chances))
        tied = texts.count(texts[leader])
        return sentences(
            f"{names[leader]} is likeliest to be the {end}, with probability {texts[leader]}."
            if tied == 1
            else f"{tied} groups lead, each with probability {texts[leader]}.",
            chances[leader] < 0.499 and tied == 1 and "It is still more likely that another is.",
            f"Each line is a {interval}, and its dot is the median.",
        )

    @ui.live(batched=True)
    def ranked(now: Scenario) -> ui.Scene:
        ranking, interval = ranking_of(now, tuple(range(len(names)))), interval_name(level.value)
        ends, chances = ranking.intervals(level.value), ranking.chances(end == "lowest")
        picture = ui.picture("All groups", rows.rows_height(len(names)))
        rows.lay_out_rows(picture, now, names, ends, np.empty(0))
        if chances is None:
            rows.add_intervals(picture, "Posterior", names, ends, "median")
            picture.description = (
                f"Each line is a {interval}. Under this kind of prior, the chance of being the "
                f"{end} is worked out for at most {comparison.MOST_NUMERICAL} groups."
            )
        else:
            rows.add_intervals(picture, "Posterior", names, ends, "median", chance_best=chances)
            rows.add_column(picture, f"chance {end}", np.vectorize(short_percent)(chances))
            by_stop = Frames(chances.T.tolist()) if chances.ndim > 1 else chances.tolist()
            picture.description = each(verdict, by_stop, interval)
        return [ui.Sentence(picture.description), picture]

    ui.row(level, best)
    ui.try_this(
        "Choose a stronger prior. What happens to the leader's chance?",
        "The leader of many was probably lucky too. Open Partial pooling to allow for that.",
    )


def estimates_from(low: float, high: float) -> str:
    return f"{number(low, high - low)} to {number(high, high - low)}"


def partial_pooling() -> None:
    groups = groups_of(scenario)
    size = float(np.median(groups.summaries.weight[groups.summaries.weight > 0].tolist() or [1]))
    strength = ui.Slider(
        "strength",
        f"The shared prior's worth, in {units}",
        float(np.clip(rounded(size), SHAPE.low, SHAPE.high)),
        "How alike you believe the groups to be. It takes the place of the sidebar's prior here.",
        SHAPE,
        decades(size, 2, 3),
        log=True,
        color=POSTERIOR.color,
    )
    ui.question("How much should the groups borrow from each other?")
    ui.look_for(
        "No pooling trusts each group's own data, and complete pooling treats all as one. Between "
        "them, the groups share a prior centred on the pooled estimate. Drag its worth."
    )
    if len(model.parameters) == 1:
        ui.row(strength, level)

    @ui.live(batched=[strength, level])
    def sliding(now: Scenario) -> ui.Scene:
        own_model, data = groups_of(now).model, groups_of(now).summaries
        pooled = pooling.pooled_estimate(own_model, data)
        own = comparison.estimates(own_model, data, j)
        prior = pooling.shared_prior(own_model, data, strength.value + 0 * level.value)
        laws = comparison.absorb_each(prior, data).marginal()
        ends = np.array([laws.mean(), *laws.interval(level.value)])
        picture = ui.picture("Partial pooling", rows.rows_height(len(names)))
        rows.lay_out_rows(picture, now, names, pooling.unpooled(own_model, data), own)
        rows.add_intervals(picture, "Partial pooling", names, ends, "mean")
        rows.add_pooling(picture, names, own, pooled, ends[0])
        together = number(pooled, float(np.nanstd(own)))
        picture.description = each(
            lambda low, high, shared: (
                f"Alone, the estimates run from {estimates_from(np.nanmin(own), np.nanmax(own))}"
                f"{unit}. With the shared prior {shared}, they run from "
                f"{estimates_from(low, high)}. All together give {together}."
            ),
            ends[0].min(axis=0),
            ends[0].max(axis=0),
            Frames(belief_text(prior[i]) for i in range(*prior.batch_shape))
            if prior.batch_shape
            else belief_text(prior),
        )
        return [picture, ui.Sentence(picture.description)]

    offer_simpler_models(view)
    ui.try_this(
        "Which groups move furthest: those with few data, or those far from the rest?",
        "Set the worth where you think it belongs. Then let the data choose, and compare.",
    )


def two_digits(x: float, scale: float | None = None) -> str:
    """As many as a grid is good for."""
    return exact(rounded(x, scale))


def let_the_data_choose() -> None:
    groups = groups_of(scenario)
    ui.question("How alike do the data say that the groups are?")
    ui.look_for(
        "The shared prior's mean and spread are unknown too. The scatter between groups, beyond "
        "what luck explains, gives them a posterior, and each group's answer averages over it."
    )
    with ui.explained():
        hierarchy, data = hierarchy_of(groups), groups.summaries
        ends, new = hierarchy.posteriors(level.value), hierarchy.new_group(level.value)
        own, pooled = (
            comparison.estimates(groups.model, data, j),
            pooling.pooled_estimate(groups.model, data),
        )
        picture = ui.picture("Pooled as the data choose", rows.rows_height(len(names) + 1))
        rows.lay_out_rows(
            picture, scenario, ["A new group", *names], np.column_stack([new, ends]), own
        )
        rows.add_intervals(picture, "Partial pooling", names, ends, "mean", first_row=1)
        rows.add_intervals(
            picture, "A new group", ["median"], new[:, None], "mean", charts.CONTRAST
        )
        rows.add_pooling(picture, names, own, pooled, ends[0], first_row=1)
        shared = ui.picture("The shared prior's posterior", 270)
        charts.draw_shared_prior(shared, scenario, hierarchy)
        means, spreads = (
            quantile(np.array([0.5, 1 - level.value, 1 + level.value]) / [1, 2, 2])
            for quantile in (hierarchy.mean_quantile, hierarchy.spread_quantile)
        )
        worth, scale = float(hierarchy.typical_prior.strength(0)), (new[2] - new[1]) / 2
        mean, spread_text = number(means[0], means[2] - means[1]), two_digits(spreads[0])
        predicted = bracketed(two_digits(new[1], scale), two_digits(new[2], scale))
        symbol = hierarchy.hyperprior.spread_title
        shared.description = (
            f"The shared prior's mean has the median {mean}{unit}, and its spread {symbol} the "
            f"median {spread_text}, with the {interval_name(level.value)} "
            f"{bracketed(*map(two_digits, spreads[1:]))}."
        )
        picture.description = (
            f"Alone, the estimates run from {estimates_from(np.nanmin(own), np.nanmax(own))}. "
            f"Now they run from {estimates_from(ends[0].min(), ends[0].max())}. A new group would "
            f"have {subject} in {predicted}{unit} with {exact(100 * level.value)}% probability."
        )
        numbers = [
            ui.Number("Shared mean", mean, POSTERIOR.color),
            ui.Number(f"Spread, {symbol}", spread_text, POSTERIOR.color),
            ui.Number(f"Worth, in {units}", two_digits(worth), POSTERIOR.color),
            ui.Number(
                f"A new group: {interval_name(level.value)}", predicted, charts.CONTRAST.color
            ),
        ]
        ui.still(
            *numbers,
            ui.Beside([[picture], [shared]], (1.25, 1)),
            ui.Message(
                "So few groups say little about how much groups vary. The spread, and a new "
                "group's interval, owe much to the hyperprior."
                if hierarchy.has_few_groups
                else ""
            ),
            ui.Sentence(sentences(shared.description, picture.description)),
            ui.Note(
                f"The hyperprior, which takes the place of the sidebar's prior here, is "
                f"{hierarchy.hyperprior.statement}. A small spread is a strong prior, and the "
                "worth is that at the two medians. Computed by numerical integration on a grid."
            ),
        )
        ui.row(level)
    offer_simpler_models(view)
    ui.try_this(
        "Give one group extreme data. What happens to the spread, and to the others' estimates?",
        "Why is a new group's interval wider than most of those that have data?",
    )


VIEWS = {
    "Two groups": two_groups,
    "Same or different?": same_or_different,
    "All groups": all_groups,
    "Partial pooling": partial_pooling,
    "Let the data choose": let_the_data_choose,
}
view = Tabs("view", "Question", "Two groups" if len(names) == 2 else "All groups", "", list(VIEWS))

if len(names) > 1:
    VIEWS[view.show()]()
else:
    ui.question("Is A better than B?")
    st.info(
        "This page compares groups, and these data are not in groups. Try an example, or give "
        "your own in the sidebar: a table with a column of groups, or a line for each group."
    )
    offer_examples()
    ui.table(
        ["To give", "Type a line a group"],
        [
            ["Successes in trials", "treated: 22/680"],
            ["Values", "treated: 4.1 5.2 3.9"],
            ["A summary", "treated: n=32, mean=1.01, sd=0.24"],
            ["An estimate and its standard error", "school A: 28 ± 15"],
        ],
    )
