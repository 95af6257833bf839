"""Which prior predicted the data best, and by how much."""

from itertools import pairwise

import numpy as np

from bayesviz import ui
from bayesviz.analysis import NoAnswerError, evidence, prediction, rival_models, updating
from bayesviz.analysis.evidence import NO_EVIDENCE, Contest, evidence_of
from bayesviz.charts import LOOKS, PLUG_IN, POSTERIOR, histograms
from bayesviz.charts import evidence as charts
from bayesviz.charts.curves import Curve, draw_laws
from bayesviz.charts.evidence import contenders
from bayesviz.charts.extents import outcome_axis, parameter_axis
from bayesviz.charts.frames import Frames, each
from bayesviz.scenario import NamedPrior, Scenario
from bayesviz.stats.core.quantity import NOT_NEGATIVE, Domain
from bayesviz.stats.numerics import Array
from bayesviz.text.notation import belief_text
from bayesviz.text.numbers import exact, from_log, interval_text, moment, number, percent, sentences
from bayesviz.text.story import Words, capital

scenario = ui.begin()
model, j, words = scenario.model, scenario.j, scenario.words
symbol = scenario.parameter.symbol
PICK_ANOTHER = "Pick another prior in the sidebar."

weights = {
    prior.look: ui.Slider(
        f"weight:{prior.look}",
        f"Weight of “{prior.name}”",
        0.5,
        "How plausible it was before the data. Weights are rescaled to add up to 1.",
        NOT_NEGATIVE,
        (0, 1),
        color=LOOKS[prior.look].color,
    )
    for prior in scenario.priors
}


def contest_of(now: Scenario, priors: list[NamedPrior]) -> Contest:
    logs = [now.log_evidence_of(prior) for prior in priors]
    return Contest.of(logs, [weights[prior.look].value for prior in priors])


def verdict(log_factor: float, first: str, second: str) -> str:
    """A Bayes factor for `first` over `second`, with its direction in words."""
    if np.isnan(log_factor):
        return f"The data are impossible under both {first} and {second}."
    winner, loser = (first, second) if log_factor >= 0 else (second, first)
    if np.isinf(log_factor):
        return f"The data are impossible under {loser}, which leaves {winner}."
    if abs(log_factor) < 0.005:
        return f"{capital(first)} and {second} predicted the data equally well."
    return (
        f"The data are {from_log(abs(log_factor))} times as likely under {winner} as under {loser}."
        f" By convention, that is {evidence.grade(log_factor)} evidence for {winner}."
    )


def log_text(log: float) -> str:
    return number(log, 0.1) if log > -np.inf else "impossible"


def share_text(share: float, certain: bool) -> str:
    return "–" if np.isnan(share) else percent(share, certain=certain)


def obstacle(weight: float, after: float) -> str:
    if not weight:
        return "Every weight is 0. Give at least one prior some weight."
    return "No prior that has any weight could have produced these data." * bool(np.isnan(after))


ui.question("Which prior predicted these data best?")
ui.look_for(
    "Each row is what one prior expected, before the data. The taller its lit mark, the better it "
    + (
        "predicted what happened. A prior that spreads its bets has less to put on any one outcome."
        if len(model.parameters) == 1
        else "predicted this one statistic. The numbers count all of the data, so they can rank "
        "the priors differently."
    )
)


@ui.live(batched=list(weights.values()))
def main_chart(now: Scenario) -> ui.Scene:
    priors = contenders(now)
    contest, picture = contest_of(now, priors), ui.picture("What each prior predicted", 350)
    charts.draw_prior_rows(picture, now, priors)
    names, logs = [f"“{prior.name}”" for prior in priors], contest.log_evidences
    factors, before, after, settled = (
        contest.log_factors,
        contest.before,
        contest.after,
        contest.settled,
    )
    if len(priors) == 1:
        amount = each(from_log, logs[0])
        answers = [ui.Number(f"Evidence of {names[0]}", amount)]
        sentence = each(
            "{} has evidence {}. Add a proper prior to compare.".format, names[0], amount
        )
    else:
        first, second = (each(names.__getitem__, place) for place in contest.ranking[:2])
        lead = -np.sort(factors, axis=0)[-2]
        winning = (np.take_along_axis(v, contest.ranking, axis=0)[0] for v in (after, settled))
        answers = [
            ui.Number(
                "Predicted best", each(lambda n, x: n if x >= 0.005 else "a tie", first, lead)
            ),
            ui.Number("Bayes factor over the next", each(from_log, lead)),
            ui.Number("Its probability", each(share_text, *winning)),
        ]
        sentence = each(verdict, lead, first, second)
    picture.description = each(
        sentences,
        sentence,
        len(model.parameters) > 1 and "That uses all of the data; the chart shows one statistic.",
        each(obstacle, contest.weights.sum(axis=0), after[0]),
    )
    table = ui.Table(
        ["Prior", "Log evidence", "Against the best", "Chance before", "Chance after"],
        [
            [
                prior.name,
                each(log_text, logs[i]),
                each(from_log, factors[i]),
                each(share_text, before[i], True),
                each(share_text, after[i], settled[i]),
            ]
            for i, prior in enumerate(priors)
        ],
    )
    left_out = [f"“{prior.name}”" for prior in now.priors if prior not in priors]
    return [
        ui.Message(f"Left out: {', '.join(left_out)}. {NO_EVIDENCE}" * bool(left_out)),
        ui.Beside([[picture], [*answers, table, ui.Sentence(picture.description)]]),
    ]


priors = contenders(scenario)
ui.row(*(weights[prior.look] for prior in priors))
ui.note(
    f"The evidence is {evidence_of(scenario.data)}. Logs are natural. The weights give each "
    "prior's chance before the data, and only through them does evidence become a chance after.",
    any(prior.belief.marginal(0).approximate for prior in priors)
    and "Some of it is computed by numerical integration.",
)


def crossing_text(crossing: evidence.Crossing, rival: str, against: str, threshold: float) -> str:
    if crossing.n is None:
        among = "" if crossing.exact else " at any step checked"
        return f"Neither “{rival}” nor “{against}” leads the other by that much{among}."
    winner, loser = (rival, against) if crossing.favours_first else (against, rival)
    when = f"{'first at' if crossing.exact else 'by'} observation {exact(crossing.n)}"
    return f"The Bayes factor for “{winner}” against “{loser}” reaches {exact(threshold)} {when}."


def step_captions(running: dict[NamedPrior, Array], n: Array) -> Frames:
    """For each step, what each prior's prediction gave to what then happened."""
    gains = {prior.name: evidence.log_predictions(logs) for prior, logs in running.items()}
    lines = ["Before any data, every Bayes factor is 1."]
    for step, (start, end) in enumerate(pairwise(n)):
        what = f"s {exact(start + 1)} to" * bool(end - start > 1)
        given = ", ".join(f"{name} {from_log(gain[step])}" for name, gain in gains.items())
        lines.append(f"Observation{what} {exact(end)}, as predicted: {given}")
    return Frames(lines)


@ui.folded("accumulation", "Evidence, one prediction at a time")
def accumulation() -> None:
    if len(priors) < 2:
        raise NoAnswerError("Add a second proper prior to compare.")
    threshold = ui.Slider(
        "threshold",
        "Threshold",
        10,
        "A Bayes factor that would convince you, either way.",
        Domain(1.01, 1e12),
        (2, 1000),
        log=True,
    )
    threshold.show()

    @ui.live(to_end=True)
    def race(now: Scenario) -> ui.Scene:
        data, priors, bar = now.data, contenders(now), threshold.value
        against = now.prior if now.prior in priors else priors[0]
        running = {prior: prior.belief.log_evidence_of(data.running) for prior in priors}
        if (whole := running[against][-1]) == -np.inf:
            raise NoAnswerError(f"The data are impossible under “{against.name}”. {PICK_ANOTHER}")
        rivals = {p: logs - running[against] for p, logs in running.items() if p is not against}
        picture, n = ui.picture("The Bayes factor over time", 340), data.running.count
        charts.draw_accumulation(picture, n, rivals, against, bar)
        picture.description = " ".join(
            crossing_text(
                evidence.first_crossing(p.belief, against.belief, data, bar),
                p.name,
                against.name,
                bar,
            )
            for p in rivals
        )
        note = sentences(
            f"Each prior predicts the next observation from those before it. For “{against.name}” "
            f"the predictions multiply to {from_log(whole)}, the evidence of the sequence.",
            not np.isclose(whole, now.log_evidence_of(against), rtol=1e-9)
            and "The table's count has more evidence, as many sequences give it. That factor is "
            "the same for every prior, so Bayes factors agree.",
            data.order_note,
        )
        player = ui.Player(step_captions(running, n))
        return [picture, player, ui.Sentence(picture.description), ui.Note(note)]


def one_side(logs: dict[str, float], null: float, name: str) -> ui.Scene:
    below, above = (f"{symbol} {relation} {exact(null)}" for relation in "<≥")
    if not {"<", "≥"} <= logs.keys():
        reason = (
            f"“{name}” can't be split into {below} and {above}. One side against the other needs "
            "a prior with some probability on each, and no other parameter held."
        )
        return [ui.Sentence(reason)]
    lead = logs["<"] - logs["≥"]
    factor = number(np.exp(lead), digits=4) if abs(lead) < 9 else from_log(lead)
    label = f"Bayes factor, {below} against {above}"
    return [ui.Number(label, factor), ui.Sentence(verdict(lead, below, above))]


def point_null(now: Scenario, logs: dict[str, float], null: float) -> ui.Scene:
    prior, equal = now.prior, f"{symbol} = {exact(null)}"
    before, after = prior.belief.marginal(j), now.posterior.marginal(j)
    if len(before.atoms()[0]) or not np.isfinite(before.logpdf(null)):
        return [
            ui.Sentence(
                "A point null needs a prior without spikes, whose density at the null is finite "
                "and above zero. Pick another prior or null, or compare priors in the table above."
            )
        ]
    log_after, log_before = float(after.logpdf(null)), float(before.logpdf(null))
    picture, lead = ui.picture("The Savage-Dickey ratio", 300), log_after - log_before
    charts.draw_two_dots(picture, now, null)
    picture.description = (
        f"At the null the posterior's height is {from_log(log_after)} and the prior's "
        f"{from_log(log_before)}. Their ratio is the Bayes factor. "
        + verdict(lead, equal, f"“{prior.name}”")
    )
    whole = float(now.log_evidence_of(prior))
    named = {equal: whole + lead}
    named |= {f"{symbol} {side} {exact(null)}": logs[side] for side in "<≥" if side in logs}
    rows = [
        [name, log_text(log), from_log(log - named[equal])]
        for name, log in (named | {f"All of “{prior.name}”": whole}).items()
    ]
    table = ui.Table(["Hypothesis", "Log evidence", "Against the null"], rows)
    return [
        ui.Number(f"Bayes factor, {equal} against “{prior.name}”", from_log(lead)),
        ui.Beside([[picture], [table, ui.Sentence(picture.description)]], (11, 9)),
    ]


def by_width(now: Scenario, null: float) -> ui.Scene:
    domain, s = now.parameter.domain, now.data.summary
    if not domain.low < null < domain.high:
        return []
    strengths = evidence.strengths_around(now.conjugate_like, s, j)
    factors = evidence.log_factor_by_strength(now.conjugate_like, s, j, null, strengths)
    picture = ui.picture("The Bayes factor against prior width", 300)
    charts.draw_factor_by_width(picture, strengths, factors)
    picture.description = (
        "Against conjugate priors centred on the null, its Bayes factor runs from "
        f"{from_log(factors.min())} to {from_log(factors.max())}. A vague prior spreads its bets "
        "over values that the data rule out, and pays for it. When that makes a null win which a "
        "significance test rejects, it is Lindley's paradox."
    )
    return [picture, ui.Sentence(picture.description)]


@ui.folded("null", "Test a point null, or one side against the other")
def null_test() -> None:
    null = ui.Slider.like(
        model.point_field(scenario.typical, j),
        f"null:{j}",
        f"Null value of {words.axis(j)}",
        scenario.landmark,
        "The value to test, which also divides the two sides.",
    )
    null.show()
    if null.value == scenario.landmark and updating.landmark_follows_data(model, j):
        ui.note("This null was put where the data are, which flatters it. Set one of your own.")

    @ui.live
    def tests(now: Scenario) -> ui.Scene:
        if now.prior not in contenders(now):
            raise NoAnswerError(f"{NO_EVIDENCE} {PICK_ANOTHER}")
        value, s = null.value, now.data.summary
        sides = evidence.hypotheses(now.prior.belief, j, value)
        logs = {side: float(belief.log_evidence_of(s)) for side, belief in sides.items()}
        sided = one_side(logs, value, now.prior.name)
        scene = [*point_null(now, logs, value), *sided, *by_width(now, value)]
        return sorted(scene, key=lambda item: not isinstance(item, ui.Number))


@ui.folded("models", "Compare models, not only priors")
def rival_model() -> None:
    rivals = {rival.title: rival for rival in rival_models.rivals_of(model)}
    if not rivals:
        raise NoAnswerError(
            f"Only one model here takes {model.about}. Counts, waits and measurements have rivals: "
            "try the coal-mine disasters."
        )
    if scenario.prior not in priors:
        raise NoAnswerError(f"{NO_EVIDENCE} {PICK_ANOTHER}")
    titles = list(rivals)
    choice = ui.Choice("rival", "Rival model", titles[0], "It reads the same rows.", titles)
    rival = rivals[choice.show() if len(titles) > 1 else titles[0]]
    rival_models.read_by(rival, scenario.data)
    size = float(scenario.data.rows.weight[0])
    point = rival_models.expected_point(rival, scenario.prior.belief, size)
    start = rival.weak_prior(point).hyperparameters
    sliders = {
        field.name: ui.Slider.like(
            field,
            f"rival:{rival.id}:{field.name}",
            f"{rival.title}: {Words.of(rival).label(field)}",
            field.read(start),
            "The rival's own prior.",
        )
        for field in rival.hyper_fields(point)
    }
    ui.row(*sliders.values())

    @ui.live
    def duel(now: Scenario) -> ui.Scene:
        s = rival_models.read_by(rival, now.data).summary
        prior = rival_models.prior_for(rival, {name: c.value for name, c in sliders.items()})
        logs = float(now.log_evidence_of(now.prior)), float(prior.log_evidence_of(s))
        laws = now.posterior.forecast(size, 0), prior.absorb(s).forecast(1, 0)
        names, picture = (model.title, rival.title), ui.picture("What each model expects", 280)
        title = words.outcome_axis(size, 0, more=False)
        histograms.draw_fits(picture, now.data.rows.sum, dict(zip(names, laws, strict=True)), title)
        lead = logs[0] - logs[1]
        picture.description = verdict(lead, *(f"the {name} model" for name in names))
        rows = zip(
            names, map(belief_text, (now.prior.belief, prior)), map(log_text, logs), strict=True
        )
        table = ui.Table(["Model", "Its prior", "Log evidence"], list(rows))
        winner, loser = names if lead >= 0 else names[::-1]
        color = (POSTERIOR if lead >= 0 else PLUG_IN).color
        return [
            ui.Number(f"Bayes factor, {winner} against {loser}", from_log(abs(lead)), color),
            ui.Beside([[picture], [table, ui.Sentence(picture.description)]], (11, 9)),
        ]

    ui.note(
        "Both evidences are for the same rows, with every constant, and each depends on its own "
        "prior. Until you move it, the rival's is a weak one, centred on what "
        f"“{scenario.prior.name}” expects. The bars show what each model predicts after seeing "
        "the data. The winner can still fit badly.",
        scenario.data.caveat,
    )


@ui.folded("average", "Don't choose: average over the priors")
def averaging() -> None:
    what = ui.Choice(
        "averaged",
        "Average the",
        "Posteriors",
        "Beliefs about the parameter, or predictions of data.",
        ["Posteriors", "Predictions"],
    )
    stage = ui.Choice(
        "stage",
        "Show them",
        "Summed",
        "Each alone, times its probability, then added up.",
        ["Alone", "Weighted", "Summed"],
    )
    ui.row(what, stage)

    @ui.live
    def average(now: Scenario) -> ui.Scene:
        priors = contenders(now)
        contest = contest_of(now, priors)
        if reason := obstacle(contest.weights.sum(), contest.after[0]):
            raise NoAnswerError(reason)
        results = zip(priors, contest.after, contest.log_evidences, strict=True)
        alive = {prior: share for prior, share, log in results if log > -np.inf}
        beliefs = [now.posterior_of(prior) for prior in alive]
        picture = ui.picture("Model averaging", 340)
        if what.value == "Posteriors":
            subject, laws = symbol, [belief.marginal(j) for belief in beliefs]
            whole = evidence.averaged(laws, list(alive.values()))
            axis = parameter_axis(model, j, now.typical, [*laws, whole], title=words.axis(j))
        else:
            m, k = prediction.usual_horizon(model), prediction.total_for(model, j)
            where = " at the mean x" if model.kind.place(now.data.summary) else ""
            subject = f"the {words.outcome(m, k)}{where}"
            laws = [prediction.alongside(b, now.data.summary).forecast(m, k) for b in beliefs]
            whole = evidence.averaged(laws, list(alive.values()))
            axis = outcome_axis(words.outcome_axis(m, k), [*laws, whole])
        picture.set_axis("x", axis)
        alone = stage.value == "Alone"
        curves = [
            Curve(prior.name, LOOKS[prior.look], law, weight=1 if alone else max(share, 1e-300))
            for (prior, share), law in zip(alive.items(), laws, strict=True)
        ]
        summed = [Curve("Average", POSTERIOR, whole, filled=True)] * (stage.value == "Summed")
        draw_laws(picture, curves + summed)
        picture.description = (
            f"Weighted by their posterior probabilities, the priors give {subject} a mean of "
            f"{moment(whole, 'mean')} and a 95% interval of {interval_text(whole)}."
        )
        return [picture, ui.Sentence(picture.description)]


ui.try_this(
    "Make a prior as vague as you can. Is a vague prior harmless here?",
    "Load *Lindley's paradox* and open the point-null test. Which widths favour the null?",
    "Give the best prior a weight of 0.01. Does it still end up the most probable?",
    "Load the coal-mine disasters and compare models. Can a prior make the Poisson model win?",
)
