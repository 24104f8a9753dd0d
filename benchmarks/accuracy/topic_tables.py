"""Cross-validate the topic SVMs, time them, and see what a user's topic learns from a few articles."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

import typer

from extraction.evaluation import TopicResult
from extraction.relevance.topics import Scorer, Topics
from extraction.training.corpus import read_corpus
from extraction.training.topic_models import Judged, fit_incident_types, fit_own_topic, judged_corpus


def main(corpus: Path, labels: Path = Path("data/labels")) -> None:
    stories, passages = read_corpus(corpus, labels)
    judged = judged_corpus(corpus, labels, stories, passages)
    model, scores = fit_incident_types(judged)
    stories_only = [row for row, item in enumerate(judged) if not item.article.id.startswith("blotter")]
    for column, name in enumerate(model.names):
        rows = [row for row in stories_only if name in judged[row].central or name not in judged[row].unknown]
        scopes = {name: rows}
        if name == "sexual":
            scopes["sexual, campus paper"] = [row for row in rows if judged[row].article.id.startswith("cavalier")]
        for scope, chosen in scopes.items():
            central = [name in judged[row].central for row in chosen]
            _show(scope, TopicResult(int(model.cutoffs[column]), scores[chosen, column].tolist(), central))

    city = [item for item in judged if item.article.id.startswith("gothamist")]
    _own_topic("robbery", city, lambda item: "robbery" in item.central)
    _own_topic("central_park", city, lambda item: "Central Park" in item.article.text)

    articles, started = [story.article for story in stories[:5000]], time.process_time()
    Topics.load().score(articles)
    seconds = time.process_time() - started
    print(f"{sum(len(article.text.split()) for article in articles) / seconds:,.0f} words a second of CPU")


def _own_topic(name: str, judged: Sequence[Judged], is_central: Callable[[Judged], bool]) -> None:
    """Learn from half of the articles, a few labelled and the rest not, and test on the other half."""
    known, tests = judged[::2], judged[1::2]
    for count in (5, 15):
        examples = [Judged(item.article, {name}) for item in known if is_central(item)][:count]
        model = fit_own_topic(name, examples, [item.article for item in known]).model
        scores = [found.scores[name] for found in Topics([Scorer(model)]).score([item.article for item in tests])]
        _show(
            f"own {name}, from {len(examples)}", TopicResult(int(model.cutoffs[0]), scores, [*map(is_central, tests)])
        )


def _show(name: str, result: TopicResult) -> None:
    counts = result.at(result.cutoff)
    measures = (counts.precision, counts.recall, counts.f1, counts.scaled_utility)
    print(f"{name:28}{counts.wanted:6,} central, cutoff {result.cutoff}: P, R, F1, SU", *(f"{x:.2f}" for x in measures))


if __name__ == "__main__":
    typer.run(main)
