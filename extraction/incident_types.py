"""The one list of incident types, for news and police records alike."""

TYPE_LABELS = {
    "sexual": "Sexual violence",
    "homicide": "Homicide",
    "assault": "Assault",
    "robbery": "Robbery",
    "burglary": "Burglary",
    "theft": "Theft",
    "vehicle_theft": "Vehicle theft",
    "vandalism": "Vandalism",
    "arson": "Arson",
    "weapons": "Weapons",
    "other": "Other",
}
INCIDENT_TYPES = tuple(TYPE_LABELS)
