"""`bayesviz questions`: write a question bank, with no server."""

import secrets
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from bayesviz.course.exercises import EXERCISES
from bayesviz.course.homework import FORMATS
from bayesviz.course.homework.bank import MOST_VARIANTS, Bank, of_exercises
from bayesviz.course.homework.from_lecture import of_lecture
from bayesviz.course.lectures import files, uploads


def _parser() -> ArgumentParser:
    parser = ArgumentParser("bayesviz questions", description="Write homework for a course.")
    add = parser.add_argument
    add("output", type=Path, help="the file to write")
    add("--format", choices=FORMATS, required=True, help="qti is for Canvas")
    add("--variants", type=int, default=20, metavar="N", help="of each question (default: 20)")
    add("--seed", help="any private text; the same seed gives the same variants (default: random)")
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "--exercise", action="append", choices=EXERCISES, metavar="TITLE",
        help="only this exercise; repeat it for more",
    )  # fmt: skip
    source.add_argument("--lecture", help="a .toml file or a shipped name, in place of exercises")
    add(
        "--vary", action="append", metavar="SCENARIO", help="draw new data for a lecture's scenario"
    )
    add("--with-uploads", action="store_true", help="include questions on uploaded data")
    return parser


def _bank(given: Namespace, seed: str) -> tuple[Bank, list[str]]:
    if given.lecture is None:
        chosen = [one for title, one in EXERCISES.items() if title in (given.exercise or EXERCISES)]
        bank = of_exercises(chosen, given.variants, seed)
        short = [one for one in bank.categories if len(one.variants) < given.variants]
        return bank, [f"{one.title}: only {len(one.variants)} different variants." for one in short]
    path = Path(given.lecture)
    lecture = files.from_file(path.read_bytes()) if path.suffix else files.named(given.lecture)
    lecture = uploads.released(lecture) if given.with_uploads else uploads.withheld(lecture)
    return of_lecture(lecture, given.variants, seed, given.vary or ())


def main(arguments: Sequence[str]) -> None:
    """Run the command on the words after `bayesviz questions`."""
    parser = _parser()
    given = parser.parse_args(arguments)
    if not 1 <= given.variants <= MOST_VARIANTS:
        parser.error(f"--variants must be from 1 to {MOST_VARIANTS}.")
    if given.vary and given.lecture is None:
        parser.error("--vary needs --lecture. The exercises always vary.")
    if given.output.suffix.lower() == ".toml":
        parser.error("The output can't be a .toml file. Name a lecture with --lecture.")
    seed = secrets.token_hex(6) if given.seed is None else given.seed
    try:
        bank, notes = _bank(given, seed)
    except (OSError, ValueError) as error:
        sys.exit(f"{given.lecture} can't be exported. {error}")
    try:
        given.output.write_bytes(FORMATS[given.format].write(bank))
    except OSError as error:
        sys.exit(f"{given.output} can't be written. {error.strerror}.")
    for note in notes:
        print(note, file=sys.stderr)
    count = sum(len(category.variants) for category in bank.categories)
    print(f"Wrote {given.output}. Questions: {len(bank.categories)}. Variants in all: {count}.")
    if given.seed is None:
        print(f"For the same variants again, add --seed {seed}. Keep it from your students.")
