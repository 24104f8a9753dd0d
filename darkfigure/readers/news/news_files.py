"""Read any news file, folder or ZIP as a stream of articles, table incidents and problems."""

import errno
import gzip
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryDirectory
from typing import Any, cast

from msgspec.structs import replace

from darkfigure import limits
from darkfigure.errors import InputError
from darkfigure.readers.news.other_tables import refuse_map
from darkfigure.readers.news.published import local_day_and_minute
from darkfigure.readers.news.source import Item, NewsFile, NewsOptions, Problem, Reader, one_line, stable_id
from extraction.article import Article

Found = tuple[Path, str] | Problem  # a file, and its name as the user knows it

# What operating systems and Word leave beside the user's files, and the lesser parts of a shapefile.
_CLUTTER = re.compile(
    r"(?i)(^|/)(\.[^./]|~\$|__macosx/|thumbs\.db$|desktop\.ini$)|\.(cpg|dbf|prj|sb[nx]|shx|shp\.[\w.]*xml)$"
)
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError, OSError)
_PAGE_PARTS = re.compile(r"^(.*?)[_-](files|Dateien|fichiers|archivos)/")

# Asked in this order, and imported only when asked, so that JSON Lines never loads a heavy library.
KINDS = (
    "json_file",
    "table",
    "feed",
    "xml_file",
    "mail",
    "nexis_uni",
    "factiva",
    "proquest",
    "lexisnexis",
    "web_page",
    "plain_text",
)


class _OverBudgetError(InputError):
    """Ends the whole archive, not just one member."""


def read_news(
    path: Path, *, options: NewsOptions | None = None, columns: dict[str, str] | None = None
) -> Iterator[Item]:
    """Raises InputError if `path` itself cannot be read; a bad file inside a folder or ZIP is only a Problem.

    `columns` is filled with the column from which each field of a table is read.
    """
    empty = True
    lost: Problem | None = None
    kept = False
    for item in _read_files(path, options or NewsOptions(), {} if columns is None else columns):
        empty = False
        if not isinstance(item, Problem):
            kept = True
        elif item.skipped:
            lost = lost or item
        yield item
    if empty:
        raise InputError(f"{path.name} holds no files. Put the news files in it.")
    if lost and not kept:
        cause = lost.message if lost.message.startswith(lost.file) else str(lost)
        raise InputError(f"Nothing in {path.name} can be read as news. {cause}")


def _read_files(path: Path, options: NewsOptions, columns: dict[str, str]) -> Iterator[Item]:
    for found in _files_in(path):
        if isinstance(found, Problem):
            yield found
            continue
        file = NewsFile(*found, options, columns)
        try:
            yield from _read_file(file)
        except InputError as error:
            from darkfigure.readers.dates import AmbiguousDatesError

            if file.path == path or isinstance(error, AmbiguousDatesError):  # a question, which the user can answer
                raise
            yield file.skip("", str(error))


def _read_file(file: NewsFile) -> Iterator[Item]:
    if not file.head:
        raise InputError(f"{file.name} is empty. Export it again.")
    refuse_map(file)
    readers = (cast(Reader, import_module(f"{__package__}.{kind}")) for kind in KINDS)
    reader = next(reader for reader in readers if reader.recognises(file))
    items = undated = textless = 0
    for item in reader.read(file):
        items += 1
        if not isinstance(item, Article):
            yield item
        elif len(item.text) + len(item.title) > limits.MAX_ARTICLE_CHARACTERS:
            message = f"it is over the limit of {limits.MAX_ARTICLE_CHARACTERS:,} characters an article. Split it."
            yield file.skip(f"article {item.id or repr(item.title[:60])}", message)
        else:
            undated += item.published is None
            textless += not item.text or item.text.isspace()
            identifier = item.id or stable_id([item.title, (item.published or "")[:10], item.text])
            day, minute = local_day_and_minute(item.published, file.options.city, item.url)
            title, source = one_line(item.title), one_line(item.source)
            yield replace(item, id=identifier, title=title, source=source, published=day, published_minute=minute)
    if not items:
        raise InputError(f"{file.name} holds no articles. Export it again, with the articles' full text.")
    if undated:
        have = "1 article has" if undated == 1 else f"{undated:,} articles have"
        yield file.warn("", f"{have} no publication date, so a word like “Tuesday” cannot date an incident there.")
    if textless:
        yield file.warn("", f"articles with no text: {textless:,}. Export the full text, not a list of results.")


def _files_in(path: Path) -> Iterator[Found]:
    """A member's path is valid only until the next is asked for."""
    if not path.is_dir():
        yield from _Unpacker(path).open(path, path.name, depth=0)
        return
    names = [(Path(top) / name).relative_to(path).as_posix() for top, _, files in os.walk(path) for name in files]
    for name in _wanted(names):
        member, shown = path / name, f"{path.name}/{name}"
        try:
            if not member.resolve().is_relative_to(path.resolve()):
                raise InputError("it is a link to a file outside the folder. Copy the file in.")
            yield from _Unpacker(member).open(member, shown, depth=0)
        except InputError as error:
            yield Problem(shown, "", str(error), skipped=True)


def _wanted(names: list[str]) -> list[str]:
    """Leave out clutter, and the folder of images and scripts that a browser saves beside a page."""
    pages = {name.rpartition(".")[0] for name in names if name.lower().endswith((".html", ".htm"))}
    return sorted(
        name
        for name in names
        if not _CLUTTER.search(name) and not ((parts := _PAGE_PARTS.match(name)) and parts[1] in pages)
    )


class _Unpacker:
    def __init__(self, outermost: Path) -> None:
        # One allowance for all levels, or small archives within a small archive would multiply it.
        size = outermost.stat().st_size if outermost.is_file() else 0
        self._allowed = min(limits.MAX_UNPACKED_BYTES, max(limits.MAX_DOCUMENT_BYTES, size * limits.MAX_PACKING_RATIO))
        self._bytes = self._members = 0

    def open(self, path: Path, name: str, *, depth: int) -> Iterator[Found]:
        try:
            limits.check_file(path)
        except (ValueError, NotImplementedError) as error:
            raise InputError(f"{name} is damaged ({error}). Download it again.") from error
        if path.suffix.lower() == ".gz":
            yield from self._member(partial(gzip.open, path), name[:-3], depth=depth, counted=False)
        elif zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                yield from self._archive(archive, path, name, depth=depth)
        elif path.suffix.lower() == ".zip":
            raise InputError(f"{name} is damaged or cut short. Download it again.")
        else:
            yield path, name

    def _archive(self, archive: zipfile.ZipFile, path: Path, name: str, *, depth: int) -> Iterator[Found]:
        members = [member for member in archive.infolist() if not member.filename.endswith("/")]
        self._spend(name, sum(member.file_size for member in members), len(members))
        names = [member.filename.replace("\\", "/") for member in members]
        if {"[Content_Types].xml", "mimetype"} & set(names):  # Word and Excel files are ZIPs too
            yield path, name
            return
        wanted = set(_wanted(names))
        for inner, member in sorted(zip(names, members, strict=True), key=lambda pair: pair[0]):
            if inner not in wanted:
                continue
            try:
                if member.flag_bits & 1:
                    raise InputError("it is locked with a password. Unpack it and add the files themselves.")
                yield from self._member(partial(archive.open, member), f"{name}/{inner}", depth=depth, counted=True)
            except _OverBudgetError:
                raise
            except InputError as error:
                yield Problem(f"{name}/{inner}", "", str(error), skipped=True)

    def _member(self, open_member: Callable[[], Any], name: str, *, depth: int, counted: bool) -> Iterator[Found]:
        if depth >= limits.MAX_NESTING:
            raise InputError(f"{name} lies in archives nested more than {limits.MAX_NESTING} deep. Unpack it.")
        with TemporaryDirectory(prefix="darkfigure-") as folder:
            # The archive never chooses where a file lands.
            path = Path(folder) / (re.sub(r"[^\w .-]", "_", name.rpartition("/")[2])[-60:].strip(". ") or "file")
            try:
                with open_member() as packed, path.open("wb") as unpacked:
                    copyfileobj(packed, unpacked)
            except _DAMAGE as error:
                if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
                    raise  # a full disk is not the member's fault
                raise InputError(f"{name} cannot be unpacked ({error}). Download it again.") from error
            self._spend(name, 0 if counted else path.stat().st_size, 0)
            yield from self.open(path, name, depth=depth + 1)

    def _spend(self, name: str, size: int, members: int) -> None:
        self._bytes += size
        self._members += members
        if self._bytes > self._allowed or self._members > limits.MAX_ARCHIVE_MEMBERS:
            raise _OverBudgetError(
                f"With {name}, the archive is over its limit of {self._allowed >> 20:,} MB unpacked or "
                f"{limits.MAX_ARCHIVE_MEMBERS:,} files. Unpack it and add the files that you need."
            )
