"""Switch the online geocoder on and off, and hand it to a build."""

import re
from urllib.parse import urlsplit

from darkfigure.errors import InputError, as_input_errors
from darkfigure.store.preferences import GeocoderChoice, load_preferences, preferences_folder, set_geocoder
from geo.geocoding.geocoder import OnlineLookup

NOMINATIM_POLICY = "https://operations.osmfoundation.org/policies/nominatim/"
# The policy allows scripts that recur, as builds do, four requests a minute.
_PUBLIC_NOMINATIM_SECONDS = 15.0


@as_input_errors()
def choose_geocoder(provider: str, url: str, *, seconds_between: float = 1.0, key: str = "") -> GeocoderChoice:
    """Record the user's consent to send blocks to this service."""
    from geo.geocoding.online import PROVIDERS, check_provider

    # A locator's link is often copied from its page, with ?f=pjson after it.
    provider, url = provider.strip().lower(), re.sub(r"(?i)(?<=/GeocodeServer)[/?].*", "", url.strip()).rstrip("/")
    check_provider(provider, url)
    if key and not PROVIDERS[provider].takes_key:
        raise InputError(f"{provider} takes no key. Leave it out.")
    choice = GeocoderChoice(provider, url, _polite(url, seconds_between), key)
    set_geocoder(choice)
    return choice


def online_geocoder(city: str) -> OnlineLookup | None:
    """What to pass as `Geocoder(online=...)`: None unless the user has named a geocoder."""
    choice = load_preferences().geocoder
    if choice is None:
        return None
    if not city.strip():
        raise InputError(
            'The online geocoder needs the study\'s city. Give it (--city "Marlow, VA"), '
            "or switch the geocoder off with `darkfigure geocoder --off`."
        )
    from geo.geocoding.online import OnlineGeocoder

    return OnlineGeocoder(
        choice.provider,
        choice.url,
        city=city,
        cache=preferences_folder() / "geocoder-answers.sqlite",
        seconds_between=_polite(choice.url, choice.seconds_between),
        key=choice.key,
    )


def geocoder_credits() -> tuple[str, ...]:
    """What maps and the report owe to the geocoder that builds use now."""
    choice = load_preferences().geocoder
    if choice is None:
        return ()
    from geo.geocoding.online import provider_credits

    return provider_credits(choice.provider, choice.url)


def describe(choice: GeocoderChoice | None) -> str:
    if choice is None:
        return "Online geocoding is off. No address leaves this machine."
    text = (
        f"Online geocoding is on: {choice.provider} at {choice.url}, one request every {choice.seconds_between:g} s. "
        "Builds send it the blocks and crossings that the street files cannot place, never a house number. "
        "You are responsible for keeping to its terms."
    )
    if choice.provider == "nominatim":
        text += (
            f" OpenStreetMap's public server has a strict policy: {NOMINATIM_POLICY} It discourages bulk work, "
            "forbids personal or confidential data, and requires the credit '© OpenStreetMap contributors' (ODbL)."
        )
    return text


def _polite(url: str, seconds: float) -> float:
    is_public = (urlsplit(url).hostname or "").endswith(("openstreetmap.org", "osm.org"))
    return max(seconds, _PUBLIC_NOMINATIM_SECONDS if is_public else 0)
