"""What costly work is sized by. It goes by the input alone, so every machine shows one lesson."""

from bayesviz.stats.beliefs import Belief, Conjugate, Mixture, Points

FEW_POINTS = 20


def is_closed_form(belief: Belief) -> bool:
    """Whether each update and prediction is a short formula, and not an integral or a long sum."""
    if isinstance(belief, Mixture):
        return all(map(is_closed_form, belief.parts))
    if isinstance(belief, Points):
        return len(belief.theta) <= FEW_POINTS
    return isinstance(belief, Conjugate)
