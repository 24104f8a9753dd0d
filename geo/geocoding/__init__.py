"""From an address to a point."""
