"""The one error that is meant for users' eyes."""

from collections.abc import Iterator
from contextlib import contextmanager

from extraction.errors import ExtractionError
from geo.errors import GeocodingError


class InputError(Exception):
    """Something that the user can mend. The message names the cause and the fix, and is shown with no traceback."""


@contextmanager
def as_input_errors() -> Iterator[None]:
    """The lower packages have errors of their own, and callers need catch only this one. It is a decorator too."""
    try:
        yield
    except (ExtractionError, GeocodingError) as error:
        raise InputError(str(error)) from error


def printable(message: str) -> str:
    """A file's own words must not reach the terminal as control codes."""
    return "".join(letter if letter.isprintable() else " " for letter in message)
