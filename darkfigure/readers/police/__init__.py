"""Police files: which column is which, and their rows in one shape."""
