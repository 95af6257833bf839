"""What Python and R must say differently."""

import sys
from types import SimpleNamespace as Law

import numpy as np
from scipy import special, stats

from .settings import Curve, Record, Values, digits


def as_law(law: Values, mean: Values) -> Law:
    return Law(logpdf=law.logpdf, cdf=law.cdf, sf=law.sf, ppf=law.ppf, isf=law.isf, mean=mean)


# SciPy's beta quantiles are far off for some shapes, such as (1000, 1e9). Each is only a guess
# here: one that the tail doesn't confirm is found again, by halving a range of log odds.
def confirmed(guess: Values, tail: Curve, p: Values) -> Values:
    x, p = np.array(guess), np.asarray(p)
    wrong = ~np.isclose(tail(x), p, rtol=1e-7, atol=0) & (x > 1e-300) & (x < 1 - 1e-9)
    wrong = wrong | np.isnan(x)
    low, high = np.full(np.sum(wrong), -700.0), np.full(np.sum(wrong), 37.0)
    rising = tail(0) < tail(1)
    while np.any(high - low > 1e-11):
        middle = (low + high) / 2
        short = (tail(special.expit(middle)) < p[wrong]) == rising
        low, high = np.where(short, middle, low), np.where(short, high, middle)
    x[wrong] = special.expit(high)
    return x


def beta_law(alpha: Values, beta: Values) -> Law:
    law = as_law(stats.beta(alpha, beta), alpha / (alpha + beta))
    law.ppf = lambda p: confirmed(special.betaincinv(alpha, beta, p), law.cdf, p)
    law.isf = lambda p: confirmed(special.betainccinv(alpha, beta, p), law.sf, p)
    return law


def gamma_law(shape: Values, rate: Values) -> Law:
    return as_law(stats.gamma(shape, scale=1 / rate), shape / rate)


def inverse_gamma_law(shape: Values, scale: Values) -> Law:
    return as_law(stats.invgamma(shape, scale=scale), scale / (shape - 1) if shape > 1 else np.inf)


def normal_law(mean: Values, sd: Values) -> Law:
    return as_law(stats.norm(mean, sd), mean)


def t_law(df: Values, centre: Values, scale: Values) -> Law:
    return as_law(stats.t(df, centre, scale), centre if df > 1 else np.nan)


def binomial_cdf(trials: Values, p: Values) -> Curve:
    return stats.binom(trials, p).cdf


def poisson_cdf(mean: Values) -> Curve:
    return stats.poisson(mean).cdf


def negative_binomial_cdf(successes: Values, p: Values) -> Curve:
    return stats.nbinom(successes, p).cdf


def midpoints(edges: Values) -> Values:
    return (edges[1:] + edges[:-1]) / 2


def select(values: Values, chosen: Values) -> Values:
    return values[chosen]


def count_up_to(x: Values, ordered: Values) -> Values:
    return np.searchsorted(ordered, x, side="right")


def column_means(rows: Values) -> Values:
    return rows.mean(axis=0)


def scatter_about(rows: Values, centre: Values) -> Values:
    return (rows - centre).T @ (rows - centre)


def log_det(matrix: Values) -> Values:
    return np.linalg.slogdet(matrix)[1]


def trace_of_ratio(top: Values, bottom: Values) -> Values:
    return np.trace(np.linalg.solve(bottom, top))


# A point lists d means, then d variances, then the correlations above the diagonal.
def means_of(theta: Values, d: int) -> Values:
    return theta[:d]


def covariance_of(theta: Values, d: int) -> Values:
    pairs = np.zeros((d, d))
    pairs[np.triu_indices(d, 1)] = theta[2 * d :]
    sd = np.sqrt(theta[d : 2 * d])
    return (np.eye(d) + pairs + pairs.T) * np.outer(sd, sd)


# A letter that the console lacks is printed as its code.
def say(text: str) -> None:
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding))


def percentages(before: str, probabilities: Values) -> str:
    return before + ", ".join(f"{100 * p:.10g}%" for p in np.ravel(probabilities))


def show(label: str, values: Values) -> None:
    print(f"  {label}:", *(f"{x:.{digits}g}" for x in np.ravel(values)))


def show_each(details: Record) -> None:
    for name, values in details.items():
        show(f"posterior {name}", values)
