"""Address taggers. Each module here is one kind, known by its file's name, and offers two functions:

load(models: Path | None) -> Tagger
fit(passages: Sequence[Passage], folder: Path) -> None
"""

import importlib
import pkgutil
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType
from typing import Protocol

from extraction.errors import ExtractionError
from extraction.labels import Passage
from extraction.text import Span


class Tagger(Protocol):
    def find(self, texts: Sequence[str]) -> list[list[Span]]:
        """The addresses in each tidied text, in order and not overlapping."""


def tagger_names() -> list[str]:
    return sorted(module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_"))


def load_tagger(name: str, models: Path | None = None) -> Tagger:
    return _module(name).load(models)


def fit_tagger(name: str, passages: Sequence[Passage], folder: Path) -> None:
    _module(name).fit(passages, folder)


def _module(name: str) -> ModuleType:
    if name not in tagger_names():
        raise ExtractionError(f"There is no tagger named {name!r}. Choose one of: {', '.join(tagger_names())}.")
    return importlib.import_module(f"{__name__}.{name}")
