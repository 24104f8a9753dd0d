"""Turn the inputs of a study into its results, redoing only what has changed."""
