"""The one error that is meant for users' eyes."""


class InputError(Exception):
    """Something that the user can mend. The message names the cause and the fix, and is shown with no traceback."""
