"""Which prior predicted the data best, and by how much."""

from itertools import pairwise

import numpy as np

from bayesviz import lesson
from bayesviz.analysis import NoAnswerError, evidence, prediction, rival_models, updating
from bayesviz.analysis.evidence import Contest, evidence_of
from bayesviz.charts import LOOKS, PLUG_IN, POSTERIOR, histograms
from bayesviz.charts import evidence as charts
from bayesviz.charts.curves import Curve, draw_distributions
from bayesviz.charts.evidence import contenders, why_left_out
from bayesviz.charts.extents import outcome_axis, parameter_axis
from bayesviz.charts.frames import Frames
from bayesviz.charts.picture import Picture
from bayesviz.charts.prediction import place_text
from bayesviz.examples import EXAMPLES
from bayesviz.lesson import Axes, Blocks, Controls, Scene
from bayesviz.scenario import NamedPrior, Scenario
from bayesviz.scenario.written import prior_of, rival_of
from bayesviz.stats.core.quantity import NOT_NEGATIVE, Domain
from bayesviz.stats.core.rows import censored_count
from bayesviz.stats.formula.formula import LONGEST_FORMULA, Formula
from bayesviz.stats.models import Model
from bayesviz.stats.numerics import Array
from bayesviz.text.notation import belief_text
from bayesviz.text.numbers import exact, from_log, interval_text, moment, number, percent, sentences
from bayesviz.text.story import Words, capital

PICK_ANOTHER = "Pick another prior in the sidebar."
# A log Bayes factor below this rounds to a factor of 1.
TIE = 0.005
EVIDENCE_IS = (
    "A prior's marginal likelihood (evidence) is the probability that it gave to the data."
)
# A numerical posterior's density isn't trusted farther into a tail than this many times its error.
TRUSTED_TAIL, LEAST_TAIL = 10, 1e-9
MOST_SIMULATED_ROWS = 100


def page(scenario: Scenario, controls: Controls) -> Blocks:
    yield lesson.Heading("Which prior predicted these data best?")
    chart_is_evidence = scenario.model.kind.discrete and scenario.data.summary.count == 1
    if chart_is_evidence and not shows_one_statistic(scenario):
        reading = EVIDENCE_IS
    else:
        reading = (
            "A prior's marginal likelihood (evidence) scores how well it predicted every "
            "observation, while the chart shows only a summary."
        )
    rows = "Each row shows what one prior predicted. The dashed line marks what was observed."
    if censored_count(scenario.data.summary):
        rows, reading = "Some priors predicted these data better than others.", EVIDENCE_IS
    yield lesson.Hint(
        f"{rows} {reading} A Bayes factor is one prior's evidence divided by another's."
    )
    priors = contenders(scenario)
    weights = [controls.add(weight_slider(prior, len(priors))) for prior in priors]
    # A written model's prediction is simulated row by row, for every stop of a batch.
    batched = scenario.model.conjugate or bool(scenario.data.summary.count <= MOST_SIMULATED_ROWS)
    yield lesson.View(main_view, batched=batched, batched_sliders=weights)
    yield lesson.Row(*weights)
    yield lesson.Note(
        sentences(
            f"Here the evidence is {evidence_of(scenario.data)}. Logs are natural logs. The "
            "weights say how probable each prior was before the data. Its probability after the "
            "data is proportional to its weight times its evidence. That only ranks these priors: "
            "all of them could be poor.",
            (
                not scenario.model.conjugate
                or any(prior.belief.marginal(0).approximate for prior in priors)
            )
            and "Some of it is computed by numerical integration.",
        )
    )
    yield lesson.Fold("accumulation", "Evidence, one prediction at a time", accumulation_fold)
    yield lesson.Fold("null", "Test a hypothesis: a point null, or a one-sided test", null_fold)
    rivals = rival_fold if scenario.model.conjugate else written_rival_fold
    yield lesson.Fold("models", "Compare models, not only priors", rivals)
    yield lesson.Fold("average", "Model averaging: combine the priors' answers", averaging_fold)
    if not scenario.model.conjugate:
        yield lesson.try_this(
            "Make one prior very wide. What happens to its evidence?",
            "Open *Compare models*, and fix one of the rival's unknowns with an `=` line. Do the "
            "data favour the simpler model?",
        )
        return
    yield lesson.try_this(
        "Make a prior as vague as you can. What happens to its evidence?",
        "Load *Lindley's paradox* and open the point-null test. For which priors does the Bayes "
        "factor favour the null?",
        "Give the best prior a weight of 0.01. Does it still end up the most probable?",
        "Load the coal-mine disasters and compare models. Can a prior make the Poisson model win?",
    )


def shows_one_statistic(scenario: Scenario) -> bool:
    """Whether the data hold more than the chart's statistic does."""
    return len(scenario.model.parameters) > 1 or not scenario.model.conjugate


def weight_slider(prior: NamedPrior, count: int) -> lesson.Slider:
    return lesson.Slider(
        f"weight:{prior.look}",
        f"Weight of “{prior.name}”",
        round(1 / count, 3),
        "How probable it was before the data. The weights are rescaled to add up to 1.",
        NOT_NEGATIVE,
        (0, 1),
        color=LOOKS[prior.look].color,
    )


def contest_of(scenario: Scenario, controls: Controls, priors: list[NamedPrior]) -> Contest:
    logs = [scenario.log_evidence_of(prior) for prior in priors]
    return Contest.of(logs, [controls[f"weight:{prior.look}"] for prior in priors])


def verdict(log_factor: float, first: str, second: str) -> str:
    """A Bayes factor for `first` over `second`, with its direction in words."""
    if np.isnan(log_factor):
        return f"The data are impossible under both {first} and {second}."
    winner, loser = (first, second) if log_factor >= 0 else (second, first)
    if np.isinf(log_factor):
        return f"The data are impossible under {loser}, which leaves {winner}."
    if abs(log_factor) < TIE:
        return f"{capital(first)} and {second} predicted the data equally well."
    return (
        f"The data are {from_log(abs(log_factor))} times as likely under {winner} as under "
        f"{loser}. By convention, that is {evidence.grade(log_factor)} support for {winner}."
    )


def log_text(log: float) -> str:
    return number(log, 0.1) if log > -np.inf else "impossible"


def share_text(share: float, certain: bool) -> str:
    return "–" if np.isnan(share) else percent(share, certain=certain)


def obstacle(total_weight: float, first_share: float) -> str:
    """Why the priors have no probabilities after the data, if they have none."""
    if not total_weight:
        return "Every weight is 0. Give at least one prior some weight."
    if np.isnan(first_share):
        return "No prior that has any weight could have produced these data."
    return ""


def prior_rows(scenario: Scenario, priors: list[NamedPrior], axes: Axes) -> Picture | None:
    """There is no chart where the data are censored, or a written prior can't simulate them."""
    if censored_count(scenario.data.summary):
        return None
    picture = axes.picture("What each prior predicted", 350)
    try:
        charts.draw_prior_rows(picture, scenario, priors)
    except NoAnswerError:
        if scenario.model.conjugate:
            raise
        return None
    return picture


def main_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    priors = contenders(scenario)
    contest = contest_of(scenario, controls, priors)
    picture = prior_rows(scenario, priors, axes)
    names = [f"“{prior.name}”" for prior in priors]
    unstated = ", ".join(f"“{prior.name}”" for prior in scenario.priors if not prior.stated)
    left_out = sentences(
        unstated
        and "Only priors that were chosen before seeing the data are compared. Left out: "
        f"{unstated}.",
        *(why_left_out(prior) for prior in scenario.priors if prior.stated),
    )

    def write(
        logs: list[float],
        factors: list[float],
        before: list[float],
        after: list[float],
        settled: list[bool],
        ranking: list[int],
        total_weight: float,
    ) -> Scene:
        best = ranking[0]
        if len(priors) == 1:
            amount = from_log(logs[0])
            numbers = [lesson.Number(f"Evidence of {names[0]}", amount)]
            answer = f"{names[0]} has evidence {amount}. Add a proper prior to compare."
        else:
            second, lead = names[ranking[1]], -factors[ranking[1]]
            numbers = [
                lesson.Number("Predicted best", names[best] if lead >= TIE else "a tie"),
                lesson.Number(f"Bayes factor, {names[best]} against {second}", from_log(lead)),
                lesson.Number(
                    f"Probability of {names[best]} after the data",
                    share_text(after[best], settled[best]),
                ),
            ]
            answer = verdict(lead, names[best], second)
        text = sentences(
            answer,
            picture
            and shows_one_statistic(scenario)
            and "That uses all of the data; the chart shows one statistic.",
            obstacle(total_weight, after[0]),
        )
        header = ["Prior", "Log evidence", "Evidence ÷ best", "Share before", "Share after"]
        rows = [
            [
                prior.name,
                log_text(logs[i]),
                from_log(factors[i]),
                share_text(before[i], True),
                share_text(after[i], settled[i]),
            ]
            for i, prior in enumerate(priors)
        ]
        told: Scene = [*numbers, lesson.Table(header, rows), lesson.Sentence(text)]
        if picture is None:
            return [lesson.Message(left_out), *told]
        return [
            lesson.Message(left_out),
            lesson.Beside([[lesson.described(picture, text)], told]),
        ]

    return lesson.by_frame(
        write,
        logs=list(contest.log_evidences),
        factors=list(contest.log_factors),
        before=list(contest.before),
        after=list(contest.after),
        settled=list(contest.settled),
        ranking=list(contest.ranking),
        total_weight=contest.weights.sum(axis=0),
    )


def accumulation_fold(scenario: Scenario, controls: Controls) -> Blocks:
    if len(contenders(scenario)) < 2:
        raise NoAnswerError("Add a second proper prior to compare.")
    threshold = lesson.Slider(
        "threshold",
        "Threshold",
        10,
        "A Bayes factor that would convince you, in either direction.",
        Domain(1.01, 1e12),
        (2, 1000),
        log=True,
    )
    yield lesson.Row(controls.add(threshold))
    yield lesson.View(accumulation_view, to_end=True)


def crossing_text(crossing: evidence.Crossing, rival: str, against: str, threshold: float) -> str:
    if crossing.n is None:
        among = "" if crossing.exact else " at any step checked"
        return (
            f"The Bayes factor between “{rival}” and “{against}” never reaches {exact(threshold)} "
            f"in either direction{among}."
        )
    winner, loser = (rival, against) if crossing.favours_first else (against, rival)
    when = f"{'first at' if crossing.exact else 'by'} observation {exact(crossing.n)}"
    return f"The Bayes factor for “{winner}” against “{loser}” reaches {exact(threshold)} {when}."


def step_captions(running: dict[NamedPrior, Array], n: Array, unit: str) -> Frames:
    """For each step, what each prior's prediction gave to what then happened."""
    gains = {prior.name: evidence.log_predictions(logs) for prior, logs in running.items()}
    lines = ["Before any data, every Bayes factor is 1."]
    for step, (start, end) in enumerate(pairwise(n)):
        seen = f"Observation {exact(end)}"
        if end - start > 1:
            seen = f"Observations {exact(start + 1)} to {exact(end)}"
        given = ", ".join(f"{name} {from_log(gain[step])}" for name, gain in gains.items())
        lines.append(f"{seen}. After the earlier data, each prior gave it the {unit}: {given}")
    return Frames(lines)


def accumulation_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    data, priors, threshold = scenario.data, contenders(scenario), controls["threshold"]
    against = scenario.prior if scenario.prior in priors else priors[0]
    running = {prior: evidence.running_evidence(data, prior.belief) for prior in priors}
    whole = running[against][-1]
    if whole == -np.inf:
        raise NoAnswerError(f"The data are impossible under “{against.name}”. {PICK_ANOTHER}")
    rivals = {p: logs - running[against] for p, logs in running.items() if p is not against}
    picture, n = axes.picture("The Bayes factor over time", 340), data.running.count
    charts.draw_accumulation(picture, n, rivals, against, threshold)
    told = []
    for rival, logs in rivals.items():
        if scenario.model.conjugate:
            crossing = evidence.first_crossing(rival.belief, against.belief, data, threshold)
        else:
            # Each further step would be another integral.
            crossing = evidence.crossing_at_steps(logs, data, threshold)
        told.append(crossing_text(crossing, rival.name, against.name, threshold))
    picture.description = sentences(*told)
    note = sentences(
        f"Each prior predicts the next observation from those before it. For “{against.name}” "
        f"the predictions multiply to {from_log(whole)}, the evidence of the sequence.",
        scenario.model.conjugate
        and not np.isclose(whole, scenario.log_evidence_of(against), rtol=1e-9)
        and "The table above gives a larger evidence, because it is for the total, which many "
        "sequences share. That multiplies every prior's evidence alike, so the Bayes factors are "
        "the same.",
        data.order_note,
    )
    unit = "probability" if scenario.model.kind.discrete else "density"
    player = lesson.Player(step_captions(running, n, unit))
    return [picture, player, lesson.Sentence(picture.description), lesson.Note(note)]


def null_fold(scenario: Scenario, controls: Controls) -> Blocks:
    model, j = scenario.model, scenario.j
    null = lesson.Slider.like(
        model.point_field(scenario.typical, j),
        f"null:{j}",
        f"Null value of {scenario.words.axis(j)}",
        scenario.landmark,
        "The value to test. The one-sided test compares the values below it with those above it.",
    )
    yield lesson.Row(controls.add(null))
    if controls[null.key] == scenario.landmark and updating.landmark_follows_data(model, j):
        yield lesson.Note(
            "This value was copied from the data, so the test is unfairly easy for it to pass. "
            "Enter a value that you chose before seeing the data."
        )
    yield lesson.View(null_view)


def null_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    if reason := why_left_out(scenario.prior):
        raise NoAnswerError(f"{reason} {PICK_ANOTHER}" if scenario.prior.stated else reason)
    null, data = controls[f"null:{scenario.j}"], scenario.data.summary
    sides = evidence.hypotheses(scenario.prior.belief, scenario.j, null)
    logs = {side: float(belief.log_evidence_of(data)) for side, belief in sides.items()}
    scene = [
        *point_null(scenario, axes, logs, null),
        *one_side(scenario, logs, null),
        *by_width(scenario, axes, null),
    ]
    numbers = [item for item in scene if isinstance(item, lesson.Number)]
    return [*numbers, *(item for item in scene if not isinstance(item, lesson.Number))]


def one_side(scenario: Scenario, logs: dict[str, float], null: float) -> Scene:
    below, above = (f"{scenario.parameter.symbol} {relation} {exact(null)}" for relation in "<≥")
    if scenario.j >= scenario.model.unknowns:
        return [lesson.Sentence("For a one-sided test, choose an unknown that has its own prior.")]
    if not {"<", "≥"} <= logs.keys():
        reason = (
            f"“{scenario.prior.name}” can't be split into {below} and {above}. A one-sided test "
            "needs a prior that gives some probability to both sides, and doesn't fix or truncate "
            "another parameter."
        )
        return [lesson.Sentence(reason)]
    lead = logs["<"] - logs["≥"]
    factor = number(np.exp(lead), digits=4) if abs(lead) < 9 else from_log(lead)
    label = f"Bayes factor, {below} against {above}"
    return [lesson.Number(label, factor), lesson.Sentence(verdict(lead, below, above))]


def point_null(scenario: Scenario, axes: Axes, logs: dict[str, float], null: float) -> Scene:
    prior, j, symbol = scenario.prior, scenario.j, scenario.parameter.symbol
    before, after = prior.belief.marginal(j), scenario.posterior.marginal(j)
    if len(before.atoms()[0]) or not np.isfinite(before.logpdf(null)):
        reason = (
            "A point null needs a prior without spikes, whose density at the null is finite and "
            "above zero. Pick another prior or null, or compare priors in the table above."
        )
        return [lesson.Sentence(reason)]
    tail = min(after.cdf(null), after.sf(null))
    if not scenario.model.conjugate and tail < max(TRUSTED_TAIL * after.error, LEAST_TAIL):
        reason = (
            f"The null lies too far out in the posterior's tail for its height to be computed. To "
            f"test it, write {scenario.parameter.name} = {exact(null)} in a rival formula, under "
            "“Compare models”."
        )
        return [lesson.Sentence(reason)]
    log_after, log_before = float(after.logpdf(null)), float(before.logpdf(null))
    equal, lead = f"{symbol} = {exact(null)}", log_after - log_before
    picture = axes.picture("The Savage-Dickey ratio", 300)
    charts.draw_two_dots(picture, scenario, null)
    picture.description = (
        f"At the null the posterior's height is {from_log(log_after)} and the prior's "
        f"{from_log(log_before)}. The first divided by the second is the Bayes factor for the null "
        "(the Savage–Dickey ratio). " + verdict(lead, equal, f"“{prior.name}”")
    )
    whole = float(scenario.log_evidence_of(prior))
    named = {equal: whole + lead}
    named |= {f"{symbol} {side} {exact(null)}": logs[side] for side in "<≥" if side in logs}
    named[f"Any {symbol}, with the prior “{prior.name}”"] = whole
    rows = [[name, log_text(log), from_log(log - named[equal])] for name, log in named.items()]
    table = lesson.Table(["Hypothesis", "Log evidence", "Evidence ÷ null's"], rows)
    return [
        lesson.Number(f"Bayes factor, {equal} against “{prior.name}”", from_log(lead)),
        lesson.Beside([[picture], [table, lesson.Sentence(picture.description)]], (11, 9)),
    ]


def by_width(scenario: Scenario, axes: Axes, null: float) -> Scene:
    domain, j, data = scenario.parameter.domain, scenario.j, scenario.data.summary
    if not scenario.model.conjugate or not domain.low < null < domain.high:
        return []
    strengths = evidence.strengths_around(scenario.conjugate_like, data, j)
    factors = evidence.log_factor_by_strength(scenario.conjugate_like, data, j, null, strengths)
    picture = axes.picture("The Bayes factor against prior width", 300)
    charts.draw_factor_by_width(picture, strengths, factors)
    text = (
        "Here the alternative is a conjugate prior centred on the null. As its width changes, the "
        f"Bayes factor for the null runs from {from_log(factors.min())} to "
        f"{from_log(factors.max())}. A vague prior gives much of its probability to values that "
        "the data rule out, so its evidence is low. That can make the Bayes factor favour a null "
        "that a significance test rejects, as the example “Lindley's paradox” shows."
    )
    return lesson.captioned(picture, text)


def rival_fold(scenario: Scenario, controls: Controls) -> Blocks:
    model = scenario.model
    titles = [rival.title for rival in rival_models.rivals_of(model)]
    if not titles:
        raise NoAnswerError(
            f"Only one model here takes {model.about}. There is a second model for counts, waiting "
            "times and measurements. Try the coal-mine disasters."
        )
    if reason := why_left_out(scenario.prior):
        raise NoAnswerError(f"{reason} {PICK_ANOTHER}" if scenario.prior.stated else reason)
    choice = lesson.Choice(
        "rival", "Rival model", titles[0], "Another model for the same data.", titles
    )
    controls.add(choice)
    if len(titles) > 1:
        yield lesson.Row(choice)

    rival = chosen_rival(scenario, controls)
    rival_models.read_by(rival, scenario.data)
    size = float(scenario.data.rows.weight[0])
    point = rival_models.expected_point(rival, scenario.prior.belief, size)
    start = rival.weak_prior(point).hyperparameters
    sliders = [
        lesson.Slider.like(
            field,
            f"rival:{rival.id}:{field.name}",
            f"{rival.title}: {Words.of(rival).label(field)}",
            field.read(start),
            "The rival's own prior.",
        )
        for field in rival.hyper_fields(point)
    ]
    yield lesson.Row(*map(controls.add, sliders))
    yield lesson.View(rival_view)
    yield lesson.Note(
        sentences(
            "Both marginal likelihoods are for the same data, and each depends on its own prior. "
            f"The rival's prior starts out wide, and centred on what “{scenario.prior.name}” "
            "expects. The bars show what each model predicts after seeing the data. Even the "
            "better model may fit badly.",
            scenario.data.caveat,
        )
    )


def chosen_rival(scenario: Scenario, controls: Controls) -> Model:
    rivals = rival_models.rivals_of(scenario.model)
    return next(rival for rival in rivals if rival.title == controls["rival"])


def rival_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    rival, data = chosen_rival(scenario, controls), scenario.data
    as_rival_reads, size = rival_models.read_by(rival, data).summary, float(data.rows.weight[0])
    fields = rival.weak_prior().hyperparameters
    prior = rival_models.prior_for(rival, {n: controls[f"rival:{rival.id}:{n}"] for n in fields})
    names = scenario.model.title, rival.title
    logs = scenario.log_evidence_of(scenario.prior), prior.log_evidence_of(as_rival_reads)
    predictives = {
        names[0]: scenario.posterior.forecast(size, 0),
        names[1]: prior.absorb(as_rival_reads).forecast(1, 0),
    }
    picture = axes.picture("What each model expects", 280)
    title = scenario.words.outcome_axis(size, 0, more=False)
    histograms.draw_fits(picture, data.rows.sum, predictives, title)

    lead = float(logs[0] - logs[1])
    picture.description = verdict(lead, f"the {names[0]} model", f"the {names[1]} model")
    rows = [
        [name, belief_text(belief), log_text(float(log))]
        for name, belief, log in zip(names, (scenario.prior.belief, prior), logs, strict=True)
    ]
    table = lesson.Table(["Model", "Its prior", "Log evidence"], rows)
    winner, loser = names if lead >= 0 else names[::-1]
    color = (POSTERIOR if lead >= 0 else PLUG_IN).color
    return [
        lesson.Number(f"Bayes factor, {winner} against {loser}", from_log(abs(lead)), color),
        lesson.Beside([[picture], [table, lesson.Sentence(picture.description)]], (11, 9)),
    ]


def written_rival_fold(scenario: Scenario, controls: Controls) -> Blocks:
    if reason := why_left_out(scenario.prior):
        raise NoAnswerError(f"{reason} {PICK_ANOTHER}")
    example = EXAMPLES.get(scenario.example or "")
    box = lesson.TextBox(
        "rival formula",
        "The rival model",
        (example and example.rival) or prior_of(scenario.prior).formula.text,
        "Another formula for the same column, with its own priors.",
        LONGEST_FORMULA,
        multiline=True,
    )
    yield lesson.Row(controls.add(box))
    yield lesson.View(written_rival_view)
    yield lesson.Note(
        "Both marginal likelihoods are for the same data, and each depends on its own priors. Even "
        "the better model may fit badly."
    )


def written_rival_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    data, own = scenario.data.summary, scenario.prior.belief
    try:
        rival, as_rival_reads = rival_of(scenario, controls["rival formula"])
        logs = scenario.log_evidence_of(scenario.prior), rival.log_evidence_of(as_rival_reads)
    except ValueError as error:
        raise NoAnswerError(f"The rival can't be used. {error}") from None
    names, lead = ("your model", "the rival"), float(logs[0]) - float(logs[1])
    text = verdict(lead, *names)
    formulas = prior_of(scenario.prior).formula, Formula.parse(controls["rival formula"])
    rows = [
        [capital(name), formula.sampling.family.name, ", ".join(formula.priors), log_text(log)]
        for name, formula, log in zip(names, formulas, map(float, logs), strict=True)
    ]
    told: Scene = [
        lesson.Table(["Model", "Distribution", "Unknowns", "Log evidence"], rows),
        lesson.Sentence(text),
    ]
    if not np.isfinite(lead):
        return told
    winner, loser = names if lead >= 0 else names[::-1]
    color = (POSTERIOR if lead >= 0 else PLUG_IN).color
    factor = lesson.Number(f"Bayes factor, {winner} against {loser}", from_log(abs(lead)), color)
    # A histogram suits only rows that are all known, and all predicted alike.
    if censored_count(data) or len({*own.model.data_columns, *rival.model.data_columns}) > 1:
        return [factor, *told]
    predictives = {
        names[0]: scenario.posterior.forecast(1, 0),
        names[1]: rival.absorb(as_rival_reads).forecast(1, 0),
    }
    picture = axes.picture("What each model expects", 280)
    histograms.draw_fits(picture, scenario.data.rows.sum, predictives, scenario.words.values_axis)
    return [factor, lesson.Beside([[lesson.described(picture, text)], told], (11, 9))]


def averaging_fold(scenario: Scenario, controls: Controls) -> Blocks:
    what = lesson.Choice(
        "averaged",
        "What to average",
        "Posteriors",
        "Posteriors describe the parameter, and predictions describe new data.",
        ["Posteriors", "Predictions"],
    )
    stage = lesson.Choice(
        "stage",
        "Stage",
        "Summed",
        "Model averaging multiplies each curve by its prior's probability after the data, and then "
        "adds the curves up.",
        ["Alone", "Weighted", "Summed"],
    )
    yield lesson.Row(controls.add(what), controls.add(stage))
    yield lesson.View(averaging_view)


def averaging_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    model, j, words, data = scenario.model, scenario.j, scenario.words, scenario.data.summary
    priors = contenders(scenario)
    contest = contest_of(scenario, controls, priors)
    if reason := obstacle(contest.weights.sum(), contest.after[0]):
        raise NoAnswerError(reason)
    results = zip(priors, contest.after, contest.log_evidences, strict=True)
    shares = {prior: share for prior, share, log in results if log > -np.inf}
    beliefs = [scenario.posterior_of(prior) for prior in shares]

    if controls["averaged"] == "Posteriors":
        interval = "credible interval"
        subject, parts = scenario.parameter.symbol, [belief.marginal(j) for belief in beliefs]
        whole = evidence.averaged(parts, list(shares.values()))
        axis = parameter_axis(model, j, scenario.typical, [*parts, whole], title=words.axis(j))
    else:
        m, k = prediction.usual_horizon(model), prediction.total_for(model, j)
        where = " at the mean x" if model.kind.place(data) else ""
        if model.conjugate:
            parts = [prediction.alongside(belief, data).forecast(m, k) for belief in beliefs]
        else:
            at = prediction.chosen_x(model, data, {})
            parts, where = [b.forecast(m, k, at=at) for b in beliefs], place_text(words, at)
        subject, interval = f"the {words.outcome(m, k)}{where}", "predictive interval"
        whole = evidence.averaged(parts, list(shares.values()))
        axis = outcome_axis(words.outcome_axis(m, k), [*parts, whole])

    picture = axes.picture("Model averaging", 340)
    picture.set_axis("x", axis)
    alone = controls["stage"] == "Alone"
    curves = [
        Curve(prior.name, LOOKS[prior.look], part, weight=1 if alone else max(share, 1e-300))
        for (prior, share), part in zip(shares.items(), parts, strict=True)
    ]
    if controls["stage"] == "Summed":
        curves.append(Curve("Average", POSTERIOR, whole, filled=True))
    draw_distributions(picture, curves)
    text = (
        "Each curve is weighted by its prior's probability after the data. Their sum gives "
        f"{subject} a mean of {moment(whole, 'mean')} and a 95% {interval} of "
        f"{interval_text(whole)}."
    )
    return lesson.captioned(picture, text)


if __name__ == "__main__":
    from bayesviz.ui import start_from_page

    start_from_page()
