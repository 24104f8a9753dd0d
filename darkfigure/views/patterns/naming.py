"""The rows of a view in words, so that a sentence stays true when it is quoted away from the filters."""

import numpy as np

from darkfigure.study.filters import SUBTYPE_NAMES, Filters
from darkfigure.views.finding import listed, type_names
from darkfigure.views.patterns.selection import Selection

_MOST_NAMES = 4


def rows_named(selection: Selection, filters: Filters, *, with_types: bool = False) -> str:
    """Such as "police records of robbery in Old Town". Types are named where a filter chose them, or `with_types`."""
    source = selection.source
    words = [source.noun]
    if filters.subtypes:
        words.append(f"of {listed([SUBTYPE_NAMES[name].lower() for name in filters.subtypes])}")
    elif filters.types or with_types:
        kinds = np.unique(source.kind[selection.kept])
        words.append(f"of {type_names(kinds) if len(kinds) <= _MOST_NAMES else f'{len(kinds)} types of offence'}")
    if filters.areas:
        words.append(f"in {listed(filters.areas) if len(filters.areas) <= _MOST_NAMES else 'the chosen areas'}")
    if filters.sources and "sources" in source.rows:
        words.append(f"from {listed(filters.sources)}")
    ends = (("from", filters.first_day), ("up to", filters.last_day))
    return " ".join([*words, *(f"{word} {day:%B} {day.day}, {day.year}" for word, day in ends if day)])
