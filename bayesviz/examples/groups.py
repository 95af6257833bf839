"""The numbers behind the examples whose data are in groups."""

from typing import Any

# Hits in the first 45 at-bats of 1970, as in R's pscl::EfronMorris.
_HITS = {
    "Clemente": 18, "Robinson": 17, "Howard": 16, "Johnstone": 15, "Berry": 14, "Spencer": 14,
    "Kessinger": 13, "Alvarado": 12, "Santo": 11, "Swoboda": 11, "Unser": 10, "Williams": 10,
    "Scott": 10, "Petrocelli": 10, "Rodriguez": 10, "Campaneris": 9, "Munson": 8, "Alvis": 7,
}  # fmt: skip
# R's stevedata::eight_schools, rounded to whole points as textbooks give it.
_EFFECTS = (28, 8, -3, 7, -1, 1, 18, 12)
_ERRORS = (15, 10, 16, 11, 9, 11, 10, 18)


def _summaries(groups: dict[str, dict[str, float]]) -> dict[str, Any]:
    return {"source": "summary", "groups": list(groups), "summaries": list(groups.values())}


BETA_BLOCKER = _summaries(
    {"Treated": {"successes": 22, "trials": 680}, "Control": {"successes": 39, "trials": 674}}
)
EIGHT_SCHOOLS = _summaries(
    {
        f"School {letter}": {"estimate": effect, "se": error}
        for letter, effect, error in zip("ABCDEFGH", _EFFECTS, _ERRORS, strict=True)
    }
)
BATTING = _summaries({name: {"successes": hits, "trials": 45} for name, hits in _HITS.items()})
