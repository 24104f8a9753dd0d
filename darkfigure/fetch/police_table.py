"""Download a portal's table, page by page, into one CSV file that is whole or absent."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Protocol

import httpx
import pyarrow as pa
from pyarrow import csv, feather

from darkfigure.cell_text import flatten
from darkfigure.errors import InputError
from darkfigure.fetch.arcgis import ArcGIS
from darkfigure.fetch.client import Progress, no_progress, open_client, web_address
from darkfigure.fetch.socrata import Socrata
from darkfigure.files import replacing
from darkfigure.limits import MAX_TABLE_ROWS


class Portal(Protocol):
    name: str

    def __init__(self, client: httpx.Client, url: httpx.URL, where: str) -> None: ...
    @staticmethod
    def recognises(url: httpx.URL) -> bool: ...
    def count(self) -> int | None: ...
    def pages(self) -> Iterator[list[dict[str, Any]]]: ...


PORTALS: list[type[Portal]] = [ArcGIS, Socrata]


def fetch_table(link: str, target: Path, *, where: str = "", token: str = "", progress: Progress = no_progress) -> Path:
    """Save the table as `target`, or in it if it is a folder, and return the file. Progress is in rows."""
    url = web_address(link)
    kind = next((kind for kind in PORTALS if kind.recognises(url)), None)
    if kind is None:
        raise InputError(
            "This link is to neither a Socrata dataset (it would hold an id such as abcd-1234) nor an ArcGIS layer "
            "(…/FeatureServer/0). On an ArcGIS Hub page, copy the GeoService link under 'View API Resources'."
        )
    if not target.is_dir() and not target.name.lower().endswith((".csv", ".csv.gz")):
        raise InputError(f"The table is saved as CSV. Give a name that ends in .csv or .csv.gz, not {target.name}.")
    with open_client({"X-App-Token": token} if token and kind is Socrata else {}) as client:
        try:
            portal = kind(client, url, where)
            if target.is_dir():
                target /= re.sub(r"[^\w-]+", "_", portal.name)[:80] + ".csv"
            with replacing(target) as draft:
                _write_csv(*_spool(portal, draft.parent, progress), draft)
        except (LookupError, TypeError, AttributeError, ValueError, OverflowError) as error:
            raise InputError(f"{url.host} sent an answer of an unknown form ({error!r}). Nothing was saved.") from error
    return target


def _spool(portal: Portal, folder: Path, progress: Progress) -> tuple[list[Path], list[str]]:
    """Keep the pages on disk until every column is known: Socrata leaves out the empty cells of a row."""
    total = portal.count()
    done, previous = 0, None
    files: list[Path] = []
    columns: dict[str, None] = {}
    _check_size(total or 0)
    progress(0, total)
    for rows in portal.pages():
        done += len(rows)
        _check_size(done)
        if rows == previous and (done > total if total is not None else len(rows) > 1):
            raise InputError("The server sends the same page again and again. Download the table from its own page.")
        previous = rows
        cells = [flatten(row) for row in rows]
        columns |= dict.fromkeys(name for row in cells for name in row)
        table = pa.Table.from_pylist(cells, pa.schema(dict.fromkeys(columns, pa.string())))
        files.append(folder / f"{len(files)}.page")
        feather.write_feather(table, files[-1])
        progress(done, total)
    # A live table may gain or lose rows meanwhile, but it must not end short of both counts.
    if total is not None and done < total and done != portal.count():
        raise InputError(f"The server stopped after {done:,} of {total:,} rows. Nothing was saved. Try again later.")
    if not done:
        raise InputError("The table has no rows, or none that meets the condition. Nothing was saved.")
    return files, list(columns)


def _check_size(rows: int) -> None:
    if rows > MAX_TABLE_ROWS:
        raise InputError(
            f"The table is over the limit of {MAX_TABLE_ROWS:,} rows. Ask for part of it with a condition."
        )


def _write_csv(pages: list[Path], columns: list[str], path: Path) -> None:
    schema = pa.schema([(name, pa.string()) for name in columns])
    with pa.output_stream(path) as stream, csv.CSVWriter(stream, schema) as writer:
        for page in pages:
            table = pa.concat_tables([schema.empty_table(), feather.read_table(page)], promote_options="default")
            writer.write_table(table)
