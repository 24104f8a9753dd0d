"""Users' text, made safe for the Markdown that Streamlit renders in labels, captions and alerts."""

import re

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds links, emoji and icons after escapes are undone, so these need an invisible break as well.
_TRIGGERS = re.compile(r"(?<=:)(?=[^\s\d])|(?<=:)(?=\d+\w*:)|(?<=@)|(?<=www)(?=\.)", re.IGNORECASE)
_WORD_JOINER = "\u2060"


def literal(text: object) -> str:
    """Markdown that shows `text` as it is, on one line."""
    broken = _TRIGGERS.sub(_WORD_JOINER, " ".join(str(text).split()))
    return _PUNCTUATION.sub(r"\\\g<0>", broken)
