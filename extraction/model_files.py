"""Where trained models live, and how their arrays are stored (NumPy archives, never pickles)."""

import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from extraction.errors import ExtractionError

SHIPPED = Path(__file__).parent / "models"


def model_path(models: Path | None, name: str) -> Path:
    """The file of that name in the user's folder, else the shipped one."""
    if models is not None and not models.is_dir():
        raise ExtractionError(f"{models} is not a folder of models. Make one with `darkfigure train`.")
    return models / name if models is not None and (models / name).exists() else SHIPPED / name


@contextmanager
def open_arrays(path: Path) -> Iterator[Mapping[str, np.ndarray]]:
    """Whatever goes wrong while the arrays are put to use is reported as a damaged model."""
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            yield arrays
    except (OSError, EOFError, LookupError, TypeError, ValueError, zipfile.BadZipFile, zlib.error) as error:
        raise ExtractionError(f"{path} is not a model that this version can read ({error}). Train it again.") from error


def save_arrays(path: Path, arrays: Mapping[str, np.ndarray]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(path, allow_pickle=False, **arrays)


def pack_words(words: Iterable[str]) -> np.ndarray:
    return np.frombuffer("".join(f"{word}\0" for word in words).encode(), dtype=np.uint8)


def unpack_words(packed: np.ndarray) -> list[str]:
    return packed.tobytes().decode().split("\0")[:-1]
