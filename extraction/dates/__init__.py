"""Days and clock times as news writes them, resolved against the day of publication."""
