"""Addresses, street indexes, geocoding, spatial statistics and maps."""
