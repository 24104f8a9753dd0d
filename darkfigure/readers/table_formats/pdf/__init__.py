"""Police logs that are published as PDFs: printed as a table, or as labelled fields for each record."""
