"""Options and output that several commands share."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, BinaryIO

import typer

from darkfigure.errors import InputError, printable
from darkfigure.files import replacing
from extraction.incident_types import INCIDENT_TYPES

StudyArgument = Annotated[Path, typer.Argument(metavar="STUDY", help="The study's folder.")]
YearOption = Annotated[str | None, typer.Option("--year", help="A year, or a range such as 2015-2017.")]
TypeOption = Annotated[list[str] | None, typer.Option("--type", help=f"Repeatable: {', '.join(INCIDENT_TYPES)}.")]
SubtypeOption = Annotated[
    list[str] | None, typer.Option("--subtype", help="Repeatable: a finer kind, such as shooting, carjacking or rape.")
]
AreaOption = Annotated[list[str] | None, typer.Option("--area", help="Repeatable: a name in the study's areas file.")]
SourceOption = Annotated[
    list[str] | None, typer.Option("--source", help="Repeatable: a news outlet. It leaves the police records whole.")
]
FromOption = Annotated[str | None, typer.Option("--from", help="The first day, such as 2017-03-01.")]
ToOption = Annotated[str | None, typer.Option("--to", help="The last day, such as 2017-06-30.")]
WorkersOption = Annotated[
    int | None, typer.Option("--workers", min=1, help="Processes that read articles. A long job takes up to four.")
]
ExactOption = Annotated[
    bool, typer.Option("--exact-addresses", help="Give house numbers, their points and the stories' sentences.")
]


def say_notes(notes: Iterable[str]) -> None:
    for note in notes:
        typer.echo(printable(f"Note: {note}"), err=True)


@contextmanager
def opened_output(path: Path | None) -> Iterator[BinaryIO]:
    """Standard output, or a file that replaces `path` only once it is whole."""
    from darkfigure.store.folder import refuse_study_file

    if path is None:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif path.is_dir():
        raise InputError(f"{path} is a folder. Give the name of a file to write.")
    elif path.exists() and not path.is_file():  # a pipe or a device
        with path.open("wb") as file:
            yield file
    else:
        refuse_study_file(path)
        with replacing(path.resolve()) as draft, draft.open("wb") as file:
            yield file
