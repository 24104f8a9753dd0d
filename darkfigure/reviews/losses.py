"""Say when reviewers' work is not in force, since rows that they rejected are then listed again."""

from typing import Protocol

from darkfigure.reviews.audits import AuditStore
from darkfigure.reviews.overlay import Reviewed
from darkfigure.reviews.verdicts import ReviewStore
from darkfigure.store.results import Results


class ReviewedStudy(Protocol):
    results: Results

    @property
    def reviewed(self) -> Reviewed: ...


def review_warnings(study: ReviewedStudy) -> list[str]:
    folder = study.results.folder
    file, mark = folder.reviews_file, folder.reviewed_file
    if ReviewStore(file).revision():
        count = len({verdict.id for verdict, _ in study.reviewed.detached})
        said = "1 verdict is" if count == 1 else f"{count:,} verdicts are"
        advice = "so rows that were rejected or settled may be listed again. See Unattached on the Review page."
        return [f"{said} unattached, {advice}"] if count else []
    was_reviewed = mark.exists() or (file.exists() and not file.stat().st_size)
    if not was_reviewed or AuditStore(file).revision():
        return []
    left = " and ".join(path.name for path in (file, mark) if path.exists())
    return [
        f"The study's reviews file, {file.name}, is {'empty' if file.exists() else 'missing'}, so no verdict applies "
        f"and rejected rows are listed again. Put back a copy of it, or delete {left} to go on without the reviews."
    ]
