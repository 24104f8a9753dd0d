"""One reader for each family of table files; `tables.open_table` chooses between them."""
