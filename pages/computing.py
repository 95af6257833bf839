"""Five ways to compute a posterior, each drawn over the exact answer."""

from dataclasses import replace

import numpy as np

from bayesviz import lesson
from bayesviz.analysis import diagnostics
from bayesviz.analysis.computing import draws, grid, metropolis
from bayesviz.analysis.computing.gibbs import GibbsRun, gibbs, start_in_the_tail
from bayesviz.analysis.computing.normal import normal_approximation
from bayesviz.analysis.computing.target import TWO_PEAKS, Target, mean_x, target_of
from bayesviz.charts import computing as charts
from bayesviz.charts import samplers
from bayesviz.charts.frames import Frames
from bayesviz.charts.style import POSTERIOR
from bayesviz.lesson import Axes, Blocks, Controls, Scene
from bayesviz.scenario import Scenario
from bayesviz.stats.core.quantity import Domain
from bayesviz.stats.numerics import Array, remembered
from bayesviz.text.numbers import exact, from_log, number, percent, sentences, short_percent

HEIGHT, PINK = 270, charts.METHOD.color
STEPS_SHOWN, LONG_RUN, SWEEPS_SHOWN, SWEEPS = 30, 1000, 12, 500
MOST_ROWS_SWEPT = 60_000
LARGEST_ERROR = (
    "The largest error is the biggest difference between the approximate and the exact cumulative "
    "probability."
)
SEED = lesson.Slider(
    "seed", "Seed", 1, "Another seed gives other draws.", Domain(0, 9999, whole=True), (1, 30)
)


def page(scenario: Scenario, controls: Controls) -> Blocks:
    yield lesson.Heading("How is a posterior computed when there is no formula for it?")
    yield lesson.Row(controls.add(lesson.Tabs("method", "Method", "Grid", "", list(METHODS))))
    yield from METHODS[controls["method"]](scenario, controls)


@remembered
def target(scenario: Scenario, origin: float = 0) -> Target:
    """The scenario's posterior, with its unknowns described in the story's words."""
    found = target_of(scenario.posterior, scenario.j, origin)
    told = (replace(one, meaning=scenario.words.tell(one.meaning)) for one in found.unknowns)
    return replace(found, unknowns=tuple(told))


def small_print(scenario: Scenario, *notes: str) -> lesson.Aside:
    left_out = scenario.model.unknowns > len(target(scenario).unknowns)
    return lesson.Aside(
        lesson.Note(
            sentences(*notes, left_out and "Unknowns that the chart doesn't show are averaged out.")
        )
    )


def error_text(error: float) -> str:
    return number(error, digits=2)


def mean_text(mean: float, scale: float) -> str:
    """With enough digits to tell an estimate from the exact mean."""
    return number(mean, scale / 10)


# A grid


def on_a_grid(scenario: Scenario, controls: Controls) -> Blocks:
    yield lesson.Hint(
        "A grid approximation works out prior × likelihood at evenly spaced points, and rescales "
        "so that the bars' areas add up to 1. The exact posterior is drawn as a check. Drag the "
        "number of points, and watch the bars meet it."
    )
    sizes = Domain(grid.FEWEST_POINTS, grid.MOST_POINTS, whole=True)
    points = controls.add(
        lesson.Slider(
            "points", "Grid points", 7, "The number of points for each unknown.", sizes, color=PINK
        )
    )
    yield lesson.View(grid_view)
    yield lesson.Row(points)
    yield small_print(scenario, LARGEST_ERROR)
    yield lesson.Fold("cost", "The error, and the cost as unknowns are added", grid_cost)
    yield lesson.try_this(
        "Multiply the data by ten. Is the same number of points still enough?",
        "Open Newcomb's light times, which have two unknowns. How many of the grid's points have "
        "almost no probability?",
    )


def grid_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    posterior, size = target(scenario), int(controls["points"])
    found = grid.on_grid(posterior, size)
    error = float(posterior.largest_error(found.cdf))
    pictures = [axes.picture("A grid over the exact posterior", HEIGHT)]
    charts.draw_grid(pictures[0], posterior, found)
    told = pictures[0].description = (
        f"This grid evaluates the density {exact(found.masses.size)} times, and gets probabilities "
        f"right to within about {error_text(error)}."
    )
    if len(posterior.unknowns) == 2:
        pictures.append(axes.picture("The grid of both unknowns", HEIGHT))
        charts.draw_grid_plane(pictures[1], posterior, found)
        pictures[1].description = f"A grid of {size} by {size} cells, shaded by their probability."
    scale = posterior.scales[posterior.focus]
    return [
        lesson.Beside([[picture] for picture in pictures]),
        lesson.Number("Mean on the grid", mean_text(found.mean(), scale), PINK),
        lesson.Number(
            "Exact mean", mean_text(float(posterior.exact.mean()), scale), POSTERIOR.color
        ),
        lesson.Number("Largest error in a probability", error_text(error), PINK),
        lesson.Sentence(told),
    ]


def grid_cost(scenario: Scenario, controls: Controls) -> Blocks:
    yield lesson.View(cost_view)


def duration(seconds: float) -> str:
    for unit, length in (
        ("years", 31_557_600),
        ("days", 86_400),
        ("hours", 3600),
        ("minutes", 60),
        ("seconds", 1),
    ):
        if seconds >= 2 * length:
            return f"{number(seconds / length, digits=2)} {unit}"
    return "under 2 seconds"


def cost_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    posterior, size = target(scenario), int(controls["points"])
    sizes, errors = grid.errors_by_size(posterior)
    now = size, float(posterior.largest_error(grid.on_grid(posterior, size).cdf))
    picture = axes.picture("The error of a grid", HEIGHT)
    charts.draw_falling(picture, ("grid points", "largest error"), sizes, errors, now)
    picture.description = f"With {size} points, the largest error is {error_text(now[1])}."
    rows = [
        [
            str(d),
            exact(size**d) if size**d < 1e12 else number(float(size**d)),
            duration(size**d / 1e6),
        ]
        for d in (1, 2, 3, 5, 10, 20)
    ]
    table = lesson.Table(
        ["Unknowns", "Evaluations", "Time, at a million evaluations a second"], rows
    )
    told = f"{picture.description} Each further unknown multiplies the work by {size}."
    return [lesson.Beside([[picture], [table]]), lesson.Sentence(told)]


# The normal approximation


def as_a_normal(scenario: Scenario, controls: Controls) -> Blocks:
    yield lesson.Hint(
        "The normal approximation replaces the posterior with a normal curve that has the same "
        "mode, and is as sharply curved there. It improves as the data grow. Drag the data down to "
        "a few observations, and compare."
    )
    about = "An unbounded scale is the log of a positive unknown, or the log-odds of a probability."
    scale = controls.add(
        lesson.Choice("scale", "Scale of the approximation", "Raw", about, ["Raw", "Unbounded"])
    )
    yield lesson.View(normal_view)
    yield lesson.Row(scale)
    yield small_print(scenario, LARGEST_ERROR)
    yield lesson.try_this(
        "Make the posterior Beta(3, 9). How much probability does the approximation put below 0?",
        "Set the successes to 0 under a flat prior. Why does only the unbounded scale work?",
    )


def normal_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    posterior = target(scenario)
    found = normal_approximation(posterior, controls["scale"] == "Unbounded")
    (mode, sd), scale = map(float, found.normal.arguments), found.scales[posterior.focus].name
    low, high = posterior.exact.support
    impossible = float(found.cdf(low) + 1 - found.cdf(high))
    error = float(posterior.largest_error(found.cdf))
    symbol = posterior.unknowns[posterior.focus].symbol
    subject = symbol if scale == "raw" else f"the {scale} of {symbol}"
    pictures = [axes.picture("A normal curve over the exact posterior", HEIGHT)]
    charts.draw_normal(pictures[0], posterior, found)
    told = pictures[0].description = sentences(
        f"The approximation says that {subject} is normal, with mean {number(mode, sd)} and "
        f"standard deviation {number(sd, digits=4)}.",
        impossible >= 0.001
        and f"It gives a probability of {short_percent(impossible)} to values that are impossible.",
        scale != "raw" and f"The chart shows it converted back to {symbol}.",
    )
    if len(posterior.unknowns) == 2:
        pictures.append(axes.picture("The normal approximation of both unknowns", HEIGHT))
        charts.draw_normal_plane(pictures[1], posterior, found)
        modes = zip(found.scales, found.mode, strict=True)
        peak = ", ".join(number(float(scale.back(mode))) for scale, mode in modes)
        pictures[1].description = f"Its peak is at ({peak}), and the rings hold 50% and 95% of it."
        told = sentences(told, pictures[1].description)
    return [
        lesson.Beside([[picture] for picture in pictures]),
        lesson.Number(f"Mode of {subject}", number(mode, sd), PINK),
        lesson.Number("Standard deviation", number(sd, digits=4), PINK),
        lesson.Number("Largest error in a probability", error_text(error), PINK),
        lesson.Sentence(told),
    ]


# Independent draws


def by_draws(scenario: Scenario, controls: Controls) -> Blocks:
    yield lesson.Hint(
        "The Monte Carlo method takes random draws from the posterior. Their histogram "
        "approximates the posterior, and their average estimates its mean. Drag the number of "
        "draws."
    )
    sizes = Domain(10, draws.MOST_DRAWS, whole=True)
    size = lesson.Slider(
        "draws",
        "Draws",
        100,
        "The number of independent draws from the posterior.",
        sizes,
        log=True,
        color=PINK,
    )
    row = lesson.Row(controls.add(size), controls.add(SEED))
    yield lesson.View(draws_view)
    yield row
    yield small_print(
        scenario,
        "The Monte Carlo error is the draws' standard deviation divided by the square root of "
        "their number. The band reaches two of those errors to each side.",
    )
    yield lesson.Fold(
        "importance", "Importance sampling: draw from the prior, and weight", importance
    )
    yield lesson.try_this(
        "How many more draws does it take to halve the Monte Carlo error?",
        "Try other seeds. How often is the exact mean outside the band?",
    )


def draws_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    posterior, size = target(scenario), int(controls["draws"])
    values = posterior.draws(draws.MOST_DRAWS, int(controls["seed"]))[posterior.focus]
    histogram = axes.picture("Draws over the exact posterior", HEIGHT)
    charts.draw_histogram(histogram, posterior, values[:size], "Draws")
    histogram.description = f"A histogram of {exact(size)} draws from the posterior."
    if not np.isfinite(posterior.exact.var()):
        told = "This posterior has no finite variance, so an average has no Monte Carlo error."
        return [histogram, lesson.Sentence(told)]
    means, errors = draws.running_mean(values)
    mean, error = means[size - 1], errors[size - 1]
    settling = axes.picture("The average of the draws", HEIGHT)
    charts.draw_settling(settling, posterior, means, errors, size)
    off = abs(mean - posterior.exact.mean()) / error
    settling.description = (
        f"The average of {exact(size)} draws misses the exact mean by {off:.1f} times its Monte "
        "Carlo error."
    )
    return [
        lesson.Beside([[histogram], [settling]]),
        lesson.Number("Average of the draws", number(mean, error), PINK),
        lesson.Number("Monte Carlo error", error_text(error), PINK),
        lesson.Number("Exact mean", number(float(posterior.exact.mean()), error), POSTERIOR.color),
        lesson.Sentence(settling.description),
    ]


def importance(scenario: Scenario, controls: Controls) -> Blocks:
    yield lesson.Sentence(
        "If you can't draw from the posterior, draw from the prior and weight each draw by its "
        "likelihood. As the data grow, fewer draws land where the posterior is."
    )
    about = "Uses this many copies of the data."
    times = lesson.Slider("times", "Multiply the data by", 1, about, Domain(0.1, 10_000), log=True)
    row = lesson.Row(controls.add(times))
    yield lesson.View(importance_view)
    yield row


def importance_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    prior, data, j, times = (
        scenario.prior.belief,
        scenario.data.summary,
        scenario.j,
        controls["times"],
    )
    sample = draws.ImportanceSample.of(prior, data, j, int(controls["seed"]))
    posterior = prior.absorb(data.scaled(times)).marginal(j)
    weights, size = sample.weights(times), float(sample.effective_size(times))
    stems = axes.picture("Weighted draws from the prior", HEIGHT)
    charts.draw_weights(stems, scenario, posterior, sample.values, weights)
    stems.description = (
        f"Each stem is one of {exact(len(weights))} draws from the prior, and its height shows its "
        f"weight. The heaviest has {percent(weights.max())} of the weight."
    )
    curve, factors = axes.picture("The weights collapse", HEIGHT), np.geomspace(0.1, 10_000, 41)
    titles = "data multiplied by", "effective sample size"
    charts.draw_falling(curve, titles, factors, sample.effective_size(factors), (times, size))
    curve.description = f"Together they are as informative as about {size:,.0f} unweighted draws."
    scale = float(np.subtract(*posterior.interval(0.68)[::-1])) / 20
    return [
        lesson.Beside([[stems], [curve]]),
        lesson.Number("Weighted average", number(float(weights @ sample.values), scale), PINK),
        lesson.Number("Exact mean", number(float(posterior.mean()), scale), POSTERIOR.color),
        lesson.Number("Effective sample size", f"{size:,.0f}", PINK),
        lesson.Sentence(sentences(stems.description, curve.description)),
    ]


# Metropolis

STEPWISE, AT_SPEED, FOUR_CHAINS = "Step by step", "1,000 steps", "Four chains"
METROPOLIS_HINTS = {
    STEPWISE: (
        "The Metropolis sampler proposes a random jump. If the posterior density is higher there, "
        "it moves. If not, it moves with probability (new density ÷ old density), and otherwise "
        "stays. Press Step."
    ),
    AT_SPEED: (
        "Each Metropolis draw is close to the last, so it adds less than an independent draw "
        "would. The effective sample size is the equivalent number of independent draws. Drag the "
        "step size to make it largest."
    ),
    FOUR_CHAINS: "Chains started far apart should come to agree. R-hat compares them after a "
    "warm-up, and nears 1 when they do. Drag the number of steps.",
}


def by_metropolis(scenario: Scenario, controls: Controls) -> Blocks:
    run = controls.add(lesson.Choice("run", "Run", STEPWISE, "", list(METROPOLIS_HINTS)))
    about = "The standard deviation of a proposed jump, in posterior standard deviations."
    size = controls.add(
        lesson.Slider("step size", "Step size", 2.4, about, Domain(0.05, 50), log=True, color=PINK)
    )
    about = "The number of steps in each chain. The first half is dropped as warm-up."
    steps = controls.add(
        lesson.Slider("steps", "Steps", 60, about, Domain(20, 2000, whole=True), log=True)
    )
    about = "Ignore the sidebar, and sample a posterior that has two separate peaks."
    peaks = controls.add(lesson.Switch("two peaks", "Two peaks", False, about))
    seed = controls.add(SEED)
    yield lesson.Hint(METROPOLIS_HINTS[controls["run"]])
    if controls["run"] == STEPWISE:
        yield lesson.View(steps_view)
    else:
        view = long_run_view if controls["run"] == AT_SPEED else four_chains_view
        yield lesson.View(view, batched=True, batched_sliders=[size])
    yield lesson.Row(run, size, steps) if controls["run"] == FOUR_CHAINS else lesson.Row(run, size)
    yield lesson.Row(peaks, seed)
    if controls["two peaks"]:
        yield lesson.Note(
            "This posterior is for a coin that is bent one way or the other, with a prior that is "
            "half Beta(90, 10) and half Beta(10, 90), after 10 heads in 20 flips. The step size is "
            "in standard deviations of one peak."
        )
    else:
        yield small_print(scenario, LARGEST_ERROR if controls["run"] == AT_SPEED else "")
    yield lesson.try_this(
        "Run 1,000 steps of size 0.1. Nearly all are accepted, so why is the histogram poor?",
        "Turn on *Two peaks*. Would you have doubted one chain? What do four chains show?",
    )


def chain_target(scenario: Scenario, controls: Controls) -> Target:
    return TWO_PEAKS if controls["two peaks"] else target(scenario)


def one_chain(posterior: Target, controls: Controls, steps: int) -> metropolis.MetropolisRun:
    start, seed = metropolis.central_start(posterior), int(controls["seed"])
    return metropolis.metropolis(posterior, start, steps, controls["step size"], seed)


def point_text(posterior: Target, point: Array) -> str:
    entries = zip(posterior.unknowns, point, posterior.scales, strict=True)
    return ", ".join(f"{unknown.symbol} = {number(x, scale)}" for unknown, x, scale in entries)


def step_captions(posterior: Target, run: metropolis.MetropolisRun, step: int) -> list[str]:
    here, proposal = run.path[:, 0, step], run.proposals[:, 0, step]
    logs = posterior.log_density(np.column_stack([proposal, here]))
    if len(here) == 2:
        # Only ratios matter, so the density can be measured against its value at the start.
        logs = logs - posterior.log_density(run.path[:, 0, :1])
    ratio, coin = from_log(run.log_ratios[0, step]), number(run.coins[0, step])
    if run.log_ratios[0, step] >= 0:
        outcome = "The ratio is at least 1, so the chain moves to the proposal."
    elif run.accepted[0, step]:
        outcome = f"A uniform random number, {coin}, is below {ratio}, so the chain moves."
    else:
        outcome = f"A uniform random number, {coin}, is above {ratio}, so the chain stays put."
    return [
        f"The chain is at {point_text(posterior, here)}. "
        f"It proposes {point_text(posterior, proposal)}.",
        f"The ratio of the new density to the old is {from_log(logs[0])} ÷ {from_log(logs[1])} = "
        f"{ratio}.",
        f"{outcome} The new draw is {point_text(posterior, run.path[:, 0, step + 1])}.",
    ]


def steps_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    posterior = chain_target(scenario, controls)
    run = one_chain(posterior, controls, STEPS_SHOWN)
    moves, trace = (
        axes.picture("Metropolis steps", HEIGHT),
        axes.picture("The chain so far", HEIGHT),
    )
    samplers.draw_steps(moves, posterior, run)
    samplers.draw_growing_trace(trace, posterior, run)
    moves.description = trace.description = captions = Frames(
        f"Step {step + 1} of {STEPS_SHOWN}. {caption}"
        for step in range(STEPS_SHOWN)
        for caption in step_captions(posterior, run, step)
    )
    return [
        lesson.Beside([[moves], [trace]], (3, 2)),
        lesson.Player(captions, seconds=60, from_start=True),
    ]


def size_text(size: float) -> str:
    return "none" if np.isnan(size) else f"{size:,.0f}"


def long_run_verdict(accepted: float, size: float, error: float) -> str:
    if np.isnan(size):
        return "The chain never moved, so its draws say nothing about the posterior."
    # Independent draws have an error this large once in a thousand runs.
    missed = error > 2 / np.sqrt(size)
    return sentences(
        f"These {exact(LONG_RUN)} draws are as informative as about {size_text(size)} independent "
        "ones.",
        accepted > 0.75 and "The steps are short, so the chain explores slowly.",
        accepted < 0.15 and "Most proposals are rejected, so the chain repeats itself.",
        missed
        and f"Yet a probability is wrong by {error_text(error)}: the chain has missed part of "
        "the posterior, and its own diagnostics can't tell.",
    )


def long_run_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    posterior = chain_target(scenario, controls)
    run = one_chain(posterior, controls, LONG_RUN)
    values, accepted = run.draws[posterior.focus], run.accepted[0].mean(axis=0)
    size, error = diagnostics.effective_size(values), posterior.error_of_draws(values[0])
    trace = axes.picture("The chain's trace", HEIGHT)
    histogram = axes.picture("The chain's draws over the exact posterior", HEIGHT)
    first = run.path[posterior.focus, :, : samplers.LONGEST_TRACE + 1]
    samplers.draw_traces(trace, posterior, first, f"step (the first {samplers.LONGEST_TRACE})")
    charts.draw_histogram(histogram, posterior, values[0], "Draws")
    endless = None
    if len(posterior.unknowns) == 1:
        endless = metropolis.long_run_acceptance(posterior, controls["step size"])

    def write(accepted: float, endless: float | None, size: float, error: float) -> Scene:
        told = long_run_verdict(accepted, size, error)
        rates = {"Accepted in this run": accepted, "Accepted in the long run": endless}
        return [
            lesson.Beside([[lesson.described(picture, told)] for picture in (trace, histogram)]),
            *(
                lesson.Number(name, short_percent(p), PINK)
                for name, p in rates.items()
                if p is not None
            ),
            lesson.Number("Effective sample size", size_text(size), PINK),
            lesson.Number("Largest error in a probability", error_text(error), PINK),
            lesson.Sentence(told),
        ]

    return lesson.by_frame(write, accepted=accepted, endless=endless, size=size, error=error)


def r_hat_text(r_hat: float) -> str:
    return f"{r_hat:.3f}" if r_hat < 100 else "over 100"


def four_chains_verdict(r_hat: float) -> str:
    limit = diagnostics.R_HAT_LIMIT
    if r_hat <= limit:
        return (
            f"R-hat is within the usual limit of {limit}, so the chains agree. They could still "
            "all have missed the same part of the posterior."
        )
    return f"R-hat is above the usual limit of {limit}, so these draws should not be trusted yet."


def four_chains_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    posterior, steps = chain_target(scenario, controls), int(controls["steps"])
    path = metropolis.four_chains(posterior, steps, controls["step size"], int(controls["seed"]))
    chains = path[posterior.focus]
    kept = chains[:, 1 + steps // 2 :]
    picture = axes.picture("Four chains from far apart", HEIGHT)
    samplers.draw_traces(picture, posterior, chains, "step", warm_up=steps // 2)

    def write(r_hat: float, size: float, average: float, mean: float, scale: float) -> Scene:
        told = four_chains_verdict(r_hat)
        return [
            lesson.described(picture, told),
            lesson.Number("R-hat", r_hat_text(r_hat), PINK),
            lesson.Number("Effective sample size", size_text(size), PINK),
            lesson.Number("Average after warm-up", mean_text(average, scale), PINK),
            lesson.Number("Exact mean", mean_text(mean, scale), POSTERIOR.color),
            lesson.Sentence(told),
        ]

    return lesson.by_frame(
        write,
        r_hat=diagnostics.r_hat(kept),
        size=diagnostics.effective_size(kept),
        average=kept.mean(axis=(0, 1)),
        mean=posterior.exact.mean(),
        scale=posterior.scales[posterior.focus],
    )


# Gibbs


def by_gibbs(scenario: Scenario, controls: Controls) -> Blocks:
    yield lesson.Hint(
        "The Gibbs sampler takes the unknowns in turn. It holds one fixed, and draws the other "
        "from its conditional distribution, so no move is ever rejected. Press Step."
    )
    about = "Measure x from its mean, so that the first unknown is the line's height there."
    centre = controls.add(lesson.Switch("centre", "Centre x", False, about))
    seed = controls.add(SEED)
    if len(target(scenario).unknowns) == 1:
        yield lesson.Sentence(
            "This needs two unknowns, with a conjugate or a written prior. Try one of these."
        )
        yield lesson.Row(
            lesson.Button("A line: stopping distances", example="cars", primary=True),
            lesson.Button("A mean and a variance: light times", example="newcomb"),
        )
    else:
        yield lesson.View(gibbs_view)
        yield (
            lesson.Row(centre, seed)
            if mean_x(scenario.model, scenario.data.summary)
            else lesson.Row(seed)
        )
        yield small_print(scenario)
        yield lesson.Fold("sweeps", f"Run {SWEEPS} sweeps", gibbs_at_speed)
    yield lesson.PageLink(
        "gibbs", "**Collapsed Gibbs sampling** uses the same idea to find clusters. →"
    )
    yield lesson.try_this(
        "On the stopping distances, play the moves. Why are they so short? Now turn on *Centre x*.",
        "On Newcomb's light times, how does the conditional of μ change when σ² is large?",
    )


def gibbs_run(scenario: Scenario, controls: Controls, sweeps: int) -> tuple[Target, GibbsRun]:
    origin = mean_x(scenario.model, scenario.data.summary) if controls["centre"] else 0
    posterior = target(scenario, origin)
    seed = [int(controls["seed"]), 0]
    return posterior, gibbs(posterior, start_in_the_tail(posterior), sweeps, seed)


def gibbs_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    posterior, run = gibbs_run(scenario, controls, SWEEPS_SHOWN)
    captions = []
    for move, conditional in enumerate(run.conditionals):
        moving, held = conditional.index, 1 - conditional.index
        symbols = [unknown.symbol for unknown in posterior.unknowns]
        values = [
            number(x, scale)
            for x, scale in zip(run.path[:, move + 1], posterior.scales, strict=True)
        ]
        start = f"Sweep {move // 2 + 1} of {SWEEPS_SHOWN}."
        captions += [
            f"{start} Hold {symbols[held]} at {values[held]}. The curve is the distribution of "
            f"{symbols[moving]} given that.",
            f"{start} Draw {symbols[moving]} from that curve, and move to {values[moving]}.",
        ]
    picture = axes.picture("Gibbs moves", HEIGHT - 10)
    samplers.draw_gibbs_moves(picture, posterior, run)
    picture.description = Frames(captions)
    correlation = posterior.correlation
    told = sentences(
        f"The two unknowns have a posterior correlation of about {correlation:.2f}.".replace(
            "-", "−"
        ),
        abs(correlation) > 0.8
        and "The posterior is a narrow diagonal ridge, and each move is horizontal or vertical, so "
        "the moves are short.",
    )
    return [
        picture,
        lesson.Player(picture.description, seconds=24, from_start=True),
        lesson.Sentence(told),
    ]


def gibbs_at_speed(scenario: Scenario, controls: Controls) -> Blocks:
    yield lesson.View(sweeps_view)


def sweeps_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    sweeps = SWEEPS
    if not scenario.model.conjugate:
        # With no sufficient statistics, each move goes through every row.
        rows = max(len(scenario.data.rows), 1)
        sweeps = int(np.clip(round(MOST_ROWS_SWEPT / rows, -1), 30, SWEEPS))
    posterior, run = gibbs_run(scenario, controls, sweeps)
    values = run.draws[posterior.focus]
    trace = axes.picture("The Gibbs sampler's trace", HEIGHT)
    histogram = axes.picture("Gibbs draws over the exact posterior", HEIGHT)
    samplers.draw_traces(trace, posterior, run.path[[posterior.focus], ::2], "sweep")
    charts.draw_histogram(histogram, posterior, values, "Draws")
    size = size_text(float(diagnostics.effective_size(values[None])))
    error = error_text(float(posterior.error_of_draws(values)))
    trace.description = histogram.description = (
        f"A sweep moves each unknown once. These {sweeps} sweeps are as informative as about "
        f"{size} independent draws, and get probabilities right to within about {error}."
    )
    return [lesson.Beside([[trace], [histogram]]), lesson.Sentence(trace.description)]


METHODS = {
    "Grid": on_a_grid,
    "Normal approximation": as_a_normal,
    "Draws": by_draws,
    "Metropolis": by_metropolis,
    "Gibbs": by_gibbs,
}


if __name__ == "__main__":
    from bayesviz.ui import start_from_page

    start_from_page()
