"""Bytes to text."""

from bs4.dammit import UnicodeDammit

# Tried in order, after any byte-order mark. Statistical detectors misread text that has few accents, even valid UTF-8.
_ENCODINGS = ("utf-8", "cp1252", "latin-1")


def decode(data: bytes) -> str:
    return UnicodeDammit(data, user_encodings=_ENCODINGS).unicode_markup or ""


def encoding_of(data: bytes) -> str:
    return UnicodeDammit(data, user_encodings=_ENCODINGS).original_encoding or "utf-8"
