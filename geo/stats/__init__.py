"""Spatial statistics on arrays in metres. Nothing here knows of studies, degrees or pictures."""
