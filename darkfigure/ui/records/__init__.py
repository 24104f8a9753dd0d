"""The views of the Records page."""
