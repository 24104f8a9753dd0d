"""`darkfigure replies`"""

from pathlib import Path
from typing import Annotated

import typer

from darkfigure.commands.options import StudyArgument


def replies(
    study: StudyArgument,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The table `comment_sheet`, filled in: CSV or XLSX.")],
) -> None:
    """Add the police's replies on a comment sheet to the review notes."""
    from darkfigure.study.built import BuiltStudy
    from darkfigure.study.replies import import_replies

    for line in import_replies(BuiltStudy.open(study), file).lines():
        typer.echo(line, err=True)
