"""A point picks its cluster by asking each one for a prediction."""

from collections.abc import Iterator

import numpy as np

from bayesviz import lesson
from bayesviz.analysis import MixedBatchError, mixing, require_meaning
from bayesviz.analysis.clustering import MOST_CLUSTERS, Move, Sample, obstacle, tours
from bayesviz.charts import gibbs as charts
from bayesviz.charts import mixing as mixing_charts
from bayesviz.charts import network
from bayesviz.charts.clusters import NAMES, Layout
from bayesviz.charts.frames import Frames, scenarios
from bayesviz.lesson import Axes, Blocks, Controls, Scene
from bayesviz.scenario import Scenario
from bayesviz.stats.beliefs import Conjugate
from bayesviz.stats.core.quantity import Domain
from bayesviz.stats.dataset import spaced_steps
from bayesviz.text.notation import belief_text
from bayesviz.text.numbers import exact, from_log, number, percent, sentences

OBSTACLES = {
    "improper": "is improper, so an empty cluster would have no predictive",
    "slow": "needs a long sum or an integral for each predictive, which is too slow here",
    "impossible": "makes some groupings of these data impossible, which could trap a sampler",
}
KNOWN_GROUPS = {"penguins": 3}
# A smaller ratio of effective sizes is well within the noise of one short run.
CLEAR_LEAD = 1.5

ALPHA = lesson.Slider(
    "alpha", "γ, prior count for each cluster", 1,
    "The weights have a Dirichlet(γ, …, γ) prior, so each cluster counts as if it had γ more "
    "points. A large γ evens out the weights.",
    Domain(0.01, 1000), log=True,
)  # fmt: skip
SEED = lesson.Slider(
    "seed", "Seed", 1, "Another seed gives other draws.", Domain(0, 9999, whole=True), (1, 30)
)  # fmt: skip
SWEEPS = lesson.Slider(
    "sweeps", "Sweeps", 80, "In one sweep, the cluster of every point is redrawn once.",
    Domain(40, mixing.MOST_SWEEPS, whole=True),
)  # fmt: skip


def page(scenario: Scenario, controls: Controls) -> Blocks:
    clusters = lesson.Slider(
        "clusters",
        "Clusters K",
        KNOWN_GROUPS.get(scenario.example or "", 2),
        "How many clusters the mixture has. Some may stay empty.",
        Domain(2, MOST_CLUSTERS, whole=True),
    )
    yield lesson.Heading("Which cluster does this point belong to?")
    require_meaning(scenario.model, "clusters")
    yield lesson.Hint(
        "A Gibbs sampler redraws one unknown at a time. Here each point's cluster is unknown. "
        "Press Step: the ringed point is taken out, and joins a cluster at random. Larger clusters "
        "that predict it well are more likely to get it."
    )
    batched = isinstance(scenario.prior.belief, Conjugate)
    sliders = [ALPHA] if batched else []
    yield lesson.View(every_step, batched=batched, batched_sliders=sliders, draw_step=one_step)
    if reason := nothing_to_find(scenario):
        yield lesson.Sentence(reason)
        yield lesson.Row(lesson.Button("Load the penguins", example="penguins", primary=True))
    yield lesson.Row(controls.add(clusters), controls.add(ALPHA), controls.add(SEED))
    if not scenario.data.empty:
        yield lesson.Aside(lesson.View(small_print, live=False))
    yield lesson.Aside(
        lesson.PageLink("computing", "See plain Gibbs sampling in **Computing a posterior**.")
    )
    yield lesson.Fold("network", "What is collapsed? The network before and after", network_fold)
    yield lesson.Fold(
        "sweeps", "Run whole sweeps, and compare with the uncollapsed sampler", sweeps_fold
    )
    yield lesson.try_this(
        "Step through the moves on the penguins. Does the point always go to its likeliest "
        "cluster?",
        "Drag γ up to 1,000. Which column of bars changes, and which can't?",
        "Compare the two samplers on the penguins with several seeds. Does the same one always "
        "have the larger effective sample size?",
        "Give Old Faithful five clusters and a γ of 0.01. What becomes of the spare ones?",
    )


def nothing_to_find(scenario: Scenario) -> str:
    if scenario.data.empty:
        return "Add data in the sidebar, or try the bills of three species of penguin."
    if Sample.of(scenario.data).single_trials:
        return (
            "There are no clusters to find here. Each point is a single flip or roll, and a "
            "mixture of coins or dice gives the same results as one coin or die with the average "
            "chances."
        )
    return ""


def listed(texts: Iterator[str]) -> str:
    return ", ".join(f"{name} {text}" for name, text in zip(NAMES, texts, strict=False))


def story(move: Move) -> list[str]:
    """A caption for each stage of a move."""
    source, target = NAMES[move.source], NAMES[move.target]
    predictives = listed(map(from_log, move.log_predictives))
    chances = listed(map(percent, move.chances))
    goes = "returns" if source == target else f"moves from {source}"
    return [
        f"Take the ringed point. It starts in cluster {source}.",
        "Take it out. The numbers of points left in the clusters are: "
        f"{listed(map(exact, move.others.sum(axis=1)))}.",
        f"Work out each cluster's posterior predictive at that point: {predictives}.",
        "Multiply by each cluster's weight, which grows with its size, and rescale to add up to "
        f"100%: {chances}.",
        f"Draw a cluster. The point {goes} to {target}, which had a chance of "
        f"{percent(move.chances[move.target])}.",
    ]


def every_step(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    mixture = charts.mixture_of(scenario, int(controls["clusters"]), controls["alpha"])
    moves = [move for [move] in tours([mixture], int(controls["seed"]))]
    steps = [(i, move, stage) for i, move in enumerate(moves) for stage in charts.STAGES]
    return moves_scene(scenario, steps, len(moves), axes, len(steps))


def one_step(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    """The step that the player is on, at each stop of a slider."""
    stops = scenarios(scenario)
    if any(stop.data is not stops[0].data for stop in stops):
        raise MixedBatchError("Each stop has other points.")
    alphas = np.broadcast_to(controls["alpha"], len(stops))
    mixtures = [
        charts.mixture_of(stop, int(controls["clusters"]), float(alpha))
        for stop, alpha in zip(stops, alphas, strict=True)
    ]
    moves = tours(mixtures, int(controls["seed"]))
    last = len(moves) * len(charts.STAGES) - 1
    i, stage = divmod(min(controls.playhead, last), len(charts.STAGES))
    return moves_scene(stops[0], [(i, move, stage) for move in moves[i]], len(moves), axes, 1)


def moves_scene(
    scenario: Scenario, frames: list[tuple[int, Move, int]], count: int, axes: Axes, steps: int
) -> Scene:
    """A frame is a move's place among `count`, the move, and its stage. A player has `steps`."""
    moves, stages = [move for _, move, _ in frames], np.array([stage for *_, stage in frames])
    points = axes.picture("One point leaves its cluster and draws another", 330)
    scores = axes.picture("Predictive times weight", 330)
    points.frames = scores.frames = steps
    charts.draw_moves(points, scenario.words, moves, stages, scenario.j)
    charts.draw_scores(scores, moves, stages)
    stories = {move: story(move) for move in set(moves)}
    captions = Frames(
        f"Move {i + 1} of {count}. {stories[move][stage]}" for i, move, stage in frames
    )
    points.description = scores.description = captions
    mixture, stand_in = moves[0].mixture, ""
    if mixture.prior is not scenario.prior.belief:
        reason = OBSTACLES[obstacle(scenario.prior.belief, mixture.rows)]
        stand_in = (
            f"“{scenario.prior.name}” {reason}. This page uses {belief_text(mixture.prior)} "
            "instead."
        )
    return [
        lesson.Beside([[points], [scores]], (3, 2)),
        lesson.Player(captions, seconds=30, from_start=True),
        lesson.Sentence(stand_in),
    ]


def small_print(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    sample = Sample.of(scenario.data)
    mixture = charts.mixture_of(scenario, int(controls["clusters"]), controls["alpha"])
    layout = Layout.of(scenario.words, sample.rows, mixture.clusters, scenario.j)
    n = len(sample.rows)
    note = sentences(
        mixture.prior is scenario.prior.belief
        and f"Each cluster's parameters have the prior “{scenario.prior.name}”.",
        "A weight is (the cluster's other points + γ) ÷ (all other points + Kγ).",
        scenario.model.kind.width > 2
        and "The chart shows two coordinates, but the sampler uses them all.",
        layout.discrete and "Points are nudged apart so that all can be seen.",
        "The moves start from a rough first grouping (k-means), and most of the points shown "
        "moving lie between two clusters.",
        n < sample.available
        and f"The page uses a random sample of {n} of the {exact(sample.available)} points.",
        sample.made_up
        and not sample.single_trials
        and "Only a summary is known, so the points are made up, and so is any cluster among them.",
    )
    return [lesson.Note(note)]


def network_fold(scenario: Scenario, controls: Controls) -> Blocks:
    yield lesson.View(network_view, live=False)
    yield lesson.Equations(
        r"p(z_i = k \mid z_{-i}, x) \propto p(x_i \mid x_{k,-i})\,"
        r"\frac{n_{k,-i} + \gamma}{n - 1 + K\gamma}"
    )
    yield lesson.Prose(
        "Here $x_{k, -i}$ are the $n_{k, -i}$ other points in cluster $k$. $z_i$ is the cluster "
        "of point $i$, and $z_{-i}$ the clusters of all the others. Both factors are posterior "
        "predictives. The second is the cluster's weight: the probability that one more point "
        "joins it. The first says how well the cluster predicts the point, and is a ratio of two "
        "marginal likelihoods:"
    )
    yield lesson.Equations(r"p(x_i \mid x_{k,-i}) = \frac{p(x_i,\, x_{k,-i})}{p(x_{k,-i})}")


def network_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    def column(title: str, collapsed: bool, text: str) -> Scene:
        picture = axes.picture(title, network.HEIGHT)
        network.draw_network(picture, collapsed=collapsed)
        return lesson.captioned(picture, f"{title}. {text}")

    before = column(
        "Before collapsing",
        False,
        "Given the clusters' weights π and their parameters θ, the points are independent. The "
        "uncollapsed sampler draws π and θ, then all the labels z at once.",
    )
    after = column(
        "After collapsing",
        True,
        "Average over π and θ (integrate them out), and only the labels are left to draw. They now "
        "depend on each other, so they move one at a time.",
    )
    return [lesson.Beside([before, after])]


def sweeps_fold(scenario: Scenario, controls: Controls) -> Blocks:
    yield lesson.Row(controls.add(SWEEPS))
    yield lesson.View(sweeps_view, live=False)


def verdict(chains: mixing.Race) -> str:
    kept = len(chains[0].kept)
    measured = [
        f"{chain.name}: the log probability never changed, so there is nothing to measure."
        if chain.still
        else f"{chain.name}: the last {kept} sweeps are as informative as about "
        f"{chain.effective_size:.0f} independent draws."
        for chain in chains
    ]
    if mixing.disagree(*chains):
        return sentences(
            *measured,
            f"But R-hat is above {mixing.SHORT_RUN_R_HAT}, so at least one chain hasn't converged."
            " Don't trust these figures. Try another seed, or more sweeps.",
        )
    if any(chain.still for chain in chains):
        return sentences(*measured)
    worse, better = sorted(chains, key=lambda chain: chain.effective_size)
    first, second = mixing.arrivals(chains)
    lead = better.effective_size / worse.effective_size
    return sentences(
        *measured,
        f"In this run the {better.name.lower()} sampler did better: its effective sample size is "
        f"{number(lead, digits=2)} times the other's. Another seed may reverse that."
        if lead >= CLEAR_LEAD
        else "In this run that is too close to call.",
        max(first, second) > 1
        and f"The collapsed sampler first reached a typical log probability at sweep {first}, and "
        f"the uncollapsed one at sweep {second}.",
    )


def sweeps_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    count, wanted, seed = (int(controls[key]) for key in ("clusters", "sweeps", "seed"))
    chains = mixing_charts.race_of(scenario, count, controls["alpha"], wanted, seed)
    last = chains[0].sweeps
    layout = Layout.of(scenario.words, Sample.of(scenario.data).rows, count, scenario.j)

    def sizes(chain: mixing.Chain, sweep: int) -> str:
        return listed(map(exact, chain.sizes(sweep, count)))

    columns: list[Scene] = []
    for chain in chains:
        picture = axes.picture(f"{chain.name} sweeps", 280)
        mixing_charts.draw_sweeps(picture, layout, chain)
        picture.description = f"After {last} sweeps the clusters hold: {sizes(chain, last)}."
        columns.append([lesson.Sentence(f"{chain.name} sampler"), picture])
    captions = [
        sentences(
            f"Sweep {sweep} of {last}.",
            *(f"{c.name}: {sizes(c, sweep)}; {c.moved(sweep).sum()} moved." for c in chains),
        )
        for sweep in spaced_steps(last)[1:]
    ]

    traces = axes.picture("The log probability of each grouping", 260)
    mixing_charts.draw_traces(traces, chains)
    ends = " and ".join(number(chain.log_joints[-1], 1) for chain in chains)
    traces.description = f"The collapsed and uncollapsed chains end at {ends}."
    memory = axes.picture("The autocorrelation of each sampler", 260)
    mixing_charts.draw_autocorrelations(memory, chains)
    memory.description = verdict(chains)
    cut_short = last < wanted and f"Each sweep is slow here, so the samplers stop after {last}."
    note = sentences(
        cut_short,
        "Larger points have just moved.",
        "A better sampler has more independent draws, and an autocorrelation that falls faster.",
        last > len(captions) and "Later frames skip some sweeps.",
        "The letters are arbitrary, and can swap within a run or between the two. So the samplers "
        "are compared on log p(grouping, data), which ignores the letters. The first quarter of "
        "each run is dropped as warm-up.",
        "“Typical” means the lower of the two chains' medians.",
        "One short simulation gives only a rough figure, and can miss a grouping that neither"
        " sampler reached. It counts sweeps, not seconds.",
    )
    if controls.presenting:
        note = sentences(
            cut_short,
            "Larger points have just moved. The clusters' letters are arbitrary, and can swap.",
        )
    return [
        lesson.Beside(columns),
        lesson.Player(Frames(["Both start from the same random grouping.", *captions]), seconds=20),
        lesson.Beside([[traces], [memory]]),
        lesson.Sentence(memory.description),
        lesson.Note(note),
    ]


if __name__ == "__main__":
    from bayesviz.ui import start_from_page

    start_from_page()
