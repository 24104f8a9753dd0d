"""Ask an online geocoder that the user has named about a block or a crossing that the street index lacks."""

import json
import logging
import re
import sqlite3
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

from geopy import exc
from geopy.extra.rate_limiter import RateLimiter
from geopy.geocoders import ArcGIS, get_geocoder_for_service
from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt, stop_before_delay

from geo.addresses.address import Address
from geo.addresses.parser import parse_address
from geo.addresses.similarity import MISSPELT, street_similarity
from geo.errors import GeocodingError
from geo.gazetteer import find_town, town_key
from geo.geocoding.blocks import blur
from geo.geocoding.location import Location, Spot
from geo.geocoding.street_data import OPENSTREETMAP_CREDIT
from geo.projection import metres_between

_ATTEMPTS = 4
FIRST_WAIT_SECONDS = 2.0
_PATIENCE_SECONDS = 180.0
# The answer is the block's first house, so the block reaches a whole length from it.
_RADIUS_M = 200.0
_TOWN_REACH_M = 80_000.0
# Raise this when more answers come to be accepted, so that what was turned down before is asked again.
_JUDGEMENT = 1
_USER_AGENT = "darkfigure/0.1 (news and police record comparison)"
_FINAL = (exc.GeocoderQueryError, exc.GeocoderAuthenticationFailure, exc.GeocoderInsufficientPrivileges)
# A reply of the wrong shape, such as a proxy's page, fails inside geopy with one of Python's own errors.
_FAILURES = (exc.GeopyError, LookupError, TypeError, AttributeError, ValueError)


@dataclass(frozen=True)
class Provider:
    """`address_in` gives the street address that a raw result stands for, or "" if it is anything vaguer."""

    address_in: Callable[[dict[str, Any]], str]
    credits: tuple[str, ...]
    finds_crossings: bool = False
    takes_key: bool = False
    options: dict[str, Any] = field(default_factory=dict)


def _house(parts: dict[str, Any], number: str, street: str) -> str:
    return f"{parts[number]} {parts[street]}" if parts.get(number) and parts.get(street) else ""


def _arcgis(raw: dict[str, Any]) -> str:
    # Older locators give no kind, or write a crossing with a bar.
    kind = raw.get("attributes", {}).get("Addr_type") or "Address"
    is_exact = kind in ("Address", "PointAddress", "Subaddress", "StreetAddress", "StreetInt")
    return raw["address"].replace("|", "&") if is_exact else ""


# The keys are geopy's names for the services.
PROVIDERS = {
    "nominatim": Provider(
        lambda raw: _house(raw.get("address", {}), "house_number", "road"),
        ("Geocoding by Nominatim", OPENSTREETMAP_CREDIT),
        options={"addressdetails": True},
    ),
    "photon": Provider(
        lambda raw: _house(raw["properties"], "housenumber", "street"), ("Geocoding by Photon", OPENSTREETMAP_CREDIT)
    ),
    "pelias": Provider(
        lambda raw: _house(raw["properties"], "housenumber", "street"),
        ("Geocoding by Pelias, with OpenAddresses and Who's On First", OPENSTREETMAP_CREDIT),
        takes_key=True,
    ),
    "arcgis": Provider(
        _arcgis, ("Geocoding powered by Esri",), finds_crossings=True, options={"out_fields": "Addr_type"}
    ),
}


class _CityLocator(ArcGIS):
    """geopy knows only Esri's world locator. A city's has its own path, name for the address, and coordinates."""

    def geocode(self, query: str, **_: Any) -> Any:
        # A locator that knows no towns would take the town for part of the street.
        knows_towns = any(re.match("(?i)city|zone", one["name"]) for one in self._about.get("addressFields", ()))
        name = (self._about.get("singleLineAddressField") or {}).get("name", "SingleLine")
        asked = {name: query if knows_towns else query.partition(",")[0], "outSR": 4326, "outFields": "*", "f": "json"}
        url = f"{self.scheme}://{self.domain}/findAddressCandidates?{urlencode(asked)}"
        return self._call_geocoder(url, lambda reply: self._parse_geocode(reply, exactly_one=False))

    @cached_property
    def _about(self) -> dict[str, Any]:
        about = self._call_geocoder(f"{self.scheme}://{self.domain}?f=json", dict)
        if "error" in about:
            raise exc.GeocoderServiceError(str(about["error"]))
        return about


# The rate limiter would print a traceback for an error that is about to be explained.
logging.getLogger("geopy").addHandler(logging.NullHandler())


class OnlineGeocoder:
    """Pass one to `Geocoder(online=...)`. Each answer is stored as it comes, so a stopped run resumes."""

    def __init__(
        self, provider: str, url: str, *, city: str, cache: Path, seconds_between: float = 1.0, key: str = ""
    ) -> None:
        check_provider(provider, url)
        parts, self._is_locator = urlsplit(url), _is_locator(url)
        self._provider, self._host, self._city, self._cache = PROVIDERS[provider], parts.netloc, city, cache
        self._service = f"{provider} {url}"
        client = (_CityLocator if self._is_locator else get_geocoder_for_service(provider))(
            domain=parts.netloc + parts.path.rstrip("/"),
            scheme=parts.scheme,
            user_agent=_USER_AGENT,
            timeout=30,
            **({"api_key": key} if key else {}),
        )
        self._geocode = RateLimiter(
            client.geocode,
            min_delay_seconds=seconds_between,
            error_wait_seconds=seconds_between,
            max_retries=0,
            swallow_exceptions=False,
        )

    def __call__(self, address: Address) -> Location | None:
        query = self._query(address)
        if query is None:
            return None
        with closing(_open_answers(self._cache)) as cache:
            key = (self._service, query)
            point = cache.execute("SELECT x, y FROM answers WHERE service = ? AND query = ?", key).fetchone()
            if point is None:
                point = self._best(address, self._ask(query)) or (None, None)
                cache.execute("INSERT OR REPLACE INTO answers VALUES (?, ?, ?, ?)", (*key, *point))
                cache.commit()
        return None if point[0] is None else Location.at(Spot(point[0], point[1], _RADIUS_M), "online")

    def _query(self, address: Address) -> str | None:
        if address.block is not None:
            return f"{address.block or 1} {address.street.label()}, {self._city}"
        if address.cross and self._provider.finds_crossings:
            return f"{address.street.label()} & {address.cross[0].label()}, {self._city}"
        return None

    def _ask(self, query: str) -> list[tuple[str, Any]]:
        """The results, each with the address that it stands for. Failure is an error, and is never stored."""
        retrying = Retrying(
            retry=retry_if_exception(lambda error: isinstance(error, _FAILURES) and not isinstance(error, _FINAL)),
            wait=_seconds_to_wait,
            stop=stop_after_attempt(_ATTEMPTS) | stop_before_delay(_PATIENCE_SECONDS),
            reraise=True,
        )
        try:
            results = retrying(self._geocode, query, exactly_one=False, **self._provider.options) or []
            return [(self._provider.address_in(result.raw), result) for result in results]
        except _FAILURES as error:
            # geopy's own message may quote the request, and with it the key.
            raise GeocodingError(
                f"The geocoder at {self._host} failed ({type(error).__name__}). Its answers so far are kept: "
                "build again later to carry on, or switch it off with `darkfigure geocoder --off`."
            ) from error

    def _best(self, asked: Address, results: list[tuple[str, Any]]) -> tuple[float, float] | None:
        """Geocoders answer with something, however far off, so the street, block and town must be those asked."""
        town = find_town(self._city) if "," in self._city else None
        in_town, in_no_town = [], []
        for text, result in results:
            found, point = parse_address(text), (result.longitude, result.latitude)
            # A namesake or a state may bear the town's name.
            is_far = town and metres_between(*point, town.longitude, town.latitude) > _TOWN_REACH_M
            if not found or not _agrees(asked, found) or is_far:
                continue
            if town_key(self._city) in map(town_key, re.split('[",]', json.dumps(result.raw, ensure_ascii=False))):
                in_town.append(point)
            elif self._is_locator and not _names_a_town(result.raw):
                in_no_town.append(point)
        # A city's own locator need not name the city, but a county's may know the address in two towns.
        if not in_town and all(metres_between(*in_no_town[0], *point) <= _RADIUS_M for point in in_no_town):
            in_town = in_no_town
        if not in_town:
            return None
        longitude, latitude = blur(*in_town[0])
        return float(longitude), float(latitude)


def provider_credits(provider: str, url: str) -> tuple[str, ...]:
    if _is_locator(url) and urlsplit(url).hostname != "geocode.arcgis.com":
        return (f"Geocoding by the ArcGIS locator of {urlsplit(url).hostname}",)
    return PROVIDERS[provider].credits


def _is_locator(url: str) -> bool:
    return url.lower().endswith("/geocodeserver")


def _names_a_town(raw: dict[str, Any]) -> bool:
    return bool(raw.get("attributes", {}).get("City") or re.search(r",.*[^\W\d]{3}", raw["address"]))


def _open_answers(path: Path) -> sqlite3.Connection:
    path.parent.mkdir(parents=True, exist_ok=True)
    cache = sqlite3.connect(path, timeout=30)
    cache.execute("CREATE TABLE IF NOT EXISTS answers (service, query, x, y, PRIMARY KEY (service, query))")
    if cache.execute("PRAGMA user_version").fetchone()[0] < _JUDGEMENT:
        cache.executescript(f"DELETE FROM answers WHERE x IS NULL; PRAGMA user_version = {_JUDGEMENT}")
    return cache


def check_provider(provider: str, url: str) -> None:
    if provider not in PROVIDERS:
        raise GeocodingError(f"There is no provider '{provider}'. Choose from {', '.join(PROVIDERS)}.")
    if not url.startswith(("http://", "https://")) or not url.partition("://")[2].strip("/") or "?" in url:
        raise GeocodingError(f"'{url}' is not a geocoder's address. Give its root, such as http://localhost:8080.")
    if provider != "arcgis" and _is_locator(url):
        raise GeocodingError(f"This is the address of an ArcGIS locator. Choose the provider arcgis, not {provider}.")


def _seconds_to_wait(state: RetryCallState) -> float:
    """As long as a throttling server asks, or else twice as long each time."""
    error = state.outcome and state.outcome.exception()
    return getattr(error, "retry_after", None) or FIRST_WAIT_SECONDS * 2 ** (state.attempt_number - 1)


def _agrees(asked: Address, found: Address) -> bool:
    wanted = [asked.street] if asked.block is not None else [asked.street, asked.cross[0]]
    given = (found.street, *found.cross)
    same = all(any(street_similarity(street, other) >= MISSPELT for other in given) for street in wanted)
    return same and asked.block == found.block
