"""Fill in what a layout leaves unset, from the names and values of a file's first rows."""

import re
from collections import Counter

import msgspec
import pyarrow as pa

from darkfigure.readers.police.guess_what import guess_what
from darkfigure.readers.police.guess_when import guess_when
from darkfigure.readers.police.guess_where import guess_where
from darkfigure.readers.police.layout import ROLE_LABELS, Layout
from darkfigure.readers.police.profile import profile_columns
from geo.errors import InputError

_TOWN_AFTER_ADDRESS = re.compile(r"[,\n] ?([A-Za-z][A-Za-z .]{2,30}),? ([A-Z]{2})(?: \d{5}|\n|$)")
# Choosing one way to give an address or a point sets aside the guesses for the other ways.
_RIVALS = (
    (("address",), ("number", "direction", "street", "street_type", "direction_after")),
    (("latitude", "longitude"), ("point",), ("x", "y")),
    (("date",), ("year", "month", "day")),
    (("time",), ("hour", "minute")),
)


def guess_columns(head: pa.Table, layout: Layout, *, file_name: str) -> Layout:
    """The layout with a column, or "", in every role."""
    chosen = layout.columns()
    for role, name in chosen.items():
        if name not in head.column_names:
            raise InputError(
                f'{file_name} has no column "{name}" ({ROLE_LABELS[role].lower()}). '
                f"Choose one of: {', '.join(head.column_names)}."
            )
    profiles = profile_columns(head)
    guesses = guess_when(profiles, chosen_date="" if layout.year else layout.date)
    guesses |= guess_what([profile for profile in profiles if profile not in guesses.values()])
    guesses |= guess_where([profile for profile in profiles if profile not in guesses.values()])
    for ways in _RIVALS:
        if any(role in chosen for way in ways for role in way):
            guesses |= {role: None for way in ways if not chosen.keys() & set(way) for role in way}
    if layout.file_type and not layout.offence:
        guesses["offence"] = None
    if layout.offence == "" or not (layout.offence or guesses["offence"]):
        guesses["detail"] = None
    unset = (role for role in ROLE_LABELS if getattr(layout, role) is None)
    return msgspec.structs.replace(
        layout, **{role: guess.name if (guess := guesses.get(role)) else "" for role in unset}
    )


def guess_town(head: pa.Table) -> str:
    """The commonest town that the file names, in columns of its own or after its addresses: "DALLAS, TX"."""
    profiles = profile_columns(head)

    def commonest(pattern: str) -> str:
        named = (profile.values for profile in profiles if profile.named(rf"^(\w+ )?({pattern})( name)?$"))
        return Counter(next(filter(None, named), [""])).most_common(1)[0][0]

    if town := commonest("city|town|municipality"):
        return ", ".join(filter(None, [town, commonest("state|province")]))
    found = (_TOWN_AFTER_ADDRESS.search(value[:200]) for profile in profiles for value in profile.tested)
    return Counter([f"{match[1]}, {match[2]}" for match in found if match] or [""]).most_common(1)[0][0]
