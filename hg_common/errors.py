"""How bad or doubtful input is reported."""

import difflib
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TypeVar

BAD_INPUT = 2
"""The exit status after an InputError."""

JOINERS = "\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}"
"""These characters are invisible, but in Persian and Sinhala they are part of the spelling."""

_QUOTE_MAX_CHARS = 60
_UNIT = re.compile(r"_(m|ms|s|deg|kg)$")

Chosen = TypeVar("Chosen")


class InputError(ValueError):
    """Input that cannot be used. The message says where it is, what is wrong, and the cure."""


class InputWarning(UserWarning):
    """Input that was used, though not quite as it was given."""


def warn(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=3)


@contextmanager
def collect_warnings() -> Iterator[list[str]]:
    """Hold back the warnings about input; the list is filled when the block ends."""
    messages: list[str] = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", InputWarning)
        yield messages
    messages += dict.fromkeys(str(w.message) for w in caught if w.category is InputWarning)


def quote(value: object) -> str:
    """Format a user's value for a message: shortened, and with control characters escaped."""
    text = repr(value)
    return text if len(text) <= _QUOTE_MAX_CHARS else f"{text[:_QUOTE_MAX_CHARS]}..."


def printable(text: str) -> str:
    return "".join(char if char.isprintable() or char in JOINERS else " " for char in text)


def misspelling_of(word: str, known: Iterable[str]) -> str | None:
    """The known name that `word` is almost certainly a misspelling of, or None."""
    typed, choices = word.lower()[:_QUOTE_MAX_CHARS], list(known)
    bare = _UNIT.sub("", typed)
    but_for_its_unit = [each for each in choices if _UNIT.sub("", each) == bare]
    as_long = [each for each in choices if abs(len(each) - len(typed)) <= 1]
    return next(iter(but_for_its_unit + difflib.get_close_matches(typed, as_long, 1, 0.75)), None)


def chosen(kind: str, name: str, table: Mapping[str, Chosen]) -> Chosen:
    """Look up a name that a user gave. Raises InputError, with a suggestion, if it is unknown."""
    if name not in table:
        raise InputError(f"unknown {kind} {quote(name)}; {suggest(name, table)}")
    return table[name]


def suggest(word: str, known: Iterable[str]) -> str:
    """Advice for an unknown word: the nearest known word, or else a list of all known words."""
    choices = list(known)
    with_a_unit = [each for each in choices if each.rpartition("_")[0] == word != ""]
    if nearest := with_a_unit or difflib.get_close_matches(word[:_QUOTE_MAX_CHARS], choices, n=1):
        return f"did you mean {nearest[0]!r}?"
    return f"choose from {', '.join(choices)}"
