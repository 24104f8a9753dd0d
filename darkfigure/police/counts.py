"""What a build tells the user about the police files' offences and stand-in locations."""

import msgspec


class OffenceCount(msgspec.Struct, frozen=True):
    offence: str
    type: str
    vague: bool
    source: str  # "rule", "chosen" or "unmapped"
    rows: int


class StandIn(msgspec.Struct, frozen=True):
    """A location that is not where its records happened. `label` is the key for overruling that."""

    label: str
    reason: str
    rows: int
    applied: bool = True
