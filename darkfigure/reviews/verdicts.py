"""What a reviewer can say of an incident, and how that names its stories and records from build to build."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from darkfigure.reviews.log import Log

Action = Literal["confirm", "link", "no_record", "reject", "correct", "note", "add"]


class Anchor(Struct, frozen=True, array_like=True):
    """A span of an article's text. Incidents merge differently from build to build, but this stays."""

    text_hash: str
    start: int
    end: int
    published: str = ""  # tells apart copies of one text that ran on different days


class RecordKey(Struct, frozen=True, array_like=True):
    """A police record as the reviewer saw it. Its id alone will not do: ids change form, repeat or are row numbers."""

    id: str
    date: str
    address: str
    offence: str


class Verdict(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: int = 0
    action: Action
    anchors: list[Anchor]  # the incident's scenes, its lead first
    about: str  # the incident in a few words, to show if it no longer attaches
    made: str = ""
    note: str = ""
    reviewer: str = ""
    status: str | None = None  # for `confirm`: the status that was agreed with
    record: RecordKey | None = None  # for `link`
    ruled_out: list[RecordKey] = []  # for `no_record`: the records that the reviewer saw
    repeat: bool = False  # for `reject`: it did happen, but another row tells of it
    address: str | None = None  # for `correct`: whichever of these was changed
    date: str | None = None  # for `add` too, as is the type, where the reviewer gave it
    type: str | None = None
    town: str | None = None  # "" where the story gives none
    is_crime: bool = False  # not the accident, suicide or police shooting that it was taken for


class Correction(Struct, frozen=True):
    """The latest of each thing that reviewers have corrected in one incident."""

    address: str | None = None
    date: str | None = None
    type: str | None = None
    town: str | None = None
    is_crime: bool = False

    @classmethod
    def of(cls, verdicts: Sequence[Verdict]) -> "Correction":
        corrections = [verdict for verdict in verdicts if verdict.action == "correct"]
        given = ((name, getattr(verdict, name)) for verdict in corrections for name in cls.__struct_fields__)
        return cls(**{name: value for name, value in given if value not in (None, False)})


class ReviewStore(Log[Verdict]):
    table, kind = "verdicts", Verdict

    def verdicts(self) -> list[Verdict]:
        return self.standing()
