"""Room codes and students' names. Both are generated, so nobody's typing is ever projected."""

import secrets
from zlib import crc32

# Without vowels, a code spells no word.
LETTERS, CODE_LENGTH = "BCDFGHJKLMNPQRSTVWXZ", 6
_TRAITS = (
    "Agile", "Amber", "Bold", "Brave", "Bright", "Calm", "Clever", "Cosmic", "Curious", "Daring",
    "Eager", "Gentle", "Golden", "Happy", "Jolly", "Keen", "Lively", "Lucky", "Merry", "Nimble",
    "Noble", "Quiet", "Silver", "Sunny", "Swift",
)  # fmt: skip
_ANIMALS = (
    "Badger", "Bison", "Crane", "Dolphin", "Falcon", "Finch", "Gecko", "Heron", "Ibis", "Koala",
    "Lark", "Llama", "Lynx", "Marten", "Newt", "Otter", "Owl", "Panda", "Puffin", "Quokka",
    "Robin", "Seal", "Tiger", "Wombat", "Wren", "Zebra",
)  # fmt: skip


def new_code() -> str:
    return "".join(secrets.choice(LETTERS) for _ in range(CODE_LENGTH))


def read_code(typed: str) -> str:
    code = "".join(typed[:40].upper().replace("-", " ").split())
    if len(code) != CODE_LENGTH or not set(code) <= set(LETTERS):
        raise ValueError(f"A room's code is {CODE_LENGTH} letters, with no vowels and no digits.")
    return code


def spaced(code: str) -> str:
    return f"{code[:3]} {code[3:]}"


def student_name(code: str, number: int) -> str:
    """The lists' lengths share no factor, so a pair recurs only after all have been used."""
    place = crc32(code.encode()) + 7 * number
    return f"{_TRAITS[place % len(_TRAITS)]} {_ANIMALS[place % len(_ANIMALS)]}"
