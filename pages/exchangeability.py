"""If order doesn't matter, the data behave as if there were a parameter."""

from dataclasses import replace
from functools import partial

import numpy as np

from bayesviz import lesson
from bayesviz.analysis import exchangeability, require_meaning, urn
from bayesviz.charts import POSTERIOR, PRIOR
from bayesviz.charts import exchangeability as charts
from bayesviz.charts import urn as urn_charts
from bayesviz.charts.frames import each, interval_words
from bayesviz.lesson import Axes, Blocks, Controls, Scene
from bayesviz.scenario import Scenario
from bayesviz.stats.beliefs import Conjugate
from bayesviz.stats.core.quantity import PROBABILITY, Domain
from bayesviz.stats.numerics import Array
from bayesviz.text.numbers import (
    bracketed,
    exact,
    from_log,
    method,
    number,
    sentences,
)

SEEDS = Domain(1, 10**6, whole=True)
LONGEST_SEQUENCE = 20
START = lesson.Choice(
    "start", "Start from", "Prior", (
        "Runs from the prior start with no data. Runs from the posterior continue the real data."
    ),
    ["Prior", "Posterior"],
)  # fmt: skip
SEED = lesson.Slider("seed", "Random seed", 1, "Another seed gives other runs.", SEEDS, (1, 50))


def page(scenario: Scenario, controls: Controls) -> Blocks:
    yield lesson.Heading("Why can we model the data with a parameter and a prior?")
    require_meaning(scenario.model, "urn")
    yield lesson.Hint(
        "Here are two ways to simulate data. The “urn” method picks each "
        f"{scenario.words.trial.one} at random from the current prediction, and then updates that "
        f"prediction. The “i.i.d.” method picks {scenario.parameter.symbol} once, at the start. "
        "Each line is one run. Press Play."
    )
    batched = isinstance(scenario.prior.belief, Conjugate)
    last_draw = partial(main_view, playing=False)
    sliders = (SEED,) if batched else ()
    yield lesson.View(
        main_view, batched=batched, batched_sliders=sliders, to_end=True, draw_step=last_draw
    )
    yield lesson.Aside(lesson.Row(controls.add(START), controls.add(SEED)))
    yield lesson.Fold(
        "permute", "Shuffling the data doesn't change their probability", shuffle_fold
    )
    yield lesson.Fold("theorem", "The urn, and what de Finetti's theorem says", theorem_fold)
    yield lesson.Fold(
        "counterexamples", "Counterexamples: where the theorem doesn't apply", counterexamples_fold
    )
    yield lesson.Fold("check", "Does order matter in these data? A permutation check", check_fold)
    onward = "Groups can be exchangeable too. That leads to **partial pooling** →"
    yield lesson.Aside(lesson.PageLink("groups", onward))
    yield lesson.try_this(
        "Play the runs. Which says more about where an urn run ends: its first five draws or its "
        "last five?",
        "Make the prior very strong. Why do the runs stop spreading out?",
        "Open the permutation check on the coal-mine example, then on the horse kicks.",
        "Put more balls in the finite urn. What happens to the correlation?",
    )


def between(low: float, high: float) -> str:
    return bracketed(*(number(end, (high - low) / 4) for end in (low, high)))


def main_view(scenario: Scenario, controls: Controls, axes: Axes, playing: bool = True) -> Scene:
    words, source = scenario.words, controls["start"].lower()
    continued = source == "posterior"
    belief = scenario.posterior if continued else scenario.prior.belief
    fans = urn.fan_out(belief, scenario.j, controls["seed"])
    picture, (draws, runs) = axes.picture("Two ways to one distribution", 320), fans.urn.shape[:2]
    urn_charts.draw_fans(picture, scenario, fans, continued, playing)
    color = (POSTERIOR if continued else PRIOR).color
    conclusion = lesson.Sentence(
        f"Each run settles on its own value of {scenario.parameter.symbol}. Under both methods, "
        f"those values are spread like the {source}. The urn never draws a parameter, yet its "
        "sequences have the same distribution as if it did. De Finetti's theorem says that this "
        "happens whenever the order of the data doesn't matter."
    )
    small_print = sentences(
        f"Each method is simulated {runs} times, and the bars count where the runs end. Only a few "
        f"runs are drawn as lines. The outline shows the {source} probability of each bar. The "
        f"match isn't exact, because each run has only {words.size(draws)}, and the two methods "
        "differ from each other only by chance. The bars leave out any run that ends off the axis.",
        len(scenario.model.parameters) > 1 and "Each i.i.d. run draws the other parameters too.",
    )

    def write(n: int, by_urn: str, by_iid: str, limit: str) -> Scene:
        text = (
            f"The middle 80% of the runs' estimates lie in {by_urn} for the urn, and {by_iid} for "
            "i.i.d. draws."
        )
        return [
            lesson.Number("Urn: middle 80% of estimates", by_urn, urn_charts.URN.color),
            lesson.Number("i.i.d.: middle 80% of estimates", by_iid, urn_charts.IID.color),
            lesson.Number(f"Middle 80% of the {source}", limit, color),
            lesson.described(picture, text),
            lesson.Player(f"After {words.size(n)}"),
            conclusion,
            lesson.Note(small_print),
        ]

    by_urn, by_iid = (each(between, *urn.middle(ends)) for ends in fans.by_frame(playing))
    n = np.arange(1, draws + 1) if playing else draws
    return lesson.by_frame(
        write, n=n, by_urn=by_urn, by_iid=by_iid, limit=interval_words(fans.limit, 0.8)
    )


def shuffle_fold(scenario: Scenario, controls: Controls) -> Blocks:
    controls.add(lesson.Slider("shuffle", "Shuffle", 1, "", SEEDS))
    following = {"shuffle": controls["shuffle"] % SEEDS.high + 1}
    yield lesson.Row(lesson.Button("Shuffle the data", sets=following, primary=True))
    yield lesson.View(shuffle_view)


def dependence(scenario: Scenario, sizes: Array) -> str:
    model, prior = scenario.model, scenario.prior.belief
    k = model.outcomes[model.outcome_for(scenario.j)].coordinate
    if len(sizes) < 2:
        return ""
    least, most = exchangeability.correlation_range(prior, k, sizes)
    if not np.isfinite(least + most):
        return (
            "Under this prior the correlation between observations is undefined, because their "
            "variance is 0 or infinite."
        )
    predictive = prior.forecast(1, k)
    if most < max(10 * predictive.error, 1e-5 if predictive.approximate else 1e-12):
        return (
            "Any two observations have a correlation of about 0. That alone doesn't make them "
            "independent: they may share an unknown spread."
        )
    low, high = (
        number(r, digits=2) if predictive.simulated else number(r, 1 - r) for r in (least, most)
    )
    amount = low if low == high else f"from {low} to {high}, depending on their sizes"
    which = f" in “{model.outcomes[k].name}”" if model.kind.names else ""
    return sentences(
        "The observations are independent only if the parameter is known. Under the prior, any two "
        f"have correlation {amount}{which}, because each gives information about the parameter "
        "that they share.",
        method(predictive),
    )


def shuffle_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    kind, data = scenario.model.kind, scenario.data
    rows = data.rows[:LONGEST_SEQUENCE]
    order, logs = exchangeability.shuffle(scenario.prior.belief, rows, int(controls["shuffle"]))
    unit = "probability" if kind.discrete else "density"
    labels = [
        scenario.words.tell(kind.describe_row(rows[i].total, float(rows[i].weight)))
        for i in range(len(rows))
    ]
    picture = axes.picture("The same rows in two orders", 50 + 19 * len(rows))
    charts.draw_orders(picture, labels, order, logs, unit)
    given, shuffled = (from_log(steps.sum()) for steps in logs)
    picture.description = f"The data's {unit} is {given} as given, and {shuffled} shuffled."
    which = (
        "one observation"
        if len(rows) == len(data.rows)
        else f"one of the first {len(rows)} observations"
    )
    return [
        lesson.Number(f"Joint {unit}, as given", given, charts.GIVEN.color),
        lesson.Number(f"Joint {unit}, shuffled", shuffled, charts.SHUFFLED.color),
        picture,
        lesson.Sentence(
            f"Each bar is the {unit} of {which}, predicted from those above it. Shuffling can "
            f"change the bars, but never their product, which is the joint {unit}. "
            f"{dependence(scenario, rows.weight[rows.weight > 0])}"
        ),
        lesson.Note(data.order_note),
    ]


def theorem_fold(scenario: Scenario, controls: Controls) -> Blocks:
    yield lesson.Prose(
        "**Pólya's urn** holds balls of two colours. Draw one, then put it back with another of "
        "its colour. With α and β balls at the start, this is exactly a Beta(α, β) prior's "
        "prediction and update. For any other model, do the same: draw from your own prediction, "
        "and update as if the draw were data. The first few draws then shape all the later ones."
    )
    yield lesson.Prose(
        "A sequence is **exchangeable** if every reordering is equally probable. It is **i.i.d.** "
        "(independent and identically distributed) if its draws are independent and share one "
        "distribution. De Finetti proved that an endless exchangeable sequence is i.i.d. given "
        "some unknown θ:"
    )
    yield lesson.Equations(
        r"p(y_1, \dots, y_n) = \int \prod_{i=1}^n p(y_i \mid \theta)\; p(\theta)\,d\theta"
    )
    yield lesson.Prose(
        "So a parameter θ and a prior p(θ) follow from the judgement that order doesn't matter. "
        "For coins, θ is the long-run share of heads. The theorem doesn't choose the model: saying "
        "that counts are Poisson, or measurements normal, is a further assumption."
    )


BALLS = Domain(2, 1000, whole=True)
PROCESSES = {
    "Markov chain": (
        exchangeability.markov_chain,
        lesson.Slider(
            "repeat", "Chance of repeating the last flip", 0.8,
            "The first flip is fair. Each later one depends on the one before.", PROBABILITY,
        ),
    ),
    "Different coins": (
        exchangeability.different_coins,
        lesson.Slider(
            "gap", "Gap between the first and last coins' biases", 0.6,
            "Four coins, flipped once each. Their chances of heads rise evenly around 0.5.",
            Domain(0, 0.99),
        ),
    ),
    "Finite urn": (
        exchangeability.finite_urn,
        lesson.Slider(
            "balls", "Balls of each kind (drawn without replacement)", 3,
            "Each ball says H or T, and stays out once it is drawn.", BALLS, (2, 30),
        ),
    ),
    "Pólya urn": (
        exchangeability.polya_urn,
        lesson.Slider(
            "polya", "Balls of each kind at the start", 2,
            "Each drawn ball goes back with another like it.", replace(BALLS, low=1), (1, 30),
        ),
    ),
}  # fmt: skip


def counterexamples_fold(scenario: Scenario, controls: Controls) -> Blocks:
    about = "Three counterexamples, and Pólya's urn to compare them with."
    process = lesson.Choice(
        "process",
        "Four flips from",
        "Markov chain",
        about,
        list(PROCESSES),
        labels={"Pólya urn": "Pólya urn (for comparison)"},
    )
    yield lesson.Row(controls.add(process))
    _, setting = PROCESSES[controls["process"]]
    yield lesson.Row(controls.add(setting))
    yield lesson.View(counterexample_view)


def verdict(flips: exchangeability.FlipDistribution) -> str:
    if not flips.exchangeable:
        pair = flips.widest_gap
        high, low = flips.probabilities[list(pair)]
        first, second = map(charts.flips_text, pair)
        return sentences(
            f"Not exchangeable: {first} has probability {number(high, high - low)}, but {second}, "
            f"with the same flips, has {number(low, high - low)}.",
            flips.independent and "Yet the flips are independent, so independence isn't enough.",
        )
    level = "Exchangeable: sequences with the same number of heads are equally probable."
    if flips.independent:
        return f"{level} With this setting the flips are also i.i.d."
    meaning = "So they aren't independent: exchangeable is weaker than i.i.d."
    if flips.correlation < 0:
        meaning = (
            "A mixture of i.i.d. flips never has a negative correlation, so no prior gives this "
            "distribution. De Finetti's theorem needs a sequence that could go on for ever, and "
            "this urn runs out."
        )
    return f"{level} Two flips have correlation {number(flips.correlation)}. {meaning}"


def counterexample_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    make, setting = PROCESSES[controls["process"]]
    flips, picture = make(controls[setting.key]), axes.picture("Every sequence of four flips", 380)
    charts.draw_flips(picture, flips)
    return lesson.captioned(picture, verdict(flips))


def check_fold(scenario: Scenario, controls: Controls) -> Blocks:
    yield lesson.View(check_view, live=False)


def check_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    data, check = scenario.data, exchangeability.check_order(scenario.data, scenario.j)
    picture = axes.picture("The data's order among shuffled ones")
    charts.draw_order_check(picture, check, "Made-up order" if data.order_note else "Real order")
    if data.order_note:
        meaning = f"{data.order_note} So this check says nothing about the real order."
    elif check.p_value <= 0.05:
        meaning = (
            "So the data drift more than shuffled data usually do, which suggests that they aren't "
            "exchangeable."
        )
    else:
        meaning = "That is no clear sign of drift. It doesn't prove that the data are exchangeable."
    summed = "departure from the average"
    if check.squared:
        summed = "squared departure from the average, minus the average squared departure"
    text = (
        f"The bold line adds up each observation's {summed}, and the grey lines do the same for "
        f"shuffled data. Of {exchangeability.SHUFFLES} random shuffles, {check.as_extreme} go at "
        f"least as far from 0 (p-value {number(check.p_value)}). {meaning}"
    )
    note = sentences(
        "This check looks for drift, and can miss other patterns, such as alternation.",
        check.block > 1
        and f"Rows are shuffled in blocks of {exact(check.block)}; any left over are left out.",
        check.uneven and "Rows differ in size, so they are rescaled and the check is approximate.",
    )
    return [*lesson.captioned(picture, text), lesson.Note(note)]


if __name__ == "__main__":
    from bayesviz.ui import start_from_page

    start_from_page()
