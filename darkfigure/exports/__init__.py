"""The tables that people download, and the files that they come in."""
