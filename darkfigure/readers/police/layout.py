"""How to read one police file. Whatever is left unset is guessed."""

from collections.abc import Collection
from typing import Any, Literal

import msgspec

# Each role that a column can play, with the words that users see.
ROLE_LABELS = {
    "date": "Date",
    "time": "Time",
    "offence": "Offence",
    "detail": "Offence, in detail",
    "address": "Address",
    "latitude": "Latitude",
    "longitude": "Longitude",
    "id": "Row id",
    "case": "Case number",
    "date_end": "End date",
    "time_end": "End time",
    "reported": "Date reported",
    "updated": "Date updated",
    "year": "Year",
    "month": "Month",
    "day": "Day of the month",
    "hour": "Hour",
    "minute": "Minute",
    "number": "House or block number",
    "direction": "Direction before the street",
    "street": "Street name",
    "street_type": "Street type",
    "direction_after": "Direction after the street",
    "cross_street": "Cross street",
    "point": "Both coordinates in one column",
    "x": "X (easting)",
    "y": "Y (northing)",
    "district": "District or precinct",
    "premises": "Kind of place",
    "weapon": "Weapon",
    "fatal": "Whether a victim died",
    "victim_age": "Victim's age",
    "victim_sex": "Victim's sex",
}


class Layout(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """A role holds a column's name, "" for "this file has none", or None for "guess"."""

    id: str | None = None
    case: str | None = None
    date: str | None = None
    time: str | None = None
    date_end: str | None = None
    time_end: str | None = None
    reported: str | None = None
    updated: str | None = None
    year: str | None = None
    month: str | None = None
    day: str | None = None
    hour: str | None = None
    minute: str | None = None
    offence: str | None = None
    detail: str | None = None
    address: str | None = None
    number: str | None = None
    direction: str | None = None
    street: str | None = None
    street_type: str | None = None
    direction_after: str | None = None
    cross_street: str | None = None
    latitude: str | None = None
    longitude: str | None = None
    point: str | None = None
    x: str | None = None
    y: str | None = None
    district: str | None = None
    premises: str | None = None
    weapon: str | None = None
    fatal: str | None = None
    victim_age: str | None = None
    victim_sex: str | None = None
    more_offences: tuple[str, ...] | None = None  # columns of further charges, or a yes-or-no column for each offence

    date_order: Literal["mdy", "dmy", "ymd"] | None = None
    utc: bool | None = None  # whether the file's times are UTC, whatever they are marked as
    time_zone: str | None = None  # the city's, such as "America/Chicago"
    crs: str | None = None  # of x and y, such as "EPSG:2276"
    file_type: str | None = None  # the incident type of every row, for a file with no offence column

    def columns(self) -> dict[str, str]:
        """The column of each role that has one."""
        return {role: name for role in ROLE_LABELS if (name := getattr(self, role))}

    def columns_to_read(self) -> list[str]:
        """The first rows' amendment dates are enough to tell a newer export from an older."""
        names = [name for role, name in self.columns().items() if role != "updated"]
        return list(dict.fromkeys([*names, *(self.more_offences or ())]))

    def without(self, names: Collection[str], *, keep_absences: bool) -> "Layout":
        """With the roles of these columns left to guess, for a sheet or member that has another header."""
        dropped = {*names} if keep_absences else {*names, ""}
        unset: dict[str, Any] = {role: None for role in ROLE_LABELS if getattr(self, role) in dropped}
        if dropped & {*(self.more_offences or [""])}:
            unset["more_offences"] = None
        return msgspec.structs.replace(self, **unset)

    def in_words(self) -> str:
        return ", ".join(f'"{name}" ({ROLE_LABELS[role].lower()})' for role, name in self.columns().items())

    def has_offence(self) -> bool:
        return bool(self.offence or self.more_offences)

    def has_place(self) -> bool:
        return bool(
            self.address or self.street or self.point or (self.latitude and self.longitude) or (self.x and self.y)
        )
