class ExtractionError(Exception):
    """A model or a file of labels cannot be used. The message names the cause and the fix."""
