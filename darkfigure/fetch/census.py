"""A county's streets with their address ranges, from the US Census Bureau's TIGER/Line files."""

import re
import zipfile
import zlib
from pathlib import Path

from darkfigure.errors import InputError
from darkfigure.fetch.client import Progress, Refused, download, no_progress, open_client, web_address
from darkfigure.files import replacing
from darkfigure.limits import check_file

TIGER_URL = "https://www2.census.gov/geo/tiger"
TIGER_YEAR = 2025


def fetch_streets(
    county: str, target: Path, *, year: int = TIGER_YEAR, server: str = TIGER_URL, progress: Progress = no_progress
) -> Path:
    """Save the county's ADDRFEAT file as `target`, or in it if it is a folder. Progress is in bytes."""
    # A spreadsheet drops the leading zero of California's 06037.
    if not re.fullmatch(r"[0-9]{4,5}", county := county.strip()):
        raise InputError(
            f"'{county}' is not a county's FIPS code, which has five digits: two for the state and three for the "
            "county. Cook County, Illinois is 17031."
        )
    name = f"tl_{year}_{county.zfill(5)}_addrfeat.zip"
    url = web_address(f"{server.rstrip('/')}/TIGER{year}/ADDRFEAT/{name}")
    target = target / name if target.is_dir() else target
    with open_client() as client, replacing(target) as draft:
        try:
            with draft.open("wb") as file:
                download(client, url, file, progress)
        except Refused as refusal:
            if refusal.status != 404:
                raise
            raise InputError(f"There are no streets for county {county} in {year}. Check the code and year.") from None
        if not _is_whole_shapefile(draft):
            raise InputError(f"{url.host} sent something other than a street file. Nothing was saved. Try again later.")
    return target


def _is_whole_shapefile(path: Path) -> bool:
    check_file(path)
    try:
        with zipfile.ZipFile(path) as archive:
            return any(name.endswith(".shp") for name in archive.namelist()) and archive.testzip() is None
    except (zipfile.BadZipFile, zlib.error):
        return False
