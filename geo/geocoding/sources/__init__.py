"""The kinds of street file. Each module reads one, and `kinds` names them."""
