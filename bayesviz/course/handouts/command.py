"""`bayesviz handout`: write a lecture's handout with no server, for a build script."""

import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

from bayesviz.course.handouts import document, sheets
from bayesviz.course.lectures import Lecture, files, uploads
from bayesviz.lesson.catalogue import USES_SCENARIO


def _opened(source: str) -> Lecture:
    path = Path(source)
    lecture = files.from_file(path.read_bytes()) if path.suffix else files.named(source)
    lecture.require_pages(USES_SCENARIO)
    if not lecture.steps:
        raise ValueError("It has no steps.")
    return lecture


def main(arguments: Sequence[str]) -> None:
    """Run the command, given what follows its name."""
    parser = ArgumentParser("bayesviz handout", description="Write a lecture as one HTML file.")
    parser.add_argument("lecture", help="a lecture's .toml file, or the name of a shipped one")
    parser.add_argument("output", type=Path, help="the .html file to write")
    parser.add_argument("--with-uploads", action="store_true", help="include uploaded data")
    given = parser.parse_args(arguments)
    if given.output.suffix not in (".html", ".htm"):
        parser.error("The output's name must end in .html.")
    try:
        lecture = _opened(given.lecture)
    except (OSError, ValueError) as error:
        sys.exit(f"{given.lecture} can't be opened. {error}")
    if lecture.private and not given.with_uploads:
        print("Uploaded data are left out. --with-uploads includes them.", file=sys.stderr)
    lecture = (uploads.released if given.with_uploads else uploads.withheld)(lecture)
    made = [sheets.of_step(lecture, place) for place in range(len(lecture.steps))]
    for number, sheet in enumerate(made, 1):
        if sheet.remark:
            print(f"Step {number}: {sheet.remark}", file=sys.stderr)
    file = document.of_lecture(lecture.title, made)
    try:
        given.output.write_bytes(file)
    except OSError as error:
        sys.exit(f"{given.output} can't be written. {error.strerror}.")
    print(f"Wrote {given.output} ({document.size(file)}).")
