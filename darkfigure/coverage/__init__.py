"""What each police file could hold: its area, period and types."""
