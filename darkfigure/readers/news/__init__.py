"""Readers of news files. `read.read_news` is the way in; each kind of file has one module."""
