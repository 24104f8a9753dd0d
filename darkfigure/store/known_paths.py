"""The studies and files that this user has named on the dashboard, each under a token.

A link or a study may come from someone else. Both hold only tokens, so neither can lead to any other path.
"""

import hashlib
import os
import re
from pathlib import Path

from darkfigure.files import write_whole
from darkfigure.store.preferences import preferences_folder


def remember_path(path: Path) -> str:
    token = hashlib.sha256(os.fsencode(path)).hexdigest()[:10]
    if known_path(token) != path:
        preferences_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        write_whole(_folder() / token, os.fsencode(path))
    return token


def known_path(token: str) -> Path | None:
    if re.fullmatch(r"[0-9a-f]{10}", token) and (_folder() / token).is_file():
        return Path(os.fsdecode((_folder() / token).read_bytes()))
    return None


def known_paths() -> list[Path]:
    return [path for file in _folder().glob("*") if (path := known_path(file.name))]


def _folder() -> Path:
    return preferences_folder() / "paths"
