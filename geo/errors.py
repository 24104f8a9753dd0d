"""The one error that is meant for users' eyes."""


class InputError(Exception):
    """Something that the user can mend. The message names the cause and the fix, and is shown with no traceback."""


def printable(message: str) -> str:
    """A file's own words must not reach the terminal as control codes."""
    return "".join(letter if letter.isprintable() else " " for letter in message)
