"""Exercises in the order of the course. Each turns a seed into a problem, and marks guesses."""

from bayesviz.course.exercises import (
    comparing,
    computing,
    deeper,
    exchangeable,
    predicting,
    theorem,
)
from bayesviz.course.exercises.problem import DEFAULT_SEED, Exercise

__all__ = ["DEFAULT_SEED", "EXERCISES"]

EXERCISES = {
    exercise.title: exercise
    for exercise in (
        Exercise("A positive test", theorem.positive_test),
        Exercise("Gamma-Poisson", theorem.gamma_poisson),
        Exercise("Three priors", theorem.three_priors),
        Exercise("Two steps or one", theorem.two_steps_or_one),
        Exercise("A prior predictive", predicting.prior_predictive),
        Exercise("A winning streak", predicting.streak),
        Exercise("Is the coin fair?", predicting.fair_coin),
        Exercise("Two treatments", comparing.two_treatments),
        Exercise("Does the interval cover?", computing.coverage),
        Exercise("Exchangeable or i.i.d.?", exchangeable.statements),
        Exercise("A ratio of normalisers", deeper.normalisers),
        Exercise("One Metropolis step", computing.metropolis_step),
        Exercise("One Gibbs move", deeper.gibbs_move),
    )
}
