"""How a study was made, in enough detail to make it again."""

from collections.abc import Iterator

import msgspec
from msgspec.structs import asdict

from darkfigure.filters import Filters
from darkfigure.privacy import hide_house_numbers, hide_in_name
from darkfigure.study import Study
from darkfigure.views.counts import describe_filters


def methods_paragraph(study: Study, filters: Filters) -> str:
    return " ".join(
        (
            f"Addresses were found in the news by the “{study.settings.tagger}” tagger, with "
            f"{'the study’s own' if study.settings.models else 'the shipped'} models, and each was given a role, a "
            "type and a date. Scenes that tell of one event were merged into one incident. Each incident was "
            "compared with the police records on street, block or distance, date, time of day and type, and "
            "listed as having no record only where the files cover its area, period and type and no record "
            "agrees or might. For the whole study:",
            *study.summary.lines(),
            f"Incidents with a reviewer’s verdict, which overrides the above: {study.incidents()['reviewed'].sum():,}.",
            f"This report is narrowed to: {describe_filters(filters)}. Places are given by block.",
        )
    )


def input_rows(study: Study) -> list[tuple[str, str, str]]:
    return [(file.role, hide_in_name(file.name), file.sha256) for file in study.inputs()]


def setting_rows(study: Study) -> list[tuple[str, str]]:
    """Every setting, defaults included, and then what was guessed where the settings were silent."""
    summary = study.summary
    guessed = {
        "as read": {
            "city": summary.news.city,
            "layout": {file.file: file.layout for file in summary.records.files},
            "stand-ins": [place.label for place in summary.records.stand_ins if place.applied],
        }
    }
    rows = (*_flattened(study.settings, ""), *_flattened(guessed, ""))
    return [(hide_house_numbers(name), hide_house_numbers(value)) for name, value in rows]


def _flattened(value: object, name: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, msgspec.Struct) and name:
        chosen = (
            f"{field} = {_text(part)}" for field, part in msgspec.to_builtins(value).items() if part not in ("", {})
        )
        yield name, "; ".join(chosen)
    elif isinstance(value, msgspec.Struct):
        yield from _flattened(asdict(value), name)
    elif isinstance(value, dict) and value:
        for key, part in value.items():
            yield from _flattened(part, f"{name} / {key}" if name else key)
    elif isinstance(value, tuple | list) and value:
        for part in value:
            yield from _flattened(part, name)
    else:
        yield name, "not set" if value in (None, "", (), [], {}) else str(value)


def _text(value: object) -> str:
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()
