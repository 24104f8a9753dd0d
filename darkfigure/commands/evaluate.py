"""`darkfigure evaluate`: how well the models do on labelled articles."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import msgspec
import typer

from darkfigure.commands.options import opened_output

if TYPE_CHECKING:
    from extraction.evaluation import Counts, Evaluation

_CUTOFF_STEP = 100


def evaluate(
    files: Annotated[list[Path], typer.Argument(help="Labelled articles, as JSON Lines.")],
    models: Annotated[Path | None, typer.Option(help="A folder written by `darkfigure train`.")] = None,
    tagger: Annotated[
        list[str] | None, typer.Option(help="Repeatable, or `all`. Scenes are scored with the first. [default: crf]")
    ] = None,
    topic: Annotated[str, typer.Option(help="The topic that the `relevance` labels speak of.")] = "sexual",
    errors: Annotated[
        bool, typer.Option("--errors", help="List the first tagger's missed and extra addresses.")
    ] = False,
    output: Annotated[Path | None, typer.Option(help="Also write the counts and scores to this JSON file.")] = None,
) -> None:
    """Measure addresses, scenes and relevance against your own labels."""
    from extraction.addresses.taggers import load_tagger, tagger_names
    from extraction.evaluation import evaluate_file, mistakes
    from extraction.labels import read_labelled_file

    taggers = tagger_names() if "all" in (tagger or ()) else tagger or ["crf"]
    evaluations = []
    for labelled in [read_labelled_file(path) for path in files]:
        evaluations.append(evaluate_file(labelled, models=models, taggers=taggers, topic=topic))
        print(*_lines(evaluations[-1]), sep="\n")
        if errors:
            print(*mistakes(load_tagger(taggers[0], models), labelled.passages), sep="\n")
    if output:
        with opened_output(output) as file:
            file.write(msgspec.json.encode(evaluations) + b"\n")


def _lines(evaluation: "Evaluation") -> Iterator[str]:
    yield f"{evaluation.name}: {evaluation.articles:,} articles"
    yield f"{'':32}precision   recall       F1 labelled"
    for name, measures in evaluation.taggers.items():
        yield from (_line(f"{name}: {measure}", counts) for measure, counts in measures.items())
    for measure, counts in evaluation.scenes.items():
        yield _line(measure, counts) if measure == "scene" else f"{measure:50}{counts.f1:9.3f}{counts.wanted:9,}"
    for name, result in evaluation.topics.items():
        for cutoff in sorted({result.cutoff, *range(_CUTOFF_STEP, 1000, _CUTOFF_STEP)}):
            counts, note = result.at(cutoff), "  (in use)" * (cutoff == result.cutoff)
            yield f"{_line(f'{name}: cutoff {cutoff}', counts)}  scaled utility {counts.scaled_utility:.3f}{note}"
    yield ""


def _line(name: str, counts: "Counts") -> str:
    return f"{name:32}{counts.precision:9.3f}{counts.recall:9.3f}{counts.f1:9.3f}{counts.wanted:9,}"
