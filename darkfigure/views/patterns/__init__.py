"""Where and when the news and the records differ. Each view takes a study and filters, and gives a Finding."""
