"""Is A better than B? Comparing groups, and pooling them."""

import numpy as np

from bayesviz import lesson
from bayesviz.analysis import NoAnswerError, comparison, pooling
from bayesviz.analysis.comparison import CONTRASTS, Overlap, Pair
from bayesviz.analysis.evidence import not_stated
from bayesviz.charts import group_rows as rows
from bayesviz.charts import groups as charts
from bayesviz.charts.frames import Frames, interval_words, quantile_words
from bayesviz.charts.style import LIKELIHOOD, POSTERIOR, PRIOR
from bayesviz.charts.update import interval_name
from bayesviz.examples import EXAMPLES
from bayesviz.lesson import Axes, Blocks, Controls, Scene
from bayesviz.scenario import Scenario
from bayesviz.scenario.comparing import (
    chosen_priors,
    group_prior,
    groups_of,
    hierarchy_of,
    pair_of,
    ranking_of,
)
from bayesviz.stats.core.conjugacy import NEEDS_CONJUGACY
from bayesviz.stats.core.quantity import NOT_NEGATIVE, SHAPE, Domain, decades, rounded
from bayesviz.stats.models import MODELS, SEED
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

LEVEL = lesson.level_slider(
    "The posterior probability that the true value lies in each equal-tailed credible interval.",
    POSTERIOR.color,
)
HIERARCHICAL = "Let the data choose"
AS_SELECTED = -1
POOLING_KEY = (
    "Each triangle is a group's estimate from its own data alone (no pooling). A pale bar joins it "
    "to the posterior mean, and the thin line is the credible interval. The dashed line treats all "
    "groups as one (complete pooling)."
)
# A group's name is cut to these lengths.
LONGEST_IN_A_LIST, LONGEST_IN_A_SENTENCE = 36, 60


def page(scenario: Scenario, controls: Controls) -> Blocks:
    if not scenario.model.conjugate:
        yield lesson.Heading("Is A better than B?")
        raise NoAnswerError(NEEDS_CONJUGACY)
    count = len(scenario.groups or ())
    if count < 2:
        yield from no_groups()
        return
    questions = {
        "Two groups": two_groups,
        "Same or different?": same_or_different,
        "All groups": all_groups,
        "Partial pooling": partial_pooling,
        HIERARCHICAL: hierarchical,
    }
    first = "Two groups" if count == 2 else "All groups"
    labels = {HIERARCHICAL: "Hierarchical model"}
    tabs = lesson.Tabs("view", "Question", first, "", list(questions), labels=labels)
    controls.add(LEVEL)
    yield lesson.Row(controls.add(tabs))
    yield from questions[controls["view"]](scenario, controls)


def no_groups() -> Blocks:
    yield lesson.Heading("Is A better than B?")
    yield lesson.Message(
        "This page compares groups, and these data are not in groups. Try an example, or give "
        "your own in the sidebar: a table with a column of groups, or a line for each group."
    )
    grouped = {name: example for name, example in EXAMPLES.items() if "groups" in example.data}
    yield lesson.Row(*(lesson.Button(one.title, example=name) for name, one in grouped.items()))
    yield lesson.Prose(
        "| Kind of data | Type a line for each group |\n|---|---|\n| Successes in trials | "
        "treated: 22/680 |\n| Values | treated: 4.1 5.2 3.9 |\n| A summary | treated: n=32, "
        "mean=1.01, sd=0.24 |\n| An estimate and its standard error | school A: 28 ± 15 |"
    )


def unit_of(scenario: Scenario) -> str:
    """The parameter's unit with a space before it, or nothing."""
    return f" {scenario.words.unit_of(scenario.j)}".rstrip()


def size_units(scenario: Scenario) -> str:
    """What a prior's sample size is counted in. An estimate stands for a whole study."""
    return "studies" if scenario.sd_is_given else scenario.words.trial.many


def two_picks(scenario: Scenario, controls: Controls) -> list[lesson.Pick]:
    places = dict(enumerate(told_apart(groups_of(scenario).names, LONGEST_IN_A_LIST)))
    a = controls.add(lesson.Pick("a", "Group A", 0, "The first group to compare.", places))
    others = {place: name for place, name in places.items() if place != controls["a"]}
    about = "The group that A is compared with."
    return [a, controls.add(lesson.Pick("b", "Group B", min(others), about, others))]


def margin_slider(scenario: Scenario, contrast: comparison.Contrast) -> lesson.Slider:
    about = (
        "Differences within this region of practical equivalence (ROPE) are too small to matter. "
        "You choose it, and it is the grey band."
    )
    if contrast.null:
        label, domain = "Practically equivalent (ROPE) within a factor of", Domain(1, 1e6)
        return lesson.Slider("factor", label, 1.1, about, domain, (1, 2), color=PRIOR.color)
    groups, j = groups_of(scenario), scenario.j
    small = comparison.small_difference(groups.model, groups.for_scale.typical, j)
    label, span = "Practically equivalent (ROPE) within ±", (0, 10 * small)
    return lesson.Slider(f"margin:{j}", label, small, about, NOT_NEGATIVE, span, color=PRIOR.color)


def two_groups(scenario: Scenario, controls: Controls) -> Blocks:
    groups, picks = groups_of(scenario), two_picks(scenario, controls)
    ways = comparison.contrasts_for(groups.model, groups.summaries, scenario.j)
    offered, about = [way.name for way in ways], "The difference is A − B, and a ratio is A ÷ B."
    way = controls.add(lesson.Choice("contrast", "Compare by", offered[0], about, offered))
    margin = controls.add(margin_slider(scenario, CONTRASTS[controls["contrast"]]))
    priors = {AS_SELECTED: "As selected"} | {p.look: f"“{p.name}”" for p in scenario.priors}
    about = "One of the priors in the sidebar."
    own_priors = [
        controls.add(
            lesson.Pick(f"prior:{key}", f"Prior for {key.upper()}", AS_SELECTED, about, priors)
        )
        for key in "ab"
    ]

    subject = scenario.words.subject(scenario.j)
    yield lesson.Heading(f"Is {subject} higher in one group than in the other?")
    yield lesson.Hint(
        "The first chart shows each group's own posterior. The second shows the posterior of their "
        "difference or ratio. Read the answer there: two posteriors can overlap even when one "
        "group is very probably higher."
    )
    yield lesson.View(two_groups_view, batched=True, batched_sliders=[LEVEL, margin])
    shown: list[lesson.Choice | lesson.Pick] = [way, *picks] if len(offered) > 1 else [*picks]
    if len(scenario.priors) > 1:
        shown += own_priors
    yield lesson.Row(*shown)
    yield lesson.Row(margin, LEVEL)
    yield lesson.Fold("simulation", "The same answer by simulation", simulation_fold)
    yield lesson.try_this(
        "Widen the ROPE until the groups are probably practically equivalent. Would a difference "
        "that large really not matter?",
        "Give both groups a strong prior. Why does that pull the difference toward zero?",
        "Multiply the data by ten. Which probability approaches 0% or 100%, and which hardly "
        "moves?",
    )


def chosen_pair(scenario: Scenario, controls: Controls) -> Pair:
    priors = chosen_priors(scenario, (controls["prior:a"], controls["prior:b"]))
    return pair_of(scenario, controls["a"], controls["b"], priors)


def why_no_new_observations(scenario: Scenario) -> str:
    if scenario.sd_is_given:
        return "Estimates don't say how individuals vary, so new ones can't be compared."
    return scenario.model.meaningless.get("new observations", "")


def two_groups_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    words, j, level = scenario.words, scenario.j, controls["level"]
    pair, contrast = chosen_pair(scenario, controls), CONTRASTS[controls["contrast"]]
    margin = controls["factor" if contrast.null else f"margin:{j}"]
    (a, b), subject = told_apart(pair.names, LONGEST_IN_A_SENTENCE), words.subject(j)
    both = axes.picture(charts.POSTERIORS, 250)
    charts.draw_pair(both, scenario, pair)
    both.description = f"The posteriors of {subject} in {a} and in {b}."
    result = axes.picture(charts.CONTRAST_TITLE, 250)
    charts.draw_contrast(result, scenario, pair, contrast, level, margin)

    # A ratio above 1 doesn't mean that A is above B, if B can be negative.
    compared, gap = pair.distribution(contrast), pair.distribution(comparison.DIFFERENCE)
    order = Overlap.about(gap)
    tie = np.any(order.tied) and f"They are exactly equal with probability {chance(gap, 0, 0)}."
    no_new = why_no_new_observations(scenario)
    new = None if no_new else pair.new_observations
    new_can_tie = new is not None and bool(np.any(new.tied))
    outcome = words.outcome(1, scenario.model.outcome_for(j), more=False)
    unit = "" if contrast.null else unit_of(scenario)
    direction = f"{a} ÷ {b}" if contrast.null else f"{a} − {b}"

    def write(
        name: str,
        interval: str,
        median: str,
        above: str,
        below: str,
        slight: str,
        next_ones: list[float],
    ) -> Scene:
        verdict = sentences(
            f"{capital(subject)} is higher in {a} than in {b} with probability {above}, and lower "
            f"with probability {below}.",
            tie,
            f"The posterior median of the {contrast.name.lower()} ({direction}) is {median}{unit}.",
        )
        numbers = [
            lesson.Number(f"P({a} > {b})", above, charts.CONTRAST.color),
            lesson.Number(f"{contrast.name}: {name}", interval, charts.CONTRAST.color),
            lesson.Number("P(practically equivalent)", slight, PRIOR.color),
        ]
        about_new = no_new
        if next_ones:
            higher, tied, lower = (percent(p, approximate=True) for p in next_ones[:3])
            label = f"One new {words.trial.one} each"
            numbers.append(lesson.Number(f"{label}: {a} higher", higher, LIKELIHOOD.color))
            if new_can_tie:
                numbers.append(lesson.Number(f"{label}: same result", tied, LIKELIHOOD.color))
            about_new = sentences(
                f"Now take one new {words.trial.one} from each group, and compare the {outcome}.",
                f"The value from {a} is the higher one with probability {higher}, and that from "
                f"{b} with probability {lower}.",
                new_can_tie and f"The two results are the same with probability {tied}.",
                next_ones[3] > 0.05
                and "Single observations vary at random, so they are harder to rank than the "
                "groups are.",
            )
        pictures = lesson.Beside([[both], [lesson.described(result, verdict)]])
        # A presenter needs the second sentence's room for the controls.
        told = [verdict] if controls.presenting else [verdict, about_new]
        return [pictures, *numbers, *map(lesson.Sentence, told)]

    next_ones = []
    if new:
        less_certain = abs(order.share - 0.5) - abs(new.share - 0.5)
        next_ones = [new.above, new.tied, np.maximum(1 - new.above - new.tied, 0), less_certain]
    return lesson.by_frame(
        write,
        name=interval_name(level),
        interval=interval_words(compared, level),
        median=quantile_words(compared, *pair.median(contrast)),
        above=charts.chance_words(gap, np.nextafter(0, 1), np.inf),
        below=charts.chance_words(gap, -np.inf, np.nextafter(0, -1)),
        slight=charts.chance_words(compared, *contrast.negligible(margin)),
        next_ones=next_ones,
    )


def simulation_fold(scenario: Scenario, controls: Controls) -> Blocks:
    yield lesson.Prose(
        "Draw a value from each posterior, compare the two, and repeat. The share of draws in "
        "which the first group is higher settles on the exact probability. It mostly stays in the "
        "grey band, which reaches two standard errors to each side. To halve the band, you need "
        "four times as many draws."
    )
    yield lesson.View(simulation_view, live=False)
    seed = lesson.Slider("seed", "Seed", 1, "Each seed gives other draws.", SEED, (0, 100))
    yield lesson.Row(controls.add(seed))


def simulation_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    pair, contrast = chosen_pair(scenario, controls), CONTRASTS[controls["contrast"]]
    run = comparison.Simulation.of(pair, contrast, int(controls["seed"]))
    first = charts.short_names(pair)[0]
    captions = Frames(
        f"{first} is higher in {exact(wins)} of {exact(size)} draws: "
        f"{percent(wins / size, certain=True)}. The exact probability is "
        f"{percent(run.exact, approximate=True)}."
        for wins, size in zip(run.wins, run.sizes, strict=True)
    )
    draws = axes.picture("The draws", 260)
    charts.draw_draws(draws, pair, contrast, run)
    draws.description = "The draws so far, under the exact distribution."
    settling = axes.picture("The answer settling", 260)
    charts.draw_settling(settling, run, f"chance that {first} is higher")
    settling.description = captions
    return [lesson.Player(captions, from_start=True), lesson.Beside([[draws], [settling]])]


def same_or_different(scenario: Scenario, controls: Controls) -> Blocks:
    picks, several = two_picks(scenario, controls), len(groups_of(scenario)) > 2
    only_two = lesson.Switch(
        "only two",
        "Only two of the groups",
        False,
        "Compare just two groups, and ignore the others.",
    )
    before = lesson.Slider(
        "before",
        "Prior probability that they differ",
        0.5,
        "The Bayes factor doesn't depend on it, but the posterior probability does.",
        Domain(1e-9, 1 - 1e-9),
        (0.01, 0.99),
        color=PRIOR.color,
    )
    shared = scenario.words.subject(scenario.j)
    if len(scenario.model.parameters) > 1:
        shared = "their parameters"
    yield lesson.Heading(f"Do the groups differ in {shared}?")
    yield lesson.Hint(
        "In the “same” model, all groups share one true value. In the “different” model, each has "
        "its own. Both use the sidebar's prior. The Bayes factor says which predicted the data "
        "better."
    )
    if not scenario.prior.stated:
        raise NoAnswerError(not_stated(scenario.prior.name))
    yield lesson.View(same_or_different_view)
    yield lesson.Row(controls.add(before), LEVEL)
    if several:
        controls.add(only_two)
        yield lesson.Row(only_two, *picks) if controls["only two"] else lesson.Row(only_two)
    yield lesson.try_this(
        "Make the prior very vague. The intervals hardly move, so why does “same” come to win?",
        "Make the prior very strong. Why can't the data then tell the two models apart?",
    )


def same_or_different_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    groups, name = groups_of(scenario), scenario.prior.name
    level, before = controls["level"], controls["before"]
    places = list(range(len(groups)))
    if controls.get("only two"):
        places = [controls["a"], controls["b"]]
    prior, data = group_prior(scenario, scenario.prior), groups.summaries[places]
    same, different = map(float, comparison.log_evidences(prior, data))
    if same == different == -np.inf:
        raise NoAnswerError(f"The data are impossible under “{name}”.")

    after = float(comparison.chance_different(same, different, before))
    winner, loser = ("different", "the same") if different > same else ("the same", "different")
    factor = from_log(abs(different - same))
    finding = f"{factor} times as probable if the groups are {winner} as if they are {loser}"
    if not np.isfinite(different - same):
        finding = "impossible if the groups are the same"
    verdict = (
        f"Under “{name}”, the data are {finding}. That takes the probability that they differ "
        f"from {percent(before)} to {percent(after)}."
    )

    ranking, labels = ranking_of(scenario, tuple(places)), [groups.names[at] for at in places]
    apart, together = ranking.intervals(level), ranking.shared_interval(level)
    picture = axes.picture("One shared, or one each", min(rows.rows_height(len(places) + 1), 1600))
    ends = np.hstack([together, apart])
    rows.lay_out_rows(picture, scenario, ["Shared", *labels], ends, np.empty(0))
    shared = ["Shared"][: together.shape[1]]
    rows.add_intervals(picture, "Same", shared, together, "median", charts.SECOND)
    rows.add_intervals(picture, "Different", labels, apart, "median", first_row=1)
    picture.description = (
        f"The {interval_name(level)} of the shared value, and of each group's own. {verdict}"
    )

    columns = [[picture]]
    if swept := comparison.by_strength(prior, data, scenario.j):
        strengths, others, own_strength = swept
        chances = comparison.chance_different(*comparison.log_evidences(others, data), before)
        curve = axes.picture("The probability under other priors", 250)
        yours = own_strength, after
        charts.draw_verdicts(curve, size_units(scenario), strengths, chances, yours, before)
        curve.description = (
            "With the same prior mean but other prior sample sizes, that probability runs from "
            f"{short_percent(chances.min())} to {short_percent(chances.max())}."
        )
        columns.append([curve])
        verdict = sentences(verdict, curve.description)
    first, second = (way.removeprefix("the ") for way in (winner, loser))
    return [
        lesson.Number(f"Bayes factor, “{first}” against “{second}”", factor, charts.CONTRAST.color),
        lesson.Number("Probability that they differ", percent(after), charts.CONTRAST.color),
        lesson.Beside(columns),
        lesson.Sentence(verdict),
    ]


def all_groups(scenario: Scenario, controls: Controls) -> Blocks:
    ends, about = (
        ["Highest", "Lowest"],
        "Whether a high value is good, like a batting average, or bad, like a death rate.",
    )
    best = controls.add(lesson.Choice("best", "The best is the", ends[0], about, ends))
    subject = scenario.words.subject(scenario.j).removeprefix("the ")
    yield lesson.Heading(f"Which group has the {controls['best'].lower()} {subject}?")
    yield lesson.Hint(
        "Each group's data update the prior separately. A group with few data has a wide credible "
        "interval, so it could be the best even if its estimate isn't."
    )
    yield lesson.View(all_groups_view, batched=True)
    yield lesson.Row(LEVEL, best)
    if not scenario.sd_is_given:
        label = f"Whose next observation will be the {controls['best'].lower()}?"
        yield lesson.Fold("next", label, next_observation_fold)
    yield lesson.try_this(
        "Choose a stronger prior. What happens to the leader's chance?",
        "The best of many groups has probably been lucky as well as good. Open *Partial pooling* "
        "to allow for that.",
    )


def all_groups_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    names, end = groups_of(scenario).names, controls["best"].lower()
    ranking = ranking_of(scenario, tuple(range(len(names))))
    ends, chances = ranking.intervals(controls["level"]), ranking.chances(end == "lowest")
    key = f"Each line is a {interval_name(controls['level'])}, and its dot is the median."
    picture = axes.picture("All groups", rows.rows_height(len(names)))
    rows.lay_out_rows(picture, scenario, names, ends, np.empty(0))
    if chances is None:
        rows.add_intervals(picture, "Posterior", names, ends, "median")
        text = (
            f"{key} Under this kind of prior, the probability of being the {end} is worked out for "
            f"at most {comparison.MOST_NUMERICAL} groups."
        )
        return [lesson.Sentence(text), lesson.described(picture, text)]
    rows.add_intervals(picture, "Posterior", names, ends, "median", chance_best=chances)
    rows.add_column(picture, f"chance {end}", np.vectorize(short_percent)(chances))

    def write(chances: list[float]) -> Scene:
        texts, leader = [*map(short_percent, chances)], int(np.argmax(chances))
        tied = texts.count(texts[leader])
        if tied > 1:
            verdict = f"{tied} groups lead, each with probability {texts[leader]}."
        else:
            verdict = sentences(
                f"{names[leader]} is likeliest to be the {end}, with probability {texts[leader]}.",
                chances[leader] < 0.499
                and "So it is more likely than not that some other group is.",
            )
        text = sentences(verdict, key)
        return [lesson.Sentence(text), lesson.described(picture, text)]

    return lesson.by_frame(write, chances=list(chances))


def next_observation_fold(scenario: Scenario, controls: Controls) -> Blocks:
    yield lesson.View(next_observation_view)


def next_observation_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    names, end = groups_of(scenario).names, controls["best"].lower()
    chances = ranking_of(scenario, tuple(range(len(names)))).next_observation(end == "lowest")
    table = [[name, short_percent(chance)] for name, chance in zip(names, chances, strict=True)]
    if scenario.model.kind.discrete:
        table.append([f"Two or more tie for {end}", short_percent(1 - chances.sum())])
    text = (
        f"Take one more {scenario.words.trial.one} from each group. These probabilities allow for "
        "the variation between observations, as well as the uncertainty about each group."
    )
    return [
        lesson.Sentence(text),
        lesson.Table(["Group", f"Probability of being the {end}"], table),
    ]


def simpler_models(scenario: Scenario, controls: Controls) -> lesson.Row:
    """Buttons for the models that take the same data, and have only the parameter in view."""
    buttons = []
    for name, family in MODELS.items():
        model = family.starter()
        is_alike = type(model.kind) is type(scenario.model.kind)
        if is_alike and model.parameters == (scenario.parameter,) != scenario.model.parameters:
            label, same_tab = f"Use {model.title}: {model.about}", {"view": controls["view"]}
            buttons.append(lesson.Button(label, model=name, sets=same_tab, primary=True))
    return lesson.Row(*buttons)


def from_to(low: float, high: float) -> str:
    return f"{number(low, high - low)} to {number(high, high - low)}"


def partial_pooling(scenario: Scenario, controls: Controls) -> Blocks:
    sizes = groups_of(scenario).summaries.weight
    size = float(np.median(sizes[sizes > 0])) if sizes.any() else 1.0
    strength = lesson.Slider(
        "strength",
        f"Prior sample size, in {size_units(scenario)}",
        float(np.clip(rounded(size), SHAPE.low, SHAPE.high)),
        "The more alike you believe the groups to be, the larger it is.",
        SHAPE,
        decades(size, 2, 3),
        log=True,
        color=POSTERIOR.color,
    )
    controls.add(strength)
    yield lesson.IgnoresPrior("Here the groups share a prior, which the page's slider sets.")
    yield lesson.Heading("How far should each group's estimate move toward the others?")
    yield lesson.Hint(
        "No pooling uses each group's own data alone. Complete pooling treats all groups as one. "
        "Partial pooling is in between: the groups share a prior centred on the overall estimate. "
        "Drag that prior's sample size."
    )
    if len(scenario.model.parameters) == 1:
        yield lesson.Row(strength, LEVEL)
    yield lesson.View(partial_pooling_view, batched_sliders=[strength, LEVEL])
    yield simpler_models(scenario, controls)
    yield lesson.try_this(
        "Which groups move furthest: those with few data, or those far from the rest?",
        "Set the prior sample size where you think it belongs. Then open Hierarchical model, "
        "which estimates it, and compare.",
    )


def partial_pooling_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    groups, level = groups_of(scenario), controls["level"]
    model, data, names = groups.model, groups.summaries, groups.names
    pooled, own = (
        pooling.pooled_estimate(model, data),
        comparison.estimates(model, data, scenario.j),
    )
    # The priors are a batch whenever either slider is.
    strength, _ = np.broadcast_arrays(controls["strength"], level)
    prior = pooling.shared_prior(model, data, strength[()])
    posteriors = comparison.absorb_each(prior, data).marginal()
    ends = np.array([posteriors.mean(), *posteriors.interval(level)])
    picture = axes.picture("Partial pooling", rows.rows_height(len(names)))
    rows.lay_out_rows(picture, scenario, names, pooling.unpooled(model, data), own)
    rows.add_intervals(picture, "Partial pooling", names, ends, "mean")
    rows.add_pooling(picture, names, own, pooled, ends[0])
    alone = from_to(np.nanmin(own), np.nanmax(own)) + unit_of(scenario)
    together = number(pooled, float(np.nanstd(own)))

    def write(low: float, high: float, strength: float) -> Scene:
        shared = belief_text(pooling.shared_prior(model, data, strength))
        text = (
            f"With no pooling, the estimates run from {alone}. With the shared prior {shared}, "
            f"whose mean is the overall estimate, they run from {from_to(low, high)}. Complete "
            f"pooling gives every group {together}."
        )
        return [*lesson.captioned(picture, text), lesson.Note(POOLING_KEY)]

    return lesson.by_frame(
        write, low=ends[0].min(axis=0), high=ends[0].max(axis=0), strength=strength[()]
    )


def hierarchical(scenario: Scenario, controls: Controls) -> Blocks:
    yield lesson.IgnoresPrior("Here the groups share a prior, which is learned from the data.")
    yield lesson.Heading("How much do the groups really differ?")
    yield lesson.Hint(
        "In a hierarchical model, the groups' true values come from one shared prior, whose mean "
        "and spread are learned from the data. The smaller that spread, the more each group's "
        "estimate is pulled toward the shared mean."
    )
    yield lesson.View(hierarchical_view, live=False)
    if len(scenario.model.parameters) == 1:
        yield lesson.Row(LEVEL)
        yield lesson.Fold("table", "A table of the groups, and which is best", table_fold)
    yield simpler_models(scenario, controls)
    yield lesson.try_this(
        "Give one group extreme data. What happens to the spread, and to the others' estimates?",
        "Why is a new group's interval wider than those of most groups that have data?",
    )


def table_fold(scenario: Scenario, controls: Controls) -> Blocks:
    yield lesson.View(table_view, live=False)


def table_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    groups, level = groups_of(scenario), controls["level"]
    hierarchy = hierarchy_of(groups)
    own = comparison.estimates(groups.model, groups.summaries, scenario.j)
    highest, lowest = hierarchy.chances_of_best(False), hierarchy.chances_of_best(True)
    table = []
    for at, (mean, low, high) in enumerate(hierarchy.posteriors(level).T):
        scale = (high - low) / 4
        alone = "no data" if np.isnan(own[at]) else number(own[at], scale)
        interval = bracketed(two_digits(low, scale), two_digits(high, scale))
        chances = map(whole_percent, (highest[at], lowest[at]))
        table.append([groups.names[at], alone, number(mean, scale), interval, *chances])
    header = ["Group", "Estimate with no pooling", "Posterior mean", interval_name(level)]
    note = (
        f"The last two columns come from {exact(hierarchy.draws)} random draws, and are accurate "
        f"to about ±{number(100 / np.sqrt(hierarchy.draws), digits=1)} percentage points."
    )
    return [lesson.Table([*header, "P(highest)", "P(lowest)"], table), lesson.Note(note)]


def whole_percent(p: float) -> str:
    if p < 0.01:
        return "< 1%"
    return "> 99%" if p > 0.99 else f"{p:.0%}"


def two_digits(x: float, scale: float | None = None) -> str:
    """As many as a grid is good for."""
    return exact(rounded(x, scale))


def hierarchical_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    groups, j, level = groups_of(scenario), scenario.j, controls["level"]
    hierarchy, names, unit = hierarchy_of(groups), groups.names, unit_of(scenario)
    ends, new = hierarchy.posteriors(level), hierarchy.new_group(level)
    own = comparison.estimates(groups.model, groups.summaries, j)
    pooled = pooling.pooled_estimate(groups.model, groups.summaries)

    picture = axes.picture(
        "Each group under the hierarchical model", rows.rows_height(len(names) + 1)
    )
    rows.lay_out_rows(picture, scenario, ["A new group", *names], np.column_stack([new, ends]), own)
    rows.add_intervals(picture, "Partial pooling", names, ends, "mean", first_row=1)
    rows.add_intervals(picture, "A new group", ["median"], new[:, None], "mean", charts.CONTRAST)
    rows.add_pooling(picture, names, own, pooled, ends[0], first_row=1)
    scale = (new[2] - new[1]) / 2
    predicted = bracketed(two_digits(new[1], scale), two_digits(new[2], scale))
    picture.description = (
        f"With no pooling, the estimates run from {from_to(np.nanmin(own), np.nanmax(own))}. In "
        f"this model they run from {from_to(ends[0].min(), ends[0].max())}. In a new group, "
        f"{scenario.words.subject(j)} would lie in {predicted}{unit} with {exact(100 * level)}% "
        "probability."
    )

    shared = axes.picture("The shared prior's posterior", 270)
    charts.draw_shared_prior(shared, scenario, hierarchy)
    quantiles = np.array([0.5, (1 - level) / 2, (1 + level) / 2])
    means, spreads = hierarchy.mean_quantile(quantiles), hierarchy.spread_quantile(quantiles)
    mean, spread = number(means[0], means[2] - means[1]), two_digits(spreads[0])
    symbol, interval = hierarchy.hyperprior.spread_title, interval_name(level)
    shared.description = (
        f"The posterior median of the shared mean is {mean}{unit}. That of the spread between "
        f"groups, {symbol}, is {spread}, with a {interval} of "
        f"{bracketed(*map(two_digits, spreads[1:]))}."
    )

    size = two_digits(float(hierarchy.typical_prior.strength(0)))
    warning = sentences(
        hierarchy.has_few_groups
        and "There are too few groups to tell well how much groups vary. So the spread, and a new "
        "group's interval, depend a good deal on the hyperprior."
    )
    return [
        lesson.Number("Shared mean", mean, POSTERIOR.color),
        lesson.Number(f"Spread between groups, {symbol}", spread, POSTERIOR.color),
        lesson.Number(f"Prior sample size, in {size_units(scenario)}", size, POSTERIOR.color),
        lesson.Number(f"A new group: {interval}", predicted, charts.CONTRAST.color),
        lesson.Beside([[picture], [shared]], (1.25, 1)),
        lesson.Message(warning),
        lesson.Sentence(sentences(shared.description, picture.description)),
        lesson.Note(
            f"{POOLING_KEY} The second chart is the joint posterior of the shared mean and spread, "
            "and a stronger colour means more probable."
        ),
        lesson.Note(
            "The hyperprior is the prior for the shared mean and spread. Here it is "
            f"{hierarchy.hyperprior.statement}. The prior sample size says how much data the "
            "shared prior counts for, with its mean and spread at their posterior medians. The "
            "results come from numerical integration."
        ),
    ]


if __name__ == "__main__":
    from bayesviz.ui import start_from_page

    start_from_page()
