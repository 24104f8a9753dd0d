"""Find the named places in a story, and tell its scenes from the rest."""
