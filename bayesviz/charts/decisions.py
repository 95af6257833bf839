"""Expected loss, against an estimate or against the probability that acting is right."""

import numpy as np

from bayesviz.analysis import NoAnswerError
from bayesviz.analysis.decisions import LinearLoss, SquaredLoss, TwoActions
from bayesviz.charts import plain
from bayesviz.charts.axis import Axis
from bayesviz.charts.extents import axis_over
from bayesviz.charts.naming import Label
from bayesviz.charts.picture import Picture
from bayesviz.charts.style import LIKELIHOOD, MARK, PLUG_IN, POSTERIOR, TRUTH, Style
from bayesviz.stats.distributions import Marginal

LOSS = Style(PLUG_IN.color, width=3)


def draw_expected_loss(
    picture: Picture, title: str, posterior: Marginal, loss: SquaredLoss | LinearLoss
) -> None:
    """The expected loss of each estimate, over the posterior's shape."""
    if posterior.support[0] == posterior.support[1]:
        raise NoAnswerError("The posterior is certain of one value, so that is the best estimate.")
    wanted, best = axis_over(title, posterior.bulk(), posterior.support), loss.best(posterior)
    estimates = np.sort(np.append(wanted.at(np.linspace(0, 1, 81)), best))
    losses = loss.expected(posterior, estimates)
    least = losses.min()
    top = min(losses.max(), 8 * least) or losses.max()
    _, y = plain.lay_out(picture, wanted, Axis.covering("expected loss", 0, top))
    density = np.nan_to_num(posterior.pdf(estimates), posinf=0)
    labels = [Label("best estimate", best, least, MARK)]
    if density.any():
        shape = 0.45 * y.high * density / density.max()
        picture.add("bands", POSTERIOR.faded(0.18), x=estimates, y=shape, y2=0)
        labels.append(
            Label("posterior (rescaled)", estimates[shape.argmax()], shape.max(), POSTERIOR)
        )
    plain.add_line(picture, "Expected loss", LOSS, estimates, losses)
    picture.add("lines", TRUTH, series="Best estimate", x=best, y=[0, least])
    picture.add("points", LOSS.thick(4), series="Best estimate", x=[best], y=least)
    plain.name_lines(picture, labels, [(estimates, losses)])


def draw_two_actions(picture: Picture, event: str, choice: TwoActions) -> None:
    """Each action's expected loss. The lines cross at the threshold."""
    acting, waiting = choice.cost_of_acting_wrongly, choice.cost_of_not_acting
    x = Axis(f"probability that {event}", 0, 1)
    _, y = plain.lay_out(picture, x, Axis.covering("expected loss", 0, 1.1 * max(acting, waiting)))
    ends, p, labels, lines = np.array([0.0, 1.0]), choice.probability, [], []
    for name, style, losses, place in (
        ("Act", LOSS, np.array([acting, 0.0]), 0.1),
        ("Don't act", Style(LIKELIHOOD.color, "5,3", width=3), np.array([0.0, waiting]), 0.92),
    ):
        plain.add_line(picture, name, style, ends, losses)
        picture.add("points", style.thick(4), series=name, x=[p], y=np.interp(p, ends, losses))
        labels.append(Label(name, place, np.interp(place, ends, losses), style))
        lines.append((ends, losses))
    for name, style, at in (
        ("posterior", POSTERIOR.thick(2), p),
        ("threshold", TRUTH, choice.threshold),
    ):
        picture.add("lines", style, series=name, x=at, y=[0, 0.9 * y.high])
        labels.append(Label(name, at, 0.9 * y.high, style))
    plain.name_lines(picture, labels, lines)
