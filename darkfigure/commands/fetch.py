"""`darkfigure fetch`: a police table from a portal, or a county's streets from the Census."""

from pathlib import Path
from typing import Annotated

import typer


def fetch(
    source: Annotated[str, typer.Argument(help="A Socrata or ArcGIS link, or a US county's five-digit FIPS code.")],
    output: Annotated[Path, typer.Option(help="The file to write, or the folder to put it in.")] = Path(),
    where: Annotated[str, typer.Option(help='Only rows that meet this condition, such as "year >= 2020".')] = "",
    token: Annotated[str, typer.Option(help="A Socrata app token, which eases throttling.")] = "",
    year: Annotated[int | None, typer.Option(help="The year of the Census's street file.")] = None,
    server: Annotated[str | None, typer.Option(metavar="URL", help="A mirror of the Census's TIGER folder.")] = None,
) -> None:
    """Download a police table or a county's streets, and print the file's path."""
    from rich.console import Console
    from rich.progress import Progress

    from darkfigure.fetch.census import TIGER_URL, TIGER_YEAR, fetch_streets
    from darkfigure.fetch.police_table import fetch_table
    from darkfigure.store.folder import refuse_study_file

    refuse_study_file(output)
    with Progress(console=Console(stderr=True), redirect_stdout=False, transient=True) as bar:
        task = bar.add_task("Downloading", total=None)

        def show(done: int, total: int | None) -> None:
            bar.update(task, completed=done, total=total)

        if "/" in source:
            path = fetch_table(source, output, where=where, token=token, progress=show)
            message = f"Saved {int(bar.tasks[0].completed):,} rows. Add them to a study with --police."
        else:
            path = fetch_streets(source, output, year=year or TIGER_YEAR, server=server or TIGER_URL, progress=show)
            message = "Saved the streets. Add them to a study with --streets."
    typer.echo(message, err=True)
    typer.echo(path)
