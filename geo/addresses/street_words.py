"""The spellings of directions, suffixes and numbers in street names."""


def _spellings(groups: str) -> dict[str, str]:
    """Map every word of each comma-separated group to the group's first."""
    return {word: group.split()[0] for group in groups.split(",") for word in group.split()}


DIRECTIONS = _spellings("N NORTH, S SOUTH SO, E EAST, W WEST, NE NORTHEAST, NW NORTHWEST, SE SOUTHEAST, SW SOUTHWEST")
DIRECTION_WORDS = {short: word for word, short in DIRECTIONS.items() if len(word) > 2}

# These end a street's name and little else.
STRONG_SUFFIXES = _spellings(
    """ST STREET STR STRT, AVE AVENUE AV AVN AVEN, RD ROAD, DR DRIVE DRV, BLVD BOULEVARD BL BLV BOUL BVD, LN LANE,
    TER TERRACE TERR, PKWY PARKWAY PKY PKWAY PY PW, HWY HIGHWAY HY HW, EXPY EXPRESSWAY EXPWY EXPW EXWY,
    FWY FREEWAY FRWY FWAY FW, TPKE TURNPIKE TNPK, PIKE"""
)
# Words such as Park, Grove and Hill are left out: they end a name ("Cottage Grove") more often than they follow one.
SUFFIXES = STRONG_SUFFIXES | _spellings(
    """CT COURT CRT, PL PLACE PLC, CIR CIRCLE CIRC CRCL, WAY WY, ALY ALLEY, SQ SQUARE, TRL TRAIL TR, PLZ PLAZA PZ,
    LOOP, BYP BYPASS, CRES CRESCENT, CSWY CAUSEWAY, ROW, WALK, PATH"""
)
SUFFIX_WORDS = {short: max((w for w, s in SUFFIXES.items() if s == short), key=len) for short in SUFFIXES.values()}
PLURAL_SUFFIXES = {f"{word}S": short for word, short in SUFFIXES.items()}
COMMON_SUFFIXES = frozenset({"ST", "AVE", "RD", "DR", "BLVD", "LN"})
# After one of these, other words are a town or a unit. After the rest they may be more of the name.
CLOSING_SUFFIXES = COMMON_SUFFIXES | {"CT", "PL", "TER", "CIR", "PKWY", "HWY", "EXPY"}
# Prose shortens only some suffixes. The rest of the short forms are found in files alone.
PROSE_ABBREVIATIONS = CLOSING_SUFFIXES | {"AV", "PKY", "TERR", "TRL", "TPK", "TPKE", "FWY", "SQ", "PK"}
# In prose these may show that a name is a street's, though the parser keeps them as part of the name.
NAME_ENDINGS = frozenset(
    "CONCOURSE COVE RUN PASS TRACE CROSSING TOLLWAY THRUWAY THROUGHWAY SKYWAY CONNECTOR MEWS TURN".split()
)
EXTENSIONS = frozenset({"EXT", "EXTENDED", "EXTENSION", "EXTD"})

NAME_WORDS = _spellings(
    """SAINT ST, MOUNT MT, FORT FT, MOUNTAIN MTN, HEIGHTS HTS HGTS, POINT PT, CENTER CENTRE CTR, CREEK CRK, PARK PK,
    GROVE GRV, RIDGE RDG, HILL HL, HILLS HLS, CROSSING XING, COVE CV, COMMONS CMNS, GARDENS GDNS, MANOR MNR,
    STATION STA, VALLEY VLY, VIEW VW, VILLAGE VLG, SPRINGS SPGS, LAKE LK, BRIDGE BRG, HOLLOW HOLW, LANDING LNDG,
    TRACE TRCE, BEND BND, ESTATES ESTS, MEADOWS MDWS, JUNCTION JCT, JR JUNIOR, TOLLWAY TLWY, THRUWAY THROUGHWAY THWY"""
)

_CARDINALS = "ONE TWO THREE FOUR FIVE SIX SEVEN EIGHT NINE TEN ELEVEN TWELVE THIRTEEN FOURTEEN FIFTEEN"
_ORDINALS = """FIRST SECOND THIRD FOURTH FIFTH SIXTH SEVENTH EIGHTH NINTH TENTH ELEVENTH TWELFTH THIRTEENTH FOURTEENTH
    FIFTEENTH SIXTEENTH SEVENTEENTH EIGHTEENTH NINETEENTH"""
_TENS = "TWENTY THIRTY FORTY FIFTY SIXTY SEVENTY EIGHTY NINETY"
CARDINALS = {word: value for value, word in enumerate(_CARDINALS.split(), start=1)}
TENS = {word: 10 * value for value, word in enumerate(_TENS.split(), start=2)}
ORDINALS = {word: value for value, word in enumerate(_ORDINALS.split(), start=1)}
ORDINALS |= {f"{word[:-1]}IETH": value for word, value in TENS.items()}
ORDINALS |= {ten + unit: TENS[ten] + ORDINALS[unit] for ten in TENS for unit in _ORDINALS.split()[:9]}


def ordinal(number: int) -> str:
    ending = "TH" if number % 100 in (11, 12, 13) else {1: "ST", 2: "ND", 3: "RD"}.get(number % 10, "TH")
    return f"{number}{ending}"
