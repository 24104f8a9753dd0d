"""What the two neural scripts share. They need torch and transformers, which Darkfigure itself never does."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
from transformers import AutoTokenizer

MODEL = "dslim/bert-base-NER"
BATCH = 32

torch.set_num_threads(1)
torch.manual_seed(0)
_TOKENIZER = AutoTokenizer.from_pretrained(MODEL)


def batches(sentences: Sequence[list[str]]) -> Iterator[tuple[list[int], Any, list[dict[int, int]]]]:
    """Sentences of like length: their indices, their encoding, and where each word's first piece stands."""
    order = sorted(range(len(sentences)), key=lambda index: len(sentences[index]))
    for start in range(0, len(order), BATCH):
        chosen = order[start : start + BATCH]
        words = [sentences[index] for index in chosen]
        encoded = _TOKENIZER(words, is_split_into_words=True, padding=True, truncation=True, return_tensors="pt")
        pieces = (reversed(list(enumerate(encoded.word_ids(row)))) for row in range(len(chosen)))
        yield chosen, encoded, [{word: piece for piece, word in row if word is not None} for row in pieces]


def predict(model: Any, sentences: Sequence[list[str]]) -> list[list[int]]:
    """The best class of each word; 0 for a word that has no piece, such as a line break."""
    classes: list[list[int]] = [[] for _ in sentences]
    model = model.eval().to(torch.bfloat16)
    with torch.inference_mode():
        for chosen, encoded, firsts in batches(sentences):
            for index, best, first in zip(chosen, model(**encoded).logits.argmax(-1).tolist(), firsts, strict=True):
                classes[index] = [best[first[word]] if word in first else 0 for word in range(len(sentences[index]))]
    return classes
