"""Kinds of street file. A kind is a module with `read(layer) -> StreetData | None`, listed in `kinds.py`."""
