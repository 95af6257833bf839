"""A reader for each kind of data, under the name that the kind gives."""

from ..records import Kind
from .base import Reader, Role
from .counts import CountReader
from .labels import LabelReader
from .numbers import NumberReader
from .successes import SuccessReader
from .vectors import PairReader, VectorReader

__all__ = ["READERS", "Reader", "Role"]

READERS: dict[Kind, Reader] = {
    "successes": SuccessReader(),
    "counts": CountReader(),
    "numbers": NumberReader(),
    "labels": LabelReader(),
    "vectors": VectorReader(),
    "pairs": PairReader(),
}
