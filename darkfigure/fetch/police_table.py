"""Download the table that a link leads to, into one file that is whole or absent."""

import re
import shutil
import zipfile
from email.message import Message
from pathlib import Path, PurePosixPath
from typing import Any

import httpx
import msgspec
import pyarrow as pa
import shapely
from pyarrow import csv, feather

from darkfigure.cell_text import flatten
from darkfigure.errors import InputError
from darkfigure.fetch.client import Progress, Say, download, open_client, silent, web_address
from darkfigure.fetch.portals import arcgis, arcgis_hub, carto, ckan, opendatasoft, socrata
from darkfigure.fetch.portals.portal import Portal, Table, TableLink, centre
from darkfigure.files import replacing, scratch_in
from darkfigure.limits import MAX_TABLE_ROWS, check_file

# Those whose links are surest come first. The last three may have to ask the site whether it is theirs.
PORTALS: list[Portal] = [arcgis.find, opendatasoft.find, carto.find, ckan.find, arcgis_hub.find, socrata.find]

_MOST_STEPS = 4  # a catalogue may lead to a Hub page, and that to a file
_SUFFIX = re.compile(r"(?i)\.(csv|tsv|txt|jsonl?|geojson|xlsx?|ods|parquet|gpkg|zip|pdf)(\.gz)?$")
_SHAPES = ("MultiPoint", "LineString", "MultiLineString", "Polygon", "MultiPolygon", "GeometryCollection", "Feature")


def fetch_table(
    link: str, target: Path, *, where: str = "", token: str = "", progress: Progress = silent, say: Say = silent
) -> Path:
    """Save the table as `target`, or in it if it is a folder, and return the file.

    A portal's table is saved as CSV, with progress in rows. A plain file is saved as it is, with progress in bytes.
    """
    asked = TableLink(web_address(link), where.strip(), token)
    with open_client() as client:
        try:
            found = _follow(client, asked)
            if isinstance(found, TableLink):
                return _save_file(client, found, target, progress, say)
            return _save_table(found, target, progress, say)
        except (LookupError, TypeError, AttributeError, ValueError, msgspec.DecodeError, httpx.InvalidURL) as error:
            raise InputError(
                f"{asked.url.host} sent an answer that is cut short or of an unknown form ({error!r}). "
                "Nothing was saved."
            ) from error


def _follow(client: httpx.Client, link: TableLink) -> Table | TableLink:
    """The portal's table, or else the link of a plain file."""
    for _ in range(_MOST_STEPS):
        found = next(filter(None, (portal(client, link) for portal in PORTALS)), None)
        if not isinstance(found, TableLink):
            return found or link
        link = found
    raise InputError("This link leads from one catalogue to another. Give the link of the table itself.")


def _save_file(client: httpx.Client, link: TableLink, target: Path, progress: Progress, say: Say) -> Path:
    if link.where:
        raise InputError("This link is not to a portal's table, so no condition can be applied. Leave it out.")
    host = link.url.host
    with scratch_in(target if target.is_dir() else target.parent) as scratch:
        with (saved := scratch / "download").open("w+b") as file:
            response = download(client, link.url, file, progress)
            file.seek(0)
            start = file.read(1024).lstrip(b"\xef\xbb\xbf \t\r\n").lower()
        # A short link may lead to a portal's page, or to its API, which sends only the first rows unasked.
        if response.history and not isinstance(table := _follow(client, link._replace(url=response.url)), TableLink):
            return _save_table(table, target, progress, say)
        if start.startswith((b"<!", b"<html", b"<head", b"<script")):
            raise InputError(
                f"{host} sent a web page, not a table. Give the link of a file, or of a dataset on ArcGIS, Socrata, "
                "CKAN, Carto or OpenDataSoft. On most pages, right-click the download button and copy its link."
            )
        if not start or (start.startswith(b"pk\3\4") and not zipfile.is_zipfile(saved)):
            raise InputError(f"{host} sent a file that is empty or cut short. Nothing was saved. Try again later.")
        target = target / _file_name(response) if target.is_dir() else target
        with replacing(target) as draft:
            if target.suffix == ".gz" and not start.startswith((b"\x1f\x8b", b"pk\3\4")):
                with saved.open("rb") as plain, pa.output_stream(draft) as packed:
                    shutil.copyfileobj(plain, packed)
            else:
                saved.replace(draft)
                check_file(draft)
    say(f"Saved {target.name} as it was published.")
    return target


def _file_name(response: httpx.Response) -> str:
    """The server's name for the file, kept from naming a folder or anything but a table."""
    header = Message()
    header["Content-Disposition"] = response.headers.get("Content-Disposition", "")
    name = PurePosixPath(header.get_filename() or response.url.path).name
    suffix = _SUFFIX.search(name)
    return _stem(_SUFFIX.sub("", name)) + (suffix[0].lower() if suffix else ".csv")


def _stem(name: str) -> str:
    return re.sub(r"[^\w-]+", "_", name).strip("_-")[:80] or "table"


def _save_table(table: Table, target: Path, progress: Progress, say: Say) -> Path:
    if target.is_dir():
        target /= _stem(_SUFFIX.sub("", table.name)) + ".csv"
    elif not target.name.lower().endswith((".csv", ".csv.gz")):
        raise InputError(f"The table is saved as CSV. Give a name that ends in .csv or .csv.gz, not {target.name}.")
    with replacing(target) as draft:
        pages, columns, rows = _spool(table, draft.parent, progress)
        _write_csv(pages, columns, draft)
    say(f"Saved {rows:,} rows.")
    return target


def _spool(table: Table, folder: Path, progress: Progress) -> tuple[list[Path], list[str], int]:
    """Keep the pages on disk until every column is known: Socrata leaves out the empty cells of a row."""
    total = table.count()
    done, previous = 0, None
    files: list[Path] = []
    columns: dict[str, None] = {}
    _check_size(total or 0)
    progress(0, total)
    for rows in table.pages():
        done += len(rows)
        _check_size(done)
        if rows == previous and (done > total if total is not None else len(rows) > 1):
            raise InputError("The server sends the same page again and again. Download the table from its own page.")
        previous = rows
        cells = [flatten({name: _centred(value) for name, value in row.items()}) for row in rows]
        columns |= dict.fromkeys(name for row in cells for name in row)
        files.append(folder / f"{len(files)}.page")
        feather.write_feather(pa.Table.from_pylist(cells, pa.schema(dict.fromkeys(columns, pa.string()))), files[-1])
        progress(done, total)
    # A live table may gain or lose rows meanwhile, but it must not end short of both counts.
    if total is not None and done < total and done != table.count():
        raise InputError(f"The server stopped after {done:,} of {total:,} rows. Nothing was saved. Try again later.")
    if not done:
        raise InputError("The table has no rows, or none that meets the condition. Nothing was saved.")
    return files, list(columns), done


def _centred(value: Any) -> Any:
    if isinstance(value, dict) and value.get("type") in _SHAPES:
        value = shapely.from_geojson(msgspec.json.encode(value), on_invalid="ignore")
    if not isinstance(value, shapely.Geometry):
        return value
    return {"type": "Point", "coordinates": point} if (point := centre(value)) else None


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
