"""A study's folder on disk."""
