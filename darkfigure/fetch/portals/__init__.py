"""One module for each kind of data portal. `portal.py` says what each gives, and `police_table.py` names them."""
