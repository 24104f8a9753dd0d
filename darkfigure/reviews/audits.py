"""A random sample of a study, and what each reviewer judged of it. Judgements measure the study and never change it."""

from typing import Literal

from msgspec import Struct

from darkfigure.reviews.log import Log
from darkfigure.reviews.verdicts import Anchor, RecordKey

# Besides an incident of each status, a sample holds stories that gave none: with a sign of a crime, and without.
CRIME_STORIES, OTHER_STORIES = "crime_stories", "other_stories"

# The first four are about an incident, and the next two about a story.
Answer = Literal["record", "no_record", "not_covered", "no_incident", "missed", "nothing", "cannot_tell"]


class Drawn(Struct, frozen=True, omit_defaults=True):
    """An incident or a story, with what the build had made of it."""

    stratum: str  # a status, or a kind of story
    anchors: list[Anchor]
    about: str
    record: RecordKey | None = None  # the first row of the case that was linked
    stories: float = 1.0  # a story that gave several incidents is shared among them

    @property
    def is_story(self) -> bool:
        return self.stratum in (CRIME_STORIES, OTHER_STORIES)


class Audit(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: int = 0
    made: str = ""
    seed: int
    sizes: dict[str, int]  # of each stratum in the whole study
    drawn: list[Drawn]  # shuffled, so that the order gives no status away


class Judgement(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: int = 0
    made: str = ""
    audit: int
    position: int  # in the audit's `drawn`
    reviewer: str
    answer: Answer
    record: RecordKey | None = None  # for `record`: the first row of its case


class AuditStore(Log[Audit]):
    table, kind = "audits", Audit


class JudgementStore(Log[Judgement]):
    table, kind = "judgements", Judgement
