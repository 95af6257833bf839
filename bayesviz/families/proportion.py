"""What models share whose parameter is a probability with a beta prior."""

from bayesviz.core.declarations import Hyper
from bayesviz.core.quantity import SHAPE, Quantity
from bayesviz.families.one_parameter import OneParameter
from bayesviz.marginals import Beta
from bayesviz.numerics import Floats

PSEUDO_COUNT = SHAPE.with_boundary(0)


class BetaPrior(OneParameter):
    prior_name = "Beta"
    law = Beta
    default_point = (0.5,)

    def hyper_fields(self, typical: Floats) -> tuple[Quantity, ...]:
        return (
            Quantity("alpha", "α", "prior successes", PSEUDO_COUNT, (0.1, 1000), log=True),
            Quantity("beta", "β", "prior failures", PSEUDO_COUNT, (0.1, 1000), log=True),
        )

    def default_hyper(self, typical: Floats) -> Hyper:
        return {"alpha": 2.0, "beta": 2.0}

    def strength(self, h: Hyper, j: int) -> Floats:
        return h["alpha"] + h["beta"]

    def with_mean(self, h: Hyper, j: int, mean: Floats, strength: Floats) -> Hyper:
        return {"alpha": mean * strength, "beta": (1 - mean) * strength}

    script = """
        def marginal(h, j):
            return beta_law(h["alpha"], h["beta"])

        def log_kernel(x, h):
            return special.xlogy(h["alpha"] - 1, x) + special.xlogy(h["beta"] - 1, 1 - x)

        def log_evidence(h, data):
            after = update(h, data)
            area = special.betaln(after["alpha"], after["beta"])
            return data["log_h"] + area - special.betaln(h["alpha"], h["beta"])
    """
