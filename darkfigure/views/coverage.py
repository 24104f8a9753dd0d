"""What each police file covers, in words."""

from collections.abc import Iterable

import pandas as pd

from darkfigure.coverage.model import FileCoverage, Span
from darkfigure.days import day_in_words, day_number
from darkfigure.study import Study
from darkfigure.views.finding import Finding
from extraction.incident_types import TYPE_LABELS


def coverage_table(study: Study) -> Finding:
    title = "What the police files cover"
    if not study.coverage():
        return Finding(title, "The study has no police file.", too_few=True)
    sentence = "A news incident outside these areas, periods and types is never listed as having no record."
    return Finding(title, sentence, table=pd.DataFrame(map(_row, study.coverage())))


def _row(file: FileCoverage) -> dict[str, object]:
    types = {TYPE_LABELS[kind]: covered.spans for kind, covered in file.types.items()}
    in_part = (f"{name} ({_periods(spans)})" for name, spans in types.items() if spans and spans != file.spans)
    return {
        "File": file.file + (" (coverage edited)" if file.edited else ""),
        "Cases": file.cases,
        "Period": _periods(file.spans),
        "Area": file.area_note,
        "Types not covered": ", ".join(name for name, spans in types.items() if not spans) or "None",
        "Types covered in part": "; ".join(in_part) or "None",
    }


def _periods(spans: Iterable[Span]) -> str:
    return ", ".join(" to ".join(day_in_words(day_number(day)) for day in span) for span in spans) or "None"
