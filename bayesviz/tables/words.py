"""Words that mean something in a table: missing values, outcomes and column names."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

MISSING = frozenset(
    {"", "-", "--", "–", "—", "?", "na", "n/a", "nan", "null", "<na>", "missing", "(blank)"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#nv"}
)

# (successes, failures). The first pair that fits wins, so T alone is tails.
PAIRS = [
    (successes.split(), failures.split())
    for successes, failures in [
        ("1", "0"),
        ("h heads head", "t tails tail"),
        ("yes y ja j oui sí si 1", "no n nein non 0"),
        ("true t wahr vrai 1", "false f falsch faux 0"),
        ("success s successes", "failure f fail failures"),
        ("pass p passed", "fail f failed"),
        ("win w won", "loss l lose lost"),
        ("hit made", "miss missed"),
        ("positive pos +", "negative neg -"),
        ("correct right", "incorrect wrong"),
        ("present", "absent"),
        ("kopf k", "zahl z"),
        ("✓ ✔ ✅", "✗ ✘ ❌"),
    ]
]
OUTCOMES = frozenset(word for pair in PAIRS for side in pair for word in side)


def _vocabulary(words: str) -> frozenset[str]:
    return frozenset(words.split())


ID_NAMES = _vocabulary(
    "id index idx row nr # year jahr date datum day week month timestamp name student subject "
    "participant respondent rownames unnamed"
)
# What a table has a row for, where each has a count of its own.
ROW_NAMES = _vocabulary(
    "trial run rep replicate sample observation obs experiment batch game match round period "
    "interval minute hour plot quadrat plate dish site transect trap page"
)
SUCCESS_NAMES = _vocabulary(
    "successes success heads hits wins made correct conversions outcome result k y"
)
TRIAL_NAMES = _vocabulary(
    "trials n attempts tries tosses flips throws shots total size versuche patients visitors"
)
EXPOSURE_NAMES = _vocabulary(
    "exposure exposures hours minutes days weeks months years time duration area population"
)
COUNT_NAMES = _vocabulary("count counts n freq frequency number events cases deaths anzahl")
VALUE_NAMES = _vocabulary("value values measurement data x y wert")
LABEL_NAMES = _vocabulary(
    "label category class group type colour color species outcome result answer response choice "
    "grade rating sex gender flip toss coin status face die dice stars"
)
GROUP_NAMES = ("group", "class", "category", "type", "sex", "gender", "treatment", "arm", "variant")
MEASURE_NAMES = _vocabulary(
    "height weight mass length width depth distance speed temperature age time price cost income "
    "score dose concentration volume pressure force voltage pulse"
)
# What a tally counts.
TALLY_NAMES = _vocabulary("votes voters people students pupils respondents responses seats tally")
CHOICE_NAMES = _vocabulary("option candidate party level brand")
PERIODS = _vocabulary(
    "mon monday tue tues tuesday wed wednesday thu thur thurs thursday fri friday sat saturday sun "
    "sunday jan january feb february mar march apr april may jun june jul july aug august sep sept "
    "september oct october nov november dec december"
)
_STATISTICS = _vocabulary("mean median sd std se min max")
_COLUMN_NAMES = ID_NAMES | COUNT_NAMES | VALUE_NAMES | LABEL_NAMES | TRIAL_NAMES | EXPOSURE_NAMES


# Columns that only a survey's or a gradebook's export has, and those it adds under common names.
_EXPORT_MARK = re.compile(
    r"(respon(se|dent)|collector|sis(user|login))id|(ip|email)address|recordeddate|startedon"
    r"|last(access|modifiedtime|downloaded.*)|quizfeedback|username|durationinseconds"
)
_EXPORT_EXTRA = re.compile(
    r"(start|end|completion)(date|time)|status|state|progress|finished|completed|timetaken|email"
    r"|location(lat|long)itude|distributionchannel|userlanguage|externalreference|customdata\d*"
    r"|recipient.*|q(recaptcha|relevantid).*|section|availability|institution|department"
)


def bookkeeping(names: Iterable[str]) -> set[str]:
    """The columns that an export adds about who answered, when and how."""
    bare = {name: re.sub(r"[\W_]", "", fold(name[:200])) for name in names}
    marks = {name for name in bare if _EXPORT_MARK.fullmatch(bare[name])}
    return marks and marks | {name for name in bare if _EXPORT_EXTRA.fullmatch(bare[name])}


def fold(text: str) -> str:
    """What is left of a label without its case, spacing and final full stop."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(".")


def is_missing(cell: str) -> bool:
    return fold(cell) in MISSING


def known_pair(labels: Iterable[str]) -> tuple[list[str], list[str]] | None:
    """The successes and failures of the first pair that holds all these folded labels."""
    distinct = set(labels)
    return next((pair for pair in PAIRS if distinct <= {*pair[0], *pair[1]}), None)


def name_words(name: str) -> list[str]:
    """The words of a column's name, without a unit in brackets."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:200])
    return re.findall(
        r"[^\W_]+|^#$", re.sub(r"[(\[].*|(?<![^\W_])per(?![^\W_]).*", "", fold(spaced))
    )


def is_named(name: str, names: frozenset[str]) -> bool:
    """Whether a word of a column's name is among `names`."""
    words = name_words(name)
    # One letter says little inside a longer name, such as n_heads.
    return any(word in names and (len(word) > 1 or len(words) == 1) for word in words)


def _with_plurals(side: list[str]) -> frozenset[str]:
    words = [word for word in side if word.isalpha()]
    return frozenset(words + [word + end for word in words if len(word) > 2 for end in ("s", "es")])


_NAMED_PAIRS = [(_with_plurals(good), _with_plurals(bad)) for good, bad in PAIRS]
_FAILURE_NAMES = frozenset(word for _, bad in _NAMED_PAIRS for word in bad if len(word) > 3)


def are_opposites(name: str, other: str) -> bool:
    """Whether two columns are named as successes and failures, like "cured" and "not cured"."""
    words, others = name_words(name), name_words(other)
    if "".join(others) in [prefix + "".join(words) for prefix in ("not", "non", "un", "no")]:
        return True
    return any(is_named(name, good) and is_named(other, bad) for good, bad in _NAMED_PAIRS)


def names_failures(name: str) -> bool:
    return is_named(name, _FAILURE_NAMES)


def describe_a_sample(names: Sequence[str]) -> bool:
    """Whether numbers with these names are unlike things, as heads and flips are, and no tally."""
    # Beside several numbers, a total is their sum.
    sizes = (TRIAL_NAMES | EXPOSURE_NAMES) - ({"total"} if len(names) > 2 else set())
    # Beside y, n is no.
    nouns = (re.sub(r"^(sample|total|number of) ", "", fold(name)) for name in names)
    has_size = not sizes.isdisjoint(nouns) and not known_pair(map(fold, names))
    return (has_size and len(names) < 4) or sum(is_named(n, _STATISTICS) for n in names) > 1


def name_variables(names: Sequence[str]) -> bool:
    """Whether these name different things about each observation, and no groups."""
    words = [set(name_words(name)) for name in names]
    if sorted(map(sorted, words)) == [["x"], ["y"]]:
        return True
    known = MEASURE_NAMES | EXPOSURE_NAMES | TRIAL_NAMES - {"total"} | {"year", "frequency"}
    # "Height of boys" and "height of girls" are groups, and so are "2 days" and "week".
    are_unlike = not set.intersection(*words) and not re.search(r"\d", "".join(names))
    has_known = any(is_named(name, known) for name in names if len(name) > 1)
    return are_unlike and (
        has_known or (is_named(names[0], SUCCESS_NAMES) and are_opposites(*names[:2]))
    )


def is_column_name(cell: str) -> bool:
    """Whether a cell is a usual name for a column. One letter, such as y or n, may be a value."""
    return len(fold(cell)) > 1 and is_named(cell, _COLUMN_NAMES)
