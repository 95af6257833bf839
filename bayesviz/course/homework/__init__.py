"""Exercises and a lecture's questions as files for Moodle, for Canvas, or to print."""

from collections.abc import Callable
from dataclasses import dataclass

from bayesviz.course.homework import moodle, qti, worksheet
from bayesviz.course.homework.bank import Bank


@dataclass(frozen=True)
class FileFormat:
    """A kind of file that a bank can be written as."""

    title: str
    suffix: str
    write: Callable[[Bank], bytes]


FORMATS = {
    "moodle": FileFormat("Moodle XML", ".xml", moodle.write),
    "qti": FileFormat("QTI, for Canvas", ".zip", qti.write),
    "worksheet": FileFormat("Worksheets with a key", ".html", worksheet.write),
}
