"""How well the models do on labelled articles."""
