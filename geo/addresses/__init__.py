"""Reading, spelling and comparing addresses."""
