"""Options and output that several commands share."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO

import typer

from darkfigure.errors import InputError
from darkfigure.files import replacing
from extraction.incident_types import INCIDENT_TYPES

if TYPE_CHECKING:
    from darkfigure.study.filters import Filters

StudyArgument = Annotated[Path, typer.Argument(metavar="STUDY", help="The study's folder.")]
YearOption = Annotated[str | None, typer.Option("--year", help="A year, or a range such as 2015-2017.")]
TypeOption = Annotated[list[str] | None, typer.Option("--type", help=f"Repeatable: {', '.join(INCIDENT_TYPES)}.")]
ExactOption = Annotated[
    bool, typer.Option("--exact-addresses", help="Give house numbers, their points and the stories' sentences.")
]


def read_filters(year: str | None, types: list[str] | None) -> "Filters":
    from darkfigure.study.filters import Filters

    years = re.fullmatch(r"\s*(\d{4})\s*(?:[-–]\s*(\d{4})\s*)?", year or "")
    if year is not None and (not years or years[1] > (years[2] or years[1])):
        raise InputError(f"--year takes a year or a range such as 2015-2017, not {year!r}.")
    kinds = tuple(re.sub(r"[ -]", "_", kind.strip().lower()) for given in types or () for kind in given.split(","))
    if unknown := [kind for kind in kinds if kind not in INCIDENT_TYPES]:
        raise InputError(f"{unknown[0]!r} is not a type. The types are {', '.join(INCIDENT_TYPES)}.")
    return Filters((int(years[1]), int(years[2] or years[1])) if years else None, kinds)


@contextmanager
def opened_output(path: Path | None) -> Iterator[BinaryIO]:
    """Standard output, or a file that replaces `path` only once it is whole."""
    if path is None:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif path.is_dir():
        raise InputError(f"{path} is a folder. Give the name of a file to write.")
    elif path.exists() and not path.is_file():  # a pipe or a device
        with path.open("wb") as file:
            yield file
    else:
        with replacing(path.resolve()) as draft, draft.open("wb") as file:
            yield file
