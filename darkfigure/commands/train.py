"""`darkfigure train`: labelled articles in, a folder of models out."""

import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from darkfigure.errors import InputError
from darkfigure.files import write_whole
from extraction.article import Article

if TYPE_CHECKING:
    from extraction.labels import Passage


def train(
    output: Annotated[Path, typer.Option(metavar="DIR", help="The folder of models to write, or to add to.")],
    files: Annotated[list[Path] | None, typer.Argument(help="Labelled articles, as JSON Lines.")] = None,
    tagger: Annotated[str, typer.Option(help="The address tagger to train.")] = "crf",
    topic: Annotated[str | None, typer.Option(help="Learn this topic or entity from `relevance` instead.")] = None,
    cutoff: Annotated[
        int | None, typer.Option(min=1, max=1000, help="The topic's cutoff, if not the cross-validated one.")
    ] = None,
    unlabelled: Annotated[
        list[Path] | None, typer.Option(help="News with no labels, for --topic or --tagger self_trained. Repeatable.")
    ] = None,
    corpus: Annotated[Path | None, typer.Option(help="Rebuild every shipped model from this folder instead.")] = None,
    labels: Annotated[Path, typer.Option(help="The project's labels, for --corpus.")] = Path("data/labels"),
) -> None:
    """Train models on your own labelled articles. A study uses them with `darkfigure build --models DIR`."""
    if bool(files) == bool(corpus):
        raise InputError("Give labelled files to train on, or --corpus to rebuild the shipped models, but not both.")
    if unlabelled and not topic and tagger != "self_trained":
        raise InputError("--unlabelled is of use only with --topic or with --tagger self_trained.")
    if cutoff and not topic:
        raise InputError("--cutoff is of use only with --topic.")
    if output.exists() and not output.is_dir():
        raise InputError(f"{output} is a file. Give --output the name of a folder.")
    # Models reach the folder only once all are fitted, so a failure leaves it as it was.
    with tempfile.TemporaryDirectory() as scratch:
        draft = Path(scratch)
        if corpus:
            from extraction.training.shipped import rebuild_everything

            rebuild_everything(corpus, labels, draft, progress=lambda part: _say(f"Fitting {part}"))
        elif topic:
            _train_topic(topic, files or [], _articles(unlabelled or []), cutoff, draft)
        else:
            _train_addresses(tagger, files or [], _articles(unlabelled or []), draft)
        written = sorted(path.name for path in draft.iterdir())
        for name in written:
            write_whole(output / name, (draft / name).read_bytes())
    _say(f"Wrote {', '.join(written) or 'nothing'} to {output}. The shipped models stand in for any others.")
    if not corpus:
        _say(f"Use them with: darkfigure build STUDY --models {output}{'' if topic else f' --tagger {tagger}'}")


def _train_addresses(tagger: str, files: Sequence[Path], news: Sequence[Article], folder: Path) -> None:
    from extraction.labels import read_labelled_file
    from extraction.training.scene_models import fit_models
    from extraction.training.shipped import as_unlabelled

    passages = [passage for path in files for passage in read_labelled_file(path).passages]
    addresses = sum(len(passage.labels) for passage in passages)
    if not addresses:
        raise InputError("No article has an address in `mentions`. To learn from `relevance`, add --topic NAME.")
    _say(f"Training {tagger} on {addresses:,} addresses in {len(passages):,} articles")
    fit_models([*passages, *as_unlabelled(news)], folder, tagger=tagger)
    _say_comparison(tagger, passages, as_unlabelled(news))


def _say_comparison(tagger: str, passages: Sequence["Passage"], unlabelled: Sequence["Passage"]) -> None:
    from extraction.training.own_labels import compare_with_shipped

    compared = compare_with_shipped(passages, unlabelled, tagger=tagger)
    if not compared:
        _say(
            "These are too few labels to test on, and the shipped models, which learned from thousands, will do better."
        )
        return
    _say("Trained again without a fifth of the articles, and tested on those (F1, or the share right):")
    for name, (new, shipped) in compared.items():
        _say(f"  {name:16} yours {new.f1:.2f}   shipped {shipped.f1:.2f}   of {new.wanted:,}")
    if sum(shipped.f1 - new.f1 for new, shipped in compared.values()) > 0:
        _say("The shipped models do better on your articles. Keep to them, or label more.")


def _train_topic(topic: str, files: Sequence[Path], news: Sequence[Article], cutoff: int | None, folder: Path) -> None:
    from extraction.evaluation import TopicResult
    from extraction.labels import read_labelled_file
    from extraction.relevance.topics import topic_file
    from extraction.training.topic_models import fit_own_topic, judgements

    judged = judgements([graded for path in files for graded in read_labelled_file(path).grades], topic)
    model, held_out = fit_own_topic(topic, judged, news)
    if cutoff:
        model.cutoffs[0] = cutoff
    model.save(folder / topic_file(topic))
    central = [bool(item.central) for item in judged] + [False] * (len(held_out) - len(judged))
    result = TopicResult(int(model.cutoffs[0]), held_out[:, 0].tolist(), central)
    counts = result.at(result.cutoff)
    _say(f"Labelled articles: {len(judged):,}, {counts.wanted:,} of them central.")
    _say(f"Presumed negatives: {len(held_out) - len(judged):,} of {len(news):,}, look-alikes left out.")
    _say(f"Cross-validated at cutoff {result.cutoff}: precision {counts.precision:.2f}, recall {counts.recall:.2f}.")


def _articles(paths: Sequence[Path]) -> list[Article]:
    from darkfigure.readers.news.news_files import read_news
    from darkfigure.readers.news.source import Problem

    articles = []
    for item in (item for path in paths for item in read_news(path)):
        if isinstance(item, Article):
            articles.append(item)
        elif isinstance(item, Problem) and item.skipped:
            _say(f"Skipped: {item}")
    return articles


def _say(message: str) -> None:
    print(message, file=sys.stderr)
