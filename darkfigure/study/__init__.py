"""A built study with its reviews laid over it."""
