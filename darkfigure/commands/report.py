"""`darkfigure report`"""

from pathlib import Path
from typing import Annotated

import typer

from darkfigure.commands.options import StudyArgument, TypeOption, YearOption, opened_output


def report(
    study: StudyArgument,
    output: Annotated[Path, typer.Option(help="The HTML file to write.")],
    year: YearOption = None,
    types: TypeOption = None,
) -> None:
    """Write a study's maps, charts, list and methods as one HTML file."""
    from darkfigure.study.built import BuiltStudy
    from darkfigure.study.filters import Filters
    from darkfigure.views.report import write_report

    opened, filters = BuiltStudy.open(study), Filters.parse(year, types)
    with opened_output(output) as file:
        file.write(write_report(opened, filters).encode())
    typer.echo(f"Wrote {output}.", err=True)
