"""The limits that the store and the pages share with the readers."""

from darkfigure.limits import MAX_ARTICLE_CHARACTERS, MAX_FILE_BYTES, check_file

__all__ = ["MAX_ARTICLE_CHARACTERS", "MAX_FILE_BYTES", "check_file"]
