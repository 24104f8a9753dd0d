"""Have BERT mark the people, places and organisations in a sample of the corpus, for the light entity tagger."""

import json
import random
import re
from pathlib import Path

import typer
from transformers import AutoModelForTokenClassification

from benchmarks.accuracy.bert import MODEL, predict
from extraction.labels import read_labelled_file
from extraction.text import sentences, tidy, tokenize
from extraction.training.corpus import LABELLED_FILES, read_stories

_OPENING_SENTENCES = 6
_ARTICLES = 1500
_CLASSES = {"PER": "person", "LOC": "location", "ORG": "organization"}


def main(corpus: Path, output: Path = Path("data/labels/entities/openings.jsonl")) -> None:
    articles = [passage.article for name in LABELLED_FILES for passage in read_labelled_file(corpus / name).passages]
    articles += random.Random(0).sample([story.article for story in read_stories(corpus)], _ARTICLES - len(articles))
    model = AutoModelForTokenClassification.from_pretrained(MODEL)
    rows, owners, tokens, words = [], [], [], []
    for article in articles:
        text = tidy(article.text)
        opening = sentences(text)[:_OPENING_SENTENCES]
        rows.append({"id": article.id, "end": opening[-1][1], "entities": []})
        for span in opening:
            if found := tokenize(text, *span):
                owners.append(rows[-1])
                tokens.append(found)
                words.append([text[start:end] for start, end in found])
    for row, spans, classes in zip(owners, tokens, predict(model, words), strict=True):
        tags = " ".join(f"{model.config.id2label[best]}:{index}" for index, best in enumerate(classes))
        for run in re.finditer(r"[BI]-(PER|LOC|ORG):(\d+)(?: I-\1:(\d+))*", tags):
            row["entities"].append([spans[int(run[2])][0], spans[int(run[3] or run[2])][1], _CLASSES[run[1]]])
    output.write_text("".join(json.dumps(row, separators=(",", ":")) + "\n" for row in rows))


if __name__ == "__main__":
    typer.run(main)
