"""The US Census Bureau's TIGER/Line files, and a county's streets with their address ranges."""

import re
import shutil
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

import httpx

from darkfigure.errors import InputError
from darkfigure.fetch.client import Progress, Refused, download, open_client, silent, web_address
from darkfigure.files import replacing
from darkfigure.limits import check_file

TIGER_URL = "https://www2.census.gov/geo/tiger"
TIGER_YEAR = 2025
CONNECTICUT = "09"
NEW_COUNTIES = ' Connecticut\'s counties gave way to planning regions in 2022, so give a town: "Hartford, CT".'


@dataclass(frozen=True)
class Tiger:
    """One year's files. Any that the user has put in `folder` under the Census's own name is not asked for again."""

    client: httpx.Client
    server: str
    year: int
    folder: Path
    progress: Progress

    def name(self, layer: str, area: str) -> str:
        return f"tl_{self.year}_{area}_{layer}.zip"

    def save(self, layer: str, area: str, target: Path, *, of: str, advice: str = "Check the year.") -> None:
        """`area` is the FIPS code of a state or a county, or "us". `of` says what the file holds."""
        name = self.name(layer, area)
        if (own := self.folder / name).is_file() and _is_whole_shapefile(own):
            shutil.copyfile(own, target)
            return
        url = web_address(f"{self.server.rstrip('/')}/TIGER{self.year}/{layer.upper()}/{name}")
        # At times the Census turns programs away, with a 403 or with a page, and still serves browsers.
        by_hand = f"Try again later, or download {url} in a browser, put it in {self.folder.resolve()} and fetch again."
        try:
            with target.open("wb") as file:
                download(self.client, url, file, self.progress)
        except Refused as refusal:
            if refusal.status == 404:
                raise InputError(f"There are no {of} in {self.year}. {advice}") from None
            raise InputError(f"{url.host} turned the request away ({refusal.reason}). {by_hand}") from None
        if not _is_whole_shapefile(target):
            raise InputError(f"{url.host} sent something other than a street file. Nothing was saved. {by_hand}")


def fetch_streets(
    county: str, target: Path, *, year: int = TIGER_YEAR, server: str = TIGER_URL, progress: Progress = silent
) -> Path:
    """Save the county's ADDRFEAT file as `target`, or in it if it is a folder. Progress is in bytes."""
    # A spreadsheet drops the leading zero of California's 06037.
    if not re.fullmatch(r"[0-9]{4,5}", county := county.strip()):
        raise InputError(
            f"'{county}' is not a county's FIPS code, which has five digits: two for the state and three for the "
            "county. Cook County, Illinois is 17031."
        )
    code = county.zfill(5)
    advice = "Check the code and year." + (NEW_COUNTIES if code.startswith(CONNECTICUT) else "")
    with open_client() as client:
        tiger = Tiger(client, server, year, target if target.is_dir() else target.parent, progress)
        target = target / tiger.name("addrfeat", code) if target.is_dir() else target
        with replacing(target) as draft:
            tiger.save("addrfeat", code, draft, of=f"streets for county {county}", advice=advice)
    return target


def _is_whole_shapefile(path: Path) -> bool:
    check_file(path)
    try:
        with zipfile.ZipFile(path) as archive:
            return any(name.endswith(".shp") for name in archive.namelist()) and archive.testzip() is None
    except (zipfile.BadZipFile, zlib.error):
        return False
