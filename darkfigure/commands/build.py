"""`darkfigure build`"""

import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal

import typer

from darkfigure.commands.options import StudyArgument, WorkersOption, say_notes
from darkfigure.errors import InputError, printable
from darkfigure.files import as_text

Files = list[Path] | None
Words = list[str] | None


def build(
    study: StudyArgument,
    police: Annotated[Files, typer.Option(help="A table of police records. Repeatable.")] = None,
    news: Annotated[
        Files, typer.Option(help="Articles or a table of incidents: a file, folder or ZIP. Repeatable.")
    ] = None,
    streets: Annotated[Files, typer.Option(help="A street file or an OpenStreetMap extract. Repeatable.")] = None,
    boundary: Annotated[Path | None, typer.Option(help="The outline of the police force's area.")] = None,
    areas: Annotated[Path | None, typer.Option(help="Neighbourhoods or districts.")] = None,
    city: Annotated[str | None, typer.Option(help='Such as "Chicago, IL". Keeps other towns\' stories out.')] = None,
    places: Annotated[Path | None, typer.Option(help="Bars, halls and the like, by address or coordinates.")] = None,
    local_name: Annotated[
        Words, typer.Option(help="A part of the city, or its force, that stories name as if another. Repeatable.")
    ] = None,
    place: Annotated[
        Words, typer.Option(help='Where a named place is: "NAME=ADDRESS" or "NAME=LATITUDE,LONGITUDE". Repeatable.')
    ] = None,
    weather: Annotated[Path | None, typer.Option(help="A table of daily weather.")] = None,
    remove: Annotated[
        Files, typer.Option(help="Take a file out of the study, by NAME or KIND/NAME. Repeatable.")
    ] = None,
    date_order: Annotated[
        Literal["mdy", "dmy"] | None, typer.Option(help="How the files being added write 01/02/2024.")
    ] = None,
    models: Annotated[Path | None, typer.Option(help="A folder of models from `darkfigure train`.")] = None,
    tagger: Annotated[str | None, typer.Option(help="The address tagger. A new study uses crf.")] = None,
    workers: WorkersOption = None,
    scheduler: Annotated[str | None, typer.Option(help="The address of a Dask scheduler to read articles on.")] = None,
) -> None:
    """Add files to a study, making it if need be, and rebuild it."""
    from darkfigure.pipeline.build import build_study
    from darkfigure.pipeline.changes import Changes
    from darkfigure.reviews.losses import review_warnings
    from darkfigure.study.built import BuiltStudy
    from darkfigure.study.obstacles import with_local_names, with_named_places
    from darkfigure.views.mending import mending_lines

    if wrong := [one for one in place or () if "=" not in one.lstrip("= ")]:
        raise InputError(f'--place {wrong[0]!r} does not say where. Write it like "Town Pool=400 Alder St".')
    named = dict(as_text(one).split("=", 1) for one in place or ())
    changes = Changes(
        police=police or (),
        news=news or (),
        streets=streets or (),
        boundary=boundary,
        areas=areas,
        places=places,
        weather=weather,
        models=models,
        city=city,
        tagger=tagger,
        remove=remove or (),
        date_order=date_order,
        edit=lambda settings: with_named_places(with_local_names(settings, map(as_text, local_name or ())), named),
    )
    with _progress() as progress:
        summary = build_study(study, changes, workers=workers, scheduler=scheduler, progress=progress)
    for line in (*(f"Note: {warning}" for warning in summary.warnings()), *summary.lines()):
        typer.echo(printable(line), err=True)
    try:
        built = BuiltStudy.open(study)
        say_notes(review_warnings(built))
        advice = mending_lines(built, command=f"darkfigure build {shlex.quote(str(study))}")
    except InputError as error:  # such as damaged reviews; the build itself has ended well
        advice = [f"Note: {error}"]
    for line in advice:
        typer.echo(printable(line), err=True)
    typer.echo(f"To explore it: darkfigure dashboard {shlex.quote(str(study))}", err=True)


@contextmanager
def _progress() -> Iterator[Callable[[float, str], None]]:
    if not sys.stderr.isatty():
        said: set[str] = set()

        def say(share: float, doing: str) -> None:
            if (stage := doing.partition(": ")[0]) not in said:
                said.add(stage)
                typer.echo(printable(stage), err=True)

        yield say
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = BarColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", total=1)
        yield lambda share, doing: bar.update(task, completed=share, description=doing)
