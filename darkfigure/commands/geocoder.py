"""`darkfigure geocoder`: name an online geocoder, or switch it off."""

from typing import Annotated

import typer

from darkfigure.errors import InputError


def geocoder(
    provider: Annotated[str | None, typer.Argument(help="nominatim, photon, pelias or arcgis.")] = None,
    url: Annotated[
        str | None,
        typer.Argument(help="Its address, such as http://localhost:8080, or a city's GeocodeServer for arcgis."),
    ] = None,
    seconds: Annotated[float, typer.Option(min=0, help="The least time between requests.")] = 1.0,
    key: Annotated[str, typer.Option(help="The service's key, for pelias.")] = "",
    off: Annotated[bool, typer.Option("--off", help="Switch online geocoding off.")] = False,
) -> None:
    """Let builds ask an online geocoder about blocks that the street files cannot place. Alone, shows the setting."""
    from darkfigure.pipeline.online_geocoding import choose_geocoder, describe
    from darkfigure.store.preferences import load_preferences, set_geocoder

    if off:
        set_geocoder(None)
    elif provider and url:
        choose_geocoder(provider, url, seconds_between=seconds, key=key)
    elif provider:
        raise InputError(f"No server is built in. Give its address too: darkfigure geocoder {provider} URL")
    typer.echo(describe(load_preferences().geocoder))
