"""Bytes to text."""

from typing import Any

# Tried in order, after any byte-order mark. Statistical detectors misread valid UTF-8 that has few accents.
_ENCODINGS = ("utf-8", "cp1252", "latin-1")


def encoding_of(data: bytes) -> str:
    return "utf-8" if data.isascii() else _decoded(data).original_encoding


def decode(data: bytes) -> str:
    return data.decode() if data.isascii() else _decoded(data).unicode_markup or ""


def _decoded(data: bytes) -> Any:
    from bs4.dammit import UnicodeDammit  # slow to import

    return UnicodeDammit(data, user_encodings=_ENCODINGS)
