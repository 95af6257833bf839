"""Which combinations of pages, models and priors to run."""

import os
from itertools import product

from bayesviz.examples import EXAMPLES

EVERY = bool(os.environ.get("BAYESVIZ_EVERY_COMBINATION"))


def pairwise(pages, rows, columns):
    """Triples in which every two values meet, or with BAYESVIZ_EVERY_COMBINATION=1 all triples.

    The pages rotate along each row and column, so both must be at least as long as the pages.
    """
    if EVERY:
        return list(product(pages, rows, columns))
    return [
        (pages[(i + j) % len(pages)], row, column)
        for (i, row), (j, column) in product(enumerate(rows), enumerate(columns))
    ]


# The examples whose model is built in. Those that are written as formulas have tests of their own.
CONJUGATE_EXAMPLES = [name for name, one in EXAMPLES.items() if one.model["id"] != "formula"]
