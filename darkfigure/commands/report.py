"""`darkfigure report`"""

from pathlib import Path
from typing import Annotated

import typer

from darkfigure.commands.options import (
    AreaOption,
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


def report(
    study: StudyArgument,
    output: Annotated[Path, typer.Option(help="The HTML file to write.")],
    year: YearOption = None,
    types: TypeOption = None,
    subtypes: SubtypeOption = None,
    areas: AreaOption = None,
    sources: SourceOption = None,
    first_day: FromOption = None,
    last_day: ToOption = None,
) -> None:
    """Write a study's maps, charts, list and methods as one HTML file."""
    from darkfigure.reviews.losses import review_warnings
    from darkfigure.study.built import BuiltStudy
    from darkfigure.study.filters import Filters
    from darkfigure.views.report import write_report

    opened = BuiltStudy.open(study)
    say_notes(review_warnings(opened))
    filters = Filters.parse(year, types, subtypes=subtypes, areas=areas, sources=sources, days=(first_day, last_day))
    with opened_output(output) as file:
        file.write(write_report(opened, filters.checked(opened)).encode())
    typer.echo(f"Wrote {output}.", err=True)
