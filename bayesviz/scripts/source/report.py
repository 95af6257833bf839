"""What a script prints about a posterior."""

import numpy as np

from .helpers import midpoints, percentages, say, select, show, show_each
from .settings import Record, Values, counts, level
from .tools import invert


def posterior_cdf(result: Record, x: Values) -> Values:
    return result["area"](x) + np.sum(result["masses"] * (result["places"] <= x))


def report(title: str, result: Record) -> None:
    say(title)
    show_each(result["details"])
    chances = np.array([(1 - level) / 2, 0.5, (1 + level) / 2])
    posterior = np.array([invert(lambda x: posterior_cdf(result, x), p, False) for p in chances])
    show(percentages("posterior ", chances), posterior)
    if np.isnan(result["mean"]):
        say("  The posterior's tails are too heavy to give a mean.")
    else:
        show("mean of the posterior", result["mean"])
    predicted = np.array([invert(result["predict"], p, counts) for p in chances])
    show(percentages("predictive ", chances), predicted)
    if result["log_evidence"] is None:
        say("  An improper prior has no evidence.")
    else:
        show("log evidence", result["log_evidence"])


# The ends of the shortest range that holds this much of a curve's area.
def shortest(edges: Values, areas: Values, wanted: Values) -> Values:
    lows = select(edges, areas + wanted <= np.max(areas))
    highs = np.interp(select(areas, areas + wanted <= np.max(areas)) + wanted, areas, edges)
    best = highs - lows == np.min(highs - lows)
    return np.array([select(lows, best)[0], select(highs, best)[0]])


# The ends of the pieces where the curve is highest, holding this much area.
def densest(edges: Values, areas: Values, heights: Values, wanted: Values) -> Values:
    # A plateau is taken from the middle outward.
    heights = heights * (1 - 1e-7 * np.abs(midpoints(areas) - np.max(areas) / 2))
    masses = np.diff(areas)
    line = -invert(lambda depth: np.sum(masses * (heights >= -depth)), wanted, False)
    return select(edges, np.diff(np.append(0, np.append(heights >= line, 0))) != 0)


def show_region(result: Record, wanted: Values) -> None:
    outline = np.sort(np.unique(result["outline"]()))
    outline = select(outline, np.abs(outline) < np.inf)
    steps = np.arange(len(outline))
    edges = np.unique(np.interp(np.arange(250 * np.max(steps) + 1) / 250, steps, outline))
    areas = result["area"](edges)
    heights = np.minimum(result["density"](midpoints(edges)), 1e299)
    if np.all(np.isnan(heights)):
        label = percentages("shortest interval (trust about two digits) of ", level)
        show(label, shortest(edges, areas, wanted))
    else:
        label = percentages("highest-density region (trust about four digits) of ", level)
        show(label, densest(edges, areas, heights, wanted))


# The heaviest spikes come first, and then the curve. The lightest spikes are left out, while they
# hold under 1% in all and under a fifth of what the region may leave out.
def report_highest_density(result: Record) -> None:
    places = np.sort(np.unique(result["places"]))
    masses = np.array([np.sum(result["masses"] * (result["places"] == x)) for x in places])
    spikes = np.array([])
    wanted = level
    while wanted > 1e-10:
        heaviest = np.max(np.append(masses, 0))
        if np.sum(masses) < np.minimum(0.01, (1 - level) / 5):
            show_region(result, wanted)
            wanted = 0
        else:
            spikes = np.append(spikes, select(places, masses == heaviest)[0])
            masses = masses * (places != spikes[len(spikes) - 1])
            wanted = wanted - heaviest
    if len(spikes) > 0:
        show(percentages("spikes in the highest-density region of ", level), np.sort(spikes))
