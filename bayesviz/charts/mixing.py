"""Whole sweeps of two samplers, as frames for the player, and how well each mixes."""

from typing import Any

import altair as alt
import numpy as np

from bayesviz.analysis.diagnostics import autocorrelation
from bayesviz.analysis.mixing import Chain, Race, most_sweeps, race
from bayesviz.charts import encodings as enc
from bayesviz.charts.axis import Axis
from bayesviz.charts.clusters import Layout, letter_layer, point_layer
from bayesviz.charts.gibbs import mixture_of
from bayesviz.charts.naming import Label, add_labels
from bayesviz.charts.picture import Picture, design
from bayesviz.charts.style import MUTED, PLUG_IN, POSTERIOR
from bayesviz.scenario import Scenario
from bayesviz.stats.dataset import spaced_steps
from bayesviz.stats.numerics import Array, remembered

SAMPLERS = POSTERIOR.thick(2), PLUG_IN.thick(2)
LAGS = 20


@remembered
def race_of(scenario: Scenario, clusters: int, alpha: float, sweeps: int, seed: int) -> Race:
    """Kept with the scenario, so a class that opens one example shares one run."""
    mixture = mixture_of(scenario, clusters, alpha)
    return race(mixture, min(sweeps, most_sweeps(mixture)), seed)


@design
def sweeps_design(lanes: bool, labelled: bool) -> Any:
    return alt.layer(point_layer("points", lanes, labelled), letter_layer(lanes, labelled))


def draw_sweeps(picture: Picture, layout: Layout, chain: Chain) -> None:
    """The grouping after each sweep, with the points that have just moved drawn larger."""
    shown = spaced_steps(chain.sweeps)
    picture.design, picture.frames = sweeps_design(*layout.options), len(shown)
    layout.set_axes(picture)
    groupings = chain.groupings[shown].T
    layout.scatter(picture, groupings, np.where(chain.moved(shown).T, 3.8, 2.3))
    if layout.y_axis:
        layout.name_clusters(picture, groupings)


@design
def traces_design() -> Any:
    x, y = enc.x("sweep"), enc.y("log_probability")
    band = enc.table("fills").mark_rect().encode(x, enc.color(), enc.opacity(), x2="last:Q")
    read = enc.readout("series", sweep="sweep", log_probability="{y_title}")
    lines = enc.lines("traces", x, y).encode(tooltip=read)
    return alt.layer(band, lines, enc.texts("labels", x, y))


def draw_traces(picture: Picture, chains: Race) -> None:
    last = chains[0].sweeps
    shown, sweeps = spaced_steps(last), np.arange(last + 1)
    picture.design, picture.frames = traces_design(), len(shown)
    picture.set_axis("x", Axis("sweep", 0, last, whole=True))
    logs = (chain.log_joints for chain in chains)
    y = picture.set_axis("y", Axis.covering("log p(grouping, data)", *logs))
    dropped = last - len(chains[0].kept)
    picture.add("fills", MUTED.faded(0.08), sweep=[0], last=dropped)
    labels = [Label("shaded: warm-up", dropped / 2, y.low, MUTED)]
    # Each is named where the two are farthest apart.
    at = int(abs(chains[0].log_joints - chains[1].log_joints).argmax())
    for chain, style in zip(chains, SAMPLERS, strict=True):
        picture.series[chain.name] = style.color
        picture.add("traces", style, since=np.searchsorted(shown, sweeps), series=chain.name,
                    sweep=sweeps, log_probability=chain.log_joints)  # fmt: skip
        labels.append(Label(chain.name, at, chain.log_joints[at], style))
    lines = [(sweeps, chain.log_joints) for chain in chains]
    add_labels(picture, labels, lines, fields=("sweep", "log_probability"))


@design
def autocorrelations_design() -> Any:
    x, y = enc.x("apart"), enc.y("autocorrelation")
    read = enc.readout("series", apart="{x_title}", autocorrelation="autocorrelation")
    points = enc.points("lags", x, y).encode(tooltip=read)
    return alt.layer(enc.lines("lags", x, y), points, enc.texts("labels", x, y))


def draw_autocorrelations(picture: Picture, chains: Race) -> None:
    """Of the chains that ran long enough, and moved at all."""
    picture.design, labels = autocorrelations_design(), []
    lines: list[tuple[Array, Array]] = []
    for chain, style in zip(chains, SAMPLERS, strict=True):
        if not chain.still:
            rho = autocorrelation(chain.kept)[: LAGS + 1]
            lags, at = np.arange(len(rho), dtype=float), min(2 + 5 * len(lines), len(rho) - 1)
            picture.series[chain.name] = style.color
            picture.add("lags", style, series=chain.name, apart=lags, autocorrelation=rho)
            labels.append(Label(chain.name, at, rho[at], style))
            lines.append((lags, rho))
    picture.set_axis("x", Axis("lag, in sweeps", -0.5, LAGS + 0.5, whole=True))
    picture.set_axis("y", Axis.covering("autocorrelation", [0, 1], *(rho for _, rho in lines)))
    labels = labels or [Label("nothing to measure", LAGS / 2, 0.5, MUTED)]
    add_labels(picture, labels, lines, fields=("apart", "autocorrelation"))
