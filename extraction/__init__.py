"""From the text of an article to its addresses, with their role, type and date."""
