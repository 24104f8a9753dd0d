"""Bytes to text."""

from charset_normalizer import from_bytes

# English-language exports come in these; a wider choice misreads a lone accent as another alphabet.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "latin_1"]


def encoding_of(data: bytes) -> str:
    best = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0).best()
    return best.encoding if best else "utf_8"


def decode(data: bytes) -> str:
    return data.decode(encoding_of(data), errors="replace").removeprefix("\ufeff")
