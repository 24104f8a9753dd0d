"""Downloads that the user asks for: police tables from data portals, and streets from the Census."""
