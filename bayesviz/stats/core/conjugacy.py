"""The closed forms that a model has if it has a conjugate prior."""

from typing import ClassVar, Generic

from bayesviz.stats.core.declarations import Formulas, NaturalForm, Reference
from bayesviz.stats.core.prior import Prior
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.distributions import Marginal
from bayesviz.stats.errors import NoAnswerError
from bayesviz.stats.numerics import Array, Numbers

NEEDS_CONJUGACY = (
    "This needs a conjugate prior, whose posterior has a closed form. The posterior of a written "
    "model is computed numerically. Choose a built-in model to see it."
)


class Conjugacy(Generic[Prior]):
    """A conjugate model names its `family` of priors, and states the first four methods.

    Any other model leaves them alone, and whatever asks for one is told why it can't be had.
    """

    family: type[Prior]
    formulas: ClassVar[Formulas]
    # Flat, Jeffreys and other priors that go by a name, with the usual one first.
    reference_priors: tuple[Reference, ...] = ()
    # The model as an exponential family of identically distributed observations.
    natural_form: NaturalForm | None = None

    def posterior(self, prior: Prior, data: Summary) -> Prior:
        """The conjugate update."""
        raise NoAnswerError(NEEDS_CONJUGACY)

    def log_evidence(self, prior: Prior, data: Summary) -> Numbers:
        """The log probability or density of the rows as given, with every constant."""
        raise NoAnswerError(NEEDS_CONJUGACY)

    def predictive(self, prior: Prior, m: Numbers, outcome: int) -> Marginal:
        """The distribution of an outcome of m more units, averaged over the prior."""
        raise NoAnswerError(NEEDS_CONJUGACY)

    def weak(self, typical: Array) -> Prior:
        """A weak prior near a point. Its sliders' ranges follow from it."""
        raise NoAnswerError(NEEDS_CONJUGACY)

    def strength(self, prior: Prior, index: int) -> Numbers:
        """The prior sample size for one parameter, in units of data."""
        return prior.weight(index)

    def with_mean(self, prior: Prior, index: int, mean: Numbers, strength: Numbers) -> Prior:
        """The prior with this mean and `strength`."""
        return prior.with_mean(index, mean, strength)

    @property
    def conjugate(self) -> bool:
        return hasattr(self, "family")

    @property
    def references(self) -> dict[str, Reference]:
        return {known.name: known for known in self.reference_priors}
