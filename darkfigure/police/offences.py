"""The type of a record's offence, by the user's choice or else by rule, and which types are the more serious."""

from collections.abc import Mapping

from darkfigure.errors import InputError
from darkfigure.readers.offence_names import DETAIL_SEPARATOR, OffenceKind, classify_offence
from extraction.incident_types import INCIDENT_TYPES

__all__ = ["ANY_TYPE", "UNKNOWN", "OffenceKind", "classify_offence", "kind_of", "seriousness"]

ANY_TYPE = "*"
_MOST_SERIOUS_FIRST = ("homicide", "sexual", "robbery", "assault", "burglary", "arson", "vehicle_theft", "weapons")
UNKNOWN = OffenceKind("other", may_hide=(ANY_TYPE,))


def seriousness(incident_type: str) -> int:
    """Lower is more serious, roughly as in the UCR's hierarchy."""
    return [*_MOST_SERIOUS_FIRST, *INCIDENT_TYPES].index(incident_type)


def kind_of(offence: str, chosen_types: Mapping[str, str]) -> tuple[OffenceKind, str]:
    """An offence's kind, and where that comes from: "chosen" by the user, a "rule", or "unmapped"."""
    ruled = classify_offence(offence)
    chosen = chosen_types.get(offence) or chosen_types.get(offence.partition(DETAIL_SEPARATOR)[0])
    if chosen is None:
        return (ruled, "rule") if ruled else (UNKNOWN, "unmapped")
    if chosen not in INCIDENT_TYPES:
        raise InputError(f'The offence "{offence}" is set to "{chosen}". Use one of: {", ".join(INCIDENT_TYPES)}.')
    return ruled if ruled and ruled.type == chosen else OffenceKind(chosen), "chosen"
