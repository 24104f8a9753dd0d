"""Writes the sample: the invented town of Quillhaven. Run `python -m data.sample_town` from the checkout."""
