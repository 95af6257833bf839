import os

import pytest


@pytest.fixture(scope="session")
def need():
    """Skip when a program is missing, except under CI, where that is a failure."""

    def check(found, what):
        if not found:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} isn't installed")
        return found

    return check
