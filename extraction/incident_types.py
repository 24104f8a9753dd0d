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

# Finer kinds, which decide whether a file could hold an incident and whether a record is of it.
SUBTYPES = {
    "sexual": ("rape", "fondling", "exposure"),  # exposure takes in peeping
    "assault": ("shooting", "stabbing", "armed", "unarmed"),  # armed: a weapon was shown or used, with neither of those
    "homicide": ("shooting", "stabbing", "armed", "unarmed"),
    "robbery": ("carjacking",),
}
WEAPONS = ("gun", "knife", "other", "none")

# What a scene may be of, if it is no crime.
EVENT_LABELS = {
    "crime": "A crime",
    "accident": "An accident",
    "fire": "A fire",
    "death": "A death with no crime",
    "animal": "An animal",
    "event": "A public event",
    "unfounded": "An unfounded report",
    "history": "History",
    "none": "No event",
}
