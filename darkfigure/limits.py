"""Limits on input, set above what people bring, and the checks that refuse past them quickly."""

import gzip
import zipfile
import zlib
from pathlib import Path

from darkfigure.errors import InputError

MAX_FILE_BYTES = 4 * 2**30
MAX_UNPACKED_BYTES = 4 * 2**30
MAX_PACKING_RATIO = 200
MAX_ARCHIVE_MEMBERS = 200_000
MAX_NESTING = 3
MAX_DOCUMENT_BYTES = 256 * 2**20  # a news file that must be read whole; JSON Lines and tables may be larger
MAX_ARTICLE_CHARACTERS = 1_000_000
MAX_TABLE_ROWS = 20_000_000
# OpenStreetMap extracts, by format. Each is about the size of the largest cities.
MAX_EXTRACT_BYTES = {"pbf": 200 * 2**20, "osm.bz2": 300 * 2**20, "osm.gz": 400 * 2**20, "osm": 3000 * 2**20}
MAX_LOG_PAGES = 10_000  # of a police log in one PDF

_ALWAYS_UNPACKED_BYTES = 64 * 2**20


def check_file(path: Path) -> None:
    """Refuse a file that is missing or too large, packed or unpacked."""
    if not path.is_file():
        raise InputError(f"{path} is not a file. Check the path.")
    size = path.stat().st_size
    if size > MAX_FILE_BYTES:
        raise InputError(f"{path.name} is over the limit of {MAX_FILE_BYTES >> 30} GB a file. Split it by year.")
    allowed = min(MAX_UNPACKED_BYTES, max(_ALWAYS_UNPACKED_BYTES, size * MAX_PACKING_RATIO))
    try:
        unpacked = _unpacked_size(path, stop_at=allowed)
    except (OSError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path.name} is damaged or cut short ({error}). Download it again.") from error
    if unpacked > allowed:
        raise InputError(
            f"{path.name} unpacks to more than {allowed >> 20:,} MB, the limit for a file of its size. "
            "Unpack it and add the files that you need."
        )


def _unpacked_size(path: Path, *, stop_at: int) -> int:
    with path.open("rb") as start:
        magic = start.read(4)
    if magic.startswith(b"\x1f\x8b"):
        # The size in a gzip trailer wraps at 4 GB and can be false, so count.
        total = 0
        with gzip.open(path) as file:
            while total <= stop_at and (chunk := file.read(2**24)):
                total += len(chunk)
        return total
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
        if len(members) > MAX_ARCHIVE_MEMBERS:
            raise InputError(f"{path.name} holds more than {MAX_ARCHIVE_MEMBERS:,} files. Split it.")
        return sum(member.file_size for member in members)
    if magic == b"PK\3\4":  # XLSX and DOCX files are ZIPs too
        raise EOFError("it ends before its list of contents")
    return 0
