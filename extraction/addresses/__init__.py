"""Finding the addresses in a text."""
