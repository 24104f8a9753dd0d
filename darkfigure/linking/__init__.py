"""From incidents to police records and a status."""
