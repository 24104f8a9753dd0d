"""What happened in each record: its type, by the user's choice or else by rule, its weapon and its victims."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from darkfigure.errors import InputError
from darkfigure.police.counts import OffenceCount
from darkfigure.readers.columns import distinct, distinct_together, from_distinct
from darkfigure.readers.offence_names import (
    ANY_TYPE,
    DETAIL_SEPARATOR,
    OffenceKind,
    charges_in,
    classify_offence,
    subtype_and_weapon,
)
from darkfigure.readers.police.victims import VICTIM_COLUMNS
from extraction.incident_types import INCIDENT_TYPES

UNKNOWN = OffenceKind("other", may_hide=(ANY_TYPE,))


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
    pairs, pair_of_row = distinct_together(rows["offence"], rows["weapon"])
    means = [subtype_and_weapon(name, kind_of(name, chosen)[0].type, weapon) for name, weapon in pairs]
    killing = np.array([kind.type == "homicide" for kind in kinds], bool)[of_row]
    columns = {
        "offence": from_distinct(names, of_row),
        "type": from_distinct([kind.type for kind in kinds], of_row),
        "vague": np.array([kind.vague for kind in kinds], bool)[of_row],
        "minor": np.array([kind.minor for kind in kinds], bool)[of_row],
        "may_hide": from_distinct([",".join(kind.may_hide) for kind in kinds], of_row),
        "charges": np.array(list(map(_charge_bits, names, kinds)), np.int64)[of_row],
        "subtype": pa.array([subtype for subtype, _ in means], pa.string()).dictionary_encode().take(pair_of_row),
        "weapon": pa.array([weapon for _, weapon in means], pa.string()).dictionary_encode().take(pair_of_row),
        **{name: rows[name] for name in VICTIM_COLUMNS},
        "fatal": pc.coalesce(rows["fatal"], pa.array(killing, mask=~killing)),
    }
    counts = np.bincount(of_row, minlength=len(names)).tolist()
    listed = [
        OffenceCount(name, kind.type, kind.vague, source, count)
        for name, (kind, source), count in zip(names, judged, counts, strict=True)
        if count
    ]
    return columns, sorted(listed, key=lambda offence: (-offence.rows, offence.offence))


def _charge_bits(offence: str, kind: OffenceKind) -> int:
    """The user's choice replaces only the most serious charge."""
    return sum(1 << INCIDENT_TYPES.index(name) for name in {one.type for one in (kind, *charges_in(offence)[1:])})
