"""A point picks its cluster by asking each one for a prediction."""

from collections.abc import Iterator

import streamlit as st

from bayesviz import ui
from bayesviz.analysis import mixing, require_meaning
from bayesviz.analysis.clustering import MOST_CLUSTERS, Move, Sample, obstacle, tour
from bayesviz.charts import gibbs as charts
from bayesviz.charts import mixing as mixing_charts
from bayesviz.charts import network
from bayesviz.charts.clusters import NAMES, Layout
from bayesviz.charts.frames import Frames
from bayesviz.scenario import Scenario
from bayesviz.stats.core.quantity import Domain
from bayesviz.stats.dataset import spaced_steps
from bayesviz.text.notation import belief_text
from bayesviz.text.numbers import exact, from_log, number, percent, sentences
from bayesviz.ui.state.session import current

scenario = ui.begin()
words = scenario.words
OBSTACLES = {
    "improper": "is improper, so an empty cluster would have no predictive",
    "slow": "needs a long sum or an integral for each predictive, which is too slow here",
    "impossible": "makes some groupings of these data impossible, which could trap a sampler",
}
KNOWN_GROUPS = {"penguins": 3}
# A smaller ratio of effective sizes is well within the noise of one short run.
CLEAR_LEAD = 1.5

clusters = ui.Slider(
    "clusters", "Clusters K", KNOWN_GROUPS.get(scenario.example or "", 2),
    "How many clusters the mixture has. Some may stay empty.", Domain(2, MOST_CLUSTERS, whole=True),
)  # fmt: skip
alpha = ui.Slider(
    "alpha", "Dirichlet α", 1,
    "Each cluster's head start, in points. Large values even out the weights.",
    Domain(0.01, 1000), log=True,
)  # fmt: skip
seed = ui.Slider(
    "seed", "Seed", 1, "Another seed gives other draws.", Domain(0, 9999, whole=True), (1, 30)
)  # fmt: skip
sweeps = ui.Slider(
    "sweeps", "Sweeps", 80, "A sweep gives every point one move.",
    Domain(40, mixing.MOST_SWEEPS, whole=True),
)  # fmt: skip


def listed(texts: Iterator[str]) -> str:
    return ", ".join(f"{name} {text}" for name, text in zip(NAMES, texts, strict=False))


def story(move: Move) -> list[str]:
    """A caption for each stage of a move."""
    source, target = NAMES[move.source], NAMES[move.target]
    predictives = listed(map(from_log, move.log_predictives))
    chances = listed(map(percent, move.chances))
    return [
        f"Take the ringed point. It is now in cluster {source}.",
        f"Take it out. The clusters are left with: {listed(map(exact, move.others.sum(axis=1)))}.",
        f"Each cluster predicts it from its other points: {predictives}.",
        f"Multiply by the weights, and rescale to add up to 100%: {chances}.",
        f"Draw a cluster. The point {'returns' if source == target else f'moves from {source}'}"
        f" to {target}, which had a chance of {percent(move.chances[move.target])}.",
    ]


def small_print(now: Scenario) -> None:
    sample, mixture = Sample.of(now.data), charts.mixture_of(now, int(clusters.value), alpha.value)
    layout, n = Layout.of(words, sample.rows, mixture.clusters, now.j), len(sample.rows)
    ui.note(
        mixture.prior is now.prior.belief
        and f"Each cluster's parameters have the prior “{now.prior.name}”.",
        "A weight is (the cluster's other points + α) ÷ (all other points + Kα).",
        now.model.kind.width > 2 and "Two coordinates are drawn, but the sampler uses them all.",
        layout.discrete and "Points are nudged apart so that all can be seen.",
        "These moves start from a rough k-means grouping, and most are picked near a border.",
        n < sample.available
        and f"The page uses a seeded sample of {n} of the {exact(sample.available)} points.",
        sample.made_up
        and not sample.single_trials
        and "Only a summary is known, so the points are made up, and so is any cluster among them.",
    )


def offer_penguins(reason: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        ui.say(reason)
        ui.action(
            "Load the penguins", "load-penguins",
            lambda: current().move(lambda work: work.choose_example("penguins")), type="primary",
        )  # fmt: skip


ui.question("Which cluster does this point belong to?")
require_meaning(scenario.model, "clusters")
ui.look_for(
    "Press Step. The ringed point leaves its cluster, each cluster predicts it, and it draws a "
    "new home. That needn't be the likeliest."
)


@ui.live
def main_chart(now: Scenario) -> ui.Scene:
    mixture = charts.mixture_of(now, int(clusters.value), alpha.value)
    moves = tour(mixture, int(seed.value))
    points = ui.picture("One point leaves its cluster and draws another", 330)
    scores = ui.picture("Predictive times weight", 330)
    charts.draw_moves(points, words, moves, now.j)
    charts.draw_scores(scores, moves)
    captions = Frames(
        f"Move {i} of {len(moves)}. {line}"
        for i, move in enumerate(moves, 1)
        for line in story(move)
    )
    points.description = scores.description = captions
    reason = obstacle(now.prior.belief, mixture.rows)
    stand_in = reason and (
        f"“{now.prior.name}” {OBSTACLES[reason]}. This page uses {belief_text(mixture.prior)} "
        "instead."
    )
    return [
        ui.Beside([[points], [scores]], (3, 2)),
        ui.Player(captions, seconds=30, from_start=True),
        ui.Sentence(stand_in),
    ]


if scenario.data.empty:
    offer_penguins("Add data in the sidebar, or try the bills of three species of penguin.")
elif Sample.of(scenario.data).single_trials:
    offer_penguins(
        "There is nothing to find here. Each point is a single draw, and a blend of coins or dice"
        " lands just like one with the average chances."
    )
ui.row(clusters, alpha, seed)
ui.aside(lambda: small_print(scenario))


@ui.folded("network", "What is collapsed? The network before and after")
def _() -> None:
    before = (
        "Given the weights π and the parameters θ, the points are independent."
        " The uncollapsed sampler draws π and θ, then all the labels z at once."
    )
    after = (
        "Integrate π and θ out, and only the labels are left to draw."
        " They now depend on each other, so they move one at a time."
    )
    columns: list[ui.Scene] = []
    for title, told in ("Before collapsing", before), ("After collapsing", after):
        picture = ui.picture(title, network.HEIGHT)
        network.draw_network(picture, collapsed=told is after)
        picture.description = told
        columns.append([picture, ui.Sentence(f"{title}. {told}")])
    ui.still(ui.Beside(columns))
    ui.formulas(
        r"p(z_i = k \mid z_{-i}, x) \propto p(x_i \mid x_{k,-i})\,"
        r"\frac{n_{k,-i} + \alpha}{n - 1 + K\alpha}"
    )
    st.markdown(
        "Here $x_{k,-i}$ are the $n_{k,-i}$ other points in cluster $k$. Both factors are posterior"
        " predictives. The second is the Dirichlet-multinomial's, for one more label. The first is"
        " the model's own, and is a ratio of two evidences:"
    )
    ui.formulas(r"p(x_i \mid x_{k,-i}) = \frac{p(x_i,\, x_{k,-i})}{p(x_{k,-i})}")


def sizes(chain: mixing.Chain, sweep: int) -> str:
    return listed(map(exact, chain.sizes(sweep, int(clusters.value))))


def verdict(chains: mixing.Race) -> str:
    if chains[0].sweeps < mixing.FEWEST_SWEEPS:
        return "So short a run is too little to measure the mixing by."
    kept = len(chains[0].kept)
    measured = [
        f"{chain.name}: the log probability never changed, so there is nothing to measure."
        if chain.still
        else f"{chain.name}: the last {kept} sweeps are worth about"
        f" {chain.effective_size:.0f} independent draws."
        for chain in chains
    ]
    if mixing.disagree(*chains):
        return sentences(
            *measured,
            "But the two sit at different levels. At least one hasn't converged, so don't trust"
            " these figures. Try more sweeps, or another seed.",
        )
    if any(chain.still for chain in chains):
        return sentences(*measured)
    worse, better = sorted(chains, key=lambda chain: chain.effective_size)
    first, second = mixing.arrivals(chains)
    lead = better.effective_size / worse.effective_size
    return sentences(
        *measured,
        f"In this run the {better.name.lower()} sampler mixed better, by a factor of"
        f" {number(lead, digits=2)}. Another seed may reverse that."
        if lead >= CLEAR_LEAD
        else "In this run that is too close to call.",
        max(first, second) > 1
        and f"The collapsed sampler first reached the usual level at sweep {first},"
        f" and the uncollapsed one at sweep {second}.",
    )


@ui.folded("sweeps", "Play whole sweeps, and race the uncollapsed sampler")
def _() -> None:
    rows, count = Sample.of(scenario.data).rows, int(clusters.value)
    ui.row(sweeps)
    chains = mixing_charts.race_of(scenario, count, alpha.value, int(sweeps.value), int(seed.value))
    layout, last = Layout.of(words, rows, count, scenario.j), chains[0].sweeps
    columns: list[ui.Scene] = []
    for chain in chains:
        picture = ui.picture(f"{chain.name} sweeps", 280)
        mixing_charts.draw_sweeps(picture, layout, chain)
        picture.description = f"After {last} sweeps the clusters hold: {sizes(chain, last)}."
        columns.append([ui.Sentence(f"{chain.name} sampler"), picture])
    captions = [
        sentences(
            f"Sweep {sweep} of {last}.",
            *(f"{c.name}: {sizes(c, sweep)}; {c.moved(sweep).sum()} moved." for c in chains),
        )
        for sweep in spaced_steps(last)[1:]
    ]
    traces = ui.picture("The log probability of each grouping", 260)
    memory = ui.picture("How long each sampler remembers", 260)
    mixing_charts.draw_traces(traces, chains)
    mixing_charts.draw_autocorrelations(memory, chains)
    ends = " and ".join(number(chain.log_joints[-1], 1) for chain in chains)
    traces.description = f"The collapsed and uncollapsed chains end at {ends}."
    memory.description = verdict(chains)
    ui.still(
        ui.Beside(columns),
        ui.Player(Frames(["Both start from the same random grouping.", *captions]), seconds=20),
        ui.Beside([[traces], [memory]]),
        ui.Sentence(memory.description),
    )
    ui.note(
        last < sweeps.value
        and f"Sweeps are slow with this prior and these data, so the run stopped after {last}.",
        "Larger points have just moved.",
        last >= len(captions) + 1 and "Later frames skip some sweeps.",
        "The letters are arbitrary, and can swap within a run or between the two. So mixing is"
        " measured on log p(grouping, data), which ignores them, after dropping the first quarter.",
        "The usual level is the lower of the two medians.",
        "One short simulation gives only a rough figure, and can miss a grouping that neither"
        " sampler reached. It counts sweeps, not seconds.",
    )


ui.try_this(
    "Step through the moves on the penguins. Does the point always go to its likeliest cluster?",
    "Drag α up to 1,000. Which column of bars changes, and which can't?",
    "Race the samplers on the penguins with several seeds. Does the same one always win?",
    "Give Old Faithful five clusters and an α of 0.01. What becomes of the spare ones?",
)
