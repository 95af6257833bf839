"""Numbers as a reader should see them: never nan, and no rounded 0 or 100% passed off as exact."""

import math
import re
from collections.abc import Sequence

import numpy as np

from bayesviz.stats.distributions import Marginal, Piece
from bayesviz.stats.errors import NoAnswerError
from bayesviz.stats.numerics import remembered

# Quadrature is trusted down to this probability, and floats down to the next.
SMALLEST_APPROXIMATE = 1e-12
SMALLEST_FLOAT = 1e-300
NOISE = 1e-7
NUMERICAL = "Computed by numerical integration."
SIMULATED = "Estimated by simulation, so only the reliable digits are shown."
ROUGH = "Computed by numerical integration, so only the reliable digits are shown."
UNKNOWN = "not known"


def method(distribution: Marginal) -> str:
    """What a page must admit about how this distribution was computed, if anything."""
    if distribution.simulated:
        return SIMULATED
    if distribution.error:
        return ROUGH
    return NUMERICAL if distribution.approximate else ""


def number(x: float, scale: float | None = None, digits: int = 3) -> str:
    """Three digits, or as many more as it takes to resolve a tenth of `scale`.

    A `scale` of 0 is a spike's, which keeps all its digits if somebody could have typed them.
    A number that is all but nothing beside its scale is the noise of arithmetic, and reads 0.
    """
    if math.isnan(x):
        return "undefined"
    if math.isinf(x):
        return "infinite" if x > 0 else "−infinite"
    if x == 0 or (scale is not None and abs(x) < NOISE * scale < math.inf):
        return "0"
    power = math.floor(math.log10(abs(x)))
    if scale is not None and 0 < scale < math.inf:
        digits = _digits(x, scale, digits)
    elif scale == 0:
        typed = float(f"{x:.15g}")
        digits = next((n for n in range(digits, 13) if float(f"{x:.{n}g}") == typed), digits)
    if -5 < power < max(7, digits):
        text = f"{x:,.{max(digits - 1 - power, 0)}f}"
        # Zeros stay unless the number is exactly that short.
        padded = text[-1] == "0" and "." in text
        if padded and math.isclose(float(text.replace(",", "")), x, rel_tol=1e-13):
            text = text.rstrip("0").rstrip(".")
    else:
        mantissa, exponent = f"{x:.{digits - 1}e}".split("e")
        text = f"{mantissa.rstrip('0').rstrip('.')}e{int(exponent)}"
    return text.replace("-", "−")


def _digits(x: float, scale: float | None, least: int = 3) -> int:
    if scale is None or not 0 < scale < math.inf:
        return least
    return min(max(least, math.floor(math.log10(abs(x))) - math.floor(math.log10(scale)) + 2), 15)


def roughly(x: float, doubt: float, scale: float | None = None) -> str:
    """As `number`, but without any digit that `doubt` leaves wrong by more than one."""
    if not (math.isfinite(x) and math.isfinite(doubt)):
        return UNKNOWN
    if not x or doubt <= 10.0 ** (math.floor(math.log10(abs(x))) + 1 - _digits(x, scale)):
        return number(x, scale)
    place = math.ceil(math.log10(doubt))
    x = round(x, -place)
    if not x:
        return "0"
    digits = math.floor(math.log10(abs(x))) - place + 1
    return f"{x:,.{-place}f}".replace("-", "−") if -7 < place < 0 else number(x, digits=digits)


def exact(x: float) -> str:
    """A number that the user gave, or a count, with all its digits."""
    if float(x).is_integer() and abs(x) < 1e15:
        return f"{x:,.0f}".replace("-", "−") if x else "0"
    # Twelve digits hide the noise of arithmetic, but would cost a large number its decimals.
    digits = 12 if abs(x) < 1e6 else 15
    return number(float(f"{x:.{digits}g}"), digits=digits)


def percent(p: float, *, certain: bool = False, approximate: bool = False) -> str:
    """A probability as a percentage. 0 and 1 are printed as bounds unless they are `certain`."""
    if math.isnan(p):
        return "undefined"
    if certain and p in (0, 1):
        return f"{p:.0%}"
    floor = SMALLEST_APPROXIMATE if approximate else SMALLEST_FLOAT
    if p < floor:
        return f"< {number(100 * floor)}%"
    if p > 0.9999:
        return "> 99.99%"
    # The noise of an integral mustn't turn 1% into 1.00%.
    p = float(f"{p:.7g}")
    return f"{number(100 * p, 100 * (1 - p) if p > 0.999 else None, 3 if p >= 0.01 else 2)}%"


def short_percent(p: float) -> str:
    """To a tenth of a point, which is plenty for a ranking."""
    return "< 0.1%" if p < 0.001 else "> 99.9%" if p > 0.999 else f"{100 * p:.1f}%"


def chance(distribution: Marginal, low: float, high: float) -> str:
    """P(low <= X <= high), in words that tell impossible from too small to compute."""
    p = float(distribution.between(low, high))
    if p < 1e-15 and _impossible(distribution, low, high):
        return "0%"
    outside = (-math.inf, np.nextafter(low, -math.inf)), (np.nextafter(high, math.inf), math.inf)
    if p > 1 - 1e-9 and all(_impossible(distribution, *ends) for ends in outside):
        return "100%"
    if distribution.error:
        return _rough_percent(p, distribution.error)
    return percent(p, approximate=distribution.approximate)


def _rough_percent(p: float, error: float) -> str:
    step = 10.0 ** math.ceil(math.log10(100 * error))
    if step > 10:
        return UNKNOWN
    if min(p, 1 - p) < step / 100:
        return f"< {exact(step)}%" if p < 0.5 else f"> {exact(100 - step)}%"
    return f"{roughly(100 * p, 100 * error, 100 * (1 - p) if p > 0.999 else None)}%"


def _impossible(distribution: Marginal, low: float, high: float) -> bool:
    """Judged by the support and by logs, as a probability of 0 may only have underflowed."""
    low, high = max(low, float(distribution.support[0])), min(high, float(distribution.support[1]))
    if distribution.counts:
        return bool(np.ceil(low) > np.floor(high) or low == math.inf)
    places = distribution.atoms()[0]
    if np.any(distribution.logpmf(places[(places >= low) & (places <= high)]) > -math.inf):
        return False
    if low >= high:
        return True
    within = np.linspace(max(low, -1e100), min(high, 1e100), 101)[1:-1]
    return not distribution.logs_underflow and bool(
        np.all(distribution.logpdf(within) == -math.inf)
    )


def from_log(log_value: float) -> str:
    """exp(log_value), even beyond the floats."""
    if not math.isfinite(log_value) or abs(log_value) < 600:
        return number(math.exp(log_value))
    power, fraction = divmod(log_value / math.log(10), 1)
    if abs(power) >= 1e6:
        return f"10^({number(power)})"
    # Rounding can carry, as from 9.96 to 10.
    mantissa, carry = f"{10**fraction:.1e}".split("e")
    return f"{mantissa}e{int(power) + int(carry)}".replace("-", "−")


@remembered
def resolution(distribution: Marginal) -> float:
    low, high = distribution.extent(0.16)
    return float(high - low) / 2


@remembered
def moment(distribution: Marginal, name: str) -> str:
    """The distribution's "mean", "std" or "var"."""
    try:
        value = float(getattr(distribution, name)())
    except NoAnswerError:
        return UNKNOWN
    if not math.isfinite(value) and np.isfinite(distribution.support).all():
        # A bounded quantity has every moment, so this one was out of reach.
        return UNKNOWN
    if distribution.simulated or (distribution.error and math.isfinite(value)):
        # Two standard errors of a mean are about 2 sds times the error, and more for a spread.
        size = 2 * resolution(distribution) if name == "mean" else 5 * value
        return roughly(
            value, distribution.error * size, resolution(distribution) if name == "mean" else None
        )
    return number(value, resolution(distribution) if name == "mean" else None)


def _rough_quantile(distribution: Marginal, x: float, scale: float) -> str:
    """A quantile is in doubt by as far as the error in its probability would move it."""
    if abs(x) > 1e100:
        return "> 1e100" if x > 0 else "< −1e100"
    p = float(distribution.cdf(x))
    shift = distribution.error * (
        2 * math.sqrt(p * (1 - p)) if distribution.simulated and distribution.error < 0.03 else 1
    )
    low, high = distribution.ppf(np.clip([p - shift, p + shift], 0, 1))
    doubt = float(high - low) / 2
    if distribution.counts and doubt <= 1:
        return exact(x)
    if distribution.support[0] >= 0 and doubt > x / 10:
        # Rounding would leave nothing of a positive number.
        return number(float(f"{x:.0e}")) if doubt < x / 2 else UNKNOWN
    return roughly(x, doubt, scale) if doubt < max(abs(x), resolution(distribution)) else UNKNOWN


def quantile_text(distribution: Marginal, x: float, scale: float) -> str:
    """A quantile, or a bound where the floats run out before it is reached."""
    first, last = map(float, distribution.support)
    if first >= 0 and x > 0:
        # A positive quantity can be tiny without being noise.
        scale = min(scale, x)
    if distribution.error and not (distribution.pmf(x) and not distribution.counts):
        return _rough_quantile(distribution, x, scale)
    if abs(x) > 1 / SMALLEST_FLOAT:
        return "> 1e300" if x > 0 else "< −1e300"
    if distribution.counts:
        return exact(x)
    if first == 0 and x < SMALLEST_FLOAT and not distribution.pmf(0):
        return "< 1e−300"
    if last == 1 and x > 1 - 1e-12 and not distribution.pmf(1):
        return "> 0.999999999999"
    return number(x, min(scale, last - x) if x < last else scale)


def bracketed(first: str, second: str, brackets: str = "[]") -> str:
    """Two numbers, without thousands commas, which would read as more numbers."""
    return f"{brackets[0]}{first.replace(',', '')}, {second.replace(',', '')}{brackets[1]}"


def interval_text(distribution: Marginal, level: float = 0.95) -> str:
    low, high = map(float, distribution.interval(level))
    return bracketed(*(quantile_text(distribution, x, (high - low) / 4) for x in (low, high)))


def region_text(distribution: Marginal, pieces: Sequence[Piece]) -> str:
    """A highest-density region, which may really reach an end of the support."""

    def piece(low: float, high: float) -> str:
        if low == high and distribution.pmf(low):
            return f"{{{exact(low)}}}"
        first = (
            exact(low)
            if low == distribution.support[0]
            else quantile_text(distribution, low, (high - low) / 4)
        )
        last = (
            exact(high)
            if high == distribution.support[1] < math.inf
            else quantile_text(distribution, high, (high - low) / 4)
        )
        if low == high:
            first, last = (
                (first, "< 1e−300") if low == 0 else (quantile_text(distribution, low, 0), last)
            )
        return bracketed(first, last)

    return " and ".join(piece(*ends) for ends in pieces)


def range_text(symbol: str, low: float, high: float) -> str:
    if math.isinf(low) != math.isinf(high):
        return f"{symbol} ≥ {exact(low)}" if math.isinf(high) else f"{symbol} ≤ {exact(high)}"
    return (
        f"{symbol} takes any value"
        if low < high == math.inf
        else f"{exact(low)} ≤ {symbol} ≤ {exact(high)}"
    )


def sentences(*parts: object) -> str:
    """Join the parts that apply, as in `sentences("Always.", approximate and "Sometimes.")`."""
    return " ".join(part for part in parts if isinstance(part, str) and part)


def told_apart(names: Sequence[str], longest: int) -> list[str]:
    """Names cut short. Those that begin alike give up the words that they share."""

    def cut(name: str) -> str:
        return name if len(name) <= longest else f"{name[: longest - 1].rstrip()}…"

    starts = [re.findall(r"[^\s,]+", name) for name in names]
    short = []
    for name, words in zip(names, starts, strict=True):
        alike = [other for other in starts if other[:1] == words[:1]]
        own = [word for word in words if not all(word in other for other in alike)]
        is_long = any(len(" ".join(other)) > longest for other in alike)
        short.append(cut(f"{words[0][:4]}… {' '.join(own)}" if own and is_long else name))
    return [
        name if short.count(name) == 1 else f"{name[: longest - 4]}… {place}"
        for place, name in enumerate(short, 1)
    ]
