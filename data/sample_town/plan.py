"""The drawn part of Quillhaven, in metres from its centre: river, main roads, parks and neighbourhoods."""

from dataclasses import dataclass

import numpy as np
from scipy.interpolate import make_interp_spline
from shapely import LineString, Polygon

Position = tuple[float, float]


def curve(*points: Position, closed: bool = False) -> LineString:
    knots = np.array([*points, points[0]] if closed else points, dtype=float)
    along = np.concatenate([[0], np.hypot(*np.diff(knots, axis=0).T).cumsum()])
    spline = make_interp_spline(along, knots, k=3, bc_type="periodic" if closed else "natural")
    return LineString(spline(np.linspace(0, along[-1], int(along[-1] / 25))))


@dataclass(frozen=True)
class Neighbourhood:
    name: str
    inside: Position
    angle: float  # of its streets, in degrees
    spacing: Position
    bend: float  # how far its streets stray from straight
    busy: float  # everyday incidents, relative to other neighbourhoods
    attention: float  # how readily the papers cover it
    streets: str


# fmt: off
OUTLINE = Polygon(curve(
    (-2250, 100), (-2050, 950), (-1350, 1400), (-600, 1500), (100, 1750), (950, 1550), (1600, 1150), (2200, 650),
    (2250, -200), (1900, -950), (1250, -1500), (400, -1650), (-400, -1750), (-1250, -1400), (-1950, -750), closed=True,
))
RIVER_LINE = curve(
    (-2600, -1050), (-1800, -620), (-1200, -720), (-600, -560), (-100, -400), (400, -520), (850, -330), (1050, 150),
    (1400, 520), (1750, 950), (2100, 1550),
)
RIVER = RIVER_LINE.buffer(48, cap_style="flat")
MAIN_ROADS = {
    "Broadsheet Ave": curve((-2500, 380), (-1500, 330), (-700, 170), (0, 100), (700, 90), (1300, -20), (2500, -280)),
    "Chronicle St": curve((-250, -2000), (-60, -1200), (20, -400), (0, 100), (-30, 800), (180, 1400), (260, 2000)),
    "Inkwell Blvd": curve((-1250, -1700), (-960, -1000), (-800, -300), (-740, 300), (-820, 900), (-1050, 1700)),
    "Colophon Pkwy": curve((-2300, 1150), (-1500, 930), (-800, 880), (0, 800), (700, 850), (1350, 640), (2400, 420)),
    "Flourish Rd": curve((640, 89), (730, -200), (900, -560), (1010, -1000), (1080, -1800)),
    "Postscript Pike": curve((-1900, -1200), (-1000, -1130), (0, -1100), (800, -960), (1450, -720), (2400, -760)),
}
CAMPUS = Polygon(curve((-1620, 450), (-1250, 400), (-930, 400), (-920, 740), (-1280, 790), (-1640, 760), closed=True))
CAMPUS_BUILDINGS = {
    "Foxing Hall": ("residence hall", (-1560, 520)), "Quire Hall": ("residence hall", (-1540, 700)),
    "Recto Hall": ("residence hall", (-1400, 730)), "Verso Hall": ("residence hall", (-1380, 460)),
    "Octavo Hall": ("residence hall", (-1000, 690)), "Incunable Library": ("library", (-1250, 600)),
    "Marginalia Student Center": ("campus building", (-1100, 470)), "Ligature Gym": ("campus building", (-960, 520)),
    "Kerning Garage": ("campus building", (-1170, 740)),
}
PARKS = {
    "Vellum College": CAMPUS,
    "Daydream Park": Polygon(curve((420, 1000), (760, 980), (850, 1230), (600, 1340), (380, 1230), closed=True)),
    "Ellipsis Green": Polygon(curve((1350, -520), (1680, -500), (1720, -290), (1420, -230), closed=True)),
    "Bookmark Meadow": Polygon(curve((-720, -960), (-380, -930), (-330, -720), (-660, -740), closed=True)),
}
NEIGHBOURHOODS = (
    Neighbourhood("Old Town", (350, 450), -2, (125, 135), 0, 1.6, 1.7,
        "Printers Typecase Gazette Ledger Almanac Folio Serif Woodcut Headline Byline Masthead Pamphlet Platen "
        "Quarto Lampblack Galley Imprint"),
    Neighbourhood("The Commas", (-400, 500), -6, (120, 140), 4, 1.5, 2.3,
        "Ampersand Semicolon Asterisk Hyphen Bracket Pilcrow Tilde Cedilla Umlaut Caret Dagger Obelus"),
    Neighbourhood("College Hill", (-1900, 600), 8, (150, 150), 18, 1.3, 2.6,
        "Syllabus Thesis Lectern Footnote Seminar Abacus Primer Lexicon Axiom Theorem Rubric Tutor"),
    Neighbourhood("Scholars Rest", (-1400, -100), -14, (135, 175), 20, 1.3, 2.3,
        "Mortarboard Sonnet Limerick Ballad Stanza Couplet Haiku Rondeau Elegy Madrigal Refrain Cadence Idyll Canto "
        "Triolet Villanelle Quatrain Iambic"),
    Neighbourhood("Millrace", (-400, -150), 10, (125, 150), 6, 1.4, 0.6,
        "Papermill Ragpicker Deckle Watermark Foolscap Parchment Pulpwood Ream Blotting Papyrus Onionskin"),
    Neighbourhood("Gullwharf", (450, -200), -4, (120, 140), 8, 1.0, 0.8,
        "Capstan Bowsprit Lanyard Mizzen Ballast Halyard Sextant Barnacle Windlass Gangplank Spinnaker Tiller"),
    Neighbourhood("Fable Heights", (-400, 1150), 24, (150, 200), 38, 0.5, 1.2,
        "Unicorn Griffin Beanstalk Wishbone Mermaid Goblin Pumpkin Wyvern Pixie Talisman Centaur Kraken Sphinx "
        "Gargoyle Basilisk Kelpie Chimera Selkie Minotaur Dryad"),
    Neighbourhood("Daydream", (1050, 1100), -28, (150, 210), 42, 0.5, 1.0,
        "Reverie Lullaby Moonbeam Slumber Whimsy Stargazer Hammock Twilight Firefly Drowsy Pillow Nightcap Comet "
        "Halcyon Zephyr Gossamer Siesta Nocturne Aurora"),
    Neighbourhood("Eastleaf", (1750, 200), 32, (145, 200), 30, 0.8, 0.45,
        "Flyleaf Preface Epilogue Glossary Appendix Chapter Foreword Margin Errata Caption Sequel Volume Prologue "
        "Synopsis Excerpt Anthology Novella Memoir Epigraph"),
    Neighbourhood("Bindery", (1250, -400), -14, (125, 140), 16, 1.2, 0.15,
        "Buckram Gluepot Endpaper Marbling Calfskin Gilder Stitchers Slipcase Bodkin Beeswax Ribbon Clasp Thimble "
        "Spindle Bobbin Tassel Emboss Vignette"),
    Neighbourhood("Tanners Flat", (450, -780), 8, (130, 150), 8, 1.5, 0.12,
        "Oakgall Sepia Indigo Vermilion Ochre Umber Sienna Cobalt Madder Woad Saffron Verdigris Carmine Gamboge"),
    Neighbourhood("Southquill", (600, -1300), -20, (150, 190), 32, 0.8, 0.2,
        "Goosefeather Plume Pinion Swansdown Cygnet Gander Jackdaw Wagtail Dodo Puffin Hoopoe Bittern Corncrake "
        "Nuthatch Lapwing Curlew Siskin Dunlin"),
    Neighbourhood("Bookmark", (-500, -1300), 4, (135, 175), 22, 0.7, 0.3,
        "Dogear Riddle Proverb Parable Legend Rhyme Jingle Anagram Acrostic Rebus Motto Adage Yarn Saga Cipher "
        "Maxim Allegory Quip Fable Epithet"),
    Neighbourhood("Riddlewood", (-1400, -950), 12, (135, 160), 18, 0.7, 0.3,
        "Conundrum Palindrome Pangram Doggerel Homonym Simile Metaphor Idiom Oxymoron Paradox Enigma Charade"),
    Neighbourhood("Postscript", (1500, -1000), 20, (135, 160), 20, 0.9, 0.2,
        "Envelope Postmark Telegram Airmail Parcel Signet Sealwax Missive Dispatch Postcard Stationer Satchel"),
)
# fmt: on
NEXT_TOWN = "Nibbleton"
# No street lies here: it is the middle of Lake Superior.
LONGITUDE, LATITUDE = -87.2, 47.6
