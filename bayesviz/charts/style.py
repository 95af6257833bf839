"""One look for each role. Colours keep 3:1 contrast on both themes, and are never the only cue."""

from dataclasses import dataclass, replace

# Not "1,0", which looks the same but makes the browser draw every pixel as a dash.
SOLID = "0"


@dataclass(frozen=True)
class Style:
    color: str
    dash: str = SOLID
    symbol: str = "circle"
    width: float = 2.5
    opacity: float = 1

    @property
    def columns(self) -> dict[str, object]:
        """The look as a table's columns."""
        dash = () if self.dash == SOLID else tuple(map(int, self.dash.split(",")))
        return {**vars(self), "dash": dash}

    def faded(self, opacity: float) -> "Style":
        return replace(self, opacity=opacity)

    def thick(self, width: float) -> "Style":
        return replace(self, width=width)


# The page's own text colour, whichever the theme.
INK = "currentColor"

PRIOR = Style("#868b96", "8,5", "square")
LIKELIHOOD = Style("#d4700a", "2,4", "triangle-up")
POSTERIOR = Style("#2a7fdb", width=3.5)
PLUG_IN = Style("#d6457f", "6,6", "diamond")
# Observed data, true values and other references.
MARK = Style(INK, width=1.5)
TRUTH = Style(INK, "5,4", width=1.5)
MUTED = Style(INK, width=1, opacity=0.35)

# The named priors.
LOOKS = (
    Style("#0f9482", width=3),
    Style("#b58400", "9,4", "square", 3),
    Style("#9463e6", "3,3", "triangle-up", 3),
    Style("#e0533f", "11,3,2,3", "diamond", 3),
)
