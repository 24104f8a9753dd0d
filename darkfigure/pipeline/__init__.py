"""Runs the stages that turn a study's inputs into its results, redoing only what has changed."""
