"""`bayesviz handout`: write a lecture's handout with no server, for a build script."""

import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

from streamlit import runtime
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager

from bayesviz.course.lectures import Lecture, files, uploads
from bayesviz.ui import menu
from bayesviz.ui.course.handouts import document, sheets

# Nobody is kept waiting, so only room limits a slider's stops.
SECONDS = 120


def _opened(source: str) -> Lecture:
    path = Path(source)
    lecture = files.from_file(path.read_bytes()) if path.suffix else files.named(source)
    lecture.require_pages(menu.USES_SCENARIO)
    if not lecture.steps:
        raise ValueError("It has no steps.")
    return lecture


def main(app: str, arguments: Sequence[str]) -> None:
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
    if not runtime.exists():
        # Pages register their components with it. It is never started.
        stores = MemoryMediaFileStorage(""), MemoryUploadedFileManager("")
        runtime.Runtime(runtime.RuntimeConfig(app, *stores))
    made = [sheets.of_step(app, lecture, place, SECONDS) for place in range(len(lecture.steps))]
    for number, sheet in enumerate(made, 1):
        if sheet.remark:
            print(f"Step {number}: {sheet.remark}", file=sys.stderr)
    file = document.of_lecture(lecture.title, made)
    try:
        given.output.write_bytes(file)
    except OSError as error:
        sys.exit(f"{given.output} can't be written. {error.strerror}.")
    print(f"Wrote {given.output} ({document.size(file)}).")
