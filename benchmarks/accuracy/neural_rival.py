"""Fine-tune the lowest layers of BERT as an address tagger, on the default CRF's windows, and compare the two.

It beat the CRF on none of the three test sets and was many times slower, so it does not ship.
"""

import random
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
import typer
from transformers import AutoModelForTokenClassification

from benchmarks.accuracy.bert import MODEL, batches, predict
from extraction.addresses.spans import TAGS, retrieve, to_tags
from extraction.addresses.taggers import load_tagger
from extraction.addresses.windows import candidate_windows
from extraction.evaluation import WHOLE_ADDRESS, score_tagger
from extraction.labels import Passage, read_labelled_file
from extraction.text import Span, tidy, tokenize
from extraction.training.corpus import read_corpus

_LAYERS = 4
_EPOCHS = 2
_LEARNING_RATE = 2e-4
_IGNORED = -100


class NeuralTagger:
    def __init__(self, model: Any) -> None:
        self.model = model

    def find(self, texts: Sequence[str]) -> list[list[Span]]:
        windows = [(n, tokenize(text, *span)) for n, text in enumerate(texts) for span in candidate_windows(text)]
        words = [[texts[n][start:end] for start, end in tokens] for n, tokens in windows]
        found: list[list[Span]] = [[] for _ in texts]
        for (n, tokens), classes in zip(windows, predict(self.model, words), strict=True):
            found[n] += retrieve(texts[n], tokens, [TAGS[best] for best in classes])
        return found


def main(corpus: Path, tests: list[Path], labels: Path = Path("data/labels")) -> None:
    examples = list(_windows(read_corpus(corpus, labels)[1]))
    started = time.process_time()
    taggers = {"neural": NeuralTagger(_fine_tune(examples)), "crf": load_tagger("crf")}
    print(f"{len(examples):,} windows, {time.process_time() - started:.0f} s of CPU to train")
    for path in tests:
        passages = read_labelled_file(path).passages
        words = sum(len(passage.article.text.split()) for passage in passages)
        for name, tagger in taggers.items():
            started = time.process_time()
            counts = score_tagger(tagger, passages)[WHOLE_ADDRESS]
            rate = words / (time.process_time() - started)
            print(f"{path.name} {name}: {counts}, F1 {counts.f1:.3f}, {rate:,.0f} words/s")


def _windows(passages: Sequence[Passage]) -> Iterator[tuple[list[str], str]]:
    for passage in passages:
        text = tidy(passage.article.text)
        for start, end in candidate_windows(text):
            if tokens := tokenize(text, max(start, passage.start), min(end, passage.end)):
                tags = to_tags(tokens, [(label.start, label.end) for label in passage.labels])
                yield [text[first:last] for first, last in tokens], tags


def _fine_tune(examples: Sequence[tuple[list[str], str]]) -> Any:
    model = AutoModelForTokenClassification.from_pretrained(
        MODEL, num_hidden_layers=_LAYERS, num_labels=len(TAGS), ignore_mismatched_sizes=True
    ).train()
    model.bert.embeddings.requires_grad_(False)
    steps = list(batches([words for words, _ in examples])) * _EPOCHS
    random.Random(0).shuffle(steps)
    optimiser = torch.optim.AdamW([p for p in model.parameters() if p.requires_grad], _LEARNING_RATE, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _LEARNING_RATE, len(steps), pct_start=0.1)
    for chosen, encoded, firsts in steps:
        wanted = torch.full_like(encoded["input_ids"], _IGNORED)
        for row, (index, first) in enumerate(zip(chosen, firsts, strict=True)):
            for word, piece in first.items():
                wanted[row, piece] = TAGS.index(examples[index][1][word])
        with torch.autocast("cpu", torch.bfloat16):
            loss = model(**encoded, labels=wanted).loss
        loss.backward()
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
    return model


if __name__ == "__main__":
    typer.run(main)
