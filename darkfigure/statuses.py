"""The status of a news incident, and the words in which people see it."""

MATCHED = "matched"
POSSIBLE = "possible"
UNREPORTED = "unreported"
NOT_COVERED = "not_covered"
UNCLEAR = "unclear"
SET_ASIDE = "set_aside"  # no crime, and so no incident, unless a reviewer brings it back

STATUS_LABELS = {
    MATCHED: "Record found",
    POSSIBLE: "Possible record",
    UNREPORTED: "No record found",
    NOT_COVERED: "Not covered",
    UNCLEAR: "Unclear",
}
STATUS_MEANINGS = {
    MATCHED: "A police record agrees on place, time and kind of incident.",
    POSSIBLE: "A record may be the same incident. A person should look.",
    UNREPORTED: (
        "The police files cover this place, period and type, and no record in them agrees. This does not prove "
        "that nobody told the police: published files omit some cases that police attended."
    ),
    NOT_COVERED: "It lies outside the area, period or types of the police files, so they could not hold it.",
    UNCLEAR: "The story gives too little of the place or the date to tell.",
}
