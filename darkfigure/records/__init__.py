"""Police rows to records: typed, placed, and counted once."""
