"""The study: reading files, linking news to police records, storing and exporting the result."""
