"""What a story says about each address: its role, and for a scene its type, day and town."""
