"""All of `extract` on 5,000 stories, against sklearn-crfsuite with the thesis's features on every sentence."""

import time
from collections.abc import Callable, Sequence
from itertools import islice

from sklearn_crfsuite import CRF

from benchmarks.harness import DARKFIGURE, Inputs, Row, run_command
from benchmarks.stories import stories, write_stories
from extraction.addresses.spans import retrieve, to_tags
from extraction.addresses.taggers import load_tagger
from extraction.text import tidy
from extraction.thesis.classifiers import crfsuite_items
from extraction.thesis.tagger import load_entities
from extraction.thesis.word_features import FEATURES, WINDOW, WORD_FEATURES, Sentence, sentence_features

STORIES = 5000
_TRAINING_STORIES = 60
_NAMES = [f"{offset}:{feature}" for offset in range(-WINDOW, WINDOW + 1) for feature in FEATURES]
_COUNTED = [(name, column) for column, name in enumerate(_NAMES) if name.partition(":")[2] not in WORD_FEATURES]


def run(inputs: Inputs) -> list[Row]:
    chosen = list(islice(stories(inputs), max(_TRAINING_STORIES, int(STORIES * inputs.scale))))
    path = write_stories(iter(chosen), len(chosen), inputs.scratch / "extract.jsonl")
    ours = min(
        (run_command(*DARKFIGURE, "extract", path, "--workers", 1) for _ in range(3)), key=lambda usage: usage.seconds
    )
    texts = [story.text for story in chosen]
    words = sum(len(text.split()) for text in texts)
    usual, lean = _baseline_seconds(texts, _word_by_word), _baseline_seconds(texts, _from_tables)
    note = f"{words / ours.seconds:,.0f} words/s against {words / usual:,.0f}; {ours.cpu_seconds:.1f} CPU s"
    return [
        Row(f"extract {len(chosen):,} stories, against the thesis's CRF", ours.seconds, usual, "10x", note=note),
        Row(
            "the same, against that CRF with its features cached",
            ours.seconds,
            lean,
            "5x",
            note=f"{words / lean:,.0f} words/s",
        ),
    ]


def _word_by_word(text: str, sentence: Sentence) -> list[dict[str, object]]:
    """As sklearn-crfsuite's tutorial has it: a dict for each word, with the tests run on it and its neighbours."""
    words = [text[start:end] for start, end in sentence.tokens]
    items = []
    for index, row in enumerate(sentence.features.tolist()):
        item: dict[str, object] = {name: row[column] for name, column in _COUNTED}
        for at in range(max(0, index - WINDOW), min(len(words), index + WINDOW + 1)):
            item |= {f"{at - index}:{name}": bool(test(words[at])) for name, test in WORD_FEATURES.items()}
        items.append(item)
    return items


def _from_tables(text: str, sentence: Sentence) -> list[list[str]]:
    """The fastest way that we found to feed it the same features: cached by word, and only those that are set."""
    return crfsuite_items(sentence)


def _baseline_seconds(texts: Sequence[str], items_of: Callable[[str, Sentence], object]) -> float:
    """Addresses only. Neither its start-up nor its training is timed."""
    entities = load_entities(None)
    training = [tidy(text) for text in texts[:_TRAINING_STORIES]]
    examples = [
        (items_of(text, sentence), to_tags(sentence.tokens, addresses))
        for text, addresses in zip(training, load_tagger("crf").find(training), strict=True)
        for sentence in sentence_features(text, entities)
    ]
    crf = CRF(c1=0.1, c2=0.1, max_iterations=30, all_possible_transitions=True).fit(*zip(*examples, strict=True))
    start = time.perf_counter()
    for text in map(tidy, texts):
        for sentence in sentence_features(text, entities):
            list(retrieve(text, sentence.tokens, crf.predict_single(items_of(text, sentence)), strict=True))
    return time.perf_counter() - start
