"""What models share whose parameter is a rate with a gamma prior."""

from scipy import special

from bayesviz.core.declarations import Hyper
from bayesviz.core.quantity import (
    MOST_EVENTS,
    SMALLEST_SHAPE,
    SQUARED,
    Domain,
    Quantity,
    decades,
    rounded,
)
from bayesviz.families.one_parameter import OneParameter
from bayesviz.marginals import Gamma
from bayesviz.numerics import Floats

EVENTS = Domain(SMALLEST_SHAPE, MOST_EVENTS).with_boundary(0)


def log_gamma_constant(shape: Floats, rate: Floats) -> Floats:
    """The log of what normalises a gamma or inverse gamma kernel."""
    return special.xlogy(shape, rate) - special.gammaln(shape)


class GammaPrior(OneParameter):
    prior_name = "Gamma"
    law = Gamma
    default_point = (2.0,)
    # What the prior's rate counts.
    watched: str

    def hyper_fields(self, typical: Floats) -> tuple[Quantity, ...]:
        watched = decades(10 / typical[0])
        return (
            Quantity("shape", "a", "shape: prior events", EVENTS, (0.1, 1000), log=True),
            Quantity(
                "rate", "b", f"rate: prior {self.watched}", SQUARED.with_boundary(0), watched, True
            ),
        )

    def default_hyper(self, typical: Floats) -> Hyper:
        return {"shape": 2.0, "rate": rounded(2 / typical[0])}

    def mean_weight(self, h: Hyper, j: int) -> Floats:
        return h["rate"]

    script = """
        def marginal(h, j):
            return gamma_law(h["shape"], h["rate"])

        def log_kernel(x, h):
            return special.xlogy(h["shape"] - 1, x) - h["rate"] * x

        def log_evidence(h, data):
            after = update(h, data)
            area = log_gamma_area(after["shape"], after["rate"])
            return data["log_h"] + area - log_gamma_area(h["shape"], h["rate"])
    """
