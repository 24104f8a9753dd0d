"""`darkfigure fetch`: a police table from a link, or a city's streets and boundary from the Census."""

import re
from pathlib import Path
from typing import Annotated

import typer

from darkfigure.errors import InputError, printable


def fetch(
    source: Annotated[
        str,
        typer.Argument(help='A link to a police table, a US city such as "Berkeley, CA", or a county\'s FIPS code.'),
    ],
    output: Annotated[Path, typer.Option(help="The file to write, or the folder to put it in.")] = Path(),
    where: Annotated[str, typer.Option(help='Only rows that meet this condition, such as "year >= 2020".')] = "",
    token: Annotated[str, typer.Option(help="A Socrata app token, which eases throttling.")] = "",
    year: Annotated[int | None, typer.Option(help="The year of the Census's files.")] = None,
    server: Annotated[str | None, typer.Option(metavar="URL", help="A mirror of the Census's TIGER folder.")] = None,
) -> None:
    """Download a police table, or a US city's streets and boundary, and print each file's path."""
    from rich.console import Console
    from rich.progress import Progress

    from darkfigure.fetch.census import TIGER_URL, TIGER_YEAR, fetch_streets
    from darkfigure.store.folder import refuse_study_file

    refuse_study_file(output)
    # A city's name may hold a slash ("Louisville/Jefferson County"), but no host's name before it.
    is_link = re.match(r"\s*(?:\w+://|[^\s/]+[.:]\w+(?:/|$))", source) is not None
    if is_link and year:
        raise InputError("--year chooses the Census's files. For a table's years, use --where \"year >= 2020\".")
    year, server = year or TIGER_YEAR, server or TIGER_URL
    console = Console(stderr=True)
    with Progress(console=console, redirect_stdout=False, transient=True) as bar:
        task = bar.add_task("Downloading", total=None)

        def show(done: int, total: int | None) -> None:
            bar.update(task, completed=done, total=total)

        def say(sentence: str) -> None:
            console.out(printable(sentence), highlight=False)

        if is_link:
            from darkfigure.fetch.police_table import fetch_table

            files = {"--police": fetch_table(source, output, where=where, token=token, progress=show, say=say)}
        elif source.strip().isdecimal():
            files = {"--streets": fetch_streets(source, output, year=year, server=server, progress=show)}
            say("Saved the streets.")
        else:
            from darkfigure.fetch.city import fetch_city

            city = fetch_city(source, output, year=year, server=server, progress=show, say=say)
            files = {"--streets": city.streets, "--boundary": city.boundary}
    say(f"Add them to a study with {' and '.join(files)}.")
    for path in files.values():
        typer.echo(path)
