"""The type of a record's offence, by the user's choice or else by rule, and which types are the more serious."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from darkfigure.errors import InputError
from darkfigure.police.counts import OffenceCount
from darkfigure.readers.columns import distinct, from_distinct
from darkfigure.readers.offence_names import DETAIL_SEPARATOR, OffenceKind, classify_offence
from extraction.incident_types import INCIDENT_TYPES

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


def offence_columns(rows: pa.Table, chosen: Mapping[str, str]) -> tuple[dict[str, Any], list[OffenceCount]]:
    names, of_row = distinct(rows["offence"])
    judged = [kind_of(name, chosen) for name in names]
    kinds = [kind for kind, _ in judged]
    columns = {
        "offence": from_distinct(names, of_row),
        "type": from_distinct([kind.type for kind in kinds], of_row),
        "vague": np.array([kind.vague for kind in kinds], bool)[of_row],
        "minor": np.array([kind.minor for kind in kinds], bool)[of_row],
        "may_hide": from_distinct([",".join(kind.may_hide) for kind in kinds], of_row),
    }
    counts = np.bincount(of_row, minlength=len(names)).tolist()
    listed = [
        OffenceCount(name, kind.type, kind.vague, source, count)
        for name, (kind, source), count in zip(names, judged, counts, strict=True)
        if count
    ]
    return columns, sorted(listed, key=lambda offence: (-offence.rows, offence.offence))
