class GeocodingError(Exception):
    """A street file or an online geocoder cannot be used. The message names the cause and the fix."""
