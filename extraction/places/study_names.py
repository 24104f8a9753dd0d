"""The names that a study brings to the reading of its news."""

from msgspec import Struct


class StudyNames(Struct, frozen=True, cache_hash=True):
    places: tuple[str, ...] = ()
    streets: frozenset[str] = frozenset()  # in upper case, without their suffixes


NO_NAMES = StudyNames()
