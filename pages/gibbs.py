"""A point picks its cluster by asking each one for a prediction."""

from collections.abc import Iterator

import numpy as np
import streamlit as st

from bayesviz import ui
from bayesviz.charts import gibbs as charts
from bayesviz.charts import network
from bayesviz.charts.clusters import NAMES, Layout
from bayesviz.core.quantity import Domain
from bayesviz.dataset import spaced_steps
from bayesviz.lessons import mixing
from bayesviz.lessons.clustering import MOST_CLUSTERS, Move, Sample, obstacle, tour
from bayesviz.lessons.gibbs import FiniteMixture
from bayesviz.scenario import Scenario
from bayesviz.ui.session import current, example_scenario
from bayesviz.wording import exact, from_log, number, percent, sentences

scenario = ui.begin()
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
    "sweeps", "Sweeps", 200, "A sweep gives every point one move.",
    Domain(40, mixing.MOST_SWEEPS, whole=True),
)  # fmt: skip


def mixture_for(now: Scenario) -> tuple[Sample, FiniteMixture]:
    sample = Sample.of(now.data)
    prior = now.conjugate_like if obstacle(now.prior.belief, sample.rows) else now.prior.belief
    return sample, FiniteMixture(prior, sample.rows, int(clusters.value), alpha.value)


def listed(texts: Iterator[str]) -> str:
    return ", ".join(f"{name} {text}" for name, text in zip(NAMES, texts, strict=False))


def story(move: Move) -> list[str]:
    """A caption for each stage of a move."""
    source, target = NAMES[move.source], NAMES[move.target]
    predictives = listed(map(from_log, move.log_predictives))
    chances = listed(map(percent, move.chances))
    return [
        f"Take a point. It is now in cluster {source}.",
        f"Take it out. The clusters are left with: {listed(map(exact, move.others.sum(axis=1)))}.",
        f"Each cluster predicts it from its other points: {predictives}.",
        f"Multiply by the weights, and rescale to add up to 100%: {chances}.",
        f"Draw a cluster. The point {'returns' if source == target else f'moves from {source}'}"
        f" to {target}, which had a chance of {percent(move.chances[move.target])}.",
    ]


ui.question("Which cluster does this point belong to?")
drawn: dict[str, tuple[Sample, list[Move]]] = {}


@ui.live
def main_chart(now: Scenario) -> None:
    sample, mixture = mixture_for(now)
    moves = tour(mixture, int(seed.value))
    drawn["moves"] = sample, moves
    left, right = st.columns([3, 2])
    with left:
        figure = ui.new_figure("One point leaves its cluster and draws another", 330)
        layout = Layout.of(now.model, sample.rows, mixture.clusters, now.j)
        charts.draw_moves(figure, layout, moves, now.j)
        told = f"{len(sample.rows)} points in {mixture.clusters} clusters. {story(moves[-1])[-1]}"
        ui.show(figure, told, spoken_only=True)
    with right:
        figure = ui.new_figure("Predictive times weight", 330)
        charts.draw_scores(figure, moves)
        ui.show(figure, sentences(*story(moves[-1])[2:4]), spoken_only=True)


def offer_old_faithful(reason: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        ui.say(reason)
        ui.action(
            "Load Old Faithful", "load-faithful",
            lambda: current().load(example_scenario("faithful")), type="primary",
        )  # fmt: skip


def small_print(sample: Sample, moves: list[Move]) -> None:
    n, mixture = len(sample.rows), moves[0].mixture
    layout = Layout.of(scenario.model, sample.rows, mixture.clusters, scenario.j)
    if reason := obstacle(scenario.prior.belief, sample.rows):
        ui.say(f"“{scenario.prior.name}” {reason}. This page uses {mixture.prior!r} instead.")
    ui.note(
        not reason and f"Each cluster's parameters have the prior “{scenario.prior.name}”.",
        "A weight is (the cluster's other points + α) ÷ (all other points + Kα).",
        layout.y_axis
        and moves[0].outlines(scenario.j, charts.OUTLINE_LEVEL)
        and f"An ellipse holds {charts.OUTLINE_LEVEL:.0%} of a cluster's predictive.",
        scenario.model.width > 2 and "Two coordinates are drawn, but the sampler uses them all.",
        layout.discrete and "Points are nudged apart so that all can be seen.",
        "These moves start from a rough k-means grouping, and most are picked near a border.",
        n < sample.available
        and f"The page uses a seeded sample of {n} of the {exact(sample.available)} points.",
        sample.made_up
        and not sample.single_trials
        and "Only a summary is known, so the points are made up, and so is any cluster among them.",
    )


if drawn:
    sample, moves = drawn["moves"]
    if sample.single_trials:
        offer_old_faithful(
            "There is nothing to find here. Each point is a single draw, and a blend of coins or"
            " dice lands just like one with the average chances."
        )
    captions = [
        f"Move {i} of {len(moves)}. {line}"
        for i, move in enumerate(moves, 1)
        for line in story(move)
    ]
    ui.player(charts.MOVE_PLAYER, captions, seconds=30)
elif scenario.data.empty:
    offer_old_faithful("Add data in the sidebar, or try a geyser with two kinds of eruption.")
ui.row(clusters, alpha, seed)
if drawn:
    small_print(*drawn["moves"])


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
    for column, title, words in zip(
        st.columns(2), ("Before collapsing", "After collapsing"), (before, after), strict=True
    ):
        with column:
            st.markdown(f"**{title}**")
            figure = ui.new_figure(title, network.HEIGHT)
            network.draw_network(figure, collapsed=words is after)
            ui.show(figure, words)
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


def run_both(mixture: FiniteMixture) -> mixing.Race:
    """The last run is kept, and is shared only if nothing in it is the visitor's own."""
    settings = clusters, alpha, seed, sweeps
    inputs = scenario.prior.belief, scenario.data
    key = inputs, [control.value for control in settings]
    shelf = current().drafts
    if scenario.example and all(control.value == control.default for control in settings):
        shipped = example_scenario(scenario.example)
        if inputs == (shipped.prior.belief, shipped.data):
            shelf = mixing.shared_shelf(scenario.example)
    # A run is too slow to follow a held slider.
    if "gibbs" not in shelf or shelf["gibbs"][0] != key:
        shelf["gibbs"] = key, mixing.race(mixture, int(sweeps.value), int(seed.value))
    return shelf["gibbs"][1]


def sizes(chain: mixing.Chain, sweep: int) -> str:
    counts = np.bincount(chain.groupings[sweep], minlength=int(clusters.value))
    return listed(map(exact, counts))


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
    sample, mixture = mixture_for(scenario)
    ui.row(sweeps)
    chains = run_both(mixture)
    layout = Layout.of(scenario.model, sample.rows, mixture.clusters, scenario.j)
    last = chains[0].sweeps
    for column, chain in zip(st.columns(2), chains, strict=True):
        with column:
            st.markdown(f"**{chain.name}**")
            figure = ui.new_figure(f"{chain.name} sweeps", 300)
            charts.draw_sweeps(figure, layout, chain)
            told = f"After {last} sweeps the clusters hold: {sizes(chain, last)}."
            ui.show(figure, told, spoken_only=True)
    captions = [
        sentences(
            f"Sweep {sweep} of {last}.",
            *(f"{c.name}: {sizes(c, sweep)}; {c.moved(sweep).sum()} moved." for c in chains),
        )
        for sweep in spaced_steps(last)[1:]
    ]
    start = "Both samplers start from the same random grouping."
    ui.player(charts.SWEEP_PLAYER, [start, *captions], seconds=20)
    left, right = st.columns(2)
    with left:
        figure = ui.new_figure("The log probability of each grouping", 260)
        charts.draw_traces(figure, chains)
        ends = " and ".join(number(chain.log_joints[-1], 1) for chain in chains)
        ui.show(figure, f"The collapsed and uncollapsed chains end at {ends}.", spoken_only=True)
    with right:
        figure = ui.new_figure("How long each sampler remembers", 260)
        charts.draw_autocorrelations(figure, chains)
        ui.show(figure, verdict(chains), spoken_only=True)
    ui.say(verdict(chains))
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
    "Step through a move on Old Faithful. Does the point always go to its likeliest cluster?",
    "Drag α up to 1,000. Which column of bars changes, and which can't?",
    "Race the samplers on the penguins with several seeds. Does the same one always win?",
    "Give Old Faithful five clusters and an α of 0.01. What becomes of the spare ones?",
)
