"""Experiments behind docs/methods.md. Each is a script: python -m benchmarks.accuracy.NAME --help."""
