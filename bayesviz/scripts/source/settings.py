"""What a script states about its scenario, with a coin's values, and the types of its code."""

from collections.abc import Callable
from typing import Any, TypeAlias

# As in R, one type serves for a number, a vector and a matrix.
Values: TypeAlias = Any
Record: TypeAlias = dict[str, Any]
Curve: TypeAlias = Callable[[Values], Values]

m = 10.0
new_x = 0.0
j = 0
k = 0
level = 0.95
counts = True
digits = 7
names = ["heads", "tails"]
known_mean = 0.0
known_sd = 1.0
data: Record = {"n": 20, "total": 14, "log_h": 0}
