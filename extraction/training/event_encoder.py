"""Fine-tune MiniLM to read the scenes that the linear model of events doubts. Only this needs torch."""

import random
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path

from extraction.encoder import WordPieces, save_encoder
from extraction.scenes.event import LONGEST_EXCERPT, READINGS, excerpt_pieces
from extraction.training.event_labels import EventLabel

PRETRAINED = "sentence-transformers/all-MiniLM-L6-v2"  # by the Sentence Transformers project, under Apache 2.0

_EPOCHS, _BATCH, _BATCHES_SORTED_TOGETHER = 3, 16, 16
_RATE, _HEAD_RATE, _WARM_UP = 1e-4, 2e-3, 0.08
# Scenes of these kinds are many and alike, so each epoch draws a share of them.
_SHARES, _INVENTED_SHARE = {"crime": 0.22, "none": 0.45}, 0.6

Example = tuple[list[int], list[bool]]


def can_fit_encoder() -> bool:
    return all(map(find_spec, ["torch", "transformers"]))


def fit_encoder(labels: Sequence[EventLabel], path: Path) -> None:
    import torch
    import transformers

    torch.manual_seed(0)
    numbers = transformers.AutoTokenizer.from_pretrained(PRETRAINED).get_vocab()
    pieces = sorted(numbers, key=numbers.get)
    body = transformers.AutoModel.from_pretrained(PRETRAINED, add_pooling_layer=False, attention_probs_dropout_prob=0)
    # The pieces keep their published vectors, so no word of the corpus is stored.
    body.train().embeddings.requires_grad_(False)
    head = torch.nn.Linear(body.config.hidden_size, len(READINGS))
    batches = list(_batches(labels, WordPieces(pieces)))
    groups = [{"params": body.encoder.parameters(), "lr": _RATE}, {"params": head.parameters(), "lr": _HEAD_RATE}]
    optimizer = torch.optim.AdamW(groups, fused=True)
    steps = len(batches)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda at: min((at + 1) / _WARM_UP / steps, 1 - at / steps))
    for batch in batches:
        padded = torch.nn.utils.rnn.pad_sequence([torch.tensor(row) for row, _ in batch], batch_first=True)
        kept = padded > 0
        with torch.autocast("cpu", torch.bfloat16):
            states = body(padded, attention_mask=kept).last_hidden_state
        shares = head((states * kept[..., None]).sum(1) / kept.sum(1, keepdim=True)).log_softmax(1)
        wrong = ~torch.tensor([right for _, right in batch])
        (-shares.masked_fill(wrong, -torch.inf).logsumexp(1).mean()).backward()
        torch.nn.utils.clip_grad_norm_([*body.encoder.parameters(), *head.parameters()], 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
    weights = {name: array.numpy() for name, array in (body.state_dict() | head.state_dict(prefix="head.")).items()}
    positions = "embeddings.position_embeddings.weight"
    save_encoder(path, pieces, weights | {positions: weights[positions][:LONGEST_EXCERPT]})


def _batches(labels: Sequence[EventLabel], pieces: WordPieces) -> Iterator[list[Example]]:
    """Examples of like length go together, which saves padding."""
    chance = random.Random(0)
    examples = [(excerpt_pieces(one.excerpt, pieces), [name in one.readings for name in READINGS]) for one in labels]
    shares = [_INVENTED_SHARE if one.is_invented else _SHARES.get(one.readings[0], 1) for one in labels]
    for _ in range(_EPOCHS):
        drawn = [example for example, share in zip(examples, shares, strict=True) if chance.random() < share]
        chance.shuffle(drawn)
        size = _BATCH * _BATCHES_SORTED_TOGETHER
        for start in range(0, len(drawn), size):
            alike = sorted(drawn[start : start + size], key=lambda example: len(example[0]))
            batches = [alike[first : first + _BATCH] for first in range(0, len(alike), _BATCH)]
            yield from chance.sample(batches, len(batches))
