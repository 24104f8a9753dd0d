"""Ask an online geocoder that the user has named about a block or a crossing that the street index lacks."""

import json
import logging
import re
import sqlite3
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from geopy import exc
from geopy.extra.rate_limiter import RateLimiter
from geopy.geocoders import get_geocoder_for_service
from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt, stop_before_delay

from geo.addresses.address import Address
from geo.addresses.parser import parse_address
from geo.addresses.similarity import MISSPELT, street_similarity
from geo.errors import GeocodingError
from geo.gazetteer import town_key
from geo.geocoding.blocks import blur
from geo.geocoding.location import Location, Spot

_ATTEMPTS = 4
FIRST_WAIT_SECONDS = 2.0
_PATIENCE_SECONDS = 180.0
# The answer is the block's first house, so the block reaches a whole length from it.
_RADIUS_M = 200.0
_USER_AGENT = "darkfigure/0.1 (news and police record comparison)"
_FINAL = (exc.GeocoderQueryError, exc.GeocoderAuthenticationFailure, exc.GeocoderInsufficientPrivileges)
# A reply of the wrong shape, such as a proxy's page, fails inside geopy with one of Python's own errors.
_FAILURES = (exc.GeopyError, LookupError, TypeError, AttributeError, ValueError)


@dataclass(frozen=True)
class Provider:
    """`address_in` gives the street address that a raw result stands for, or "" if it is anything vaguer."""

    address_in: Callable[[dict[str, Any]], str]
    finds_crossings: bool = False
    takes_key: bool = False
    options: dict[str, Any] = field(default_factory=dict)


def _house(parts: dict[str, Any], number: str, street: str) -> str:
    return f"{parts[number]} {parts[street]}" if parts.get(number) and parts.get(street) else ""


def _arcgis(raw: dict[str, Any]) -> str:
    is_exact = raw.get("attributes", {}).get("Addr_type") in ("PointAddress", "StreetAddress", "StreetInt")
    return raw["address"] if is_exact else ""


# The keys are geopy's names for the services.
PROVIDERS = {
    "nominatim": Provider(
        lambda raw: _house(raw.get("address", {}), "house_number", "road"), options={"addressdetails": True}
    ),
    "photon": Provider(lambda raw: _house(raw["properties"], "housenumber", "street")),
    "pelias": Provider(lambda raw: _house(raw["properties"], "housenumber", "street"), takes_key=True),
    "arcgis": Provider(_arcgis, finds_crossings=True, options={"out_fields": "Addr_type"}),
}


# The rate limiter would print a traceback for an error that is about to be explained.
logging.getLogger("geopy").addHandler(logging.NullHandler())


class OnlineGeocoder:
    """Pass one to `Geocoder(online=...)`. Each answer is stored as it comes, so a stopped run resumes."""

    def __init__(
        self, provider: str, url: str, *, city: str, cache: Path, seconds_between: float = 1.0, key: str = ""
    ) -> None:
        check_provider(provider, url)
        parts = urlsplit(url)
        self._provider, self._host, self._city, self._cache = PROVIDERS[provider], parts.netloc, city, cache
        self._service = f"{provider} {url}"
        client = get_geocoder_for_service(provider)(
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
        self._cache.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self._cache, timeout=30)) as cache:
            cache.execute("CREATE TABLE IF NOT EXISTS answers (service, query, x, y, PRIMARY KEY (service, query))")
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
        town = town_key(self._city)
        for text, result in results:
            found = parse_address(text)
            names = re.split('[",]', json.dumps(result.raw, ensure_ascii=False))
            if found and _agrees(asked, found) and town in map(town_key, names):
                longitude, latitude = blur(result.longitude, result.latitude)
                return float(longitude), float(latitude)
        return None


def check_provider(provider: str, url: str) -> None:
    if provider not in PROVIDERS:
        raise GeocodingError(f"There is no provider '{provider}'. Choose from {', '.join(PROVIDERS)}.")
    if not url.startswith(("http://", "https://")) or not url.partition("://")[2].strip("/") or "?" in url:
        raise GeocodingError(f"'{url}' is not a geocoder's address. Give its root, such as http://localhost:8080.")


def _seconds_to_wait(state: RetryCallState) -> float:
    """As long as a throttling server asks, or else twice as long each time."""
    error = state.outcome and state.outcome.exception()
    return getattr(error, "retry_after", None) or FIRST_WAIT_SECONDS * 2 ** (state.attempt_number - 1)


def _agrees(asked: Address, found: Address) -> bool:
    wanted = [asked.street] if asked.block is not None else [asked.street, asked.cross[0]]
    given = (found.street, *found.cross)
    same = all(any(street_similarity(street, other) >= MISSPELT for other in given) for street in wanted)
    return same and asked.block == found.block
