"""From scenes in stories to incidents, and from incidents to police records and a status."""
