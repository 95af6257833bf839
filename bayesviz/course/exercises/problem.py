"""What an exercise is made of."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from numpy.random import RandomState

from bayesviz.charts.picture import Picture
from bayesviz.course.exercises.parts import Guesses, NumberPart, ProblemPart, Verdict
from bayesviz.scenario import Scenario
from bayesviz.scenario.links import Saved
from bayesviz.scenario.reading import Spec

DEFAULT_SEED = 1
MOST_ROLLS = 100


@dataclass(frozen=True)
class Illustration:
    """A chart that shows a guess beside the answer."""

    title: str
    caption: str
    draw: Callable[[Picture, Guesses], None]

    def picture(self, guesses: Guesses, height: int = 320) -> Picture:
        picture = Picture(self.title, height, self.caption)
        self.draw(picture, guesses)
        return picture


@dataclass(frozen=True)
class Problem:
    """An exercise with its numbers. Its statement, hints and solution are Markdown."""

    question: str
    statement: str
    parts: tuple[ProblemPart, ...]
    hints: tuple[str, ...]
    solution: tuple[str, ...]
    pictures: tuple[Illustration, ...]
    # Where to see it in the dashboard, by what the link says. The first is its own lesson.
    links: Mapping[str, Saved]
    # The numbers that the statement gives.
    given: Mapping[str, Any]

    def mark(self, guesses: Guesses) -> list[Verdict]:
        return [part.mark(guesses[part.key]) for part in self.parts]


class Dice(RandomState):
    """Seeded draws that are plain Python numbers, so that they can travel in a link.

    A draw may name other values for `homework`. If the dashboard never uses those, then no
    homework can be looked up in it.
    """

    def __init__(self, seed: int, homework: bool = False) -> None:
        super().__init__(seed)
        self.is_default = seed == DEFAULT_SEED and not homework
        self.is_homework = homework

    def roll(self, low: int, high: int, homework: tuple[int, int] | None = None) -> int:
        """A whole number, with both ends included."""
        if homework and self.is_homework:
            low, high = homework
        return int(self.randint(low, high + 1))

    def among(self, options: Iterable[Any], homework: Iterable[Any] = ()) -> Any:
        """One of the options."""
        listed = list(homework if homework and self.is_homework else options)
        return listed[self.randint(len(listed))]


@dataclass(frozen=True)
class Exercise:
    """A way to write problems. Links and stored answers name it by its title."""

    title: str
    write: Callable[[Dice], Problem]

    def pose(self, seed: int = DEFAULT_SEED, homework: bool = False) -> Problem:
        """The seed's first numbers with which no known slip gives a right answer."""
        dice = Dice(seed, homework)
        for _ in range(MOST_ROLLS):
            problem = self.write(dice)
            if not any(
                isinstance(part, NumberPart) and part.rewards_a_slip for part in problem.parts
            ):
                return problem
        raise RuntimeError(f"“{self.title}” has a slip that no numbers tell from the answer.")


def typed(values: Iterable[float]) -> Spec:
    """These values as a scenario's data."""
    return {"source": "typed", "values": list(values)}


def scenario_of(model: str, data: Spec, priors: Mapping[str, Spec]) -> Scenario:
    """A scenario with these named priors, of which the first is selected."""
    listed = [{"name": name, "look": i, "prior": priors[name]} for i, name in enumerate(priors)]
    spec = {"model": {"id": model, "constants": {}}, "priors": listed, "data": data}
    return Scenario.from_spec({**spec, "focus": 0, "parameter": 0})


def listing(values: Iterable[object]) -> str:
    """As in "1, 2 and 3"."""
    *first, last = map(str, values)
    return f"{', '.join(first)} and {last}"
