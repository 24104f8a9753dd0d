"""Experiments behind docs/accuracy.md. Each is a script: python -m benchmarks.accuracy.NAME --help."""
