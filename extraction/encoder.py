"""A small BERT classifier, run with numpy alone. Its weights are stored as bytes, with a scale for each row.

ONNX Runtime could multiply the bytes as they are, but its official builds send telemetry unless told not to.
"""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from threadpoolctl import ThreadpoolController

from extraction.model_files import open_arrays, pack_words, save_arrays, unpack_words

_HEADS = 12
_WORD_OR_MARK = re.compile(r"[a-z0-9]{1,30}|[!-~]")
_SCALE = ".scale"


class WordPieces:
    """BERT's uncased tokenizer, for ASCII: accents are dropped, and so are other scripts."""

    def __init__(self, pieces: Sequence[str]) -> None:
        self.numbers = {piece: number for number, piece in enumerate(pieces)}
        self._split = lru_cache(maxsize=50_000)(self._longest_first)

    def __call__(self, text: str) -> list[int]:
        plain = unicodedata.normalize("NFKD", text.lower()).encode("ascii", "ignore").decode()
        return [number for word in _WORD_OR_MARK.findall(plain) for number in self._split(word)]

    def _longest_first(self, word: str, prefix: str = "") -> list[int]:
        for stop in range(len(word), 0, -1):
            if (number := self.numbers.get(prefix + word[:stop])) is not None:
                return [number, *self._longest_first(word[stop:], "##")]
        return []


class Encoder:
    def __init__(self, path: Path) -> None:
        with open_arrays(path) as arrays:
            self.pieces = WordPieces(unpack_words(arrays["pieces"]))
            stored = {name: arrays[name] for name in arrays if name != "pieces"}
            # Few of the pieces' rows are ever read, so they stay as bytes.
            self._rows, self._row_scales = (
                stored.pop(f"embeddings.word_embeddings.weight{end}") for end in ("", _SCALE)
            )
            self._weights = {
                name: np.ascontiguousarray((array * stored.get(name + _SCALE, np.float32(1))).T)
                for name, array in stored.items()
                if not name.endswith(_SCALE)
            }
        self._layers = sum(name.endswith("query.weight") for name in self._weights)
        self._threads = ThreadpoolController()

    def scores(self, pieces: Sequence[int]) -> np.ndarray:
        """One text at a time, so that its scores do not depend on what else is in the batch."""
        # Workers already fill the cores, and more threads would only fight over them.
        with self._threads.limit(limits=1, user_api="blas"):
            return self._dense("head", self._states(pieces).mean(axis=0))

    def _states(self, pieces: Sequence[int]) -> np.ndarray:
        rows = np.array(pieces)
        state = self._rows[rows] * self._row_scales[rows]
        state += self._weights["embeddings.position_embeddings.weight"].T[: len(rows)]
        state += self._weights["embeddings.token_type_embeddings.weight"].T[0]
        state = self._normed("embeddings", state)
        for layer in (f"encoder.layer.{number}" for number in range(self._layers)):
            heard = self._dense(f"{layer}.attention.output.dense", self._attention(layer, state))
            state = self._normed(f"{layer}.attention.output", state + heard)
            inner = _gelu(self._dense(f"{layer}.intermediate.dense", state))
            state = self._normed(f"{layer}.output", state + self._dense(f"{layer}.output.dense", inner))
        return state

    def _attention(self, layer: str, state: np.ndarray) -> np.ndarray:
        query, key, value = (
            self._dense(f"{layer}.attention.self.{part}", state).reshape(len(state), _HEADS, -1).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        odds = (query / query.shape[2] ** 0.5) @ key.swapaxes(1, 2)
        odds -= odds.max(axis=2, keepdims=True)
        np.exp(odds, out=odds)
        return (odds @ value / odds.sum(axis=2, keepdims=True)).swapaxes(0, 1).reshape(state.shape)

    def _dense(self, name: str, state: np.ndarray) -> np.ndarray:
        product = state @ self._weights[f"{name}.weight"]
        product += self._weights[f"{name}.bias"]
        return product

    def _normed(self, name: str, state: np.ndarray) -> np.ndarray:
        centred = state - state.mean(axis=1, keepdims=True)
        unit = centred / np.sqrt((centred * centred).mean(axis=1, keepdims=True) + 1e-12)
        return unit * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]


def _gelu(values: np.ndarray) -> np.ndarray:
    """The usual approximation by tanh, in place: new arrays of this size cost more than the arithmetic."""
    gate = values * values
    gate *= 0.7978846 * 0.044715
    gate += 0.7978846
    gate *= values
    np.tanh(gate, out=gate)
    gate += 1
    values *= gate
    values *= 0.5
    return values


def save_encoder(path: Path, pieces: Sequence[str], weights: Mapping[str, np.ndarray]) -> None:
    """`weights` bear the names that the transformers library gives a BERT's, and those of the `head` on its mean."""
    arrays = {"pieces": pack_words(pieces)}
    for name, array in weights.items():
        if array.ndim == 2:
            scale = np.abs(array).max(axis=1, keepdims=True).clip(1e-9) / 127
            arrays |= {name: np.round(array / scale).astype(np.int8), name + _SCALE: scale}
        else:
            arrays[name] = array
    save_arrays(path, arrays)
