"""The one palette. Hues follow Okabe and Ito's set, which stays distinct under colour blindness."""

POLICE = "#2b7bba"
NEWS = "#e08a1e"
UNREPORTED = "#c8501e"
MATCHED = "#009e73"
POSSIBLE = "#cc79a7"
SKY = "#56b4e9"
NEUTRAL = "#85909c"
CATEGORIES = (POLICE, NEWS, MATCHED, POSSIBLE, UNREPORTED, SKY, NEUTRAL)

# Evenly spaced RGBA stops. "Nothing" is clear, so that streets show through. A dark theme inverts their lightness.
RAMPS = {
    "sequential": ("#d5ecd400", "#a8dbc0a0", "#62bcbcc0", "#3a8fb7d0", "#33599fdc", "#2a2a6ce6"),
    "diverging": ("#1c5a96e0", "#6fb0dcb8", "#e9e9e650", "#f2b565b8", "#b8560fe0"),
}

BASEMAP_COLOURS = {
    "light": {
        "outside": "#eceeef",
        "land": "#fbfaf7",
        "street": "#27313b3c",
        "water": "#bfdaea",
        "park": "#e6eedc",
        "ink": "#27313b",
    },
    "dark": {
        "outside": "#161b21",
        "land": "#1e252d",
        "street": "#dde3e930",
        "water": "#24455e",
        "park": "#22312b",
        "ink": "#dde3e9",
    },
}
