"""`darkfigure export`"""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from darkfigure.commands.options import (
    AreaOption,
    ExactOption,
    FromOption,
    SourceOption,
    StudyArgument,
    SubtypeOption,
    ToOption,
    TypeOption,
    YearOption,
    opened_output,
    say_notes,
)
from darkfigure.errors import InputError
from darkfigure.exports.catalogue import TABLES, export_table


def export(
    study: StudyArgument,
    table: Annotated[str, typer.Argument(metavar="TABLE", help=", ".join(TABLES))],
    format: Annotated[
        Literal["csv", "xlsx", "geojson", "jsonl"] | None,
        typer.Option(help="By default, the ending of --output, or else csv (jsonl for labels).", case_sensitive=False),
    ] = None,
    year: YearOption = None,
    types: TypeOption = None,
    subtypes: SubtypeOption = None,
    areas: AreaOption = None,
    sources: SourceOption = None,
    first_day: FromOption = None,
    last_day: ToOption = None,
    exact_addresses: ExactOption = False,
    output: Annotated[Path | None, typer.Option(help="By default, standard output.")] = None,
) -> None:
    """Write one of a study's tables."""
    from darkfigure.exports.formats import MEDIA_TYPES, write_table
    from darkfigure.reviews.losses import review_warnings
    from darkfigure.study.built import BuiltStudy
    from darkfigure.study.filters import Filters

    ending = output.suffix.lower().lstrip(".") if output else ""
    chosen = format or (ending if ending in MEDIA_TYPES else "jsonl" if table == "labels" else "csv")
    if chosen == "xlsx" and output is None and sys.stdout.isatty():
        raise InputError("A workbook cannot be shown in a terminal. Name a file with --output.")
    opened = BuiltStudy.open(study)
    say_notes(review_warnings(opened))
    filters = Filters.parse(year, types, subtypes=subtypes, areas=areas, sources=sources, days=(first_day, last_day))
    rows = export_table(opened, table, filters.checked(opened), exact_addresses)
    with opened_output(output) as file:
        write_table(rows, chosen, file, piped=output is None)
    if output:
        typer.echo(f"Wrote {len(rows):,} rows to {output}.", err=True)
